"""`rexlab train`, from end to end."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bench
from bench.training import shape
from bench.training.samples import Shard
from search.evaluation.network import read_network
from tests.conftest import ROOT
from tests.reference.network import random_network

CHESS = bench.make_game("chess")
TINY = ("--nodes", 20, "--first-games", 20, "--minutes", 60)


def weights(path):
    network = read_network(path)
    return np.concatenate([t.ravel() for t in (*network.tables.values(), *network.policy.values())])


def test_a_network_learns_to_beat_the_values_from_the_rules(pool, tmp_path):
    training = bench.Training("jurassic:armies=equal", 60, "rules", 20, 1, first_games=500)
    trained = bench.train(training, tmp_path / "j.nnue", pool)
    assert trained.generations == 1 and trained.positions > 20_000
    assert all(step.kept == (step.match.elo > 0) for step in trained.curve)
    assert sum(step.match.elo for step in trained.curve if step.kept) > 40
    bench.make_bot(f"mcts:net={trained.out}").check(bench.make_game("jurassic"))


def test_a_killed_run_resumes_to_the_network_of_an_unbroken_one(processes, rexlab, tmp_path):
    command = ("train", "chess", "--start", "tuned", *TINY, "--generations", 3)
    whole = rexlab(*command, "--workers", 1, "--out", tmp_path / "whole.nnue")
    assert whole["generations"] == 3 and whole["positions"] > 2000
    assert {"elo", "elo_low", "elo_high"} <= whole.keys()

    out, progress = tmp_path / "killed.nnue", tmp_path / "killed.nnue.training" / "progress.json"
    running = processes.rexlab(*command, "--workers", 2, "--out", out)
    processes.until(lambda: progress.exists() and json.loads(progress.read_text())["curve"])
    running.kill()
    running.wait()
    assert json.loads(progress.read_text())["result"] is None
    resumed = rexlab(*command, "--workers", 2, "--out", out)
    assert resumed["positions"] == whole["positions"]
    assert np.array_equal(weights(out), weights(tmp_path / "whole.nnue"))
    assert read_network(out).commands == (
        "rexlab train chess --out killed.nnue --minutes 60 --start tuned --nodes 20 "
        "--generations 3 --first-games 20 --seed 0",
    )


@pytest.mark.parametrize("start", ["chess", "tuned"])
def test_a_network_that_loses_its_match_is_not_published(pool, tmp_path, monkeypatch, start):
    def ruined(learner, network, shape):
        tables = {name: 0 * table for name, table in random_network(CHESS, 32).tables.items()}
        return replace(network, tables=tables, linear=None), 1.0

    monkeypatch.setattr("bench.training.learn.Learner.value", ruined)
    training = bench.Training("chess", 60, start, 20, 1, first_games=20)
    trained = bench.train(training, tmp_path / "c.nnue", pool)
    assert [step.kept for step in trained.curve] == [False]
    assert (trained.improved, trained.elo) == (False, 0) and read_network(trained.out).policy
    state = CHESS.start().play_all("e2e4 d7d5 b1c3 c8e6")
    settings = (f"net={trained.out}", f"eval={start.replace('chess', 'net')}")
    bots = (bench.make_bot(f"alphabeta:depth=5,{each}") for each in settings)
    assert len({bot.think(state) for bot in bots}) == 1


def test_other_shapes_are_tried_as_the_data_grows_unless_the_width_is_fixed(
    pool, tmp_path, monkeypatch
):
    monkeypatch.setattr("bench.training.shape.ALONE_FROM", 500)
    monkeypatch.setitem(shape.WIDTHS, 64, 500)

    def tried(name, hidden):
        training = bench.Training("chess", 60, "tuned", 20, 2, first_games=20, hidden=hidden)
        return bench.train(training, tmp_path / name, pool).curve

    growing, fixed = tried("a.nnue", None), tried("b.nnue", 96)
    first, *trials, second = growing  # a wider one that is kept may be tried alone in its turn
    assert not first.trial and not second.trial and all(step.trial for step in trials)
    assert (trials[0].linear, trials[1].hidden) == (False, 64)
    kept = [first, *(step for step in trials if step.kept)][-1]
    assert (second.hidden, second.linear) == (kept.hidden, kept.linear)
    assert {step.hidden for step in fixed} == {96}


def test_a_wider_network_costs_more_and_the_same_shape_the_same():
    narrow, wide = random_network(CHESS, 32), random_network(CHESS, 512)
    assert shape.nominal_cost(wide, narrow) > 1 == shape.measured_cost(CHESS, narrow, narrow)


def test_a_network_that_was_put_at_the_output_is_not_written_over(pool, tmp_path):
    out = tmp_path / "c.nnue"

    def train(generations, game="chess", start="tuned", out=out):
        return bench.train(
            bench.Training(game, 60, start, 20, generations, first_games=4), out, pool
        )

    train(1)
    mine = random_network(CHESS, 32).to_bytes()
    out.write_bytes(mine)
    with pytest.raises(bench.InputError, match="it is a network"):
        train(2)
    other = Path(shutil.copy(out, tmp_path / "other.nnue"))
    with pytest.raises(bench.InputError, match="this command reads it"):
        train(1, "eeex", str(other), other)
    assert out.read_bytes() == other.read_bytes() == mine


def test_a_released_folder_goes_on_and_learns_from_its_shards(pool, tmp_path):
    shutil.copytree(ROOT / "tests/released/0.2.0/training", tmp_path, dirs_exist_ok=True)
    out = tmp_path / "released.nnue"
    assert read_network(out).policy is None
    bench.make_bot(f"mcts:sims=20,net={out}").think(CHESS.start())
    first = Shard(CHESS, tmp_path / "released.nnue.training" / "shard-00000.npz", 181)
    assert len(first.value_samples(np.ones(1)).targets) == 181
    trained = bench.train(bench.Training("chess", 60, "tuned", 20, 2, first_games=4), out, pool)
    assert [step.positions > 181 for step in trained.curve] == [False, True]
    assert read_network(out).policy


def test_minutes_end_a_run_and_its_curve_is_printed(capsys, tmp_path):
    from bench.cli import main

    flags = ["--minutes", "0.02", "--nodes", "20", "--first-games", "10", "--workers", "1"]
    assert main(["train", "jurassic", "--alone", *flags, "--out", str(tmp_path / "j.nnue")]) == 0
    assert "learning curve" in capsys.readouterr().out
    assert read_network(tmp_path / "j.nnue.training" / "generation-001.nnue").linear is None


def test_a_run_resumes_from_the_start_that_it_kept(pool, tmp_path):
    start = Path(shutil.copy(bench.make_game("chess").evaluation.network_file, tmp_path))

    def train(generations):
        training = bench.Training("chess", 60, str(start), 20, generations, first_games=4)
        return bench.train(training, tmp_path / "c.nnue", pool)

    train(1)
    start.unlink()
    assert train(2).generations == 2


def test_a_damaged_shard_is_named(pool, tmp_path):
    def train(generations):
        training = bench.Training("chess", 60, "tuned", 20, generations, first_games=4)
        return bench.train(training, tmp_path / "c.nnue", pool)

    train(1)
    shard = tmp_path / "c.nnue.training" / "shard-00001.npz"
    shard.write_bytes(shard.read_bytes()[:-200])
    with pytest.raises(bench.InputError, match=r"shard-00001\.npz"):
        train(2)


def test_bad_settings_are_refused_and_touch_nothing(refused, tmp_path):
    out, mine = tmp_path / "c.nnue", tmp_path / "mine.nnue"
    mine.write_bytes(b"hours of work")
    assert "--hidden" in refused("train", "chess", "--hidden", 50, "--out", out)
    assert "not a rexlab network" in refused("train", "chess", "--start", mine, "--out", out)
    assert "features" in refused("train", "chess", "--start", "jurassic", "--out", out)
    assert "add .nnue" in refused("train", "chess", "--out", "chess")
    assert "--minutes" in refused("train", "chess", "--minutes", "nan", "--out", out)
    assert "folder" in refused("train", "chess", "--out", tmp_path / "absent" / "c.nnue")
    assert list(tmp_path.iterdir()) == [mine] and mine.read_bytes() == b"hours of work"
