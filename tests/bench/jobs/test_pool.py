import builtins
import importlib
import io
import itertools
import json
import os
from contextlib import closing

import psutil
import pytest

from bench.jobs import base, versions
from bench.jobs.folder import RunFolder, default_folder
from bench.jobs.pool import LocalPool
from bench.jobs.worker import JobFailed
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file

WORK = """
import os, pathlib, signal
from bench.jobs.worker import Work
from search.inputs.errors import InputError

class Square(Work):
    def __init__(self, fuse=None):
        self.fuse = fuse

    def do(self, job):
        print("noise on standard output")
        if job == "bad":
            raise InputError("bad job")
        if job == "huge":
            bytearray(2**60)
        if job == "poison" or (job == 3 and self.fuse and not self.fuse.exists()):
            self.fuse and self.fuse.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return job * job, os.getpid()
"""


@pytest.fixture
def square(tmp_path, monkeypatch):
    (tmp_path / "square_work.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("square_work").Square


def test_a_dead_workers_job_is_done_again_exactly_once(square, tmp_path):
    with LocalPool(2) as pool:
        results = list(pool.run(square(tmp_path / "fuse"), range(8)))
    assert (tmp_path / "fuse").exists()
    assert sorted(value for value, _ in results) == [n * n for n in range(8)]
    assert not any(psutil.pid_exists(pid) for _, pid in results)


def test_a_job_that_kills_every_worker_ends_the_run(square, monkeypatch):
    monkeypatch.setattr(base, "MAX_DEATHS", 2)
    with LocalPool(1) as pool, pytest.raises(JobFailed, match="signal 9"):
        list(pool.run(square(), ["poison"]))


def test_a_pool_keeps_its_workers_between_runs_and_outlives_errors(square):
    with LocalPool(1) as pool:
        assert list(pool.run(square(), [2])) == list(pool.run(square(), [-2]))
        with pytest.raises(InputError, match="bad job"):
            list(pool.run(square(), ["bad"]))
        with pytest.raises(JobFailed, match="TypeError"):
            list(pool.run(square(), [None]))
        with pytest.raises(MemoryError):
            list(pool.run(square(), ["huge"]))
        with closing(pool.run(square(), itertools.count(5))) as endless:
            assert next(endless)[0] == 25
        assert [value for value, _ in pool.run(square(), [9])] == [81]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), atomic_file(path) as file:
        file.write(b"new")
        raise OSError("full")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_the_default_folder_is_an_interrupted_one_but_never_a_finished_or_busy_one(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    settings = {"games": 2}
    first = default_folder("chess", settings)
    with RunFolder(first, "test", settings):
        assert default_folder("chess", settings) != first
    assert default_folder("chess", settings) == first
    with RunFolder(first, "test", settings) as folder:
        folder.note(finished=True)
    assert default_folder("chess", settings) != first


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="format 2"):
        RunFolder(tmp_path, "test", {"games": 2})


@pytest.mark.parametrize(("quota", "workers"), [("50000", 1), ("250000", 3), ("max", 8)])
def test_the_default_number_of_workers_follows_a_cpu_quota(monkeypatch, quota, workers):
    limit, real_open, real_exists = "/sys/fs/cgroup/cpu.max", builtins.open, os.path.exists

    def open_limit(path, *arguments, **options):
        if path == limit:
            return io.StringIO(f"{quota} 100000\n")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(builtins, "open", open_limit)
    monkeypatch.setattr(os.path, "exists", lambda path: path == limit or real_exists(path))
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert LocalPool().size == workers


def test_the_source_digest_covers_every_byte_of_a_network(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "ROOT", tmp_path)
    (tmp_path / "nets").mkdir()

    def digest(name, content):
        (tmp_path / "nets" / name).write_bytes(content)
        return versions.files_digest("nets")

    assert digest("a.py", b"x\r\n") == digest("a.py", b"x\n") == digest(".#a.py", b"draft")
    assert digest("a.nnue", b"x\r\n") != digest("a.nnue", b"x\n")
