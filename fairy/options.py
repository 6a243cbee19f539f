"""A variant's keys as text: read on top of a base, and written as what differs from it."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, Literal, get_args, get_origin, get_type_hints

from eeex.notation import fen
from fairy.values import read_letter, read_letters
from fairy.variant import Piece, Side, Variant
from search.inputs.errors import InputError, quoted
from search.inputs.settings import Reader, boolean
from search.pieces.options import full_key, one_of, read_options
from search.pieces.regions import ANY, flipped, places, read_region, write_region

PREFIXES = ("white_", "black_")


def _readers(record: type) -> dict[str, Reader]:
    """Each field's reader, from its type. A field that has none is not a key."""
    readers = dict[str, Reader]()
    for name, hint in get_type_hints(record, include_extras=True).items():
        if hint is bool:
            readers[name] = boolean
        elif get_origin(hint) is Literal:
            readers[name] = one_of(*get_args(hint))
        elif hasattr(hint, "__metadata__"):
            readers[name] = hint.__metadata__[0]
    return readers


COMMON_KEYS, SIDED_KEYS = _readers(Variant), _readers(Side)
PIECE_KEYS = {**_readers(Piece), "region": read_region}
KEYS = {
    **COMMON_KEYS,
    **{prefix + key: reader for key, reader in SIDED_KEYS.items() for prefix in ("", *PREFIXES)},
    "without": read_letters,
}


def names_pieces(key: str) -> bool:
    return {**KEYS, **PIECE_KEYS}.get(key) in (read_letter, read_letters)


def configure(base: Variant, family: str, options: Mapping[str, str]) -> tuple[Variant, str | None]:
    """The base with some keys changed, and the name that they give it."""
    for key in map(full_key, options):
        if key not in (*KEYS, "base", "name") and not key.startswith("pieces."):
            nearest = "".join(f" Did you mean {k!r}?" for k in get_close_matches(key[:99], KEYS, 1))
            raise InputError(
                f"unknown {family} setting {quoted(key)}.{nearest} docs/variants.md lists them."
            )
    values, changes = read_options(family, options, KEYS, PIECE_KEYS)
    variant = _without(base, values.get("without", ""))
    variant = replace(variant, **{key: values[key] for key in COMMON_KEYS if key in values})
    white, black = (
        replace(side, **_for_side(values, SIDED_KEYS, number, variant))
        for number, side in enumerate(variant.sides)
    )
    pieces = dict(variant.by_letter)
    for letter, fields in changes.items():
        if letter not in pieces and "moves" not in fields:
            raise InputError(f"pieces.{letter}.moves is missing: a new piece needs its moves")
        for number, prefix in enumerate(PREFIXES):
            for key, region in _for_side(fields, ["region"], number, variant).items():
                fields[prefix + key] = region
        fields.pop("region", None)
        pieces[letter] = replace(pieces.get(letter, Piece(letter, letter, "")), **fields)
    ordered = sorted(pieces, key=lambda letter: ((fen.LETTERS + letter).index(letter), letter))
    variant = replace(variant, sides=(white, black), pieces=tuple(map(pieces.__getitem__, ordered)))
    return variant, values.get("name")


def _for_side(values: Mapping[str, Any], keys: Any, side: int, variant: Variant) -> dict[str, Any]:
    """A side's own keys, or else those for both sides, whose regions are White's."""
    found = {key: values[key] for key in keys if key in values}
    if side:
        found |= {k: flipped(v, variant.size) for k, v in found.items() if isinstance(v, frozenset)}
    own = PREFIXES[side]
    return found | {key: values[own + key] for key in keys if own + key in values}


def _without(variant: Variant, letters: str) -> Variant:
    """The pieces go, and so do their letters wherever a key has them."""
    if missing := set(letters) - {*variant.by_letter, ANY}:
        raise InputError(f"without: the base has no piece {min(missing)}")
    gone = dict.fromkeys(map(ord, variant.by_letter if ANY in letters else letters))

    def cleared(record: Any, keys: Mapping[str, Reader]) -> Any:
        named = filter(names_pieces, keys.keys() - {"alias"})
        return replace(record, **{key: getattr(record, key).translate(gone) for key in named})

    return replace(
        cleared(variant, COMMON_KEYS),
        sides=tuple(cleared(side, SIDED_KEYS) for side in variant.sides),
        pieces=tuple(cleared(p, PIECE_KEYS) for p in variant.pieces if ord(p.letter) not in gone),
    )


def sided_values(variant: Variant, key: str) -> list[Any]:
    """White's and Black's value of a key, with a zone's default filled in."""
    if key in ("promotion_zone", "double_step_zone"):
        return [getattr(variant, key)(side) for side in (0, 1)]
    return [getattr(side, key) for side in variant.sides]


def differences(variant: Variant, base: Variant, names: bool = True) -> dict[str, object]:
    """The options that `configure` needs to make the variant from the base, in one fixed order."""
    gone = "".join(letter for letter in base.by_letter if letter not in variant.by_letter)
    usual = replace(_without(base, gone), files=variant.files, ranks=variant.ranks)
    board = places(variant.size)
    options: dict[str, object] = {}

    def note(key: str, value: Any, default: Any) -> None:
        if isinstance(value, frozenset):
            value, default = (write_region(region, variant.size) for region in (value, default))
        if value != default:
            options[key] = value

    def note_sides(owner: str, key: str, values: list[Any], defaults: list[Any]) -> None:
        if isinstance(values[0], frozenset):
            values, defaults = ([region & board for region in pair] for pair in (values, defaults))
            alike = flipped(values[0], variant.size) == values[1]
        else:
            alike = values[0] == values[1]
        if alike and values[0] != defaults[0]:
            note(owner + key, values[0], defaults[0])
        else:
            for prefix, value, default in zip(PREFIXES, values, defaults, strict=True):
                note(owner + prefix + key, value, default)

    for key in ("start", "files", "ranks"):
        note(key, getattr(variant, key), getattr(base, key))
    note("without", gone, "")
    for key in SIDED_KEYS:
        note_sides("", key, sided_values(variant, key), sided_values(usual, key))
    for key in COMMON_KEYS:
        note(key, getattr(variant, key), getattr(usual, key))
    for letter, piece in variant.by_letter.items():
        plain = usual.by_letter.get(letter, Piece(letter, letter, "?"))
        note(f"{letter}.name", piece.name if names else plain.name, plain.name)
        note(letter, piece.moves, plain.moves)
        note_sides(f"{letter}.", "region", *([p.region(0), p.region(1)] for p in (piece, plain)))
        for key in PIECE_KEYS:
            if not key.endswith(("region", "moves")):
                note(f"{letter}.{key}", getattr(piece, key), getattr(plain, key))
    return options
