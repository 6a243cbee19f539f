"""A command that fails or is ended says why, and leaves nothing behind."""

import os
import resource
import signal
import sys

import pytest

from bench.cli import main
from bench.terminal.screen import Screen
from bench.tournament.records import GameRecord

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
NAME = "A\x1b]0;title\x07\x9b\r\u202e"
SPELT = r"A\x1b]0;title\x07\x9b\r\u202e"
# It waits in the middle of writing its file.
EXPORT = """
import signal, sys, time
from bench.cli import main
from search.storage import atomic

def wait(_):
    print("writing", flush=True)
    time.sleep(300)

atomic.os.fsync = wait
signal.signal(signal.SIGHUP, signal.SIG_DFL)
sys.exit(main(["export", "games.jsonl", "--out", "games.csv"]))
"""


@pytest.fixture
def games(tmp_path):
    records = (
        GameRecord(n, n // 2, "chess", *(NAME, "B")[:: 1 - n % 2 * 2], START, [], "1-0", "mate")
        for n in range(4)
    )
    (path := tmp_path / "games.jsonl").write_bytes(b"".join(map(GameRecord.line, records)))
    return path


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_old_file_and_no_temporary_one(processes, games, tmp_path, ending):
    (old := tmp_path / "games.csv").write_text("old")
    child = processes.python("-c", EXPORT)
    assert child.stdout.readline() == "writing\n" and any(tmp_path.glob(".*.tmp"))
    child.send_signal(ending)
    assert child.communicate(timeout=60) == ("", "") and child.returncode == 128 + ending
    assert set(tmp_path.iterdir()) == {games, old} and old.read_text() == "old"


def test_a_command_puts_the_signal_handlers_back(rexlab):
    before = signal.getsignal(signal.SIGTERM)
    rexlab("games")
    assert signal.getsignal(signal.SIGTERM) == before


def test_a_full_disk_names_the_file(processes, games, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    export = ("-B", "-m", "bench", "export", games, "--out", "games.csv")
    child = processes.python(*export, preexec_fn=limit)
    (line,) = child.communicate()[1].splitlines()
    assert child.returncode == 1 and line.startswith("rexlab: cannot write games.csv: ")
    assert list(tmp_path.iterdir()) == [games]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is full")
def test_a_full_disk_behind_standard_output_is_named(processes, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with open("/dev/full", "w") as full:
        child = processes.rexlab("games", stdout=full)
    (line,) = child.stderr.read().splitlines()
    assert child.wait() == 1 and "cannot write standard output" in line


def test_memory_that_runs_out_is_reported(games, monkeypatch, capsys):
    monkeypatch.setattr(GameRecord, "parse", lambda _: bytearray(2**60))
    assert main(["rate", str(games)]) == 1
    assert capsys.readouterr().err.startswith("rexlab: out of memory")


def test_control_characters_are_spelt_out_in_tables_text_warnings_and_errors(games, capsys):
    torn = games.with_name(f"{NAME}.jsonl")
    torn.write_bytes(games.read_bytes() + b'{"index":')
    assert main(["rate", str(torn)]) == 0
    assert main(["rate", str(games), "--anchor", "nobody"]) == 2
    Screen(sys.stdout).say(NAME)
    out, err = capsys.readouterr()
    assert out.count(SPELT) >= 3 and err.count(SPELT) >= 2
    assert (out + err).replace("\n", "").isprintable()


def test_json_keeps_a_name_as_it_is(games, rexlab):
    assert NAME in [row["name"] for row in rexlab("rate", games)["standings"]]
