"""A game as the study sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from search.display.presenter import Presenter, presenter_of
from search.game.base import Game, Piece
from search.game.board import read_ranks, write_ranks
from search.game.state import State
from search.study.experiment import Evidence, Experiment, Scale
from search.study.steps import Step as Step
from search.study.steps import squares_of as squares_of
from search.study.steps import steps_of as steps_of

CHESS_KINDS = ("pawn", "knight", "bishop", "rook", "queen", "king")


class Kind(NamedTuple):
    """A kind of piece or of event. Games are compared on the keys that they share."""

    key: str
    name: str


class Subject:
    """What any game gets. A game's `Definition` may name a subclass."""

    setup_plies = 0
    """The plies before the pieces begin to move."""
    formal_plies = 0
    """The plies that a won game usually goes on for after nothing can save the loser."""
    events: Sequence[Kind] = ()
    notable_events: Sequence[str] = ()
    """The keys of those that the report counts in a sentence."""
    tactics: Mapping[str, str] = {}
    """The events and marks that win material by themselves, each with its name in the plural."""
    closing_events: Sequence[str] = ()
    """The keys of those that count even in the plies that were a formality."""
    marks: Sequence[str] = ()
    """All that `marks_of` may give."""
    wounded: Mapping[str, str] = {}
    """For a piece that outlives a blow, the letter of what it becomes."""
    pass_move: str | None = None
    published_values: Mapping[str, float] = {}
    """Piece values from the AlphaZero paper, by key, if it measured this game."""
    about = ""
    """Two sentences that say what the game is."""
    primer = ""
    """What a reader must know before the lessons, beside the goal and how the pieces move."""
    words: Mapping[str, str] = {}
    """What the game's own terms mean."""
    endings: Mapping[str, str] = {}
    """Endings to solve, each by what White has in words. Black has the same in all."""
    defence = ""
    """What Black has in those, in words."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.name = game.spec
        """What the report's headings call it."""
        self.kinds: Mapping[str, Kind] = self._kinds()
        """The kind of each letter. What has no entry, such as a marker, is not a piece."""
        self.priced: Mapping[str, Kind] = self.kinds
        """The kinds that get a value, by letter. The first is the unit."""

    def _kinds(self) -> dict[str, Kind]:
        pieces = list(self.game.start().pieces.values())
        commonest = sorted(pieces, key=lambda piece: -[p.name for p in pieces].count(piece.name))
        return {piece.letter[0]: Kind(piece.name, piece.name) for piece in commonest}

    @property
    def fair_game(self) -> Game:
        """The game with sides as equal as they can be, in which skill shows best."""
        return self.game

    @property
    def priced_kinds(self) -> list[Kind]:
        """Each once, though it may have several letters. The first is the unit."""
        return list(dict.fromkeys(self.priced.values()))

    def surpluses(self, pieces: Iterable[Piece]) -> tuple[int, ...]:
        """How many more White has than Black, of each of `priced_kinds`."""
        found, priced = dict.fromkeys(self.priced_kinds, 0), self.priced
        for side, letter, _ in pieces:
            if letter[0] in priced:
                found[priced[letter[0]]] += 1 - 2 * side
        return tuple(found.values())

    @property
    def new_kinds(self) -> list[Kind]:
        """The priced kinds that a player of the unchanged game has not met."""
        kinds = self.priced_kinds
        new = [kind for kind in kinds if kind.key not in CHESS_KINDS]
        return new if new != kinds else []

    @property
    def presenter(self) -> Presenter:
        """It draws the lessons, and so must use the names of `kinds`."""
        return presenter_of(self.game)

    def after_set_up(self, scale: Scale, evidence: Evidence) -> str | None:
        """The position in which both sides have followed the lesson on the set-up, if any."""
        return None

    def kind_of(self, piece: Piece) -> Kind | None:
        """The kind whose best squares a piece shares."""
        return self.kinds.get(piece.letter[0])

    def thinned(self, state: State, board: Mapping[int, str], held: Sequence[Piece]) -> State:
        """The position with these squares emptied or wounded, and without these pieces in hand."""
        ranks, _, rest = state.position.partition(" ")
        tokens = read_ranks(ranks, ascii_uppercase, "*", self.game.size)
        for square, letter in board.items():
            if (was := tokens.pop(square)) and letter:
                tokens[square] = letter.lower() if was.islower() else letter
        return self.game.parse(f"{write_ranks(tokens, self.game.size)} {rest}")

    def is_setting_up(self, state: State) -> bool:
        return False

    def events_of(self, step: Step) -> Iterable[str]:
        """The keys of the events in a ply."""
        return ()

    def marks_of(self, step: Step) -> Iterable[str]:
        """Names for a ply that experiments look for. Unlike events, they are not reported."""
        return ()

    def ending(self, last: Sequence[State], reason: str) -> tuple[int, str]:
        """From the last three states: the plies that were a formality, and how the game ended."""
        return 0, reason

    def opening_names(self, steps: Sequence[Step]) -> Iterable[str]:
        """The names under which a game's opening is counted."""
        first = [move_name(step.before, step.move) for step in steps[self.setup_plies :][:2]]
        return dict.fromkeys(" ".join(first[:length]) for length in (1, 2))

    def plan(self, scale: Scale) -> Iterable[Experiment]:
        """Declare the questions that only this game raises, and its lessons."""
        return ()


def move_name(state: State, move: str) -> str:
    """A move in words that are the same in every game, such as e2–e4."""
    origin, target = squares_of(state, move)
    names = state.game.size.names
    return move if origin == target else f"{names[origin]}–{names[target]}"


def line_name(state: State, moves: Iterable[str]) -> str:
    return " ".join(move_name(step.before, step.move) for step in steps_of(state, moves))
