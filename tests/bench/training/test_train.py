"""`rexlab train`, from end to end."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import bench
from search.evaluation.network import read_network

TINY = ("--nodes", 20, "--first-games", 20, "--minutes", 60)


def weights(path):
    return np.concatenate([table.ravel() for table in read_network(path).tables.values()])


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


def test_a_network_that_loses_its_match_does_not_replace_the_start(pool, tmp_path, monkeypatch):
    def ruined(tables):
        return {name: np.zeros(table.shape, np.int16) for name, table in tables.items()}

    monkeypatch.setattr("bench.training.model.in_integers", ruined)
    shipped = bench.make_game("chess").evaluation.network_file
    training = bench.Training("chess", 60, str(shipped), 20, 1, first_games=20)
    trained = bench.train(training, tmp_path / "c.nnue", pool)
    assert [step.kept for step in trained.curve] == [False]
    assert np.array_equal(weights(trained.out), weights(shipped))
    assert read_network(trained.out).commands[:-1] == read_network(shipped).commands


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
    assert "exists" in refused("train", "chess", "--out", mine)
    assert "not a rexlab network" in refused("train", "chess", "--start", mine, "--out", out)
    assert "features" in refused("train", "chess", "--start", "jurassic", "--out", out)
    assert "add .nnue" in refused("train", "chess", "--out", "chess")
    assert "--minutes" in refused("train", "chess", "--minutes", "nan", "--out", out)
    assert "folder" in refused("train", "chess", "--out", tmp_path / "absent" / "c.nnue")
    assert list(tmp_path.iterdir()) == [mine] and mine.read_bytes() == b"hours of work"
