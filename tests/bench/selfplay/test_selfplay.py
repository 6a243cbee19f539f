"""Shards must hold the games that were played, whatever happens to the run."""

import json
import shutil
import signal
from dataclasses import replace

import numpy as np
import pytest

from bench import InputError, SelfPlay, ShardReader, make_game, run_selfplay
from bench.envs import make_encoding

NETWORK = """
import numpy as np

def load(game, weights):
    print("loading")
    bias = float(weights.read_text()) if weights else 0

    def evaluate(observations, masks):
        own, opposing = observations[:, :6].sum((1, 2, 3)), observations[:, 7:13].sum((1, 2, 3))
        return np.zeros(masks.shape), np.tanh(bias * (own.astype(int) - opposing))

    return evaluate

def narrow(game, weights):
    return lambda observations, masks: (np.zeros((len(masks), 3)), np.zeros(len(masks)))
"""
RANDOM = SelfPlay("jurassic", "random", games=12, shard_games=2)


@pytest.fixture
def network(tmp_path):
    (tmp_path / "net.py").write_text(NETWORK)
    (tmp_path / "bias.txt").write_text("0.4")
    return f"network:file={tmp_path}/net.py,weights={tmp_path}/bias.txt"


@pytest.fixture(scope="module")
def stored(pool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    return folder, run_selfplay(RANDOM, folder, pool)


def shards(folder):
    return [dict(np.load(path, allow_pickle=False)) for path in sorted(folder.glob("*.npz"))]


def games(folder):
    columns = ("game_numbers", "starts", "moves", "results")
    return [game for shard in shards(folder) for game in zip(*map(shard.get, columns), strict=True)]


def rows(batches):
    """Each position as one value, in the order read."""
    return [
        b"".join(np.asarray(array[row]).tobytes() for array in batch)
        for batch in batches
        for row in range(len(batch.values))
    ]


@pytest.mark.parametrize(
    ("spec", "bot", "soft", "scored"),
    [
        ("eeex", "random", False, False),
        ("chess", "greedy", False, True),
        ("jurassic", "mcts:sims=60", True, True),
        ("jurassic", "{network},sims=8,noise=true", True, True),
        ("jurassic", "python:file=examples/my_bot.py", False, False),
    ],
)
def test_a_shard_replays_to_its_positions(
    spec, bot, soft, scored, network, pool, tmp_path, request
):
    bot = bot.format(network=network).replace("examples", f"{request.config.rootpath}/examples")
    settings = SelfPlay(spec, bot, games=3, shard_games=3, max_plies=70)
    summary = run_selfplay(settings, tmp_path / "out", pool)
    (shard,), encoding = shards(tmp_path / "out"), make_encoding(spec)
    expected = []
    for number, start, moves, result in games(tmp_path / "out"):
        moves, opening = moves.split(), shard["opening_plies"][number]
        assert shard["game_offsets"][number] == len(expected)
        state = make_game(str(shard["game"])).parse(start).play_all(moves[:opening])
        for move in moves[opening:]:
            outcome = {"1-0": 1, "0-1": -1}.get(result, 0) * (-1 if state.side else 1)
            planes, mask = encoding.observe(state), encoding.mask(state)
            expected.append(
                (planes.tobytes(), mask.tobytes(), outcome, encoding.action(state, move))
            )
            state = state.play(move)
        assert state.outcome.result == result if state.outcome else len(moves) == 70

    (batch,) = ShardReader(tmp_path / "out", 1000)
    read = zip(
        map(np.ndarray.tobytes, batch.observations), map(np.ndarray.tobytes, batch.masks),
        batch.outcomes, batch.actions, strict=True,
    )  # fmt: skip
    assert sorted(read) == sorted(expected) and summary.positions == len(expected)
    assert batch.policies.sum(1) == pytest.approx(1) and not batch.policies[~batch.masks].any()
    assert batch.policies[np.arange(len(expected)), batch.actions].all()
    assert (batch.policies.max(1) < 1).any() == soft
    assert (np.abs(batch.values) <= 1).all() if scored else np.isnan(batch.values).all()
    if scored:  # a move that wins on the spot is known to
        last = shard["game_offsets"][1:] - 1
        assert (shard["values"][last][shard["outcomes"][last] == 1] == 1).all()


def test_a_killed_run_keeps_its_shards_and_resumes_to_the_same_games(processes, pool, tmp_path):
    command = ("selfplay", "jurassic", "random", "--games", 60, "--shard-games", 1, "--out", "run")
    folder, run = tmp_path / "run", processes.rexlab(*command, "--workers", 2)
    processes.until(lambda: any(folder.glob("shard-*")))
    run.send_signal(signal.SIGKILL)
    processes.until(lambda: not processes.alive(), 30)
    kept = {path: path.stat().st_mtime_ns for path in folder.glob("shard-*")}
    (folder / ".shard-000000058-000000059.npz.1.tmp").write_text("half")

    settings = SelfPlay("jurassic", "random", games=60, shard_games=7)
    resumed = run_selfplay(settings, folder, pool)
    whole = run_selfplay(settings, tmp_path / "whole", pool)
    assert games(folder) == games(tmp_path / "whole") and len(games(folder)) == 60
    assert (resumed.games, resumed.positions) == (60, whole.positions)
    assert all(path.stat().st_mtime_ns == written for path, written in kept.items())
    assert not any(folder.glob(".*.tmp"))


def test_the_command_extends_a_run_and_refuses_other_settings(
    stored, pool, rexlab, refused, tmp_path
):
    run_selfplay(replace(RANDOM, games=5), tmp_path, pool)
    command = ("selfplay", "jurassic", "random", "--out", tmp_path, "--workers", 1)
    found = rexlab(*command, "--games", 12)
    assert (found["games"], found["positions"]) == (12, stored[1].positions)
    assert found["seconds"] > 0 and games(tmp_path) == games(stored[0])
    assert "seed = 0, not 1" in refused(*command, "--games", 12, "--seed", 1)
    assert json.loads((tmp_path / "run.json").read_text())["kind"] == "selfplay"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("random", "--games", 0), "number of games"),
        (("random", "--shard-games", 10**6), "games in a shard"),
        (("random", "--max-plies", 4), "leaves no move"),
        (("network",), "needs a file"),
        (("network:file=absent.py",), "no file 'absent.py'"),
        (("{network},sims=0",), "sims must be"),
        (("{network},function=absent",), "net.py has no function absent"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(
    arguments, cause, network, refused, tmp_path
):
    bot, *flags = arguments
    out = ("--out", tmp_path / "out")
    assert cause in refused("selfplay", "jurassic", bot.format(network=network), *flags, *out)
    assert not (tmp_path / "out").exists()


def test_a_bot_that_fails_stops_the_run_and_stores_nothing(pool, tmp_path):
    (tmp_path / "bad.py").write_text("class Bad:\n def choose(self, state): return 'a1a1'")
    with pytest.raises(ChildProcessError, match=r"game 0 .*illegal move"):
        run_selfplay(SelfPlay("jurassic", f"python:file={tmp_path}/bad.py"), tmp_path / "o", pool)
    assert not shards(tmp_path / "o")


def test_a_network_enters_a_tournament(network, rexlab, refused, tmp_path):
    flags = ("--games", 6, "--workers", 1, "--out", tmp_path / "run")
    found = rexlab("tournament", "jurassic", f"{network},sims=24,name=net", "random", *flags)
    assert {row["name"]: row["wins"] for row in found["standings"]}["net"] >= 5
    assert "logits have shape (1, 3)" in refused(
        "analyse", "jurassic", f"{network},function=narrow"
    )


@pytest.mark.parametrize("buffer", [1, 300, 10**6])
def test_each_pass_gives_every_position_once_in_a_new_order(stored, buffer):
    reader = ShardReader(stored[0], 50, buffer=buffer)
    batches = list(reader)
    first, second = rows(batches), rows(reader)
    assert len(batches) == len(reader) and {len(batch.values) for batch in batches[:-1]} == {50}
    assert len(first) == stored[1].positions and first != second
    one_by_one = [row for path in reader.paths for row in rows(ShardReader(path, 10**4))]
    assert sorted(first) == sorted(second) == sorted(one_by_one)
    assert first == rows(ShardReader(stored[0], 50, buffer=buffer))


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_data_loader_gets_every_position_once(stored, workers):
    torch = pytest.importorskip("torch")
    reader = ShardReader(stored[0], 200)
    loader = torch.utils.data.DataLoader(reader.dataset(), batch_size=None, num_workers=workers)
    batches = list(loader)
    assert isinstance(batches[0].observations, torch.Tensor)
    assert sorted(rows(batches)) == sorted(rows(reader)) and rows(batches) != rows(loader)


def test_format_1_is_read_without_any_game(tmp_path):
    shard = {
        "format": 1,
        "planes": ["pieces", "clock"],
        "action_count": 4,
        "boards": np.uint64([[1 << 10 | 1 << 63]]),
        "levels": np.uint8([[7]]),
        "values": np.float32([0.5]),
        "outcomes": np.int8([-1]),
        "actions": np.int16([3]),
        "legal": np.int16([0, 3]),
        "policy": np.float32([0, 1]),
        "offsets": [0, 2],
    }
    np.savez(path := tmp_path / "old.npz", **shard)
    ((planes, masks, policies, *numbers),) = ShardReader(path)
    assert np.argwhere(planes[0, 0]).tolist() == [[1, 2], [7, 7]] and (planes[0, 1] == 7).all()
    assert (masks.tolist(), policies.tolist()) == ([[True, False, False, True]], [[0, 0, 0, 1]])
    assert [number.item() for number in numbers] == [0.5, -1, 3]

    np.savez(tmp_path / "new.npz", **shard | {"format": 2})
    np.savez(tmp_path / "other.npz", **shard | {"action_count": 5})
    np.save(tmp_path / "array.npy", [1])
    (tmp_path / "cut.npz").write_bytes(path.read_bytes()[:-40])
    for source, cause in [
        (tmp_path / "new.npz", "has format 2, not 1"),
        ([path, tmp_path / "other.npz"], "other planes or actions"),
        (tmp_path / "cut.npz", "is damaged"),
        (tmp_path / "array.npy", "is not a shard"),
        (tmp_path, "holds no shard"),
        (tmp_path / "absent", "no folder or shard"),
    ]:
        with pytest.raises(InputError, match=cause):
            ShardReader(source)


def test_a_shard_that_is_named_twice_is_read_once(stored, tmp_path):
    folder, summary = stored
    (tmp_path / "link").symlink_to(folder)
    reader = ShardReader([folder, folder, min(folder.glob("*.npz")), tmp_path / "link"])
    assert reader.positions == summary.positions and rows(reader) == rows(ShardReader(folder))


@pytest.fixture
def shard(stored, tmp_path):
    return min(shutil.copytree(stored[0], tmp_path / "run").glob("*.npz"))


def test_a_shard_with_a_wrong_byte_is_refused_or_reads_as_before(shard):
    content, refusals = shard.read_bytes(), 0
    whole = list(ShardReader(shard))
    # The directory of a zip file is at its end, and has no checksum.
    places = [*range(0, len(content), len(content) // 100), *range(-160, 0)]
    for place in places:
        damaged = bytearray(content)
        damaged[place] ^= 0x41
        shard.write_bytes(damaged)
        try:
            reader = ShardReader(shard)
        except InputError as error:
            assert f"{shard} is damaged" in str(error)
            refusals += 1
        else:
            np.testing.assert_equal(list(reader), whole)
    assert refusals > 100


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("values", lambda array: array[1:], "different numbers of positions"),
        ("boards", np.ravel, "'boards' has the wrong type or shape"),
        ("levels", lambda array: array[:, 1:], "do not match 'planes'"),
        ("policy", lambda array: array[1:], "'offsets' does not match"),
        ("offsets", lambda array: array[::-1], "'offsets' does not match"),
        ("legal", lambda array: -array, "outside the action space"),
        ("action_count", lambda _: 10**12, "out of range"),
        ("actions", lambda array: array.astype(str), "'actions' has the wrong type"),
    ],
)
def test_arrays_that_do_not_fit_together_are_refused(shard, name, change, cause):
    arrays = dict(np.load(shard))
    np.savez(shard, **arrays | {name: change(arrays[name])})
    with pytest.raises(InputError, match=cause):
        ShardReader(shard)


def test_self_play_refuses_a_damaged_shard_and_plays_it_again_once_deleted(stored, shard, pool):
    content = bytearray(shard.read_bytes())
    content[content.index(b"boards.npy") + 200] ^= 1
    shard.write_bytes(content)
    with pytest.raises(InputError, match=f"{shard} is damaged"):
        run_selfplay(RANDOM, shard.parent, pool)
    assert shard.read_bytes() == content
    shard.unlink()
    assert run_selfplay(RANDOM, shard.parent, pool).positions == stored[1].positions


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shard-000000001-000000003.npz", "both hold game 1"),
        ("shard-000000002-000000004.npz", "other games than its name says"),
        ("shard-000000012-000000014.npz", "from another run"),
    ],
)
def test_self_play_does_not_count_a_shard_under_a_wrong_name(shard, pool, name, cause):
    shutil.copy(shard, shard.with_name(name))
    with pytest.raises(InputError, match=cause):
        run_selfplay(RANDOM, shard.parent, pool)


@pytest.mark.parametrize("name", ["moves", "results", "game_offsets"])
def test_self_play_does_not_count_a_shard_that_lacks_part_of_a_game(shard, pool, name):
    arrays = dict(np.load(shard))
    np.savez(shard, **arrays | {name: arrays[name][1:]})
    with pytest.raises(InputError, match="different numbers of games"):
        run_selfplay(RANDOM, shard.parent, pool)
