"""What other programs call our games: the one table for PGN and UCI."""

import re
from typing import NamedTuple

from bench.games import BASES, CONTROL
from fairy.catalogue import NAMES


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
    Variant("crazyhouse", "crazyhouse", "Crazyhouse", ("ZH",)),
    Variant("horde", "horde", "Horde"),
    Variant("racingkings", "racingkings", "Racing Kings"),
)
CHESS960 = Variant("chess:start=960", "fischerandom", "Chess960", ("Chess 960", "Fischer Random"))
_STANDARD = Variant(
    CONTROL, "chess", "Standard", ("Normal", "Classical", "From Position", "Illegal")
)


def _key(name: str) -> str:
    """Names are alike whatever their case and punctuation, with or without a closing "chess"."""
    return re.sub(r"[\s_?-]", "", name.lower()).removesuffix("chess")


_SPECS = {_key(name): name for name in NAMES} | {
    _key(name): variant.spec
    for variant in (_STANDARD, CHESS960, *VARIANTS)
    for name in (variant.uci, variant.pgn, *variant.aliases)
    if name
}
_PGN_NAMES = {variant.spec: variant.pgn for variant in (_STANDARD, CHESS960, *VARIANTS)}


def spec_of(tag: str, fen: str = "") -> str:
    """The game that a Variant tag names. None is chess, and an unknown name is taken as a spec.

    Many programs leave Chess960 unsaid, so its castling rights in the `fen` say it too.
    """
    spec = _SPECS.get(_key(tag))
    if spec and spec != CHESS960.spec and _castles_as_chess960(fen):
        return CHESS960.spec + spec.removeprefix(CONTROL)
    return spec or tag.strip()


def _castles_as_chess960(fen: str) -> bool:
    """Whether some shuffled start explains all the rights, and the usual start does not."""
    fields = fen.split()[:3]
    if len(fields) < 3 or fields[2] == "-":
        return False
    import chess

    try:
        board = chess.Board(" ".join(fields), chess960=True)
    except ValueError:
        return False
    rooks = list(chess.SquareSet(board.clean_castling_rights()))
    kings = {chess.square_file(board.king(rook < 8) or 0) for rook in rooks}
    if len(rooks) != len(fields[2]) or len(kings) != 1 or kings & {0, 7}:
        return False
    files, king = set(map(chess.square_file, rooks)), kings.pop()
    mirrored = len({file > king for file in files}) == len(files)
    return mirrored and not (king == 4 and files <= {0, 7})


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


def is_shuffled(spec: str) -> bool:
    """Whether a game castles as Chess960 does."""
    return bool(re.search(r"^[\w-]+:(.*,)?(start=960(/\d+)?|chess960=true)($|[,+])", spec))


def without_start(spec: str) -> str:
    """The game for a program that is given every position anyway."""
    spec = re.sub(r"^([\w-]+:(?:[^+]*,)?)start=[^,+]*,?", r"\1", spec)
    return re.sub(r"[:,](?=\+|$)", "", spec)
