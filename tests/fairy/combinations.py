"""Random sections of a variants.ini: a game of the catalogue with a few keys changed."""

BASES = (
    "chess chess crazyhouse makruk shatranj minishogi losalamos gardner extinction giveaway horde "
    "berolina seirawan spartan knightmate nocheckatomic atomic breakthrough minixiangqi ataxx "
    "racingkings 3check placement kyotoshogi dobutsu sittuyin cambodian grasshopper shatar"
)
# Each choice is a few keys. A `|` parts values, of which one is drawn.
CHOICES = [
    "mustCapture = true|false",
    "checking = false",
    "flyingGeneral = true",
    "makpongRule = true",
    "stalemateValue = win|loss|draw; stalematePieceCount = true|false",
    "checkmateValue = win|loss|draw",
    "checkCounting = true",
    "pieceDrops = true; capturesToHand = true",
    "pieceDrops = true; capturesToHand = true; dropLoop = true; dropChecks = true|false",
    "pieceDrops = true; capturesToHand = true; mustDrop = true; mustDropType = *|p|r",
    "pieceDrops = true; capturesToHand = true; dropNoDoubled = p; dropNoDoubledCount = 1|2",
    "firstRankPawnDrops = true; promotionZonePawnDrops = true|false",
    "dropRegionWhite = *1 *2 *3|a* b*; dropRegionBlack = *4 *5|c* d*",
    "immobilityIllegal = true|false",
    "promotionRegionWhite = *4 *5|*5 *6 *7 *8; promotionRegionBlack = *1 *2|*1 *2 *3",
    "mandatoryPawnPromotion = false",
    "mandatoryPiecePromotion = true|false; piecePromotionOnCapture = true|false",
    "promotionPieceTypes = r|-; promotionLimit = r:1|r:3",
    "chancellor = z; promotedPieceType = r:z; promotionLimit = z:1|z:0",
    "wazir = w; promotionPieceTypes = -; promotedPieceType = p:w; pieceDemotion = true|false",
    "doubleStep = true|false; doubleStepRegionWhite = *2 *3|*3; doubleStepRegionBlack = *7 *6|*4",
    "tripleStepRegionWhite = *2; tripleStepRegionBlack = *7",
    "enPassantRegion = -|*3|*6",
    "castling = false",
    "oppositeCastling = true",
    "castlingWins = K|kq|Qk",
    "castlingKingsideFile = f|h; castlingQueensideFile = b|d",
    "pass = true",
    "passOnStalemate = true",
    "nMoveRule = 0|3|8; nMoveRuleTypes = -|p|r",
    "nFoldRule = 0|2|4; nFoldValue = win|loss|draw; nFoldValueAbsolute = true|false",
    "perpetualCheckIllegal = true",
    "materialCounting = unweighted|whitedrawodds|blackdrawodds; nMoveRule = 6",
    "countingRule = makruk|asean",
    "extinctionValue = win|loss|draw; extinctionPieceTypes = r|p|*; extinctionPieceCount = 0|1|4",
    "extinctionValue = loss; extinctionPieceTypes = r; extinctionClaim = true|false; "
    "extinctionOpponentPieceCount = 0|1|2",
    "extinctionValue = loss; extinctionPieceTypes = r; extinctionPseudoRoyal = true; "
    "dupleCheck = true|false",
    "flagPiece = k|p|*; flagRegionWhite = *4|c4 d4; flagRegionBlack = *3|c3; flagMove = true|false",
    "flagPiece = p|*; flagRegionWhite = *4; flagRegionBlack = *3; flagPieceSafe = true|false; "
    "flagPieceCount = 1|2",
    "connectN = 3|4; connectHorizontal = false; connectPieceTypes = p|r; connectValue = win|loss",
    "mobilityRegionWhiteRook = *1 *2 *3|a* b* c*; mobilityRegionBlackKing = *4 *5 *6 *7 *8",
    "king = k:N|k:KN|k:W|k:FfW",
    "customPiece9 = r:mRcpR|r:gQ|r:nN|r:NN|r:R2F|r:fsWpB|r:mQcN",
    "janggiCannon = r",
    "customPiece9 = p:mfFcfeWimfnA|p:fsmWfceFifmnD|p:fmWfF; pawnTypes = p",
    "blastOnCapture = true",
    "petrifyOnCaptureTypes = r|pr",
    "mutuallyImmuneTypes = r|p",
    "flipEnclosedPieces = ataxx|reversi",
]


def random_section(name, rng):
    lines = [f"[{name}:{rng.choice(BASES.split())}]"]
    for choice in rng.sample(CHOICES, rng.randint(2, 4)):
        for key, _, values in (line.partition(" = ") for line in choice.split("; ")):
            lines.append(f"{key} = {rng.choice(values.split('|'))}")
    return "\n".join(lines) + "\n"
