"""What a game tells the viewer, the notebook and the terminal about itself."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from search.display import ink
from search.display.check import in_check
from search.game.board import SIDE_NAMES
from search.game.registry import declared_for

if TYPE_CHECKING:
    from search.game.base import Game, Piece
    from search.game.state import State
    from search.pieces.betza import Moves


ENDINGS = {
    "repetition": "the same position has come three times",
    "no progress": "100 plies have passed without progress",
    "material": "neither side has the pieces to win",
    "no move": "{mover} has no move",
    "resignation": "{loser} resigns",
}


class Scene(NamedTuple):
    """All that there is to see: the board, the pieces in hand, and what neither of them shows."""

    pieces: Mapping[int, Piece]
    held: tuple[Piece, ...] = ()
    notes: tuple[str, ...] = ()


class Cell(NamedTuple):
    """A place in a row, which shows a square of the board or else a piece that never moves."""

    label: str
    square: int | None
    fixture: Piece | None = None


class Row(NamedTuple):
    """Another view of the board: its cells one after another, perhaps as named cards."""

    title: str
    cells: tuple[Cell, ...]
    cards: bool = False
    name: str = "row"
    """What a link calls it."""
    first_side: int = 0
    """The side whose pieces begin in its first cells."""


class Deed(NamedTuple):
    """A move in words, the squares of the opposing pieces that it hit, and what its player says."""

    words: str
    hit: tuple[int, ...] = ()
    utterance: str = ""


class Dialogue(Protocol):
    def say(self, text: str) -> None: ...

    def show(self, groups: Mapping[str, Sequence[Piece]]) -> None:
        """Lay out groups of pieces under their titles, in place of those that were there."""

    def ask(self, question: str, answers: Sequence[str]) -> str:
        """Ask until the reply is one of the answers. One may be a shown piece's letter."""


class Presenter:
    """Shows any game with lettered discs. A game's `Definition` may name a subclass."""

    resignation = ""
    """What a player says on resigning."""
    square_labels: tuple[str, ...] = ()
    """Each square's name in moves, where that is not its file and rank."""
    rows: tuple[Row, ...] = ()
    royal = ""
    """The letters of the pieces that can be in check."""
    endings: Mapping[str, str] = {}
    """The game's own reasons in words, which may name the `winner`, the `loser` and the `mover`."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def figure(self, piece: Piece) -> str:
        """A piece as SVG, drawn with `ink`."""
        return ink.token(piece.letter, piece.side)

    def scene(self, state: State) -> Scene:
        return Scene(state.pieces)

    def path(self, state: State, move: str) -> tuple[int, ...]:
        """The squares that a move touches, in order. It need not be legal."""
        return self.game.size.ends(self.game.read_move(state.packed, move))

    def label(self, state: State, move: str) -> str:
        """A legal move as people write it. `read` takes it back."""
        return move

    def labels(self, state: State, moves: Sequence[str]) -> list[str]:
        found = []
        for move in moves:
            found.append(self.label(state, state.spell(move)))
            state = state.play(move).play_on()
        return found

    def ways(self, state: State) -> list[tuple[str, tuple[int, ...]]]:
        """Each legal move with its path, and again for any other path that makes the same move."""
        return [(move, self.path(state, move)) for move in state.moves]

    def goal(self) -> str:
        """How the game is won, for someone who has not played it."""
        return ""

    def lessons(self) -> dict[Piece, str]:
        """White's piece of each kind, and how it moves."""
        return {piece: "" for piece in self.game.start().pieces.values() if piece.side == 0}

    def reach(self, piece: Piece) -> Moves | None:
        """How one of the pieces of `lessons` moves, for its diagram."""
        return None

    def prompt(self, state: State) -> str:
        """What the side to move should know about making a move here, if that is not plain."""
        return ""

    def checked(self, state: State) -> list[int]:
        """The squares of the pieces that are in check."""
        if not (self.royal and in_check(state.packed)):
            return []
        own = (
            (square, piece) for square, piece in state.pieces.items() if piece.side == state.side
        )
        return [square for square, piece in own if piece.letter in self.royal]

    def check_sign(self, state: State, move: str) -> str:
        """What follows a legal move's label: `+` for a check, and `#` for one that wins."""
        after = state.play(move)
        if not self.checked(after):
            return ""
        return "#" if after.outcome and after.outcome.winner == state.side else "+"

    def mate_in(self, plies: int) -> int:
        """The winner's moves to a proven end that is so many plies away, as players count them."""
        return (abs(plies) + 1) // 2

    def verdict(self, result: str, reason: str, mover: int) -> str:
        """Why a game ended, as a sentence. `mover` would have been next."""
        if result not in ("1-0", "0-1", "1/2-1/2"):
            return ""
        winner, loser = SIDE_NAMES[:: -1 if result == "0-1" else 1]
        words = {**ENDINGS, **self.endings}.get(reason)
        why = words.format(winner=winner, loser=loser, mover=SIDE_NAMES[mover]) if words else reason
        return ("Drawn" if result == "1/2-1/2" else f"{winner} wins") + (
            f": {why}." if why else "."
        )

    def read(self, state: State, text: str) -> str:
        """What a person wrote, as the game spells it. Raises InputError unless it is legal."""
        return state.spell(text)

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        """Tell a move from what it changed."""
        if not path:
            return Deed("passes")
        if (mover := before.pieces.get(path[0])) is None:
            dropped = after.pieces.get(path[0]) if len(path) == 1 else None
            return Deed(f"drops a {dropped.name}" if dropped else "moves")
        hit = tuple(
            square
            for square, piece in before.pieces.items()
            if piece.side != side and self.is_hit(square, piece, after.pieces.get(square), path)
        )
        victims = " and ".join(before.pieces[square].name for square in hit)
        return Deed(f"{mover.name} takes {victims}" if hit else f"{mover.name} moves", hit)

    def is_hit(self, square: int, was: Piece, now: Piece | None, path: Sequence[int]) -> bool:
        """Whether an opposing piece was hit. Its taker may have changed sides on its square."""
        return square == path[-1] or now is None or now.side != was.side

    def deal(self, dialogue: Dialogue, side: int, seed: int) -> State:
        """The start for a person who plays `side`, and takes part in whatever comes before it."""
        return self.game.start(seed)


@cache
def presenter_of(game: Game) -> Presenter:
    return declared_for(game).presenter_for(game)
