"""Moves under mutators that change what is safe: each is tried, and the reply looked for."""

from eeex.kernels import settings
from eeex.kernels.attacks import forward
from eeex.kernels.board import capturable, captures, royals, toggle
from eeex.kernels.moves import orthodox_count_safe, orthodox_noisy, orthodox_safe
from eeex.kernels.pins import harmless_moves
from eeex.kernels.play import ROYAL_LOST, ROYAL_WON, castling_king_reaches, play
from eeex.kernels.steps import EVERYWHERE, unchecked_moves
from eeex.kernels.threats import can_take_royal, in_check
from eeex.record import CHESS, KING, PASS
from search.compiler.jit import Array, Bitboard, Record, helper, inline
from search.kernel.bits import lowest, rest, rotate
from search.kernel.lists import detail, move_buffer, origin, target
from search.kernel.memory import clone
from search.kernel.parts import LEGALITY, part


@helper
def possible_moves(state: Record, out: Array, n: int) -> int:
    """The moves that the mutators allow, safe or not."""
    movers = state.colour[state.side] & ~settings.frozen(state)
    kept, capturing = n, False
    for index in range(n, unchecked_moves(state, out, n, movers, EVERYWHERE)):
        move = out[index]
        if settings.forbids(state, origin(move), target(move)):
            continue
        if settings.must_capture(state):
            if not captures(state, origin(move), target(move)):
                if capturing:
                    continue
            elif not capturing:
                kept, capturing = n, True
        out[kept] = move
        kept += 1
    if settings.may_pass(state) and not capturing:
        out[kept] = PASS
        kept += 1
    return kept


@inline
def _may_castle(state: Record, start: int, end: int) -> bool:
    """Whether the king is safe where it stands, and on each square that it crosses."""
    for square in range(min(start, end) + 1, max(start, end)):
        crossing = clone(state)
        toggle(crossing, state.side, KING, start)
        toggle(crossing, state.side, KING, square)
        if in_check(crossing):
            return False
    return not in_check(state)


@part(LEGALITY)
@inline
def _is_safe(state: Record, move: int) -> bool:
    if not settings.royal(state):
        return True
    after = clone(state)
    play(after, move)
    if state.dialect != CHESS:
        return after.end != ROYAL_WON and (after.end != 0 or not can_take_royal(after))
    castled = castling_king_reaches(state, move)
    if castled >= 0 and not _may_castle(state, origin(move), castled):
        return False
    return after.end == ROYAL_LOST or (after.end != ROYAL_WON and not can_take_royal(after))


@part(LEGALITY)
@inline
def _carefree(state: Record) -> tuple[Bitboard, Bitboard]:
    """From where and to where a move needs no trial: it is quiet, and opens no way to the king."""
    king = royals(state, state.side)
    if settings.quiet_moves_have_effects(state) or not king or rest(king):
        return 0, 0
    zone = king if state.dialect == CHESS else settings.blast(state, king)
    origins, guarded = ~king, zone & state.colour[state.side]
    # A double step past the zone would leave its Orange there.
    targets = ~(capturable(state, True) | zone | rotate(zone ^ king, forward(state.side)))
    while guarded:
        harmless = harmless_moves(state, lowest(guarded))
        origins, targets = origins & harmless[0], targets & harmless[1]
        guarded = rest(guarded)
    return origins, targets


@helper
def _tried(state: Record, out: Array, n: int, noisy: bool) -> int:
    kept = n
    prey = capturable(state, True)
    origins, targets = _carefree(state)
    for index in range(n, possible_moves(state, out, n)):
        move = out[index]
        if noisy and (move & PASS or not (detail(move) or prey & 1 << target(move))):
            continue
        if (origins & 1 << origin(move) and targets & 1 << target(move)) or _is_safe(state, move):
            out[kept] = move
            kept += 1
    return kept


@helper
def safe_moves(state: Record, out: Array, n: int) -> int:
    return n if state.end else _tried(state, out, n, False)


@helper
def noisy_moves(state: Record, out: Array, n: int) -> int:
    return n if state.end else _tried(state, out, n, True)


@helper
def count_safe(state: Record) -> int:
    return safe_moves(state, move_buffer(), 0)


@helper
def count_possible(state: Record) -> int:
    return possible_moves(state, move_buffer(), 0)


# In EEEX a move that reaches a mutator's goal is safe whatever it exposes. In chess it is not, so
# there pins and checks still decide, which is several times faster.


@inline
def safe_with_a_goal(state: Record, out: Array, n: int) -> int:
    return orthodox_safe(state, out, n) if state.dialect == CHESS else safe_moves(state, out, n)


@inline
def noisy_with_a_goal(state: Record, out: Array, n: int) -> int:
    return orthodox_noisy(state, out, n) if state.dialect == CHESS else noisy_moves(state, out, n)


@inline
def count_with_a_goal(state: Record) -> int:
    return orthodox_count_safe(state) if state.dialect == CHESS else count_safe(state)
