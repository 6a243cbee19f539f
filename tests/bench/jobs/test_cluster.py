"""A real Dask scheduler and workers on 127.0.0.1, started as the manual starts them."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from bench import (
    Budget,
    InputError,
    SelfPlay,
    ShardReader,
    Study,
    Tournament,
    Training,
    make_game,
    make_pool,
    read_games,
    run_selfplay,
    run_study,
    run_tournament,
    train,
)
from search.evaluation.network import read_network
from search.evaluation.weights import weights_text
from tests.imports import PACKAGES

pytest.importorskip("distributed")

ROOT = Path(__file__).parents[3]
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
MATCH = Tournament("chess", ["random", "random:name=b"], games=2)
BOT = """
import random

class Bot:
    def choose(self, state):
        return random.choice(state.moves)
"""


class Cluster:
    def __init__(self, processes):
        self.processes, file = processes, processes.folder / "scheduler.json"
        self.scheduler = self.dask("scheduler", "--port", 0, "--scheduler-file", file)
        processes.until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def dask(self, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self.processes.python("-m", "dask", *arguments, *LOOPBACK, **quiet, **options)

    def worker(self, **options):
        # With no nanny, a worker that is killed stays dead.
        return self.dask("worker", self.address, "--nthreads", 1, "--no-nanny", **options)

    def wait_for(self, workers):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=300)


def played(folder):
    return [replace(game, duration=0, seconds=None) for game in read_games(folder, in_order=True)]


def test_two_workers_without_our_files_play_the_local_games_though_one_is_killed(
    processes, pool, tmp_path, monkeypatch
):
    cluster = Cluster(processes)
    workers = [cluster.worker(), cluster.worker()]
    home, game = tmp_path / "home", make_game("chess")
    home.mkdir()
    monkeypatch.chdir(home)  # the workers are elsewhere, so these paths mean nothing to them
    Path("bot.py").write_text(BOT)
    Path("book.epd").write_text("e2e4\nd2d4\nc2c4\n")
    Path("weights.json").write_text(weights_text(game, game.evaluation.from_rules // 2, {}))
    bots = ["alphabeta:nodes=200,weights=weights.json", "python:file=bot.py"]
    match = Tournament("chess", bots, 40, openings="book.epd")
    cluster.wait_for(2)
    listening = {
        connection.laddr.ip
        for process in processes.alive()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}

    def kill_one(progress):
        if progress.games >= 4:
            workers[0].kill()

    with make_pool(scheduler=cluster.address) as remote:
        assert remote.size == 2
        run_tournament(match, "remote", remote, progress=kill_one)
        shutil.copy(ROOT / "examples" / "my_game.py", home)
        Path("mine.toml").write_text('base = "jurassic"\nV = "W3"\n')
        for own in ("my_game.py", "mine.toml"):
            found = run_tournament(Tournament(own, ["random", "random"], 2), f"{own} run", remote)
            assert found.games == 2 and not any(bot.forfeits for bot in found.standings)
    assert workers[0].wait() == -9
    processes.until(lambda: not processes.workers(), 60)
    run_tournament(match, "local", pool)
    assert len(played("remote")) == 40 and played("remote") == played("local")


@pytest.mark.usefixtures("no_plots")
@pytest.mark.thorough
def test_a_study_self_play_and_training_on_a_cluster_give_what_local_ones_do(
    processes, pool, tmp_path
):
    cluster, study = Cluster(processes), Study(["chess"], budget=Budget(6, 64))
    training = SelfPlay("chess", "alphabeta:nodes=64", games=6, shard_games=2)
    learning = Training("chess", 60, "tuned", nodes=20, generations=1, first_games=12)
    cluster.worker()
    cluster.wait_for(1)
    with make_pool(scheduler=cluster.address) as remote:
        found = run_study(study, tmp_path / "remote", remote)
        assert run_selfplay(training, tmp_path / "remote data", remote).shards == 3
        there = train(learning, tmp_path / "remote.nnue", remote)
    assert found["measures"]["chess"]["length"]["openings"] == 6
    assert found == run_study(study, tmp_path / "local", pool)
    run_selfplay(training, tmp_path / "local data", pool)
    batches = (list(ShardReader(tmp_path / f"{where} data")) for where in ("remote", "local"))
    np.testing.assert_equal(*batches)
    here = train(learning, tmp_path / "local.nnue", pool)
    np.testing.assert_equal(*(read_network(trained.out).tables for trained in (there, here)))


@pytest.fixture
def other(tmp_path):
    """Another copy of our files."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / "other" / package)
    return tmp_path / "other"


def edit(file):
    file.write_bytes(file.read_bytes() + b"# edited\n")


def test_a_worker_with_other_files_is_refused_whenever_they_change(
    processes, other, refused, tmp_path
):
    cluster, file, out = Cluster(processes), other / "bench" / "games.py", tmp_path / "run"
    original = file.read_bytes()
    edit(file)
    with make_pool(scheduler=cluster.address) as late:
        cluster.worker(path=other)
        with pytest.raises(InputError, match="Install the same version"):
            run_tournament(MATCH, out, late)
    assert not list(read_games(out))
    message = refused("tournament", "chess", *MATCH.bots, "--scheduler", cluster.address)
    assert "the worker tcp://127.0.0.1:" in message and "Install the same version" in message

    file.write_bytes(original)
    with make_pool(scheduler=cluster.address) as remote:
        assert run_tournament(MATCH, out, remote).games == 2
        edit(file)
        with pytest.raises(InputError, match="has other rexlab files"):
            run_tournament(replace(MATCH, games=4), out, remote)
    assert len(list(read_games(out))) == 2
    with pytest.raises(InputError, match="has other rexlab files"):
        make_pool(scheduler=cluster.address)


def test_a_worker_on_another_python_or_without_rexlab_is_refused(processes, other):
    cluster, file = Cluster(processes), other / "bench" / "jobs" / "remote.py"
    file.write_text(file.read_text().replace("*sys.version_info", "3, 99"))
    file.rename(hidden := file.with_suffix(".hidden"))
    cluster.worker(path=other)
    cluster.wait_for(1)
    with pytest.raises(InputError, match=r"the worker tcp:.* cannot run this version of rexlab"):
        make_pool(scheduler=cluster.address)
    hidden.rename(file)
    with pytest.raises(InputError, match=r"the worker tcp:.* runs Python 3\.99"):
        make_pool(scheduler=cluster.address)


def test_a_lost_scheduler_is_reported_in_one_line_and_the_games_stay(processes, tmp_path):
    cluster, file = Cluster(processes), tmp_path / "run" / "games.jsonl"
    cluster.worker()
    cluster.wait_for(1)
    options = ("--games", 10**6, "--scheduler", cluster.address, "--out", "run")
    run = processes.rexlab("tournament", "chess", *MATCH.bots, *options)
    processes.until(lambda: (file.exists() and file.stat().st_size) or run.poll() is not None)
    cluster.scheduler.kill()
    (line,) = run.communicate(timeout=300)[1].splitlines()
    assert run.returncode == 1 and f"the scheduler at {cluster.address} is gone" in line
    assert list(read_games(file))
