"""The integers that every game's kernels share: moves, endings and permissions."""

# A move is one int32. Bits 0-5 are the square left and bits 6-11 the square reached. Bits 12-19
# are the game's own, and so are bits 24 and 25. These identify the move within a position, and are
# never all zero. Bits 20-22 are the kind of piece that moves. A game with over eight kinds adds
# bit 23, which the search ignores. Bit 26 is a flag of the game's own. On a large board a square
# has a seventh bit, and those of the two squares take bits 24 and 25.
TARGET_SHIFT = 6
DETAIL_SHIFT = 12
PIECE_SHIFT = 20
EXTRA_SHIFT = 24
ORIGIN_HIGH, TARGET_HIGH = 1 << EXTRA_SHIFT, 2 << EXTRA_SHIFT
FLAG = 1 << 26
IDENTITY = (1 << PIECE_SHIFT) - 1 | 3 << EXTRA_SHIFT
MOVE_BITS = 27
NO_MOVE = 0
MAX_PLANES = 20  # of one side
MAX_PLY = 128  # the longest line that alpha-beta searches

# More than any readable position has. The widest is Jurassic's with eight pieces that chain: see
# jurassic/kernels/chains.py. The rest is room for `emit` to write past the end of a list.
MAX_MOVES = 4700

# An ending is a verdict for the side to move, plus the index of its reason shifted up.
ONGOING, WIN, LOSS, DRAW = 0, 1, 2, 3
DOOMED = 4  # the game goes on, but every move loses on the reply
VERDICT = 7
REASON_SHIFT = 3
ILLEGAL = -1

# Every game's reasons begin with the house draws.
HOUSE_DRAWS = ("repetition", "no progress", "material")
REPETITION, NO_PROGRESS, MATERIAL = (DRAW | reason << REASON_SHIFT for reason in range(3))
REASONS = (*HOUSE_DRAWS, "no move")  # those of a game that names none of its own
NO_MOVE_LEFT = REASONS.index("no move") << REASON_SHIFT
NO_PROGRESS_PLIES = 100
MAX_HISTORY = NO_PROGRESS_PLIES + 28  # the keys that a search keeps of positions before its root

# What a position permits a search to assume.
STAND_PAT = 1  # the mover may decline every capture
NULL_MOVE = 2  # some move is at least as good as passing
FUTILITY = 4  # a quiet move changes the evaluation little
EXCHANGE = 8  # captures on one square trade piece for piece
REDUCTIONS = 16  # moves that are ordered late are seldom best
EXTENSIONS = 32  # a check leaves few answers, so it is cheap to search deeper
CHECKS_GAIN = 64  # a check is worth something in itself, so quiescence tries it like a capture

WIN_SCORE = 32_000
"""The score of a win on the spot. A proven win in n plies scores WIN_SCORE - n."""
LOGIT_SCORE = 200  # the score at which the odds of winning are e to 1. Training fits to this
ROYAL_GAIN = 10_000  # the gain of a capture that ends the game
FULL_PHASE = 24  # the phase of the opening. That of a bare ending is 0


def ending_code(verdict: int, reasons: tuple[str, ...], reason: str) -> int:
    return verdict | reasons.index(reason) << REASON_SHIFT
