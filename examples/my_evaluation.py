"""An evaluation of your own for chess and EEEX: material, and pieces near the centre.

rexlab tournament chess alphabeta:eval=examples/my_evaluation.py mcts:eval=examples/my_evaluation.py
"""

from eeex.mutators import Record, bitboard, inline, popcount

VALUES = (100, 320, 330, 500, 950)  # pawn, knight, bishop, rook, queen
CENTRE = bitboard([18, 19, 20, 21, 26, 27, 28, 29, 34, 35, 36, 37, 42, 43, 44, 45])


@inline
def worth(state: Record, side: int) -> int:
    own = state.colour[side]
    total = 15 * popcount(own & CENTRE)
    for kind, value in enumerate(VALUES):
        total += value * popcount(own & state.kind[kind])
    return total


def evaluate(state: Record) -> int:
    """The score for the side to move. A pawn is about 100."""
    return worth(state, state.side) - worth(state, state.side ^ 1)
