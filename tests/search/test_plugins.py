"""`plugin=FILE.py`. Each plug-in compiles a search, so few of these play by default."""

import pickle

import pytest

import bench
from bench.jobs.user_files import UserFiles
from tests.conftest import ROOT

PRUNING, SELECTION = (ROOT / "examples" / f"my_{name}.py" for name in ("pruning", "selection"))
CHESS = bench.make_game("chess")
STATE = CHESS.start().play_all("e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5")


def test_a_plugin_replaces_what_it_names_and_keeps_its_tables_for_one_game():
    def search(settings):
        bot = bench.make_bot(f"alphabeta:depth=9,plugin={PRUNING},{settings}")
        return bot, bot.think(STATE)

    (bot, found), (bold, hasty) = search("margin=400"), search("Margin=50")
    assert bot._work.dtype == bold._work.dtype  # so a new value compiles nothing
    assert len({found, hasty, bench.make_bot("alphabeta:depth=9").think(STATE)}) == 3
    assert bot._work["tables"]["cutoffs"].any()
    twin, state = pickle.loads(pickle.dumps((bot, STATE)))
    assert twin.think(state) == bot.think(STATE)
    bot.new_game()
    assert not bot._work["tables"]["cutoffs"].any()
    assert bot.think(STATE) == found


@pytest.mark.thorough
def test_a_plugin_that_calls_the_built_in_rules_changes_nothing(tmp_path):
    (tmp_path / "same.py").write_text(
        "from search.alphabeta import pruning, ranks\n"
        "def extension(search, node, move, checks):\n"
        "    return pruning.extension(search, node, move, checks)\n"
        "def quiet_rank(search, state, move, ply):\n"
        "    return ranks.quiet_rank(search, state, move, ply)\n"
    )
    bots = ("alphabeta:depth=10", f"alphabeta:depth=10,plugin={tmp_path / 'same.py'}")
    assert len({bench.make_bot(bot).think(STATE) for bot in bots}) == 1


@pytest.mark.thorough
def test_the_selection_example_backs_up_a_plain_mean():
    bot = bench.make_bot(f"mcts:sims=300,leaf_depth=0,transpositions=false,plugin={SELECTION}")
    bot.think(STATE)
    graph = bot._search.graph
    root = graph.nodes[1]
    edges = graph.edges[root["first"] :][: root["count"]]
    mean = (root["own"] + edges["visits"] @ edges["value"]) / 301
    assert root["value"] == pytest.approx(mean, abs=1e-5)


def test_a_plugin_travels_with_the_run():
    assert set(UserFiles.pack(CHESS, [f"mcts:plugin={SELECTION}"]).files) == {str(SELECTION)}


def test_spsa_tunes_a_plugins_constants_by_default(rexlab, tmp_path):
    bot = f"alphabeta:nodes=50,plugin={PRUNING},margin=300"
    found = rexlab("spsa", "chess", bot, "--games", 2, "--workers", 1, "--out", tmp_path / "run")
    assert found["start"] == {"margin": 300, "often": 8}


RULE = "def prunes_node(search, node):\n    return False\n"


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        (None, "", "no such plugin file"),
        ("x = 1", "", "defines none of this bot's heuristics"),
        ("def prune_node(search, node): pass", "", "Did you mean 'prunes_node'"),
        ("def selection(search, node, edge): pass", "", "unknown heuristic"),
        (RULE + "CONSTANTS = {'margin': 3}", "", "default, lowest and highest"),
        (RULE + "CONSTANTS = {'depth': (1, 0, 2)}", "", "rename the constant"),
        (RULE + "CONSTANTS = {'margin': (1, 0, 2)}", ",margin=3", "margin must be from 0 to 2"),
        (RULE + "CONSTANTS = {'margin': (1, 0, 2)}", ",margn=1", "Did you mean 'margin'"),
        (RULE + "TABLES = {'seen': [1]}", "", "numpy array"),
        ("def prunes_node(search):\n    return False", "", "must take 2 arguments"),
        ("def prunes_node(search, node):\n    return 0.5", "", "True or False"),
        ("def prunes_node(search, node):\n    a = 1\n    return node.deep > a", "", "line 3"),
    ],
)
def test_a_faulty_plugin_is_refused_with_the_cause(tmp_path, refused, source, settings, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    bot = f"alphabeta:plugin={tmp_path / 'mine.py'}{settings}"
    assert cause in refused("analyse", "chess", bot)
