"""However games.jsonl and run.json were saved or damaged, nothing is lost or misread."""

import errno
import fcntl
import json
import os
import shutil
from dataclasses import fields, replace

import pytest

from bench import InputError, Referee, Sprt, Tournament, rate, read_games, run_tournament
from bench.tournament import records
from bench.tournament.records import GameRecord

BOTS = ("random:name=a", "random:name=b")
MATCH = Tournament("chess", BOTS, games=4, referee=Referee(max_plies=12))
LONGER = replace(MATCH, games=12)
COMMAND = ("tournament", "chess", *BOTS, "--games", 12, "--max-plies", 12, "--workers", 1)


@pytest.fixture(scope="module")
def finished(pool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run_tournament(MATCH, folder, pool)
    return folder


@pytest.fixture
def file(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run") / "games.jsonl"


def indices(run):
    return [game.index for game in read_games(run, in_order=True)]


def parsed(data):
    return [json.loads(line) for line in data.splitlines()]


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data.rstrip(),
        lambda data: b"\xef\xbb\xbf\n" + data.replace(b"\n", b" \n\n") + b"  ",
        lambda data: b"".join(data.splitlines(keepends=True)[::-1]) + b"\x1a",
    ],
    ids=["CR", "CRLF", "BOM", "blank lines", "reversed"],
)
def test_a_file_that_an_editor_saved_is_read_and_only_added_to(finished, file, pool, save):
    file.write_bytes(saved := save(file.read_bytes()))
    assert list(read_games(file, in_order=True)) == list(read_games(finished, in_order=True))
    run_tournament(LONGER, file.parent, pool)
    assert file.read_bytes().startswith(saved) and indices(file) == list(range(12))


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda data: json.dumps(parsed(data)).encode(), "line 1: this is a JSON array"),
        (lambda data: json.dumps(parsed(data), indent=1).encode(), "line 1: this is a JSON array"),
        (lambda data: json.dumps(parsed(data)[0], indent=1).encode(), "line 1: not a stored game"),
        (lambda data: json.dumps({"games": parsed(data)}).encode(), "missing required field"),
        (lambda data: data.decode().encode("utf-16"), "save the file as UTF-8"),
        (lambda data: data.replace(b"\n", b""), "line 1: not a stored game"),
        (lambda data: data[:50] + data.splitlines()[1], "line 1: not a stored game"),
        (lambda data: data + b"my notes", "line 5: not a stored game"),
        (lambda data: data.rstrip() + b",", "line 4: not a stored game"),
        (lambda data: data[:-2] + b",}\n", "line 4: not a stored game"),
        (lambda data: data + b'{"index": 4}', "line 5: .* missing required field `pair`"),
        (lambda data: data + b'{"index":' + b" 1" * 5000, "line 5: a game may take at most"),
    ],
)
def test_what_no_crash_leaves_is_refused_and_stays_as_it_is(
    file, pool, refused, monkeypatch, save, cause
):
    monkeypatch.setattr(records, "MAX_LINE_BYTES", 10_000)
    file.write_bytes(saved := save(file.read_bytes()))
    with pytest.raises(InputError, match=cause):
        run_tournament(LONGER, file.parent, pool)
    assert file.read_bytes() == saved
    assert str(file) in refused("export", file, "--out", file.with_name("games.pgn"))
    assert not file.with_name("games.pgn").exists()


def test_every_torn_line_is_kept_in_a_file_of_its_own(file, pool):
    *whole, last = file.read_bytes().splitlines(keepends=True)
    tails = [last[:1], last[:70], last[:70] + b"\r\n\n", last[:-1] + b"\0", b"\0" * 9 + last[9:]]
    for tail in tails:
        file.write_bytes(b"".join(whole) + tail)
        run_tournament(MATCH, file.parent, pool)
        assert file.read_bytes().startswith(b"".join(whole)) and indices(file) == [0, 1, 2, 3]
    assert file.with_name("torn-lines.txt").read_bytes() == b"\n".join([*tails, b""])


def test_a_torn_line_that_cannot_be_kept_is_not_cut_off(file, pool):
    file.write_bytes(torn := file.read_bytes()[:-9])
    file.with_name("torn-lines.txt").mkdir()
    with pytest.raises(OSError, match=r"cannot write .*torn-lines\.txt"):
        run_tournament(MATCH, file.parent, pool)
    assert file.read_bytes() == torn


def once_at(games, action):
    waiting = [action]
    return lambda progress: progress.games >= games and waiting and waiting.pop()()


@pytest.mark.parametrize("games", [5, 12])
def test_a_file_that_is_replaced_during_a_run_gets_every_game(file, pool, caplog, games):
    (other := file.with_name("other")).write_bytes(stale := file.read_bytes() + b"edited")
    sync = once_at(games, lambda: other.replace(file))
    assert run_tournament(LONGER, file.parent, pool, progress=sync).games == 12
    assert indices(file) == list(range(12))
    assert file.with_name("games.jsonl.replaced-1").read_bytes() == stale
    assert "games.jsonl.replaced-1" in caplog.text


def test_a_file_that_is_removed_during_a_run_gets_every_game(file, pool):
    run_tournament(LONGER, file.parent, pool, progress=once_at(5, file.unlink))
    assert indices(file) == list(range(12))


def test_a_file_that_is_overwritten_in_place_stops_the_run_which_resumes(file, pool):
    stale = file.read_bytes()
    overwrite = once_at(6, lambda: file.write_bytes(stale))
    with pytest.raises(OSError, match=f"another program changed {file}"):
        run_tournament(LONGER, file.parent, pool, progress=overwrite)
    assert file.read_bytes() == stale
    run_tournament(LONGER, file.parent, pool)
    assert indices(file) == list(range(12))


@pytest.mark.parametrize("games", [6, 12])
def test_an_edit_that_keeps_the_length_and_the_date_stops_the_run(file, pool, games):
    def edit():
        status = file.stat()
        file.write_bytes(file.read_bytes().replace(b'"pair":0', b'"pair":7', 1))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    with pytest.raises(OSError, match="another program changed"):
        run_tournament(LONGER, file.parent, pool, progress=once_at(games, edit))


@pytest.mark.parametrize("name", [field.name for field in fields(GameRecord)])
@pytest.mark.parametrize("value", [{"a": 1}, [[]], True])
def test_a_field_of_a_game_with_the_wrong_type_is_named(file, refused, name, value):
    games = parsed(file.read_bytes())
    games[-1][name] = value
    file.write_text("\n".join(map(json.dumps, games)))
    message = refused("rate", file)
    assert f"{file}, line 4" in message and f"$.{name}" in message


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("format", "1", "$.format"),
        ("settings", [], "$.settings"),
        ("settings.games", None, "$.settings.games"),
        ("settings.sprt", 5, "$.settings.sprt"),
        ("settings.sprt", {"elo0": "0", "elo1": 5}, "$.settings.sprt.elo0"),
        ("settings.sprt", {"elo0": 0}, "`elo1`"),
        ("settings.sprt", {"elo0": 5, "elo1": 0}, "ELO0 below ELO1"),
        ("names", 7, "$.names"),
        ("names", [["a"]], "$.names[0]"),
        ("resumed_with", 1, "$.resumed_with"),
    ],
)
def test_a_field_of_run_json_with_the_wrong_type_is_named(file, refused, place, value, cause):
    path, (*outer, key) = file.with_name("run.json"), place.split(".")
    run = json.loads(path.read_text())
    (run[outer[0]] if outer else run)[key] = value
    path.write_text(damaged := json.dumps(run))
    for command in (("rate",), (*COMMAND, "--out")):
        message = refused(*command, file.parent)
        assert str(path) in message and cause in message
    assert path.read_text() == damaged


def test_run_json_is_read_with_a_bom_crlf_and_fields_of_a_later_version(file):
    path = file.with_name("run.json")
    run = json.loads(path.read_text())
    run["settings"]["sprt"] = {"elo0": 0, "elo1": 5, "later": True}
    path.write_text(json.dumps(run, indent=1), "utf-8-sig", newline="\r\n")
    assert rate(file.parent).sprt == Sprt(0, 5)


def test_a_file_system_without_locks_is_named(file, pool, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.raises(OSError, match=f"cannot lock {file.parent}.*No locks available"):
        run_tournament(LONGER, file.parent, pool)
