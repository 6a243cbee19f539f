"""Playing a move, and filling in a position that was read."""

from eeex.kernels import settings
from eeex.record import KING
from fairy.families import chasing, counting, mates, passant
from fairy.kernels.board import hand_key, kind_on, men, occupied, piece_key, side_on
from fairy.kernels.changes import apply
from fairy.kernels.endings import KING_LOST, judge
from fairy.kernels.moves import legal_among
from fairy.record import ACTION, MOVED, PROMOTES
from fairy.table import table_of
from search.compiler.jit import Record, helper, inline
from search.game.codes import LOSS
from search.kernel.bits import lowest, rest, word_of
from search.kernel.lists import move_buffer
from search.kernel.rng import mix

_FLAG_SPREAD = 0x2545F4914F6CDD1D  # keeps the flags from looking like a set of squares


@helper
def _drop_idle_passant(table: Record, state: Record) -> None:
    moves = move_buffer()
    if not legal_among(table, state, moves, 0, passant.captures(table, state, moves, 0)):
        state.passant = 0


@inline
def _settle(table: Record, state: Record) -> None:
    if state.passant and table.passant_if_legal:
        _drop_idle_passant(table, state)
    if table.has_goals or settings.hooked(state):
        state.end = judge(table, state)


@helper
def play(state: Record, move: int) -> None:
    table = table_of(state)
    victim = apply(table, state, move)
    if table.notes_checks and mates.note_check(table, state) and table.count_checks:
        state.counter[state.side ^ 1] = max(state.counter[state.side ^ 1] - 1, 0)
    if table.counting:
        counting.count_move(table, state, victim, move & ACTION == PROMOTES)
    _settle(table, state)
    if victim == KING and table.royal:  # no legal move does this, but `compare` tries others
        state.end = LOSS | KING_LOST


@helper
def derive(state: Record) -> None:
    table, left = table_of(state), men(state)
    state.key = state.end = 0
    while left:
        square, left = lowest(left), rest(left)
        state.key ^= piece_key(state, side_on(state, square), kind_on(state, square), square)
    for kind in range(table.kinds):
        state.key ^= hand_key(0, kind, state.hand[0, kind]) ^ hand_key(1, kind, state.hand[1, kind])
    if table.notes_checks and not state.checks_in_a_row[state.side ^ 1]:
        mates.note_check(table, state)
    _settle(table, state)


@helper
def play_with_chase(state: Record, move: int) -> None:
    table, before = table_of(state), occupied(state)
    if table.chase:
        shields = chasing.shields(table, state, state.side ^ 1)
        play(state, move)
        chasing.note_move(table, state, move, before, shields)
    else:
        play(state, move)


@helper
def derive_with_chase(state: Record) -> None:
    derive(state)
    if table_of(state).chase:
        chasing.note_start(table_of(state), state)


@inline
def pass_turn(state: Record) -> None:
    state.passant, state.last = 0, MOVED
    state.side ^= 1


@inline
def key(state: Record) -> int:
    """Gates and the marks of promotion are left out, as Fairy-Stockfish leaves them out."""
    squares = state.rights | passant.keyed_squares(table_of(state), state)
    flags = state.side | state.counter[0] << 8 | state.counter[1] << 16
    return (
        state.key
        ^ mix(word_of(squares))
        ^ mix(flags * _FLAG_SPREAD)
        ^ mix(mix(word_of(state.walls)))
    )
