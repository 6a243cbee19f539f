"""The compiled walk along the moves that two games share."""

from typing import NamedTuple

from search.comparison.findings import NO_KIND, Symptom, note, signature
from search.comparison.hooks import seen
from search.comparison.roots import ENDING, contains, note_boards, play_both, trace
from search.compiler.jit import Array, Record, helper, inline, kernel
from search.game import rules
from search.game.codes import DOOMED, LOSS, MATERIAL, NO_MOVE, NO_PROGRESS_PLIES, ONGOING, VERDICT
from search.game.judge import occurrences
from search.kernel.bits import wide
from search.kernel.memory import clone, copy, raised
from search.kernel.rng import mix, random_below

MOVES, POSITION, RESULT = map(int, Symptom)


class Workspace(NamedTuple):
    """All that the walk writes to."""

    trail: Array  # one FINDING: the current line
    findings: Array  # SLOTS of them
    moves: Array  # a stack of move lists
    keys: Array  # those of the current line
    rng: Array
    stop: Array


@helper
def _ending(state: Record, safe_moves: int) -> int:
    """How a game stands, leaving aside the draws that depend on its history."""
    if state.end:
        return wide(state.end)
    if not safe_moves:
        return rules.stuck(state)
    return MATERIAL if rules.dead(state) else ONGOING


@inline
def _verdict(ending: int) -> int:
    return LOSS if ending == DOOMED else ending & VERDICT


@helper
def _balance(moves: Array, n: int, end: int) -> int:
    """A hash of the moves that stand in only one of two adjoining lists. It is 0 for none."""
    balance = 0
    for index in range(n, end):
        balance ^= mix(wide(moves[index]))
    return balance


@helper
def _keep_shared(
    a: Record, b: Record, moves: Array, n: int, middle: int, end: int, trail: Record, found: Array
) -> int:
    """Trace each move that is in one list alone, and move the others to the front."""
    balance = _balance(moves, n, end)
    for index in range(middle, end):
        if not contains(moves, n, middle, moves[index]):
            trace(a, b, 1, moves[index], balance == mix(wide(moves[index])), trail, found)
    kept = n
    for index in range(n, middle):
        if contains(moves, middle, end, moves[index]):
            moves[kept] = moves[index]
            kept += 1
        else:
            trace(a, b, 0, moves[index], balance == mix(wide(moves[index])), trail, found)
    return kept


@helper
def _check(a: Record, b: Record, moves: Array, n: int, trail: Record, found: Array) -> int:
    """Note what differs in a position, and list the moves along which both games go on."""
    middle = rules.safe_moves(a, moves, n)
    end = rules.safe_moves(b, moves, middle)
    first, second = _ending(a, middle - n), _ending(b, end - middle)
    agree = _verdict(first) == _verdict(second)
    if agree and first:
        return n
    balance = _balance(moves, n, end)
    if agree and not balance:
        return middle

    trail.symptom, trail.traced = MOVES if agree else RESULT, 0
    if a.end or b.end:
        note(trail, found, signature(ENDING, 0, NO_KIND, a.end, b.end), 0)
    elif balance and (agree or middle == n or middle == end):
        return _keep_shared(a, b, moves, n, middle, end, trail, found)
    elif end == n and rules.in_check(a) != rules.in_check(b):
        trace(a, b, 1 if rules.in_check(a) else 0, NO_MOVE, True, trail, found)
    else:
        note(trail, found, signature(ENDING, 0, NO_KIND, first, second), 0)
    return n


@helper
def _step(
    a: Record, b: Record, next_a: Record, next_b: Record, move: int, trail: Record, found: Array
) -> bool:
    """Play the trail's last move on copies of a position, and say whether they still look alike."""
    trail.line[trail.plies - 1] = move
    play_both(next_a, next_b, move)
    if next_a.key != next_b.key:
        trail.symptom, trail.traced = POSITION, 0
        note_boards(a, b, next_a, next_b, move, trail, found)
    return next_a.key == next_b.key


@helper
def _explore(a: Record, b: Record, n: int, end: int, depth: int, space: Workspace) -> int:
    """Check every line of up to `depth` plies that starts with a listed move. Count them."""
    trail, positions = space.trail[0], 0
    trail.plies += 1
    for index in range(n, end if depth and not raised(space.stop) else n):
        next_a, next_b = clone(a), clone(b)
        positions += 1
        if _step(a, b, next_a, next_b, space.moves[index], trail, space.findings):
            shared = _check(next_a, next_b, space.moves, end, trail, space.findings)
            if depth > 1:
                positions += _explore(next_a, next_b, end, shared, depth - 1, space)
    trail.plies -= 1
    return positions


@helper
def _could_arise(state: Record) -> bool:
    waiting = clone(state)
    rules.pass_turn(waiting)
    return not state.end and not rules.in_check(waiting)


@kernel
def walk(
    first: Array, second: Array, script: Array, plies: int, depth: int, space: Workspace
) -> int:
    """Follow one line, check all within `depth` plies of it, and count the positions checked.

    The line is `script`, then random moves up to `plies`. It stays clear of the draws by repetition
    and for want of progress, so that whatever is found can be replayed.
    """
    a, b, trail = clone(first[0]), clone(second[0]), space.trail[0]
    rules.derive(a)
    rules.derive(b)
    if trail.start and not (_could_arise(a) and _could_arise(b)):
        return 0
    positions = 1
    for ply in range(plies + 1):
        trail.plies, space.keys[ply] = ply, a.key
        count = _check(a, b, space.moves, 0, trail, space.findings)
        positions += _explore(a, b, 0, count, depth, space)
        if ply == plies or not count or max(a.clock, b.clock) >= NO_PROGRESS_PLIES - 2:
            break
        trail.plies, chosen, moved = ply + 1, random_below(space.rng, count), False
        for index in range(count):
            move = space.moves[(chosen + index) % count]
            if ply < len(script) and move != script[ply]:
                continue
            next_a, next_b = clone(a), clone(b)
            alike = _step(a, b, next_a, next_b, move, trail, space.findings)
            if alike and not occurrences(space.keys, ply + 1, ply + 1, next_a.key):
                copy(a, next_a)
                copy(b, next_b)
                moved = True
                break
        if not moved:
            break
    return positions


@kernel
def replay(first: Array, second: Array, line: Array, looks: Array) -> None:
    """Play a finding's moves in place, safe or not, and write down what each square shows."""
    rules.derive(first[0])
    rules.derive(second[0])
    for move in line:
        play_both(first[0], second[0], move)
    for square in range(64):
        looks[0, square], looks[1, square] = seen(first[0], square), seen(second[0], square)
