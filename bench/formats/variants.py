"""What other programs call our games: the one table for PGN and UCI."""

import re
from typing import NamedTuple

from bench.games import BASES, CONTROL


class Variant(NamedTuple):
    """`uci` is the name in Fairy-Stockfish and cutechess, and `pgn` is Lichess's tag."""

    spec: str
    uci: str
    pgn: str | None = None
    aliases: tuple[str, ...] = ()


VARIANTS = (
    Variant("chess+three-check", "3check", "Three-check"),
    Variant("chess+losing", "antichess", "Antichess"),
    Variant("chess+atomic", "atomic", "Atomic", ("Atom",)),
    Variant("chess+extinction", "extinction"),
    Variant("chess+king-of-the-hill", "kingofthehill", "King of the Hill", ("KOTH",)),
    Variant("chess+no-castling", "nocastle", aliases=("No castling",)),
    Variant("chess+torpedo", "torpedo"),
)
CHESS960 = Variant("chess:start=960", "fischerandom", "Chess960", ("Chess 960", "Fischer Random"))
_STANDARD = Variant(
    CONTROL, "chess", "Standard", ("Normal", "Classical", "From Position", "Illegal")
)


def _key(name: str) -> str:
    """Names are alike whatever their case and punctuation, with or without a closing "chess"."""
    return re.sub(r"[\s_?-]", "", name.lower()).removesuffix("chess")


_SPECS = {
    _key(name): variant.spec
    for variant in (_STANDARD, CHESS960, *VARIANTS)
    for name in (variant.uci, variant.pgn, *variant.aliases)
    if name
}
_PGN_NAMES = {variant.spec: variant.pgn for variant in (_STANDARD, CHESS960, *VARIANTS)}


def spec_of(tag: str) -> str:
    """The game that a Variant tag names. None is chess, and an unknown name is taken as a spec."""
    return _SPECS.get(_key(tag), tag.strip())


def pgn_name(spec: str) -> str | None:
    """The Variant tag by which Lichess and python-chess know a game, if they do."""
    return _PGN_NAMES.get(re.sub(r"(?<=start=960)/\d+$", "", without_names(spec)))


def without_names(spec: str) -> str:
    """A game file's spec with only what changes its rules."""
    head, *mutators = spec.split("+")
    base, _, options = head.partition(":")
    kept = (option for option in options.split(",") if not re.match(r"(.\.)?name=", option))
    head = f"{base}:{','.join(kept)}".rstrip(":") if base in BASES else head
    return "+".join([head, *mutators])


def without_shuffle(spec: str) -> str | None:
    """For Chess960 with the usual pieces, perhaps mutated: the same game from the usual start."""
    shuffled = re.fullmatch(r"chess:start=960(?:/\d+)?(\+.*)?", spec)
    return CONTROL + (shuffled[1] or "") if shuffled else None
