"""The endings of `jurassic`."""

from jurassic import positions
from jurassic.game import Jurassic
from jurassic.kernels.solving import GENERAL, JOB
from jurassic.record import FIELDS, LETTERS, NOBODY
from search.game.base import Packed
from search.game.board import SIDE_NAMES
from search.inputs.errors import InputError
from search.solver.material import Endings, Material, Released
from search.solver.symmetry import ALL_EIGHT, Symmetry


class JurassicEndings(Endings):
    job = JOB
    example = "T*VvS*U"
    released = Released("jurassic", FIELDS, "4bb68bb923f08b29", "6f364456c2e0b7dd")

    def __init__(self, game: Jurassic) -> None:
        self.game, self.name = game, Jurassic(leap=game._leap).spec
        self.letters = {
            letter + mark: kind + 1 + GENERAL * len(mark)
            for mark in (positions.GENERAL, "")
            for kind, letter in enumerate(LETTERS)
        }
        self.empty = positions.pack(positions.Setup({}, ("", ""), 0), game.dtype, game._leap)
        # The draft gives the armour break, so without named armies nobody has it.
        self.lasting = positions.read(game.start_position(0)).breaker if game._army else NOBODY

    def check(self, army: list[int]) -> None:
        if len(army) < 2 or sum(piece > GENERAL for piece in army) != 1:
            raise InputError(
                f"each side needs one general, marked with *, and another piece: {self.example}"
            )

    def lasting_of(self, packed: Packed) -> int:
        if packed["in_hands"][0]:
            raise InputError("the position is no ending: the battle has not begun")
        return int(packed["breaker"][0])

    def symmetries(self, material: Material) -> tuple[Symmetry, ...]:
        return ALL_EIGHT

    def lasting_if_swapped(self, lasting: int) -> int:
        return lasting if lasting == NOBODY else 1 - lasting

    def remark(self, lasting: int) -> str:
        return "" if lasting == NOBODY else f"{SIDE_NAMES[lasting]}'s general breaking armour"
