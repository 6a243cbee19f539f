"""Several mutators as one set of rules."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import reduce
from itertools import combinations
from typing import Any

from eeex.kernels import settings
from eeex.mutators.hooks import compiled_hook
from eeex.mutators.mutator import HOOKS, Mutator
from eeex.record import REASONS
from search.compiler.jit import Bitboard, Record, inline
from search.game.codes import DRAW, LOSS, WIN
from search.inputs.errors import InputError, within

MAX_MUTATORS = 16
_DEFAULT = Mutator("default")
_SETTINGS = [
    field.name
    for field in fields(Mutator)
    if field.name not in (*HOOKS, "name", "decides", "needs_check")
]
_VERDICTS = {"draws": DRAW, "wins": WIN, "loses": LOSS}
_FAR = 99  # steps from a goal that does not exist

Hook = Callable[..., Any]


def merged_settings(mutators: Sequence[Mutator]) -> Mutator:
    """The settings of all the mutators together. A contradiction is refused with its reason."""
    within("the number of mutators", len(mutators), 0, MAX_MUTATORS)
    for first, second in combinations(mutators, 2):
        if first.name == second.name:
            raise InputError(f"the mutator {first.name} is given twice")
        if reason := _conflict(first, second):
            raise InputError(f"{first.name} and {second.name} cannot be combined: {reason}")
    changes = {name: value for mutator in mutators for name, value in _changes(mutator).items()}
    return replace(_DEFAULT, **changes)


def _changes(mutator: Mutator) -> dict[str, Any]:
    values = {name: getattr(mutator, name) for name in _SETTINGS}
    return {name: value for name, value in values.items() if value != getattr(_DEFAULT, name)}


def _conflict(first: Mutator, second: Mutator) -> str | None:
    for matter in first.decides:
        if matter in second.decides:
            return f"both decide {matter}"
    if (first.needs_check and not second.royal) or (second.needs_check and not first.royal):
        return "one needs check, and under the other nothing is royal"
    theirs = _changes(second)
    for name, value in _changes(first).items():
        if name in theirs and (theirs[name] != value or name == "counter"):
            return f"both decide the rule for {name.replace('_', ' ')}"
    return None


def is_orthodox(mutators: Sequence[Mutator]) -> bool:
    """Whether pieces move, check and capture as in chess. The game may have another goal."""
    rules = merged_settings(mutators)
    hooks = set(HOOKS) - {"counts", "wins", "distance"}
    hooked = any(getattr(mutator, hook) for mutator in mutators for hook in hooks)
    plain = rules.royal and rules.capturer_moves and not (rules.must_capture or rules.may_pass)
    return plain and not hooked


def compiled_settings(mutators: Sequence[Mutator]) -> dict[Hook, Any]:
    """What answers each question in `eeex.kernels.settings`."""
    rules = merged_settings(mutators)

    def hooks(name: str, among: Sequence[Mutator] = mutators) -> list[Hook]:
        return [compiled_hook(mutator, name) for mutator in among if getattr(mutator, name)]

    exploding = [mutator for mutator in mutators if mutator.blast]
    after_move = [*hooks("after_move"), *map(_count_down, hooks("counts"))]
    goals = [
        _reason_if(hooks("wins", [mutator])[0], len(REASONS) + index)
        for index, mutator in enumerate(mutators)
        if mutator.wins
    ]
    return {
        settings.mutated: bool(mutators),
        settings.hooked: any(getattr(mutator, hook) for mutator in mutators for hook in HOOKS),
        settings.has_unmeasured_goal: any(m.wins and not m.distance for m in mutators),
        settings.orthodox: is_orthodox(mutators),
        settings.royal: bool(rules.royal),
        settings.castling: bool(rules.castling),
        settings.double_step_ranks: sum(255 << 8 * (r - 1) for r in set(rules.double_step_ranks)),
        settings.capturer_moves: bool(rules.capturer_moves),
        settings.must_capture: bool(rules.must_capture),
        settings.may_pass: bool(rules.may_pass),
        settings.stalemate_verdict: _VERDICTS[rules.stalemated],
        settings.quiet_moves_have_effects: any(mutator.after_move for mutator in mutators),
        settings.on_capture: _chain(_both_captures, hooks("on_capture"), 0),
        settings.on_royal_capture: _chain(_both_captures, hooks("on_capture", exploding), 0),
        settings.after_move: _chain(_both_moves, after_move, 0),
        settings.frozen: _chain(_either_frozen, hooks("frozen"), 0),
        settings.forbids: _chain(_either_forbids, hooks("forbids"), False),
        settings.blast: _chain(_either_blast, hooks("blast"), _same_squares),
        settings.winning_reason: _chain(_first_reason, goals, 0),
        settings.dead: hooks("dead")[0] if len(mutators) == 1 and mutators[0].dead else False,
        settings.distance_to_goal: _chain(_nearer_goal, hooks("distance"), _FAR),
    }


def _chain(join: Callable[[Hook, Hook], Hook], hooks: list[Hook], default: Any) -> Any:
    return reduce(join, hooks) if hooks else default


def _both_captures(first: Hook, second: Hook) -> Hook:
    return inline(lambda state, capture: (first(state, capture), second(state, capture))[1])


def _both_moves(first: Hook, second: Hook) -> Hook:
    return inline(lambda state: (first(state), second(state))[1])


def _either_frozen(first: Hook, second: Hook) -> Hook:
    return inline(lambda state: first(state) | second(state))


def _either_forbids(first: Hook, second: Hook) -> Hook:
    return inline(lambda state, start, end: first(state, start, end) or second(state, start, end))


def _either_blast(first: Hook, second: Hook) -> Hook:
    return inline(lambda state, squares: first(state, squares) | second(state, squares))


def _first_reason(first: Hook, second: Hook) -> Hook:
    return inline(lambda state, side: first(state, side) or second(state, side))


def _nearer_goal(first: Hook, second: Hook) -> Hook:
    return inline(lambda state, side: min(first(state, side), second(state, side)))


def _count_down(counts: Hook) -> Hook:
    @inline
    def count_down(state: Record) -> None:
        if state.counter[state.side ^ 1] and counts(state):
            state.counter[state.side ^ 1] -= 1

    return count_down


def _reason_if(wins: Hook, reason: int) -> Hook:
    return inline(lambda state, side: reason if wins(state, side) else 0)


@inline
def _same_squares(state: Record, squares: Bitboard) -> Bitboard:
    return squares
