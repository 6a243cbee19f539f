"""Fairy-Stockfish's names for pieces, keys and values, each with ours."""

from collections.abc import Callable, Mapping

from fairy.variant import PAWN_MOVES
from search.inputs.settings import boolean, integer
from search.pieces.regions import read_region

Translate = Callable[[str], str]

CUSTOM = tuple(f"customPiece{number}" for number in range(1, 26))
PIECES = {
    "pawn": PAWN_MOVES, "knight": "N", "bishop": "B", "rook": "R", "queen": "Q", "fers": "F",
    "alfil": "A", "fersAlfil": "FA", "silver": "FfW", "aiwok": "RNF", "bers": "RF",
    "archbishop": "BN", "chancellor": "RN", "amazon": "QN", "knibis": "mNcB", "biskni": "mBcN",
    "kniroo": "mNcR", "rookni": "mRcN", "shogiPawn": "fW", "lance": "fR", "shogiKnight": "fN",
    "gold": "WfF", "dragonHorse": "BW", "clobber": "cW", "breakthrough": "fmWfF", "immobile": "",
    "cannon": "mRcpR", "janggiCannon": "pR", "soldier": "fsW", "horse": "nN", "elephant": "nA",
    "janggiElephant": "nZ", "banner": "RcpRnN", "wazir": "W", "commoner": "K", "centaur": "KN",
    **dict.fromkeys(CUSTOM, ""), "king": "K",
}  # fmt: skip
"""Each type's moves, in the order in which a section defines them. A hand is written in reverse."""
CUSTOM_ORDER = {
    "spartan": "HLC", "torishogi": "FCLRPGE", "fox-and-hounds": "HF", "yarishogi": "NBRGS",
    "opulent": "NWL", "wolf": "SNE",
}  # fmt: skip
"""The letters of customPiece1 and so on, where a game of the catalogue has several."""


def truth(text: str) -> str:
    return str(boolean(text)).lower()


def count(text: str) -> str:
    if not 0 <= integer(text) <= 1000:
        raise ValueError("expected a number from 0 to 1000")
    return str(integer(text))


def rank(text: str) -> str:
    if not 1 <= integer(text) <= 12:
        raise ValueError("expected a number from 1 to 12")
    return str(integer(text))


def file(text: str) -> str:
    return (
        str(ord(text.lower()) - ord("a") + 1)
        if text.lower() in tuple("abcdefghijkl")
        else rank(text)
    )


def region(text: str) -> str:
    read_region(text)
    return text


def among(choices: Mapping[str, str]) -> Translate:
    def translate(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}")
        return choices[text.lower()]

    return translate


def _opposite(text: str) -> str:
    return truth(str(not boolean(text)))


_RESULTS = {"win": "wins", "loss": "loses", "draw": "draws"}
_result = among(_RESULTS)
_DROP_RULES = {"none": "anywhere", "reversi": "enclosing", "snort": "apart", "top": "stacked"}
_DROP_RULES |= dict.fromkeys(("ataxx", "quadwrangle"), "beside own") | {"anyside": "anyside"}
_FLIPS = {"none": "none", "reversi": "enclosed", "ataxx": "neighbours", "quadwrangle": "supported"}
_TIE_BREAKS = {"none": "none", "unweighted": "pieces", "janggi": "janggi"}
_TIE_BREAKS |= {"whitedrawodds": "white", "blackdrawodds": "black"}

_TRUTHS = {
    "chess960": "chess960",
    "doubleStep": "double_step",
    "checking": "may_check",
    "flyingGeneral": "flying_kings",
    "checkCounting": "count_checks",
    "stalematePieceCount": "stalemate_counts_pieces",
    "mandatoryPawnPromotion": "must_promote_pawns",
    "mandatoryPiecePromotion": "must_promote_pieces",
    "piecePromotionOnCapture": "promote_by_capture",
    "sittuyinPromotion": "promote_in_place",
    "pieceDemotion": "demotion",
    "immobilityIllegal": "no_stranding",
    "castling": "castling",
    "castlingDroppedPiece": "castling_after_drops",
    "oppositeCastling": "opposite_castling",
    "pieceDrops": "drops",
    "capturesToHand": "captures_go_to_hand",
    "dropLoop": "keep_promotions",
    "dropChecks": "drop_checks",
    "dropPromoted": "drop_promoted",
    "firstRankPawnDrops": "pawn_drops_at_home",
    "promotionZonePawnDrops": "pawn_drops_in_zone",
    "mustCapture": "must_capture",
    "blastOnCapture": "explosions",
    "petrifyBlastPieces": "blast_petrifies",
    "extinctionClaim": "extinction_reply",
    "extinctionPseudoRoyal": "vital_are_royal",
    "dupleCheck": "duple_check",
    "flagPieceBlockedWin": "goal_blocked",
    "flagMove": "goal_reply",
    "flagPieceSafe": "goal_safe",
    "connectHorizontal": "along_ranks",
    "connectVertical": "along_files",
    "connectDiagonal": "along_diagonals",
    "nFoldValueAbsolute": "repeated_is_white",
    "perpetualCheckIllegal": "perpetual_check_loses",
    "adjudicateFullBoard": "full_board_ends",
}
_COUNTS = {
    "extinctionPieceCount": "vital_count",
    "extinctionOpponentPieceCount": "rival_count",
    "flagPieceCount": "goal_count",
    "connectN": "in_a_row",
    "connectNxN": "in_a_square",
    "collinearN": "in_a_line",
    "nMoveRule": "move_limit",
    "nFoldRule": "repetitions",
}
PLAIN: dict[str, tuple[str, Translate]] = {
    **{theirs: (ours, truth) for theirs, ours in _TRUTHS.items()},
    **{theirs: (ours, count) for theirs, ours in _COUNTS.items()},
    "maxFile": ("files", file),
    "maxRank": ("ranks", rank),
    "startFen": ("start", str),
    "makpongRule": ("king_flees", _opposite),
    "castlingRank": ("castling_rank", rank),
    "castlingKingFile": ("king_file", file),
    "castlingKingsideFile": ("kingside_file", file),
    "castlingRookKingsideFile": ("kingside_partner_file", file),
    "castlingRookQueensideFile": ("queenside_partner_file", file),
    "chasingRule": ("chase", among({"none": "false", "axf": "true"})),
    "checkmateValue": ("checkmated", _result),
    "stalemateValue": ("stalemated", _result),
    "nFoldValue": ("repeated", _result),
    "connectValue": ("connected", _result),
    "extinctionValue": ("extinct", among(_RESULTS | {"none": "plays on"})),
    "enclosingDrop": ("drop_rule", among(_DROP_RULES)),
    "enclosingDropStart": ("first_drops", region),
    "flipEnclosedPieces": ("flips", among(_FLIPS)),
    "materialCounting": ("tie_break", among(_TIE_BREAKS)),
    "countingRule": ("counting", among({x: x for x in ("none", "makruk", "cambodian", "asean")})),
}
"""The keys that are one of ours under another name."""

# In the next two, a key is also taken with White or Black after it.
REGIONS = {
    "promotionRegion": "promotion_zone",
    "doubleStepRegion": "double_step_zone",
    "tripleStepRegion": "triple_step_zone",
    "enPassantRegion": "en_passant_zone",
    "dropRegion": "drop_zone",
    "flagRegion": "goal_zone",
}
SIDED_ROLES = {
    "promotionPieceTypes": "promotions",
    "promotionPawnTypes": "promoting",
    "enPassantTypes": "en_passant_by",
    "nMoveRuleTypes": "progress_by",
    "castlingKingPiece": "castler",
    "castlingRookPieces": "castling_partners",
    "flagPiece": "goal_piece",
}
ROLES = {
    "blastImmuneTypes": "blast_proof",
    "mutuallyImmuneTypes": "truce",
    "petrifyOnCaptureTypes": "petrified",
    "extinctionPieceTypes": "vital",
    "connectPieceTypes": "connecting",
    "mustDropType": "must_drop",
    "dropNoDoubled": "undoubled",
}
SWITCHED_ROLES = {
    "dropOppositeColoredBishop": {"opposite_colours": ["bishop"]},
    "shogiPawnDropMateIllegal": {"no_drop_mate": ["shogiPawn"]},
    "shatarMateRule": {"no_mate_by": ["knight"], "mate_needs": ["knight", "rook", "bers"]},
}
"""The keys that are true or false, and give roles to fixed types."""
SWITCHES = ("gating", "seirawanGating", "cambodianMoves", "mustDrop", "sittuyinRookDrop")
EARLIER_NAMES = {
    "whiteFlag": "flagRegionWhite",
    "blackFlag": "flagRegionBlack",
    "whiteDropRegion": "dropRegionWhite",
    "blackDropRegion": "dropRegionBlack",
    "castlingRookPiece": "castlingRookPieces",
}
IGNORED = (
    "variantTemplate", "pieceToCharTable", "pocketSize", "pieceValueMg", "pieceValueEg",
    "wallingRegion", "wallingRegionWhite", "wallingRegionBlack",
)  # fmt: skip
"""They tell a GUI how to draw or an engine what to prize, or need a key that we lack."""
LACKING = {
    **dict.fromkeys(("twoBoards", "wallOrMove", "moveRepetitionIllegal", "bikjangRule"), "false"),
    "wallingRule": "none",
    **{f"connectRegion{n}{side}": "-" for n in "12" for side in ("White", "Black")},
    "diagonalLines": "-",
    "doubleStepRankMin": "2",
}
"""Each with the one value that asks for nothing."""
