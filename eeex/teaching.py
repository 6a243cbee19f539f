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
DOUBLE_STEP = " From its second rank it may step twice, and another may then take it in passing."
KING = "Moves one square in any direction."
CASTLING = " It may castle with a piece in the corner, if neither has moved."
ROYAL = " Taking it wins the game."
_KEYBOARD = "Leaps like a knight."
LEAP = " It also has a leap over two Fires: from the h-file two ranks up to the a-file, and back."
EEEX_PIECES = {
    "S": PAWN,
    "G": _KEYBOARD,
    "P": _KEYBOARD,
    "B": "Moves any distance diagonally, like a bishop.",
    "C": "Moves any distance along a rank or file, like a rook.",
    "M": "A Computer that has not moved, so that the Rex can still castle with it.",
    "L": "Moves any distance in a straight line, like a queen.",
    "R": KING,
    "A": "A Computer for the turn after it has castled.",
    "O": "Left for one turn by a double step. A ShoppingCart that takes it takes that Cart too.",
    "W": "Left for one turn where the Rex castled from.",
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
