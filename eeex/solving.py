"""The endings of `chess`, `eeex` and `eeex-fixed`, plain or mutated."""

from eeex.game import ChessFamily
from eeex.kernels.solving import RIGHTS_SHIFT, job_type
from eeex.mutators.builtin import MUTATORS
from eeex.mutators.chain import is_orthodox
from eeex.mutators.mutator import HOOKS
from eeex.notation import fen, line
from eeex.notation.setup import Setup, moves_like, pack
from eeex.record import (
    ANALOG,
    BISHOP,
    CHESS,
    KING,
    KNIGHT,
    MOOK,
    PAWN,
    PLASTIC,
    PUBLISHED,
    QUEEN,
    ROOK,
)
from search.game.base import Packed
from search.inputs.errors import InputError
from search.solver.hooks import BLACK
from search.solver.material import Endings, Material
from search.solver.symmetry import ALL_EIGHT, HALF_TURN, LEFT_RIGHT, Symmetry

_ORDER = (KING, QUEEN, ROOK, BISHOP, KNIGHT, PLASTIC, PAWN, MOOK, ANALOG)
# The hooks that cannot change what a legal quiet move does.
_SPARE_QUIET_MOVES = {"on_capture", "frozen", "forbids", "blast", "distance", "dead"}
# The mutators whose hooks treat both colours and all reflections of the board alike.
_SYMMETRIC = [
    MUTATORS[name]
    for name in (
        *("kamikaze", "andernach", "madrasi", "atomic"),
        *("losing", "king-of-the-hill", "three-check"),
    )
]


class ChessEndings(Endings):
    def __init__(self, game: ChessFamily) -> None:
        mutators, chess = game._mutators, game._dialect == CHESS
        notation = fen if chess else line
        self.game, self.name = game, game.spec
        hooks = {hook for mutator in mutators for hook in HOOKS if getattr(mutator, hook)}
        self.job = job_type(hooks <= _SPARE_QUIET_MOVES)
        self.letters = {
            notation.LETTERS[kind]: 1 + (kind if kind == PLASTIC else moves_like(kind))
            for kind in _ORDER
            if not chess or kind <= KING
        }
        self.example = "KQvKR" if chess else "RLvRC"
        self.empty = pack(Setup({}, 0), game.dtype, game._dialect)
        self.lasting = _counters(game._rules.counter, game._rules.counter)
        self._king = f"{notation.NAMES[KING]}, {notation.LETTERS[KING]}"
        self._royal = game._rules.royal
        self._one_keyboard = chess or (is_orthodox(mutators) and not hooks)
        self._published = game._dialect == PUBLISHED
        hooked = (m for m in mutators if any(getattr(m, hook) for hook in HOOKS))
        self._symmetric = all(mutator in _SYMMETRIC for mutator in hooked)

    def check(self, army: list[int]) -> None:
        if self._royal and army.count(KING + 1) != 1:
            raise InputError(f"each side must have one {self._king}")
        if not army:
            raise InputError("each side must have a piece")

    def lasting_of(self, packed: Packed) -> int:
        return _counters(*packed["counter"][0].tolist())

    def alike(self, piece: int) -> int:
        same = self._one_keyboard and piece % BLACK == PLASTIC + 1
        return piece - PLASTIC + KNIGHT if same else piece

    def symmetries(self, material: Material) -> tuple[Symmetry, ...]:
        kinds = {piece % BLACK - 1 for piece in material.pieces}
        if not self._symmetric or material.lasting >> RIGHTS_SHIFT:
            return ()
        # The published Keyboard's extra step has no mirror image, and a Cart may become one.
        if PAWN in kinds:
            return () if self._published else (LEFT_RIGHT,)
        return (HALF_TURN,) if self._published and kinds & {KNIGHT, PLASTIC} else ALL_EIGHT

    def lasting_if_swapped(self, lasting: int) -> int | None:
        if not self._symmetric or lasting >> RIGHTS_SHIFT:
            return None
        return _counters(*divmod(lasting, 256))

    def remark(self, lasting: int) -> str:
        black, white = divmod(lasting % (1 << RIGHTS_SHIFT), 256)
        return f"the counter at {white}+{black}" if white or black else ""


def _counters(white: int, black: int) -> int:
    return white | black << 8
