import math

import pytest

import bench
from search.mcts.bot import Mcts

CHESS = bench.make_game("chess")
START = CHESS.start
KINDS = [{"leaf_depth": 0}, {"leaf_depth": 2}, {"rollout": "random"}]


def graph_of(bot):
    graph = bot._search.graph
    return graph.nodes[1 : graph.use["nodes"].item()], graph.edges


@pytest.mark.parametrize("kind", [*KINDS, {"leaf_depth": 0, "threads": 4}])
def test_every_simulation_visits_one_move(kind):
    bot = Mcts(sims=3000, **kind)
    assert bot.think(START()).nodes == 3000
    assert sum(bot.visits(START()).values()) == 3000
    assert set(bot.visits(START())) == set(START().moves)


@pytest.mark.parametrize("kind", KINDS)
def test_the_tree_under_the_moves_that_were_played_is_kept(kind):
    for reuse in (True, False):
        bot = Mcts(sims=2000, reuse=reuse, **kind)
        state = START().play_all(bot.analyse(START()).pv[:2])
        bot.think(state)
        assert (sum(bot.visits(state).values()) > 2000) == reuse


@pytest.mark.parametrize("kind", KINDS)
def test_a_tree_of_another_position_is_not_kept(kind):
    bot = Mcts(sims=500, **kind)
    bot.think(START())
    other = CHESS.parse("4k3/8/8/8/8/8/PPP5/4K3 w - - 0 1")
    assert bot.choose(other) in other.moves
    assert sum(bot.visits(other).values()) == 500


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_graph_is_pruned_and_goes_on_growing_where_it_matters(threads):
    def searched(state, sims):
        bot = Mcts(sims=sims, memory=1, leaf_depth=0, threads=threads)
        found = bot.analyse(state)
        assert found.nodes == sum(bot.visits(state).values()) == sims
        assert sum(array.nbytes for array in bot._search.graph) <= 1 << 19
        return len(found.pv)

    # The graph is first full after about 2,000 simulations. One line's length is partly luck.
    states = [START().play_all(line) for line in ("", "e2e4", "d2d4 d7d5", "c2c4 e7e5 b1c3")]
    early, late = (sum(searched(state, sims) for state in states) for sims in (3000, 50_000))
    assert late > early


@pytest.mark.parametrize("leaf_depth", [0, 4])
def test_a_limit_of_nodes_counts_the_searches_at_the_leaves(leaf_depth):
    few, many = (Mcts(nodes=n, leaf_depth=leaf_depth).think(START()).nodes for n in (3000, 30_000))
    assert 4 * few < many < (1500 if leaf_depth else 15_000)


def test_growing_the_graph_changes_nothing(monkeypatch):
    def visits(first_bytes):
        monkeypatch.setattr("search.mcts.growth.FIRST_BYTES", first_bytes)
        bot = Mcts(sims=20_000, leaf_depth=0, quiescence=False)
        bot.think(START())
        return bot.visits(START())

    assert visits(1 << 18) == visits(1 << 26)


def test_plain_uct_goes_on_from_its_leaves_when_its_memory_is_full():
    state = CHESS.parse("4k3/8/8/8/8/8/PPP5/4K3 w - - 90 80")
    bot = Mcts(sims=30_000, memory=1, rollout="random")
    assert bot.think(state).nodes == 30_000
    assert len(bot._search.tree) - 60 < bot._search.tree[0]["used"] <= len(bot._search.tree)


def test_transpositions_share_one_node():
    def duplicates(shared):
        bot = Mcts(sims=4000, leaf_depth=0, transpositions=shared)
        bot.think(START())
        nodes, _ = graph_of(bot)
        return len(nodes) - len(set(nodes["key"]))

    assert duplicates(True) == 0 and duplicates(False) > 20


def test_threads_leave_no_move_marked_as_busy():
    bot = Mcts(sims=3000, leaf_depth=1, threads=4)
    bot.think(START())
    assert not graph_of(bot)[1]["busy"].any()


@pytest.mark.parametrize("kind", KINDS)
def test_a_proven_loss_is_backed_up(kind):
    state = CHESS.parse("7k/8/6K1/8/8/8/8/R7 b - - 0 1")
    assert Mcts(sims=5000, **kind).analyse(state).win_in == -2


def test_without_the_solver_a_win_is_played_but_not_proven():
    state = CHESS.parse("r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1")
    found = [Mcts(sims=1500, solver=solver).analyse(state) for solver in (True, False)]
    assert [(each.best, each.win_in) for each in found] == [("b3g8", 3), ("b3g8", None)]


@pytest.mark.parametrize("leaf_depth", [0, 3])
def test_a_lost_side_finds_the_perpetual_check(leaf_depth):
    state = CHESS.parse("6k1/6p1/8/7Q/8/8/qr4PP/r5BK w - - 0 1")
    found = Mcts(sims=3000, leaf_depth=leaf_depth).analyse(state)
    assert found.best == "h5e8" and abs(found.score) < 60


@pytest.mark.parametrize("leaf_depth", [0, 3])
def test_a_queen_mates_a_lone_king(leaf_depth):
    state = CHESS.parse("8/8/8/4k3/8/8/8/KQ6 w - - 0 1")
    sims = 20_000 >> 2 * leaf_depth
    bots = Mcts(sims=sims, leaf_depth=leaf_depth), bench.make_bot("alphabeta:nodes=3000")
    while state.outcome is None:
        state = state.play(bots[state.side].choose(state))
    assert state.outcome.winner == 0


def test_each_prior_tries_its_own_favourite_first():
    state = CHESS.parse("4k3/8/2q3p1/4N3/8/8/P7/4K3 w - - 0 1")
    for policy in ("net", "captures"):
        assert Mcts(sims=1, policy=policy).choose(state) == "e5c6"
    bot = Mcts(sims=1, policy="uniform", table_bonus=0, history_bonus=0)
    bot.think(state)
    priors = graph_of(bot)[1]["prior"][1 : 1 + len(state.moves)]
    assert all(math.isclose(prior, 1 / len(state.moves), rel_tol=1e-5) for prior in priors)


@pytest.mark.parametrize("settings", ["", ",threads=2", ",rollout=random"])
def test_a_time_limit_ends_the_search(settings):
    assert bench.make_bot(f"mcts:time=0.02{settings}").choose(START()) in START().moves


@pytest.mark.parametrize("setting", ["threads=2", "leaf_depth=0", "policy=uniform"])
def test_plain_uct_refuses_the_settings_that_it_would_ignore(setting):
    with pytest.raises(bench.InputError, match="plain UCT"):
        bench.make_bot(f"mcts:rollout=random,{setting}")
