"""The forward pass: list each position's moves once, by the game's own generator."""

import numpy as np
from numba import types

from search.compiler.jit import Array, Record, inline, kernel
from search.game import rules
from search.game.codes import DOOMED, DRAW, LOSS, VERDICT, WIN
from search.kernel.bits import lowest, rest, wide
from search.kernel.lists import move_buffer, origin, target
from search.kernel.memory import clone, copy, stack_array
from search.solver import hooks
from search.solver.graph import EDGE_SHIFT, Exits, Graph, row_of, shift_bit
from search.solver.index import locate, piece_of, set_up
from search.solver.layout import MAX_PIECES, entry_of, placement_of, square_of
from search.solver.values import DRAWN, LOST, PLY, TO_LOSS, TO_WIN, UNDECIDED, WON

_for_each_square = stack_array(types.uint8, 64)
_for_each_piece = stack_array(types.int64, MAX_PIECES)


@kernel
def survey(
    jobs: Array, empty: Array, graph: Graph, exits: Exits, queue: Array, entries: Array
) -> None:
    """Enter these entries in the graph, with the pending positions that their moves lead to."""
    job, moves, slots, targets = jobs[0], move_buffer(), _for_each_square(), _for_each_piece()
    for square in range(64):
        slots[square] = 0
    for entry in entries:
        state, placement = clone(empty[0]), placement_of(graph.layouts[0], entry)
        if job.full or not set_up(job, state, placement):
            continue
        rules.derive(state)
        for slot in range(job.pieces):
            slots[square_of(placement, slot)], targets[slot] = slot, 0
        node, first = wide(entry), job.nodes
        job.waiting = 0
        while True:
            _enter(job, graph, exits, queue, state, node, placement, moves, slots, targets)
            node = max(node + 1, first)
            if node == job.nodes:
                break
            copy(state, queue[node - first])


@inline
def _enter(
    job: Record,
    graph: Graph,
    exits: Exits,
    queue: Array,
    state: Record,
    node: int,
    placement: int,
    moves: Array,
    slots: Array,
    targets: Array,
) -> None:
    end = rules.safe_moves(state, moves, 0)
    ending = _ending(state, end)
    if ending:
        _record(job, graph, node, _value_of(ending), 0)
        return
    listed = node < graph.layouts[0].entries
    trusted = listed and end > 0
    if not end:
        end = rules.all_moves(state, moves, 0)

    fastest_win, slowest_loss, can_draw, inside = UNDECIDED, 0, False, 0
    for number in range(end):
        move = moves[np.uint64(number)]
        slot = slots[origin(move)]
        known = job.scouting or graph.targets[slot, square_of(placement, slot)] & 1 << target(move)
        if trusted and known and hooks.only_shifts(job, state, move):
            targets[slot] |= 1 << target(move)
            continue
        child = clone(state)
        rules.play(child, move)
        if child.end:
            value = _value_of(child.end)
        elif hooks.pending(job, child):
            inside += _link(job, graph, node, _postpone(job, graph, queue, child))
            continue
        else:
            material, reached = locate(job, child)
            lasting = hooks.lasting(job, child)
            if material == job.material and lasting == job.lasting:
                if listed and known and _is_shift(job, child, placement, slot, target(move)):
                    targets[slot] |= 1 << target(move)
                else:
                    inside += _link(job, graph, node, entry_of(graph.layouts[0], reached))
                continue
            value = _look_up(job, exits, material, lasting, reached)
        if value < LOST:
            can_draw = True
        elif value % PLY:
            slowest_loss = max(slowest_loss, value + TO_LOSS)
        else:
            fastest_win = min(fastest_win, value + TO_WIN)

    if listed:
        inside += _note_shifts(job, graph, node, placement, targets)
    if fastest_win < UNDECIDED:
        _record(job, graph, node, fastest_win, inside + 1)
    elif inside or can_draw:
        _record(job, graph, node, UNDECIDED | slowest_loss, inside + can_draw)
    else:
        _record(job, graph, node, slowest_loss, 0)


@inline
def _note_shifts(job: Record, graph: Graph, node: int, placement: int, targets: Array) -> int:
    """Set their bits in the node's row, and count them. A scout only says which there are."""
    row, count = row_of(graph, node), 0
    for slot in range(job.pieces):
        square, left = square_of(placement, slot), targets[slot]
        if job.scouting:
            graph.targets[slot, square] |= left
            continue
        while left:
            bit = shift_bit(graph, slot, square, lowest(left))
            graph.rows[np.uint64(row + (bit >> 3))] |= 1 << (bit & 7)
            left, count = rest(left), count + 1
    return count


@inline
def _ending(state: Record, safe_moves: int) -> int:
    """How the game ends here, leaving repetition and the count of plies aside."""
    if state.end:
        return wide(state.end)
    if not safe_moves:
        return rules.stuck(state)
    return DRAW if rules.dead(state) and rules.draws_apply(state) else 0


@inline
def _value_of(ending: int) -> int:
    verdict = ending & VERDICT
    if verdict == DOOMED:
        return LOST + 2 * PLY
    return WON if verdict == WIN else LOST if verdict == LOSS else DRAWN


@inline
def _record(job: Record, graph: Graph, node: int, value: int, hopes: int) -> None:
    if not job.scouting:
        graph.values[node], graph.rows[row_of(graph, node)], graph.due[value] = value, hopes, True


@inline
def _is_shift(job: Record, child: Record, placement: int, moved: int, square: int) -> bool:
    """Whether a child of the same material differs from `placement` by one piece of the mover's."""
    if moved >= job.pieces or piece_of(job.material, moved) >> hooks.SIDE_SHIFT == child.side:
        return False
    unmatched = hooks.occupied(job, child)
    for slot in range(job.pieces):
        at = square if slot == moved else square_of(placement, slot)
        if not unmatched & 1 << at or hooks.piece_on(job, child, at) != piece_of(
            job.material, slot
        ):
            return False
        unmatched ^= 1 << at
    return True


@inline
def _postpone(job: Record, graph: Graph, queue: Array, child: Record) -> int:
    """Make a node for a position that no table lists."""
    if job.waiting == len(queue) or (job.nodes == len(graph.values) and not job.scouting):
        job.full = True
        return 0
    copy(queue[job.waiting], child)
    job.waiting += 1
    job.nodes += 1
    return job.nodes - 1


@inline
def _link(job: Record, graph: Graph, parent: int, child: int) -> int:
    if job.scouting:
        return 0
    if job.edges == len(graph.edges):
        job.full = True
        return 0
    graph.edges[job.edges] = child << EDGE_SHIFT | parent
    job.edges += 1
    return 1


@inline
def _look_up(job: Record, exits: Exits, material: int, lasting: int, placement: int) -> int:
    """A value from another table. One that was not supplied is added to the list."""
    for table in range(job.tables):
        if exits.materials[table, 0] == material and exits.materials[table, 1] == lasting:
            if exits.starts[table] < 0:
                return DRAWN
            entry = entry_of(exits.layouts[table], placement)
            return wide(exits.values[exits.starts[table] + entry])
    if job.tables == len(exits.materials):
        job.full = True
    else:
        exits.materials[job.tables, 0], exits.materials[job.tables, 1] = material, lasting
        job.tables += 1
    return DRAWN
