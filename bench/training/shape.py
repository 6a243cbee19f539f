"""How large a network is, when it may try to grow, and what that costs a search."""

from collections.abc import Sequence
from time import thread_time
from typing import NamedTuple

from bench.training.checkpoint import Generation
from search.alphabeta.bot import AlphaBeta
from search.evaluation.network import Network
from search.game.base import Game

# Hidden units by the positions that they need. Too wide a network learns its games by heart.
WIDTHS = {32: 0, 64: 1_000_000, 128: 4_000_000, 256: 20_000_000, 512: 100_000_000}
# The positions from which it may stand alone: with linear weights to replace that were tuned for
# this game, with those of its base game, and with none that were tuned.
ALONE_FROM, CHANGED_ALONE_FROM, UNTUNED_ALONE_FROM = 3_000_000, 1_000_000, 200_000
RETRY_GROWTH = 2  # a shape that lost is tried again with so many times the positions

TIMED_NODES, TIMED_GAMES, TIMED_PLIES = 2000, 2, 120
# What a node of chess costs, in hidden units: the search itself, and the linear evaluation.
SEARCH_COST, LINEAR_COST = 640, 280


class Shape(NamedTuple):
    hidden: int
    linear: bool
    """Whether it adds to the linear evaluation."""

    @classmethod
    def of(cls, network: Network) -> "Shape":
        return cls(network.hidden, network.linear is not None)


def next_trial(
    game: Game, shape: Shape, curve: Sequence[Generation], may_widen: bool
) -> Shape | None:
    """A shape that the positions may now be enough for, and that has not lately been tried."""
    positions = curve[-1].positions
    tuned_from = ALONE_FROM if game.evaluation.offsets is None else CHANGED_ALONE_FROM
    alone_from = tuned_from if game.evaluation.tuned_file else UNTUNED_ALONE_FROM
    trials = [shape._replace(linear=False)] if shape.linear and positions >= alone_from else []
    widest = max(hidden for hidden, needed in WIDTHS.items() if positions >= needed)
    if may_widen and widest > shape.hidden:
        trials.append(shape._replace(hidden=min(widest, 2 * shape.hidden)))
    recent = (step for step in curve if step.trial and RETRY_GROWTH * step.positions > positions)
    tried = {(step.hidden, step.linear) for step in recent}
    return next((trial for trial in trials if trial not in tried), None)


def nominal_cost(first: Network, second: Network) -> float:
    """As `measured_cost`, from their shapes alone, so that it is the same on every run."""
    one, other = (SEARCH_COST + n.hidden + LINEAR_COST * bool(n.linear) for n in (first, second))
    return one / other


def measured_cost(game: Game, first: Network, second: Network) -> float:
    """The CPU time of a node with one network, as a multiple of that with the other.

    They search the same positions in turn, so other work on the machine slows both alike.
    """
    if Shape.of(first) == Shape.of(second):
        return 1.0
    bots = [AlphaBeta(nodes=TIMED_NODES, net=network) for network in (first, second)]
    seconds, nodes = [0.0, 0.0], [0, 0]
    for bot in bots:
        bot.prepare(game)
    for seed in range(TIMED_GAMES):
        state = game.training_start(seed)
        for _ in range(TIMED_PLIES):
            for index, bot in enumerate(bots):
                began = thread_time()
                choice = bot.think(state)
                seconds[index] += thread_time() - began
                nodes[index] += choice.nodes or 1
            if (state := state.play(choice.move)).outcome:
                break
    return seconds[0] / nodes[0] / (seconds[1] / nodes[1])
