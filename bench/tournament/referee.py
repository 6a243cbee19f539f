"""Playing one game: clocks, forfeits and adjudication."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from bench.players.outside import CRASH, ILLEGAL_MOVE, TIME_FORFEIT, BotFault, OutsideBot
from bench.tournament.records import ADJUDICATION, FORFEIT, NORMAL
from bench.tournament.settings import Referee
from search.bots.base import Bot, Choice, Clock
from search.game.state import Outcome, State
from search.inputs.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

_SIDES = ("White", "Black")


class Played(NamedTuple):
    """`moves` begins with the opening. `choices` and `seconds` cover the moves after it."""

    moves: list[str]
    choices: list[Choice]
    seconds: list[float]
    outcome: Outcome
    termination: str
    detail: str | None = None
    offender: int | None = None
    """The side that failed, in a forfeit."""


def play_game(
    start: State,
    opening: Sequence[str],
    bots: Sequence[Bot],
    seeds: Sequence[int],
    referee: Referee,
) -> Played:
    """Play a game between prepared bots, White first. A bot that fails forfeits it."""
    state, moves = start.play_all(opening), list(opening)
    choices: list[Choice] = []
    seconds: list[float] = []
    judge = _Judge(referee) if referee.resign or referee.draw else None
    turns = [_turn(bots[n], bots[1 - n], start, moves, referee.time_margin) for n in (0, 1)]
    side = 0
    try:
        for side, bot in enumerate(bots):
            bot.new_game(seeds[side])
        # This loop is the harness's whole cost for each move, so it holds only what all bots need.
        for _ in range(referee.max_plies - len(moves)):
            if state.outcome:
                break
            side = state.side
            began = perf_counter()
            choice = turns[side](state)
            spent = perf_counter() - began
            try:
                state = state.play(choice.move)
            except InputError as error:
                raise BotFault(ILLEGAL_MOVE, str(error)) from None
            moves.append(choice.move)
            choices.append(choice)
            seconds.append(spent)
            if judge and not state.outcome and (verdict := judge(side, choice.score, len(moves))):
                return Played(moves, choices, seconds, verdict, ADJUDICATION)
    except Exception as error:
        fault = error if isinstance(error, BotFault) else BotFault(CRASH, repr(error)[:300])
        outcome, detail = _penalty(fault, side, state)
        return Played(moves, choices, seconds, outcome, FORFEIT, detail, side)
    if state.outcome is None:
        return Played(moves, choices, seconds, Outcome(None, "move limit"), ADJUDICATION)
    if state.outcome.reason == "resignation":  # played like a move, but not one
        del moves[-1], choices[-1], seconds[-1]
    return Played(moves, choices, seconds, state.outcome, NORMAL)


def _penalty(fault: BotFault, side: int, state: State) -> tuple[Outcome, str]:
    """A loss, but a flag that falls against a side that cannot win is a draw (FIDE 6.9)."""
    if fault.reason == TIME_FORFEIT and not state.game.can_win(state.packed, 1 - side):
        return Outcome(None, fault.reason), f"{fault}, but {_SIDES[1 - side]} cannot win"
    return Outcome(1 - side, fault.reason), str(fault)


def _turn(
    bot: Bot, opponent: Bot, start: State, moves: list[str], margin: float
) -> Callable[[State], Choice]:
    """How to ask a bot for its move, with whatever that bot needs around the asking."""
    think: Any = bot.think
    if isinstance(bot, OutsideBot):
        tc = opponent.time_control
        bot.margin, bot.opponent_clock = margin, tc.start() if tc else None
        think = _informed(bot, start, moves)
    return _Clocked(think, bot, opponent, margin) if bot.time_control else think


def _informed(bot: OutsideBot, start: State, moves: list[str]) -> Callable[..., Choice]:
    def think(state: State, clock: Clock | None = None) -> Choice:
        bot.follow(start, moves, state)
        return bot.think(state, clock)

    return think


class _Clocked:
    def __init__(
        self, think: Callable[[State, Clock], Choice], bot: Bot, opponent: Bot, margin: float
    ) -> None:
        assert bot.time_control
        self.think, self.opponent, self.margin = think, opponent, margin
        self.control, self.clock = bot.time_control, bot.time_control.start()

    def __call__(self, state: State) -> Choice:
        began = perf_counter()
        choice = self.think(state, self.clock)
        spent = perf_counter() - began
        if (overrun := spent - self.clock.remaining) > self.margin:
            raise BotFault(TIME_FORFEIT, f"overran its clock by {overrun:.3f} s")
        self.clock = self.control.after(self.clock, spent)
        if isinstance(self.opponent, OutsideBot):
            self.opponent.opponent_clock = self.clock
        return choice


class _Judge:
    """Counts the plies in a row on which the bots agree. A move with no score breaks the run."""

    def __init__(self, referee: Referee) -> None:
        self.resign, self.draw = referee.resign, referee.draw
        self.level = self.decided = 0
        self.leader: int | None = None

    def __call__(self, side: int, score: int | None, plies: int) -> Outcome | None:
        if score is None:
            self.level = self.decided = 0
            return None
        if resign := self.resign:
            leader = side if score > 0 else 1 - side
            run = self.decided + 1 if leader == self.leader else 1
            self.leader, self.decided = leader, run if abs(score) >= resign.score else 0
            if self.decided >= 2 * resign.moves:
                return Outcome(leader, "win by adjudication")
        if draw := self.draw:
            self.level = self.level + 1 if abs(score) <= draw.score else 0
            if self.level >= 2 * draw.moves and plies >= 2 * draw.after:
                return Outcome(None, "draw by adjudication")
        return None
