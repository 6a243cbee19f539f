"""What `chess`, `eeex` and `eeex-fixed` share, so that any two of them can be compared."""

from collections.abc import Iterable
from random import Random

from eeex.notation.fen import NAMES
from search.game.base import Comparable
from search.game.board import write_ranks

Board = dict[int, str]

_ANYWHERE = range(64)
_INNER = range(8, 56)
_ANY_PIECE = "QRBNPPqrbnpp"
_CASTLES = {"K": (4, 7), "Q": (4, 0), "k": (60, 63), "q": (60, 56)}


def _scatter(rng: Random, board: Board, pieces: Iterable[str], squares: range = _ANYWHERE) -> None:
    for piece in pieces:
        square = rng.choice(squares)
        while square in board or (piece in "Pp" and square not in _INNER):
            square = rng.choice(squares)
        board[square] = piece


def _ending(rng: Random, board: Board) -> None:
    # A king on the edge is far more often out of moves.
    _scatter(rng, board, "k", rng.choice((_ANYWHERE, range(56, 64), range(0, 64, 8))))
    _scatter(rng, board, ["K", *rng.choices("QRBNPQRBNPqrbnp", k=rng.randint(1, 4))])


def _castling(rng: Random, board: Board) -> None:
    board.update({0: "R", 4: "K", 7: "R", 56: "r", 60: "k", 63: "r"})
    _scatter(rng, board, rng.choices(_ANY_PIECE, k=rng.randint(1, 14)), _INNER)


def _promotion(rng: Random, board: Board) -> None:
    _scatter(rng, board, "P" * rng.randint(1, 2), range(40, 56))
    _scatter(rng, board, "p" * rng.randint(0, 2), range(8, 24))
    _scatter(rng, board, rng.choices("rbn", k=rng.randint(0, 3)), range(56, 64))
    _scatter(rng, board, rng.choices("RBN", k=rng.randint(0, 3)), range(8))
    _scatter(rng, board, "Kk")


def _double_steps(rng: Random, board: Board) -> None:
    for pawn, rank in (("P", 1), ("p", 3), ("P", 4), ("p", 6)):
        _scatter(rng, board, pawn * rng.randint(1, 3), range(8 * rank, 8 * rank + 8))
    _scatter(rng, board, ["K", "k", *rng.choices("QRBNqrbn", k=rng.randint(0, 4))], range(16, 48))


def generate(rng: Random) -> str:
    """A FEN: an ending, or a position in which castling, promotion or en passant is near."""
    board: Board = {}
    rng.choice((_ending, _ending, _castling, _promotion, _double_steps))(rng, board)
    rights = "".join(
        right
        for right, (king, rook) in _CASTLES.items()
        if board.get(king, "") + board.get(rook, "") == ("KR" if right.isupper() else "kr")
    )
    return f"{write_ranks(board)} {rng.choice('wb')} {rights or '-'} - 0 1"


COMPARABLE = Comparable(NAMES, generate)
