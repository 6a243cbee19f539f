import bench
from search.mcts.bot import Mcts
from search.mcts.tree import NODE, ROOT

START = bench.make_game("chess").start


def test_every_simulation_visits_one_move():
    bot = Mcts(sims=700)
    assert bot.think(START()).nodes == 700
    assert sum(bot.visits(START()).values()) == 700
    assert set(bot.visits(START())) == set(START().moves)


def test_the_tree_under_the_moves_that_were_played_is_kept():
    for reuse in (True, False):
        bot = Mcts(sims=5000, reuse=reuse)
        state = START().play_all(bot.analyse(START()).pv[:2])
        bot.think(state)
        assert (sum(bot.visits(state).values()) > 5000) == reuse


def test_a_tree_of_another_position_is_not_kept():
    bot = Mcts(sims=2000)
    bot.think(START())
    other = START().game.parse("4k3/8/8/8/8/8/PPP5/4K3 w - - 0 1")
    assert bot.choose(other) in other.moves
    assert sum(bot.visits(other).values()) == 2000


def test_the_search_goes_on_when_its_memory_is_full():
    bot = Mcts(sims=30_000, memory=1)
    assert bot.think(START()).nodes == 30_000
    assert bot._tree.nbytes + bot._spare.nbytes <= 1 << 20
    assert (1 << 19) // NODE.itemsize - 60 < bot._tree[ROOT]["used"] <= len(bot._tree)


def test_a_proven_loss_is_backed_up():
    state = START().game.parse("7k/8/6K1/8/8/8/8/R7 b - - 0 1")
    assert Mcts(sims=5000).analyse(state).win_in == -2


def test_a_time_limit_ends_the_search():
    assert bench.make_bot("mcts:time=0.02,rollout=random").choose(START()) in START().moves
