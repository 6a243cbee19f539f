"""Pieces, special rules and endings, under keys that the three games share."""

from collections.abc import Iterable, Iterator, Sequence

from eeex.game import Chess, ChessFamily, make
from eeex.notation import fen, line
from eeex.notation.setup import moves_like
from eeex.record import KING, ORANGE
from eeex.study.leap import experiments, is_extra_leap
from search.game.state import State
from search.study.exhibits import Section
from search.study.subject import Kind, Lab, Step, Subject

# Tomašev, Paquet, Hassabis and Kramnik, "Assessing Game Balance with AlphaZero" (2020).
PUBLISHED_VALUES = {"knight": 3.05, "bishop": 3.33, "rook": 5.63, "queen": 9.5}
_EEEX_NAMES = ("ShoppingCart", "Keyboard", "Bop", "Computer", "LongRex", "Rex")
_SHARED_EVENTS = {
    "castling": "Seeing Red",
    "double step": "Orange dropped",
    "en passant": "Orange taken by a Cart",
    "promotion": "promotion",
    "underpromotion": "underpromotion",
}
_ENDINGS = {"tie": "stalemate", "no move": "checkmate", "royal piece captured": "king taken"}


def subject(game: ChessFamily) -> Subject:
    return ChessSubject(game) if isinstance(game, Chess) else EeexSubject(game)


class ChessSubject(Subject):
    events: Sequence[Kind] = tuple(Kind(key, key) for key in _SHARED_EVENTS)
    pass_move = fen.PASS_TEXT
    _best_promotion = "queen"

    def __init__(self, game: ChessFamily) -> None:
        super().__init__(game)
        self.priced = {letter: kind for letter, kind in self.kinds.items() if kind.key != "king"}
        # One set of weights for the whole family: two runs of the tuner differ by chance, and a
        # large study would report that as a difference between the games.
        self.evaluation = "chess" if game.evaluation.tuned_file else "rules"
        # Likewise one network, unless the mutators have their own.
        mutated = make("chess", {}, tuple(game.spec.split("+")[1:]))
        shared = "chess" if game.evaluation.tuned_file else None
        self.network = mutated.spec if mutated.evaluation.network_file else shared
        self.published_values = PUBLISHED_VALUES if game.spec == "chess" else {}

    def _kinds(self) -> dict[str, Kind]:
        return {
            letter: Kind(name, name) for letter, name in zip(fen.LETTERS, fen.NAMES, strict=True)
        }

    def events_of(self, step: Step) -> Iterator[str]:
        if step.origin == step.target:  # a pass
            return
        mover, distance = self._key(step), abs(step.target - step.origin)
        if mover == "king" and distance == 2:
            yield "castling"
        elif mover == "pawn":
            victim = step.board.get(step.target)
            if distance == 16:
                yield "double step"
            elif distance != 8 and (not victim or self._is_orange(victim.letter)):
                yield "en passant"
            arrived = step.next_board.get(step.target)
            if (
                step.target // 8 in (0, self.game.size.ranks - 1)
                and arrived
                and step.origin not in step.next_board
            ):
                yield "promotion"
                if self.kinds[arrived.letter].key != self._best_promotion:
                    yield "underpromotion"

    def ending(self, last: Sequence[State], reason: str) -> tuple[int, str]:
        return 0, _ENDINGS.get(reason, reason)

    def _key(self, step: Step) -> str:
        return self.kinds[step.board[step.origin].letter].key

    def _is_orange(self, letter: str) -> bool:
        return letter == line.LETTERS[ORANGE]


class EeexSubject(ChessSubject):
    closing_events = ("tie offered",)
    formal_plies = 2

    def __init__(self, game: ChessFamily) -> None:
        super().__init__(game)
        self.name = "EEEX Chess" if game.spec == "eeex" else game.spec
        self._as_published = game.family == "eeex"
        own = ["Orange taken by another piece"]
        own += ["Keyboard's extra leap", "tie offered", "tie declined"] * self._as_published
        self.events = [*map(Kind._make, _SHARED_EVENTS.items()), *(Kind(key, key) for key in own)]
        self.notable_events = ["Keyboard's extra leap", "tie declined"] * self._as_published

    def _kinds(self) -> dict[str, Kind]:
        ways = {letter: moves_like(kind) for kind, letter in line.LETTERS.items()}
        return {
            letter: Kind(fen.NAMES[way], _EEEX_NAMES[way])
            for letter, way in ways.items()
            if way <= KING
        }

    def events_of(self, step: Step) -> Iterator[str]:
        yield from super().events_of(step)
        victim = step.board.get(step.target)
        if victim and self._is_orange(victim.letter) and self._key(step) != "pawn":
            yield "Orange taken by another piece"
        if is_extra_leap(step.before, step.move, step.board):
            yield "Keyboard's extra leap"
        if step.after.packed["claim"][0] and not step.after.outcome:
            yield "tie offered"
        outcome = step.after.outcome
        if step.before.packed["claim"][0] and not (outcome and outcome.reason == "tie"):
            yield "tie declined"

    def ending(self, last: Sequence[State], reason: str) -> tuple[int, str]:
        """Chess stops at mate or stalemate. EEEX plays two more plies, to take the Rex."""
        taken = reason in ("royal piece captured", "tie")
        if taken and len(last) == 3 and not last[0].safe_moves:
            return 2, "stalemate" if reason == "tie" else "checkmate"
        return super().ending(last, reason)

    def experiments(self, lab: Lab) -> Iterable[Section]:
        return experiments(self.game, self.scoring, lab) if self._as_published else ()
