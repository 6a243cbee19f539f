"""What `compare` asks beyond the game interface."""

from eeex.kernels import settings
from fairy.families import drops, passant
from fairy.kernels.board import kind_on, men, side_on
from fairy.kernels.moves import passes, piece_moves, special_moves
from fairy.table import table_of
from search.comparison.hooks import EMPTY, FIRST_PIECE
from search.compiler.jit import Array, Record, helper
from search.game import rules
from search.kernel.bits import has
from search.kernel.grid import everywhere, origin_on, target_on


@helper
def seen(state: Record, square: int) -> int:
    if not has(men(state), square):
        return EMPTY
    return FIRST_PIECE + 2 * kind_on(state, square) + side_on(state, square)


@helper
def possible_moves(state: Record, out: Array, n: int) -> int:
    table = table_of(state)
    if table.must_capture or table.must_drop or table.passes_if_stuck[state.side]:
        return rules.all_moves(state, out, n)  # what is possible then depends on what is legal
    end = piece_moves(table, state, out, n, state.colour[state.side], everywhere(state))
    end = special_moves(table, state, out, passant.captures(table, state, out, end))
    if table.drops:
        end = drops.drops(
            table, state, out, end, drops.held(table, state, state.side), everywhere(state)
        )
    frozen = settings.frozen(state)
    for index in range(n, end):
        out[n] = out[index]
        start = origin_on(state, out[n])
        n += not (has(frozen, start) or settings.forbids(state, start, target_on(state, out[n])))
    return passes(table, state, out, n) if table.passes[state.side] else n
