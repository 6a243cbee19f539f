"""The guided search of one game."""

import numpy as np
import pytest

import bench
from search import Clock, Guidance, GuidedSearch
from search.mcts.batched import BatchedSearch
from tests.search.mcts.test_guided import CHESS, ENCODING, ROOTS, hashed


def recording(batches):
    def evaluate(observations, masks):
        batches.append([row.tobytes() for row in observations])
        return hashed(observations, masks)

    return evaluate


@ROOTS
def test_with_one_leaf_at_a_time_it_is_the_search_of_many_games(root):
    guidance, state = Guidance(sims=60, root=root), CHESS.start().play_all("e2e4 d7d5")
    expected = GuidedSearch(CHESS, hashed, guidance).run([state])
    move, value, made = BatchedSearch(CHESS, hashed, guidance, 1, True).search(state, 60, None)
    assert CHESS.write_move(state.packed, move) == ENCODING.move(state, expected.actions[0])
    assert (value, made) == (pytest.approx(expected.values[0]), 60)


@ROOTS
def test_leaves_are_batched_and_no_virtual_loss_is_left(root):
    batches = []
    search = BatchedSearch(CHESS, recording(batches), Guidance(root=root), 16, True)
    assert search.search(CHESS.start(), 300, None)[2] == 300
    assert sum(map(len, batches)) == 301 and max(map(len, batches)) == 16 and len(batches) < 100
    tree = search._rows.trees[0]
    for node in tree[: tree["used"][0]]:
        below = tree["visits"][node["first"] :][: node["children"]].sum()
        assert node["visits"] == below + (node["children"] > 0)
    assert (np.abs(tree["total"]) <= 0.5 * tree["visits"] + 1e-6).all()


@ROOTS
@pytest.mark.parametrize("keeps", [True, False])
def test_the_tree_is_kept_for_the_next_move(root, keeps):
    search, state = BatchedSearch(CHESS, hashed, Guidance(root=root), 8, keeps), CHESS.start()
    state = state.play(CHESS.write_move(state.packed, search.search(state, 200, None)[0]))
    move, _, made = search.search(state, 200, None)
    assert CHESS.write_move(state.packed, move) in state.moves and made == 200
    assert (search._rows.trees["visits"][0, 0] > 201) == keeps


@pytest.mark.parametrize("limit", ["time=0.3", "tc=6"])
def test_the_network_bot_thinks_for_its_time_and_finds_a_mate(tmp_path, limit):
    (tmp_path / "net.py").write_text(
        "import numpy as np\n"
        "def load(game, weights):\n"
        "    return lambda seen, masks: (np.zeros(masks.shape), np.zeros(len(masks)))\n"
    )
    bot = bench.make_bot(f"network:file={tmp_path / 'net.py'},{limit}")
    assert (bot.time_control is not None) == limit.startswith("tc")
    assert bot.think(CHESS.start(), Clock(0.0)).nodes == 1 < bot.think(CHESS.start()).nodes
    assert bot.choose(CHESS.parse("6k1/5ppp/8/8/8/8/P7/4R1K1 w - - 0 1")) == "e1e8"
