"""The pieces of an ending, as text such as KQvKR, and what a game says about them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from search.game.base import Game, Packed
from search.inputs.errors import InputError, quoted
from search.solver.hooks import BLACK
from search.solver.layout import MAX_PIECES, new_layout
from search.solver.symmetry import Symmetry

MAX_MATERIAL_LENGTH = 80
MAX_BYTES = 8_000_000_000
_LEAST_BYTES_AN_ENTRY = 4  # while solving: a value, a count and some shifts
_OTHER_BYTES = 400_000_000  # Python and the compiler

_new_layout = cache(new_layout)


class Material(NamedTuple):
    """The pieces in the order of a placement, and the game's `lasting` bits."""

    pieces: tuple[int, ...]
    lasting: int

    @classmethod
    def of(cls, code: int, lasting: int) -> "Material":
        return cls(tuple(code.to_bytes(MAX_PIECES, "little").rstrip(b"\0")), lasting)

    @property
    def code(self) -> int:
        return int.from_bytes(bytes(self.pieces), "little")

    def army(self, side: int) -> list[int]:
        return [piece % BLACK for piece in self.pieces if piece // BLACK == side]


class Endings(ABC):
    """What a game supplies to be solved. Games of one subclass can be compared."""

    game: Game
    name: str
    """Equal for games whose tables are the same."""
    job: np.dtype
    """The record that the game's `hooks` are registered for."""
    letters: Mapping[str, int]
    """The piece for each letter, in the order of writing. A piece is written by its first."""
    example: str
    empty: Packed
    """The board without a piece."""
    lasting: int
    """The `lasting` bits of an ending that is given by its letters alone."""

    @abstractmethod
    def check(self, army: list[int]) -> None:
        """Refuse one side's pieces if they cannot be those of an ending."""

    @abstractmethod
    def lasting_of(self, packed: Packed) -> int:
        """The `lasting` bits of the ending that is counted for a position."""

    def alike(self, piece: int) -> int:
        """What `hooks.piece_on` calls a piece."""
        return piece

    def symmetries(self, material: Material) -> tuple[Symmetry, ...]:
        """Reflections and turns of the board that change no value. With IDENTITY, a group."""
        return ()

    def lasting_if_swapped(self, lasting: int) -> int | None:
        """The bits after a half turn with the colours swapped, or None if that changes values."""
        return None

    def remark(self, lasting: int) -> str:
        """What a reader must know of an ending besides its letters."""
        return ""

    def read(self, text: str) -> Material:
        """The material for White's letters, `v` and Black's. This compiles nothing."""
        try:
            armies = self._armies(text)
        except InputError as error:
            raise InputError(
                f"bad {self.game.family} material {quoted(text)}: {error}. "
                f"Write White's letters, v and Black's, as in {self.example}."
            ) from None
        pieces = [piece + BLACK * side for side in (0, 1) for piece in armies[side]]
        return self.material(pieces, self.lasting)

    def _armies(self, text: str) -> list[list[int]]:
        if len(text) > MAX_MATERIAL_LENGTH:
            raise InputError(f"it has over {MAX_MATERIAL_LENGTH} characters")
        tokens = re.findall(r"\S\*?", text.lstrip("\ufeff"))
        # V may be a piece too, and in text of one case only its place tells them apart.
        marks = [n for n, token in enumerate(tokens) if token == ("v" if "v" in tokens else "V")]
        if not marks:
            raise InputError("there is no v")
        mark = min(marks, key=lambda n: abs(2 * n + 1 - len(tokens)))
        armies = tokens[:mark], tokens[mark + 1 :]
        for token in armies[0] + armies[1]:
            if token.upper() not in self.letters:
                raise InputError(f"{token!r} is none of {' '.join(self.letters)}")
        return [[self.letters[token.upper()] for token in army] for army in armies]

    def material_of(self, packed: Packed) -> Material:
        found = self.game.pieces(packed).values()
        pieces = [
            self.letters[p.letter] + BLACK * p.side for p in found if p.letter in self.letters
        ]
        return self.material(pieces, self.lasting_of(packed))

    def material(self, pieces: Iterable[int], lasting: int) -> Material:
        """These pieces as an ending, unless it is impossible or too large."""
        material = Material(tuple(sorted(pieces)), lasting)
        for side in (0, 1):
            try:
                self.check(material.army(side))
            except InputError as error:
                raise InputError(
                    f"{self.write(material)} is no ending of {self.game.spec}: {error}"
                ) from None
        if (count := len(material.pieces)) > MAX_PIECES:
            raise InputError(
                f"{self.write(material)} has {count} pieces, and the limit is {MAX_PIECES}"
            )
        self.require_room(material)
        return material

    def require_room(self, material: Material, known: int = 0) -> None:
        """Refuse a table that needs too much memory. `known` is the bytes that scouts found."""
        needed = max(known, _LEAST_BYTES_AN_ENTRY * self.entries(material)) + _OTHER_BYTES
        if needed > MAX_BYTES:
            raise InputError(
                f"{self.write(material)} is too large on {'×'.join(map(str, self.game.size))}: "
                f"its {self.entries(material):,} entries need at least "
                f"{needed / 1e9:,.1f} GB of memory, "
                f"and the limit is {MAX_BYTES / 1e9:g} GB"
            )

    def layout(self, material: Material) -> np.ndarray:
        symmetries = tuple(self.symmetries(material)) if material.pieces else ()
        return _new_layout(len(material.pieces), self.game.size, symmetries)

    def entries(self, material: Material) -> int:
        return int(self.layout(material)["entries"][0])

    def table_of(self, material: Material) -> Material:
        """The material whose table serves for this one."""
        return Material(tuple(sorted(map(self.alike, material.pieces))), material.lasting)

    def letter(self, piece: int) -> str:
        known = {number: letter for letter, number in reversed(list(self.letters.items()))}
        return known.get(piece % BLACK) or known[self.alike(piece) % BLACK]

    def write(self, material: Material) -> str:
        order = list(self.letters).index
        armies = (sorted(map(self.letter, material.army(side)), key=order) for side in (0, 1))
        return "v".join(map("".join, armies))

    def new_job(self, material: Material) -> np.ndarray:
        job = np.zeros(1, self.job)
        job["material"], job["pieces"] = material.code, len(material.pieces)
        job["lasting"], job["nodes"] = material.lasting, self.entries(material)
        return job
