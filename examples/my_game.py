"""A game of your own, in one file: Breakthrough, by Dan Troyka (2000).

Each side has two ranks of pawns. A pawn steps one square straight ahead or diagonally ahead, and
captures only diagonally. The first side to reach the far rank wins, and so does the side that
takes the last opposing pawn.

    rexlab tournament examples/my_game.py alphabeta random
    rexlab train examples/my_game.py --minutes 2 --out breakthrough.nnue
"""

import numpy as np

from search import Definition, InputError
from search.game import (
    LOSS,
    REASONS,
    WIN,
    Array,
    Bitboard,
    Game,
    Packed,
    Piece,
    Record,
    Rules,
    bitboard,
    ending_code,
    inline,
    lowest,
    make_move,
    origin,
    read_counters,
    read_ranks,
    read_side,
    rest,
    rotate,
    squares_of,
    target,
    write_ranks,
)

START = "pppppppp/pppppppp/8/8/8/8/PPPPPPPP/PPPPPPPP w 0 1"
GOALS = np.array([bitboard(range(56, 64)), bitboard(range(8))])  # White's, then Black's
FILE_A, FILE_H = bitboard(range(0, 64, 8)), bitboard(range(7, 64, 8))

# A side with no pawn has no move, which by default loses. That leaves one reason to add.
ALL_REASONS = (*REASONS, "breakthrough")
WON, LOST = (ending_code(verdict, ALL_REASONS, "breakthrough") for verdict in (WIN, LOSS))


# The rules. numba compiles these functions, so they use only numbers and arrays.


@inline
def add_moves(out: Array, n: int, pawns: Bitboard, step: int, allowed: Bitboard) -> int:
    ends = rotate(pawns, step) & allowed
    while ends:
        out[n] = make_move(lowest(ends) - step, lowest(ends))
        n, ends = n + 1, rest(ends)
    return n


def all_moves(state: Record, out: Array, n: int) -> int:
    if state.end:
        return n
    own, other = state.pawns[state.side], state.pawns[state.side ^ 1]
    ahead = -8 if state.side else 8
    n = add_moves(out, n, own & ~FILE_A, ahead - 1, ~own)
    n = add_moves(out, n, own & ~FILE_H, ahead + 1, ~own)
    return add_moves(out, n, own, ahead, ~(own | other))


def play(state: Record, move: int) -> None:
    side, reached = state.side, 1 << target(move)
    state.pawns[side] ^= 1 << origin(move) | reached
    state.pawns[side ^ 1] &= ~reached
    if reached & GOALS[side]:
        state.end = LOST  # an ending is told from the side that would move next
    state.clock = 0  # pawns never go back, so every move is progress
    state.number += side
    state.side ^= 1


def derive(state: Record) -> None:
    """A position that was read from text may be over already."""
    state.end = 0
    for side in range(2):
        if state.pawns[side] & GOALS[side]:
            state.end = WON if side == state.side else LOST


def planes(state: Record, side: int) -> tuple[Bitboard, Bitboard]:
    """What the evaluations and the environments see. The first holds facts, and here is empty."""
    return 0, state.pawns[side]


# The notation, in ordinary Python. Moves are written like a2b3 by default.


class Breakthrough(Game):
    rules = Rules(
        fields=[("pawns", "i8", (2,))],
        plane_names=("facts", "pawns"),
        planes=planes,
        all_moves=all_moves,
        play=play,
        derive=derive,
    )
    reasons = ALL_REASONS
    opening_plies = 4

    def start_position(self, seed: int) -> str:
        return START

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        if len(fields := text.split()) < 2:
            raise InputError("expected the ranks, and then w or b")
        board = read_ranks(fields[0], "P")
        packed = np.zeros(1, self.dtype)
        packed["pawns"] = [bitboard(s for s in board if board[s] == letter) for letter in "Pp"]
        packed["side"] = read_side(fields[1])
        packed["clock"], packed["number"] = read_counters(fields[2:])
        return packed

    def write_position(self, packed: Packed) -> str:
        board = {square: "Pp"[piece.side] for square, piece in self.pieces(packed).items()}
        side, clock, number = packed[["side", "clock", "number"]].item()
        return f"{write_ranks(board)} {'wb'[side]} {clock} {number}"

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        return {
            square: Piece(side, "P", "pawn")
            for side, pawns in enumerate(packed["pawns"][0])
            for square in squares_of(pawns)
        }


GAME = Definition("breakthrough", Breakthrough)
