"""A variant as Fairy-Stockfish thinks of it, between its keys and ours.

There a role, such as being promoted to, belongs to a type of piece and not to its letter.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from fairy.catalogue import variant_named
from fairy.ini.vocabulary import CUSTOM, CUSTOM_ORDER, PIECES, SWITCHES
from fairy.options import COMMON_KEYS, PIECE_KEYS, PREFIXES, SIDED_KEYS, names_pieces, sided_values
from fairy.variant import Piece, Variant
from search.game.board import LARGEST
from search.inputs.errors import InputError
from search.pieces.betza import read_betza
from search.pieces.options import escaped
from search.pieces.regions import ANY, write_region

_SINGLE = ("castler", "goal_piece", "must_drop", "undoubled")  # the last type listed counts
_DEFAULT_TYPES = {"castler": "king", "castling_partners": "rook"}
_PAWN_ROLES = ("promoting", "en_passant_by", "progress_by")


@dataclass
class Draft:
    base: str
    """The game of the catalogue that it descends from."""
    values: dict[str, str] = field(default_factory=dict)
    """Our keys that name no piece."""
    roles: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Our keys that name pieces, each with their types."""
    letters: dict[str, str] = field(default_factory=dict)
    """By type, for those in the game."""
    traits: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """By type, the keys of its piece. `promotes_to` is a type."""
    switches: dict[str, bool] = field(default_factory=lambda: dict.fromkeys(SWITCHES, False))
    per_file: int = 1
    lacking: dict[str, str] = field(default_factory=dict)
    """Why it cannot be played, by the key at fault."""

    def remove(self, name: str) -> None:
        self.letters.pop(name, None)
        for prefix in PREFIXES:
            self.roles[f"{prefix}promotions"] = [
                t for t in self.roles[f"{prefix}promotions"] if t != name
            ]

    def add(self, name: str, letter: str, moves: str) -> None:
        for other in [other for other, used in self.letters.items() if used == letter]:
            self.remove(other)
        self.letters[name] = letter
        words = letter if name in CUSTOM else re.sub("(?=[A-Z])", " ", name).lower()
        self.traits[name] |= {"name": words, "moves": moves, "alias": ""}

    def options(self) -> dict[str, str]:
        """All our keys, to be read on top of the base."""
        found = {"without": ANY, **self.values}
        roles = {**self.roles, "king": ["king"], "pawn": ["pawn"]}
        for key, names in roles.items():
            names = names[-1:] if key.endswith(_SINGLE) else names
            found[key] = "".join(
                dict.fromkeys({ANY: ANY, **self.letters}.get(n, "") for n in names)
            )
        undoubled, switch = found.pop("undoubled", ""), self.switches
        found["must_drop"] = found["must_drop"] * switch["mustDrop"]
        gates = "entry" if switch["seirawanGating"] else "leaps"
        found["gates"] = gates if switch["gating"] else "none"
        for prefix in PREFIXES:
            passing = "always" if switch.get(f"{prefix}pass") else "never"
            found[f"{prefix}passing"] = "when stuck" if switch.get(f"{prefix}stuck") else passing
        for name, letter in self.letters.items():
            traits = self.traits[name] | {
                "promotes_to": self.letters.get(self.traits[name].get("promotes_to", ""), ""),
                "per_file": str(self.per_file if letter == undoubled else -1),
                "drops_at_home": str(name == "rook" and switch["sittuyinRookDrop"]),
                "shuns_own_kind": str(name == "janggiCannon"),
            }
            found |= {f"{letter}.{key}": value for key, value in traits.items()}
        return {key: escaped(value) for key, value in found.items()}

    def check(self) -> None:
        """Refuse a role that outlives its piece, where Fairy-Stockfish would act on the ghost."""
        known = {*self.letters, ANY, ""}
        ghosts = {
            "promotedPieceType": [self.traits[t].get("promotes_to", "") for t in self.letters]
        }
        if self.values["extinct"] != "plays on":
            ghosts["extinctionPieceTypes"] = self.roles["vital"]
        for key, names in ghosts.items():
            for name in set(names) - known:
                raise InputError(f"the inherited {key} has the {name}, which is gone: give it anew")

    @property
    def hand_order(self) -> str:
        return "".join(self.letters[name] for name in reversed(PIECES) if name in self.letters)


def _text(value: object) -> str:
    return write_region(value, LARGEST) if isinstance(value, frozenset) else str(value)


def _types(variant: Variant, base: str) -> dict[str, str]:
    """Each letter's type: the one that moves as it does, or else the next custom one."""
    known = {
        read_betza(moves): name
        for name, moves in PIECES.items()
        if name not in (*CUSTOM, "pawn", "king")
    }

    def type_of(piece: Piece) -> str | None:
        if piece.letter in (variant.king, variant.chess_pawn):
            return "king" if piece.letter == variant.king else "pawn"
        return None if "i" in piece.moves else known.get(read_betza(piece.moves))

    found = {piece.letter: name for piece in variant.pieces if (name := type_of(piece))}
    others = CUSTOM_ORDER.get(base, [letter for letter in variant.by_letter if letter not in found])
    return found | dict(zip(others, CUSTOM, strict=False))


def draft_of(base: str) -> Draft:
    """A game of the catalogue, for a section to inherit from."""
    variant, draft = variant_named(base), Draft(base)
    types = _types(variant, base)
    keys = {key: getattr(variant, key) for key in COMMON_KEYS}
    for key in SIDED_KEYS:
        keys |= zip((prefix + key for prefix in PREFIXES), sided_values(variant, key), strict=True)
    for key, value in keys.items():
        if names_pieces(key):
            draft.roles[key] = [types.get(letter, ANY) for letter in value]
        else:
            draft.values[key] = _text(value)
    del draft.roles["hand_order"]
    if not (variant.sides[0].promotions or any(piece.promotes_to for piece in variant.pieces)):
        draft.values |= {"white_promotion_zone": "*8", "black_promotion_zone": "*1"}  # on any board
    for number, prefix in enumerate(PREFIXES):
        # A role that no piece has here is still that of its usual type.
        for key, name in (_DEFAULT_TYPES | dict.fromkeys(_PAWN_ROLES, "pawn")).items():
            if not draft.roles[prefix + key] and name not in types.values():
                draft.roles[prefix + key] = [name]
        draft.switches[f"{prefix}pass"] = variant.sides[number].passing == "always"
        draft.switches[f"{prefix}stuck"] = variant.sides[number].passing == "when stuck"
    draft.switches |= {
        "gating": variant.gates != "none",
        "seirawanGating": variant.gates == "entry",
        "cambodianMoves": variant.gates == "leaps",
        "mustDrop": bool(variant.must_drop),
        "sittuyinRookDrop": any(piece.drops_at_home for piece in variant.pieces),
    }
    draft.roles["must_drop"] = draft.roles["must_drop"] or [ANY]
    for piece in variant.pieces:
        name = types[piece.letter]
        draft.letters[name] = piece.letter
        traits = {key: _text(getattr(piece, key)) for key in PIECE_KEYS if key != "region"}
        draft.traits[name] = traits | {
            "name": piece.name,
            "promotes_to": types.get(piece.promotes_to, ""),
        }
        if piece.per_file >= 0:
            draft.roles["undoubled"], draft.per_file = [name], piece.per_file
    return draft
