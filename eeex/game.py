"""`chess`, `eeex` and `eeex-fixed`, plain or mutated, as Python sees them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from eeex.comparable import COMPARABLE
from eeex.kernels.assembly import rules_under
from eeex.kernels.features import GOAL_STEPS, TERMS
from eeex.kernels.planes import PLANES
from eeex.kernels.threats import royal_is_hanging
from eeex.mutators.builtin import FATE, MUTATORS
from eeex.mutators.chain import is_orthodox, merged_settings
from eeex.mutators.loading import find_mutator
from eeex.notation import drawing, fen, line
from eeex.notation.mending import mend_fen
from eeex.notation.setup import Setup, moves_like, pack, unpack
from eeex.notation.validation import attacks_king, validate
from eeex.record import CHESS, DIALECTS, MOOK, ORANGE, REASONS, ROOK
from eeex.values import moves_by_square
from search.evaluation import Evaluation, weights_from_moves
from search.game.base import Comparable, Game, Packed, Piece
from search.game.board import diagram
from search.game.codes import IDENTITY
from search.game.fingerprint import MARK, fingerprint
from search.game.state import State
from search.inputs.errors import InputError, quoted
from search.inputs.settings import read_settings

WEIGHTS = Path(__file__).parent / "weights"
NETWORKS = Path(__file__).parent / "networks"
GOAL_DISCOUNT = 3  # each step from a mutator's goal divides its worth by this
# Where captures are compulsory, any quiet move may begin a forced line, whatever the score is.
FORCING_SETTINGS = {"futility_depth": 0, "late_move_depth": 0}


def make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    read_settings(name, options, {})
    return (Chess if DIALECTS[name] == CHESS else Eeex)(name, mutators)


class ChessFamily(Game):
    """What the three games share: all but their notation."""

    comparable: Comparable | None = COMPARABLE

    def __init__(self, name: str, mutators: tuple[str, ...]) -> None:
        found = [find_mutator(text) for text in mutators]
        files = tuple(item.file for item in found if item.file)
        self._texts = tuple(item.text for item in found)
        self._mutators = tuple(item.mutator for item in found)
        self._rules = merged_settings(self._mutators)
        self._dialect = DIALECTS[name]
        self.family = name
        self.spec = "+".join((name, *self._texts))
        self._paths, self.files = files, tuple(map(str, files))
        self.rules = rules_under(self._mutators, files)
        self.reasons = (*REASONS, *(mutator.name for mutator in self._mutators))
        # A hook may bring back what was captured.
        self.clock_resets_are_final = not any(m.on_capture or m.after_move for m in self._mutators)

    @cached_property
    def evaluation(self) -> Evaluation:
        weights = weights_from_moves(TERMS, moves_by_square(self._dialect))
        # Reaching a mutator's goal is priced as the best piece is.
        worth = weights.max() / GOAL_DISCOUNT ** np.arange(GOAL_STEPS)
        burden = self._rules.pieces_are_a_burden
        weights *= -1 if burden else 1
        TERMS.table(weights, "distance_to_mutator_goal")[:] = np.rint(worth)[:, None]
        tuned = None if burden else WEIGHTS / f"{self.family}.json"
        own = zip(self._mutators, self._texts, strict=True)
        names = [
            mutator.name + (MARK + fingerprint(mutator) if text not in MUTATORS else "")
            for mutator, text in own
        ]
        network = self._nearest_network()
        return Evaluation(
            TERMS,
            weights,
            tuned,
            untuned=("distance_to_mutator_goal",),
            planes=PLANES,
            variant="+".join([self.family, *names]),
            network_file=network,
            related_network_file=network or (None if burden else NETWORKS / "chess.nnue"),
            bot_settings=FORCING_SETTINGS if self._rules.must_capture else {},
        )

    def _nearest_network(self) -> Path | None:
        """The three games share networks: they differ too little for their own to be stronger."""
        if self._rules.pieces_are_a_burden:
            return NETWORKS / "chess+losing.nnue"
        if self._texts == ("atomic",):
            return NETWORKS / "chess+atomic.nnue"
        # Where a capture or the king means something else, the linear weights play as well.
        if not self._rules.royal or any(FATE in mutator.decides for mutator in self._mutators):
            return None
        files = (NETWORKS / f"chess+{text}.nnue" for text in self._texts if text in MUTATORS)
        return next(filter(Path.is_file, files), NETWORKS / "chess.nnue")

    def mend(self, text: str) -> tuple[str, tuple[str, ...]]:
        return mend_fen(text, self._rules)

    def can_win(self, packed: Packed, side: int) -> bool:
        if self._dialect != CHESS and self._rules.royal:
            return True  # a Rex may step beside a lone Rex, and be taken
        from eeex.peer_boards import has_insufficient_material  # python-chess is slow to import

        return not has_insufficient_material(unpack(packed), self._texts, side)

    def _has_passant(self, packed: Packed) -> bool:
        """Whether a capture en passant is legal: only then does its square change the key."""
        if not packed["orange"][0]:
            return False
        without = packed.copy()
        without["orange"] = 0
        return State.of(self, packed).key != State.of(self, without).key

    def _pack(self, setup: Setup, trusted: bool) -> Packed:
        if not trusted:
            validate(setup, self._dialect, self._rules)
        return pack(setup, self.dtype, self._dialect)

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.family, {}, self._texts)


class Chess(ChessFamily):
    def start_position(self, seed: int) -> str:
        return fen.START

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        setup = fen.read_fen(text, self._rules.counter)
        if not self._rules.castling:
            board = {s: (side, ROOK if k == MOOK else k) for s, (side, k) in setup.board.items()}
            setup = replace(setup, board=board)
        packed = self._pack(setup, trusted)
        # Under a mutator, an attack on the king need not be a way to capture it.
        suspect = not trusted and self._rules.royal and attacks_king(setup)
        if suspect and (is_orthodox(self._mutators) or royal_is_hanging(packed)):
            raise InputError("the side that is not to move is in check")
        return packed

    def write_position(self, packed: Packed) -> str:
        return fen.write_fen(unpack(packed), bool(self._rules.counter), self._has_passant(packed))

    def read_move(self, packed: Packed, text: str) -> int:
        return _read_uci(text)

    def write_move(self, packed: Packed, move: int) -> str:
        return _write_uci(move & IDENTITY)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        return {
            square: Piece(side, fen.LETTERS[moves_like(kind)], fen.NAMES[moves_like(kind)])
            for square, (side, kind) in unpack(packed).board.items()
            if kind != ORANGE
        }

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        return {"board": lambda packed: diagram(fen.letters_of(unpack(packed)))}


class Eeex(ChessFamily):
    def start_position(self, seed: int) -> str:
        return line.START

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        read = fen.read_fen if "/" in text else line.read_line
        return self._pack(read(text, self._rules.counter), trusted)

    def write_position(self, packed: Packed) -> str:
        return line.write_line(unpack(packed), bool(self._rules.counter))

    def read_move(self, packed: Packed, text: str) -> int:
        return _read_cells_or_uci(text)

    def write_move(self, packed: Packed, move: int) -> str:
        return _write_cells(move & IDENTITY)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        return {
            square: Piece(side, line.LETTERS[kind], line.NAMES[kind])
            for square, (side, kind) in unpack(packed).board.items()
        }

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        return {
            "board": lambda packed: diagram(line.letters_of(unpack(packed))),
            "line": lambda packed: drawing.draw_line(unpack(packed)),
            "deck": lambda packed: drawing.draw_deck(unpack(packed)),
        }


# A game between fast bots spends a visible share of its time on move text.
_remembered = lru_cache(maxsize=8192)
_write_uci = _remembered(fen.write_uci)
_write_cells = _remembered(line.write_cells)


@_remembered
def _read_uci(text: str) -> int:
    move = fen.read_uci(text.strip())
    if move is None:
        raise InputError(f"{quoted(text)} is not a move such as e2e4 or b7b8q")
    return move


@_remembered
def _read_cells_or_uci(text: str) -> int:
    read = line.read_cells if "-" in text else fen.read_uci
    move = read(text.strip())
    if move is None:
        raise InputError(f"{quoted(text)} is not a move such as 13-31, 55-64=L or e2e4")
    return move
