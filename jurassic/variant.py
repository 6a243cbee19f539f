"""The rules of Jurassic Chess as values. The published game is the defaults."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from jurassic.goals import KEYS, Goals, read_goals
from jurassic.record import LETTERS, PILE, TILE
from search.game.board import FULL, Size
from search.inputs.errors import InputError, quoted
from search.inputs.settings import boolean
from search.pieces.betza import LAME, Moves, read_betza
from search.pieces.options import changed_fields, check_kinds, letters, read_options


class Dinosaur(NamedTuple):
    name: str
    moves: str
    armour: str = ""
    """The letter of the kind that an attack turns it into, if it has armour."""
    breaks_armour: bool = False
    chains: bool = False


_PUBLISHED = {
    "P": Dinosaur("Pterodactyl", "F2"),
    "S": Dinosaur("Spinosaur", "N", breaks_armour=True),
    "T": Dinosaur("T-rex", "K", armour="W"),
    "U": Dinosaur("Utahraptor", "mW", chains=True),
    "V": Dinosaur("Velociraptor", "W2"),
    "W": Dinosaur("wounded T-rex", "K"),
}
_LEAPING = {"P": "FA", "V": "WD"}


def _usual(letter: str, leap: bool) -> Dinosaur:
    piece = _PUBLISHED.get(letter, Dinosaur(letter, "?"))  # an added piece must give its moves
    return piece._replace(moves=_LEAPING[letter]) if leap and letter in _LEAPING else piece


@dataclass(frozen=True)
class Variant:
    letters: str
    pieces: tuple[Dinosaur, ...]
    """By kind, as `letters` is."""
    leap: bool = False
    size: Size = FULL
    pile: str = PILE
    given: str = ""
    goals: Goals = Goals()  # noqa: RUF009

    @classmethod
    def published(cls, leap: bool = False) -> Variant:
        return cls(LETTERS, tuple(_usual(letter, leap) for letter in LETTERS), leap)

    def __getitem__(self, letter: str) -> Dinosaur:
        return self.pieces[self.letters.index(letter)]

    @cached_property
    def moves(self) -> tuple[Moves, ...]:
        return tuple(read_betza(piece.moves) for piece in self.pieces)

    @cached_property
    def chaining_kinds(self) -> list[int]:
        return [kind for kind, piece in enumerate(self.pieces) if piece.chains]

    @property
    def army_size(self) -> int:
        return len(self.pile) // 2 + len(self.given)

    @cached_property
    def held(self) -> str:
        """The letters that a hand can hold, in the order of writing."""
        return "".join(sorted(set(self.pile + self.given))) + TILE

    @cached_property
    def equal_army(self) -> str | None:
        """Half of each letter in the pile, if they all come in even numbers."""
        return self.pile[::2] if self.pile[::2] == self.pile[1::2] else None

    def wounded(self, letter: str) -> Iterator[str]:
        """A kind's letter, and those that wounds turn it into one after another."""
        while letter:
            yield letter
            letter = self[letter].armour

    def knows_armour(self, army: str) -> bool:
        """Whether any of these pieces has armour or breaks it."""
        return any(self[letter].armour or self[letter].breaks_armour for letter in army)

    def other_goals(self) -> Iterator[str]:
        """In sentences."""
        return self.goals.sentences({x: self[x].name for x in self.letters}, self.size)

    def read_army(self, text: str) -> str:
        """White's half of the pile, from `equal` or from its letters."""
        army = self.equal_army if text.lower() == "equal" else "".join(sorted(text.upper()))
        if army is None:
            raise InputError(f"armies=equal needs an even number of each letter in {self.pile}")
        if 2 * len(army) != len(self.pile) or Counter(army) - Counter(self.pile):
            raise InputError(
                f"jurassic setting armies={quoted(text)}: expected equal, or "
                f"{len(self.pile) // 2} pieces of the pile {self.pile}"
            )
        return army

    def options(self, names: bool = True) -> dict[str, object]:
        """All in which it differs from the published game, but for `leap`."""
        board = {key: extent for key, extent in self.size._asdict().items() if extent != 8}
        options: dict[str, object] = {**board}
        options |= {"pile": self.pile} if self.pile != PILE else {}
        options |= {"given": self.given} if self.given else {}
        options |= self.goals.options(self.size)
        for letter, piece in zip(self.letters, self.pieces, strict=True):
            usual = _usual(letter, self.leap)
            shown = piece if names else piece._replace(name=usual.name)
            options |= changed_fields(letter, shown, usual)
        return options


def read_variant(options: Mapping[str, str]) -> tuple[Variant, dict[str, Any]]:
    """The rules, and the other settings: `armies` and `name`."""
    values, changes = read_options(
        "jurassic",
        options,
        {"armies": str, "leap": boolean, "pile": letters, "given": letters, **KEYS},
        {"armour": _armour, "breaks_armour": boolean, "chains": boolean},
    )
    if TILE in changes:
        raise InputError(f"pieces.{TILE}: {TILE} is the general's tile, and no piece's letter")
    kinds, leap = check_kinds(LETTERS, changes), values.pop("leap", False)
    size = Size(values.pop("files", 8), values.pop("ranks", 8))
    variant = Variant(
        kinds,
        tuple(_usual(letter, leap)._replace(**changes.get(letter, {})) for letter in kinds),
        leap,
        size,
        "".join(sorted(values.pop("pile", PILE))),
        "".join(sorted(values.pop("given", ""))),
        read_goals(values, kinds, size),
    )
    _check_armies(variant)
    for letter in kinds:
        _check_piece(variant, letter)
    return variant, values


def _armour(text: str) -> str:
    if len(letters(text)) > 1:
        raise ValueError("expected the letter of one piece, or nothing")
    return letters(text)


def _check_armies(variant: Variant) -> None:
    for key, pieces in (("pile", variant.pile), ("given", variant.given)):
        if strangers := sorted(set(pieces) - set(variant.letters)):
            raise InputError(f"{key}: {strangers[0]} is none of the pieces {variant.letters}")
    if len(variant.pile) % 2:
        raise InputError(f"pile: {variant.pile} has {len(variant.pile)} pieces, an odd number")
    if not 2 <= variant.army_size <= variant.size.files:
        raise InputError(
            f"pile and given: an army has {variant.army_size} pieces, and must have from 2 to "
            f"{variant.size.files}, the number of files"
        )


def _check_piece(variant: Variant, letter: str) -> None:
    met = ""
    for turned in variant.wounded(letter):
        if turned not in variant.letters:
            raise InputError(
                f"pieces.{met[-1]}.armour: {turned} is none of the pieces {variant.letters}"
            )
        if turned in met:
            circle = " to ".join(met[met.index(turned) :] + turned)
            raise InputError(f"pieces.{turned}.armour leads back to itself: {circle}")
        met += turned
    for leg in read_betza(variant[letter].moves) if variant[letter].chains else ():
        extent = sorted(map(abs, leg.step))
        leaps = extent == [0, 2] and not leg.manner
        if leaps or (extent == [0, 1] and leg.manner not in ("", LAME)):
            raise InputError(
                f"pieces.{letter}.moves: a piece that chains may not also leap two squares along "
                "a rank or file, since both would be written alike"
            )
