"""No command loses a file, through any flag that names an output."""

import io
import os
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from bench.cli import app, main
from bench.formats.output import Output
from bench.jobs.folder import is_run_state
from bench.study.settings import BUDGETS, Budget
from tests.imports import ROOT

ONE = "--workers 1"
# Each ends in its flag. A file's ending is the one that it is tried with.
FILES = {
    f"annotate games.pgn --bot alphabeta:depth=1 {ONE} --out": ".pgn",
    f"annotate run --bot alphabeta:depth=1 {ONE} --out": ".jsonl",
    f"puzzles chess --from games.pgn --count 1 {ONE} --out": ".epd",
    f"openings chess --positions 1 --nodes 30 {ONE} --book": ".epd",
    "solve eeex RvR --against chess --out": ".csv",
    f"tune chess --games 20 --rounds 1 --nodes 64 {ONE} --out": ".json",
    f"train chess --minutes 0.02 --generations 1 {ONE} --out": ".nnue",
    "export run --out": ".csv",
    "view run --out": ".html",
    "play chess random --adviser random --out": ".pgn",
    "profile chess --tasks perft --peers none --repeats 1 --seconds 0.01 --out": ".json",
    "profile chess --tasks perft --peers none --repeats 1 --seconds 0.01 --chart": ".png",
}
FOLDERS = [
    f"tournament chess random:name=a random:name=b --games 2 --max-plies 12 --seed 1 {ONE} --out",
    f"selfplay chess random --games 2 --max-plies 12 {ONE} --out",
    f"sweep chess random:name={{a;b}} --against random --games 2 --max-plies 12 {ONE} --out",
    f"spsa chess alphabeta:nodes=20 --tune rfp_margin --games 2 --max-plies 12 {ONE} --out",
    f"openings chess --positions 1 --nodes 30 {ONE} --out",
    f"scaling chess alphabeta:nodes=20 --budgets 1,2 --games 2 --max-plies 12 {ONE} --out",
    f"values chess --bot greedy --games 2 --rounds 1 {ONE} --out",
    f"study chess {ONE} --out",
]
SLOW = ("train", "tune", "study", "scaling")
INPUTS = {"--from", "--start", "--openings", "--run", "--puzzles", "--baseline"}
MINE = b"what took me a week\n"


def flag_of(command):
    return command.split()[0], command.split()[-1]


def each(commands, slow=()):
    return [
        pytest.param(c, id=" ".join(flag_of(c)), marks=[pytest.mark.thorough] * c.startswith(slow))
        for c in commands
    ]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(BUDGETS, "quick", Budget(2, 16))
    monkeypatch.setattr("sys.stdin", io.StringIO("e2e4\nresign\n" * 2))
    shutil.copytree(ROOT / "tests/released/tournament", "run")
    shutil.copy(ROOT / "tests/released/0.2.0/marked.pgn", "games.pgn")


def test_every_flag_that_names_a_path_is_an_input_or_is_tried_here():
    flags = {
        (name, option.opts[0])
        for name, command in typer.main.get_command(app).commands.items()
        for option in command.params
        if option.opts[0].startswith("--") and option.opts[0] not in INPUTS
        if option.name == "out"
        or option.metavar in ("FILE", "DIR", "PAGE", "PATH")
        or "Path" in str(command.callback.__wrapped__.__annotations__[option.name])
    }
    assert flags == set(map(flag_of, [*FILES, *FOLDERS]))


@pytest.mark.parametrize("command", each(FILES, SLOW))
def test_an_earlier_file_is_kept_and_the_command_says_where(command, capsys):
    (out := Path(f"mine{FILES[command]}")).write_bytes(MINE)
    assert main([*command.split(), str(out)]) == 0 and out.read_bytes() != MINE
    if command.startswith("play"):  # adds its game to the file
        assert out.read_bytes().startswith(MINE)
    else:
        kept = Path(f"mine.earlier-1{FILES[command]}")
        assert kept.read_bytes() == MINE and kept.name in capsys.readouterr().err


@pytest.mark.parametrize("command", each(FILES))
def test_a_network_and_another_runs_games_are_refused(command, refused):
    shutil.copytree("run", "other")
    network = shutil.copy(ROOT / "eeex/networks/chess.nnue", f"network{FILES[command]}")
    os.symlink("other/games.jsonl", link := f"link{FILES[command]}")
    before = contents(".")
    assert "it is a network" in refused(*command.split(), network)
    assert "belongs to the run" in refused(*command.split(), link)
    assert "other/games.jsonl" in refused(*command.split(), "other/games.jsonl")
    assert contents(".") == before


@pytest.mark.parametrize(
    "command",
    [
        "annotate games.pgn --out ./games.pgn",
        "annotate games.pgn --bot alphabeta:depth=1,weights=a:b.pgn --out a:b.pgn",
        "puzzles chess --from a:b.epd --out a:b.epd",
        "tune mine.toml:promotions=Q --out mine.toml",
        "train mine.toml+atomic --out mine.toml",
        "solve mine.toml KvK --against chess --out mine.toml",
        "profile chess --baseline profile.json --out profile.json",
        "view a:b.html --out a:b.html",
    ],
)
def test_an_input_is_refused(command, refused):
    Path("mine.toml").write_text('base = "chess"')
    shutil.copy(ROOT / "tests/released/profile.json", ".")
    for ending in ("pgn", "epd", "html"):
        shutil.copy("games.pgn", f"a:b.{ending}")
    before = contents(".")
    assert "this command reads it" in refused(*shlex.split(command))
    assert contents(".") == before


@pytest.mark.parametrize("command", each(FOLDERS))
def test_another_runs_folder_and_a_file_are_refused_as_a_folder(command, refused):
    before = contents(".")
    assert "holds a run with" in refused(*command.split(), "run")
    assert "is a file" in refused(*command.split(), "games.pgn")
    assert contents(".") == before


@pytest.mark.parametrize("command", each(FOLDERS, SLOW))
def test_no_file_in_a_folder_is_lost_whatever_its_name(command):
    assert main([*command.split(), "first"]) == 0
    names = [path.name for path in Path("first").glob("[!.]*") if path.is_file()]
    for name in names:
        Path(folder := name if is_run_state(name) else "second").mkdir(exist_ok=True)
        Path(folder, name).write_bytes(MINE)
    for folder in {name if is_run_state(name) else "second" for name in names}:
        before = list(contents(folder).values())
        assert main([*command.split(), folder]) == (0 if folder == "second" else 2)
        assert list(contents(folder).values()).count(MINE) == len(before)


def test_a_report_that_the_user_has_edited_is_kept_and_no_command_writes_over_one(capsys):
    (command,) = (each for each in FOLDERS if each.startswith("sweep"))
    assert main([*command.split(), "sweep"]) == 0
    assert main(["export", "run", "--out", "sweep/sweep.csv"]) == 2
    assert "belongs to the run" in capsys.readouterr().err
    Path("sweep/sweep.csv").write_bytes(MINE)
    assert main([*command.replace("--games 2", "--games 4").split(), "sweep"]) == 0
    assert [path.read_bytes() for path in Path().rglob("*.earlier-*")] == [MINE]


def test_finding_no_puzzle_leaves_the_file_alone():
    Path("quiet.pgn").write_text("1. e4 e5 *")
    Path("mine.epd").write_bytes(MINE)
    before = contents(".")
    assert main(f"puzzles chess --from quiet.pgn {ONE} --out mine.epd".split()) == 0
    assert contents(".") == before


@pytest.mark.parametrize("command", [c for c in FILES if FILES[c] in (".html", ".png")])
def test_our_own_page_or_plot_is_replaced(command):
    for word in ("run", "games.pgn"):
        assert main([*command.replace("run", word).split(), f"ours{FILES[command]}"]) == 0
    assert len(list(Path().glob("ours*"))) == 1


def test_each_different_version_is_kept_once_and_a_link_and_a_mode_stay():
    Path("real.txt").write_bytes(b"1")
    Path("real.txt").chmod(0o600)
    Path("link.txt").symlink_to("real.txt")
    for content in (b"2", b"2", b"3"):
        Output("link.txt").write(content)
    assert [path.read_bytes() for path in sorted(Path().glob("real*"))] == [b"1", b"2", b"3"]
    assert Path("link.txt").is_symlink() and Path("real.txt").stat().st_mode & 0o777 == 0o600


def test_a_file_that_appears_during_the_work_is_kept_and_a_failure_changes_nothing():
    output = Output("out.txt")
    Path("out.txt").write_bytes(MINE)
    before = contents(".")
    with pytest.raises(KeyboardInterrupt), output.open() as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert contents(".") == before
    output.write(b"new")
    assert Path("out.earlier-1.txt").read_bytes() == MINE


def test_what_is_no_plain_file_is_refused(refused):
    os.mkfifo("pipe.csv")
    assert "not a plain file" in refused("export", "run", "--out", "pipe.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_play_adds_its_game_in_the_files_own_encoding(encoding):
    earlier = '[White "Réti"]\r\n\r\n1. Nf3 *'
    Path("mine.pgn").write_bytes(earlier.encode(encoding))
    assert (
        main(["play", "chess", "random:name=Ståhlberg", "--adviser=random", "--out=mine.pgn"]) == 0
    )
    text = Path("mine.pgn").read_bytes().decode(encoding)
    assert text.startswith(earlier + "\n\n[Event") and '[Black "Ståhlberg"]' in text
