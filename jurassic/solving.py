"""The endings of `jurassic`."""

from jurassic import positions
from jurassic.game import Jurassic
from jurassic.goals import Goals
from jurassic.kernels.solving import GENERAL, JOB, piece_number
from jurassic.record import NOBODY
from search.game.base import Packed
from search.game.board import SIDE_NAMES
from search.inputs.errors import InputError
from search.pieces.betza import is_isotropic, is_symmetric
from search.solver.material import Endings, Material
from search.solver.symmetry import Symmetry, all_symmetries, left_right


class JurassicEndings(Endings):
    game: Jurassic
    job = JOB
    example = "T*VvS*U"

    def __init__(self, game: Jurassic) -> None:
        variant = game.variant
        if variant.goals != Goals():
            raise InputError(f"{game.title} cannot be solved: the solver knows only the usual goal")
        self.game, self.name = game, Jurassic(variant=variant).spec
        self.letters = {
            letter + mark: piece_number(kind) + GENERAL * len(mark)
            for mark in (positions.GENERAL, "")
            for kind, letter in enumerate(variant.letters)
        }
        self.empty = positions.pack(positions.Setup({}, ("", ""), 0), game.dtype, variant)
        # The draft gives the armour break, so without named armies nobody has it.
        dealt = positions.read(game.start_position(0), variant)
        self.lasting = NOBODY if game.army is None else dealt.breaker

    def check(self, army: list[int]) -> None:
        if len(army) < 2 or sum(piece & GENERAL != 0 for piece in army) != 1:
            raise InputError(
                f"each side needs one general, marked with *, and another piece: {self.example}"
            )

    def lasting_of(self, packed: Packed) -> int:
        if packed["in_hands"][0]:
            raise InputError("the position is no ending: the battle has not begun")
        return int(packed["breaker"][0])

    def symmetries(self, material: Material) -> tuple[Symmetry, ...]:
        variant = self.game.variant
        present = {self.letter(piece)[0] for piece in material.pieces}
        kinds = {variant.letters.index(kind) for each in present for kind in variant.wounded(each)}
        moves = [variant.moves[kind] for kind in kinds]
        if all(map(is_isotropic, moves)):
            return all_symmetries(variant.size)
        return (left_right(variant.size),) if all(map(is_symmetric, moves)) else ()

    def lasting_if_swapped(self, lasting: int) -> int | None:
        return lasting if lasting == NOBODY else 1 - lasting

    def remark(self, lasting: int) -> str:
        return "" if lasting == NOBODY else f"{SIDE_NAMES[lasting]}'s general breaking armour"
