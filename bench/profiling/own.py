"""Our own rates, in this process."""

from bench.bots import make_bot
from bench.profiling.playouts import playouts_from
from bench.profiling.positions import LEAVES_A_SECOND, depth_for
from bench.profiling.trial import Burst, Measure, Ready, Trial, timed
from search.game.perft import perft as count_leaves
from search.game.state import State


def perft(safe: bool, listed: bool) -> Measure:
    def measure(trial: Trial) -> Ready:
        def burst(state: State) -> Burst:
            def count(depth: int) -> tuple[int, float]:
                found = count_leaves(state, depth, safe, listed=listed)
                return found.nodes, found.seconds

            depth = depth_for(LEAVES_A_SECOND * trial.seconds, lambda depth: count(depth)[0])
            return lambda: count(depth)

        return trial.rates(trial.states, burst)

    return measure


def moves(trial: Trial) -> Ready:
    return trial.rates(trial.states, lambda state: timed(lambda: len(state.moves)))


def play(trial: Trial) -> Ready:
    def burst(state: State) -> Burst:
        legal = state.moves
        return timed(lambda: len([state.play(move) for move in legal]))

    return trial.rates(trial.states, burst)


def playouts(trial: Trial) -> Ready:
    return trial.rates(trial.states, lambda state: timed(playouts_from(state)))


def search(spec: str) -> Measure:
    """The nodes or simulations of a bot, whose spec has `{time}` where its seconds go."""

    def measure(trial: Trial) -> Ready:
        bot = make_bot(spec.format(time=max(trial.share, 0.001)))
        bot.prepare(trial.game)

        def burst(state: State) -> tuple[int, float]:
            bot.new_game()
            found = bot.analyse(state)
            return found.nodes or 0, found.seconds

        return trial.rates(trial.states, lambda state: lambda: burst(state))

    return measure
