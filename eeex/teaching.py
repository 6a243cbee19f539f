"""The rules of chess, EEEX and the mutators in a few words, for a player at the board."""

CHESS_GOAL = "Checkmate the opposing king: attack it so that no move can save it."
EEEX_GOAL = (
    "Take the opposing Rex. There is no check, so nothing stops you from leaving your own to be "
    "taken."
)
CLAIM = (
    "A side with no safe move whose Rex is not attacked must move anyway, and taking its Rex then "
    "only ties."
)
PAWN = (
    "Moves one square forward, and captures one square diagonally forward. On the last rank it "
    "becomes another piece."
)
PAWN_MOVES = "fmWfcF"
DOUBLE_STEP = " From its second rank it may step twice, and another may then take it in passing."
KING = "Moves one square in any direction."
CASTLING = " It may castle with a piece in the corner, if neither has moved."
SEEING_RED = (
    " To see red, which is EEEX's castling, move it two cells towards a Mook with nothing between "
    "them."
)
MAY_SEE_RED = "You may see red: move the Rex two cells towards its Mook."
ROYAL = " Taking it wins the game."
_KEYBOARD = "N", "Leaps like a knight: 7, 11, 17 or 19 cells, over Fire."
LEAP = " It also has a leap over two Fires: from the h-file two ranks up to the a-file, and back."
EEEX_PIECES = {  # each with its moves in Betza's notation
    "S": (PAWN_MOVES, f"{PAWN} On the line it moves 9 cells, and captures at 8 or 10."),
    "G": _KEYBOARD,
    "P": _KEYBOARD,
    "B": ("B", "Moves any distance diagonally, like a bishop: in steps of 8 or 10 cells."),
    "C": ("R", "Moves any distance along a rank or file, like a rook: in steps of 1 or 9 cells."),
    "M": ("R", "A Computer that has not moved, so that the Rex can still see red with it."),
    "L": ("Q", "Moves any distance in a straight line, like a queen: in steps of 1, 8, 9 or 10."),
    "R": ("K", "Moves one square in any direction: 1, 8, 9 or 10 cells."),
    "A": ("", "What the Mook becomes for one turn when its Rex sees red."),
    "O": ("", "Left for one turn by a double step. A Cart that takes it takes that Cart too."),
    "W": ("", "Left for one turn on the cell from which the Rex saw red."),
}
MUTATORS = {
    "kamikaze": "A piece that captures leaves the board too.",
    "rifle": "A piece that captures stays where it is.",
    "andernach": "A piece that captures changes sides, unless it is a king.",
    "circe": "A captured piece returns to its first square, if that is empty.",
    "madrasi": "Opposing pieces of one kind that attack each other cannot move.",
    "atomic": "A capture blows up the capturer and all neighbours but pawns, a king too.",
    "extinction": "There is no check. A side loses when one of its kinds of piece has died out.",
    "losing": "There is no check, and you must capture if you can. A side that cannot move wins.",
    "king-of-the-hill": "Bringing your king to the middle of the board also wins.",
    "three-check": "Giving check three times also wins.",
    "pass": "You may pass.",
    "no-castling": "There is no castling.",
    "pawn-one-square": "Pawns have no double step.",
    "torpedo": "Pawns may step twice from any rank.",
    "stalemate-wins": "Giving stalemate wins.",
}
ENDINGS = {
    "checkmate": "{loser}'s king is in check, and no move saves it",
    "stalemate": "{mover} has no legal move, and is not in check",
    "royal piece captured": "{loser} has lost a royal piece",
    "tie": "a side had no safe move, although its Rex was not attacked",
    "king-of-the-hill": "{winner}'s king has reached the middle of the board",
    "three-check": "{winner} has given check three times",
    "extinction": "one of {loser}'s kinds of piece has died out",
}
