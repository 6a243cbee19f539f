import csv
import os
import re
import signal
import subprocess
from dataclasses import replace

import chess.pgn
import chess.variant
import numpy as np
import pytest

from bench import Opening, Tournament, export_run, make_game, rate, read_games, run_tournament
from bench.formats.books import read_book
from bench.formats.pgn_export import pgn
from bench.selfplay.run import run_selfplay
from bench.selfplay.settings import SelfPlay

NAMES = ('=Zoë "the] [Bot" \\', "../@{x};1-0")
RANDOM = [f"random:name={name}" for name in NAMES]
OPENINGS = [
    Opening(chess.STARTING_FEN, ("e2e4", "c7c5")),
    "r3k2r/1P6/8/8/3pP3/8/8/R3K2R b KQkq e3 0 31",
]


@pytest.fixture(scope="module")
def run(pool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    bots = [f"alphabeta:nodes=200,name={NAMES[0]}", RANDOM[1]]
    run_tournament(Tournament("chess", bots, 8, openings=OPENINGS), folder, pool)
    assert export_run(folder, folder / "games.pgn") == 8
    return folder


def by_python_chess(path):
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


def essence(game):
    return game.board().fen(), [m.uci() for m in game.mainline_moves()], game.headers["Result"]


def test_pgn_extract_reads_the_same_games_back(run, program, tmp_path):
    command = [program("pgn-extract"), "--quiet", "-o", tmp_path / "back.pgn", run / "games.pgn"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""
    stored = [(g.start, g.moves, g.result) for g in read_games(run, in_order=True)]
    assert list(map(essence, by_python_chess(tmp_path / "back.pgn"))) == stored
    assert {bot.name for bot in rate(tmp_path / "back.pgn").standings} == set(NAMES)


def test_pgn_has_san_escaped_names_and_each_moves_figures(run):
    text, stored = (run / "games.pgn").read_text("utf-8"), next(read_games(run, in_order=True))
    assert (
        '[White "=Zoë \\"the] [Bot\\" \\\\"]' in text and "1. e4 {book} 1... c5 {book} 2. " in text
    )
    score, depth, seconds, nodes = (
        figures[2] for figures in (stored.scores, stored.depths, stored.seconds, stored.nodes)
    )
    comment = f"{{{score / 100:+.2f}/{depth} {seconds:.3f}s {nodes}n}}"
    assert text.partition(" 2. ")[2].split(maxsplit=1)[1].startswith(comment)


def test_an_exported_run_rates_as_the_run_does(run):
    assert rate(run / "games.pgn") == replace(rate(run), seconds=0)


@pytest.mark.parametrize("game", ["eeex", "jurassic"])
def test_other_games_export_in_their_own_notation_and_read_back(game, pool, tmp_path):
    run_tournament(Tournament(game, RANDOM, 4), tmp_path, pool)
    export_run(tmp_path, tmp_path / "games.pgn")
    games = list(read_games(tmp_path, in_order=True))
    plies = min(len(stored.moves) for stored in games) - 1
    book = read_book(tmp_path / "games.pgn", make_game(game), 4, plies=plies)
    assert book == [(stored.start, tuple(stored.moves[:plies])) for stored in games]
    assert rate(tmp_path / "games.pgn").pairs == rate(tmp_path).pairs


def test_csv_has_the_results_and_no_name_is_a_formula(run, rexlab, tmp_path):
    def table(name):
        rexlab("export", run, "--out", tmp_path / "out.csv", "--table", name)
        with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    games, standings, (pair,), results = *map(table, ("games", "standings", "pairs")), rate(run)
    assert [row["result"] for row in games] == [g.result for g in read_games(run, in_order=True)]
    for names in ([games[0]["white"], games[0]["black"]], [row["name"] for row in standings]):
        assert names == ["'" + NAMES[0], NAMES[1]]
    assert float(standings[1]["elo_high"]) == results.standings[1].elo_high
    assert tuple(int(pair[f"pairs_{n / 2:g}"]) for n in range(5)) == results.pairs[0].pentanomial


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "games.txt"], ".pgn or .csv"),
        (["--out", "no/games.csv"], "cannot write"),
        (["--out", "a.csv", "--table", "pair"], "'pairs'"),
        (["--out", "a.pgn", "--table", "pairs"], "PGN holds games"),
    ],
)
def test_a_bad_export_is_refused(run, refused, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refused("export", run, *options)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("mutator", "name"),
    [
        ("atomic", "Atomic"),
        ("losing", "Antichess"),
        ("three-check", "Three-check"),
        ("king-of-the-hill", "King of the Hill"),
    ],
)
def test_python_chess_reads_lichess_variants_back(mutator, name, pool, tmp_path):
    game = make_game(f"chess+{mutator}")
    openings = [game.start().position, "3k4/1P6/8/8/3pP3/8/8/R3K3 b - e3 0 31"]
    run_tournament(Tournament(game.spec, RANDOM, 4, openings=openings), tmp_path, pool)
    export_run(tmp_path, tmp_path / "games.pgn")
    games, stored = by_python_chess(tmp_path / "games.pgn"), list(read_games(tmp_path, True))
    assert list(map(essence, games)) == [(g.start, g.moves, g.result) for g in stored]
    assert [(g.headers["Variant"], "FEN" in g.headers) for g in games[1:3]] == [
        (name, False),
        (name, True),
    ]
    assert [g.end().board().result(claim_draw=True) for g in games] == [g.result for g in stored]
    # python-chess, writing the same games, chooses the same SAN and the same move numbers.
    ours = re.sub(r"^\[.*|\{.*?\}", "", (tmp_path / "games.pgn").read_text("utf-8"), flags=re.M)
    theirs = " ".join(g.accept(chess.pgn.StringExporter(headers=False)) for g in games)
    assert ours.split() == re.sub(r"\{[^}]*\}", "", theirs).split()


def test_the_export_format_orders_tags_and_names_an_unfinished_game(run):
    record = next(game for game in read_games(run) if game.start != chess.STARTING_FEN)
    text = pgn(replace(record, result="*"))
    assert re.findall(r"^\[(\w+)", text, re.M) == [
        *("Event", "Site", "Date", "Round", "White", "Black", "Result"),
        *("FEN", "PlyCount", "Reason", "SetUp", "Termination"),
    ]
    assert '[Termination "unterminated"]\n\n31... ' in text and text.endswith("*\n\n")
    assert max(map(len, text.splitlines())) < 80


@pytest.mark.parametrize("out", ["games.pgn", "games.csv"])
@pytest.mark.parametrize("content", ["", '{"index": 0, "pa'])
def test_an_export_of_no_game_is_refused_and_keeps_the_old_file(refused, tmp_path, out, content):
    (tmp_path / "games.jsonl").write_text(content)
    (tmp_path / out).write_text("old")
    assert "holds no finished game" in refused("export", tmp_path, "--out", tmp_path / out)
    assert (tmp_path / out).read_text() == "old"


def test_self_play_is_exported_and_viewed(pool, rexlab, refused, tmp_path):
    folder, out = tmp_path / "run", tmp_path / "games.pgn"
    run_selfplay(SelfPlay("chess", "random", 5, max_plies=30, shard_games=2), folder, pool)
    shards = sorted(folder.glob("*.npz"))
    assert rexlab("export", folder, "--out", out)["games"] == 5
    played = [moves.split() for shard in shards for moves in np.load(shard)["moves"]]
    assert [essence(game)[1] for game in by_python_chess(out)] == played
    assert rexlab("export", folder, "--out", tmp_path / "games.csv")["games"] == 5
    assert rexlab("view", folder, "--out", tmp_path / "page.html")["total"] == 5
    assert rexlab("view", shards[1], "--out", tmp_path / "page.html")["indices"] == [2, 3]
    assert "rates nobody" in refused("rate", folder)
    np.savez(shards[0], **dict(np.load(shards[0])) | {"results": np.array(["1-0"])})
    assert f"{shards[0]} is damaged" in refused("export", folder, "--out", out)


def test_sigterm_leaves_no_temporary_file(run, processes, tmp_path):
    script = (
        "import os, signal, sys, bench.cli, bench.tournament.export as export\n"
        "export.pgn = lambda *_: os.kill(os.getpid(), signal.SIGTERM) or ''\n"
        "sys.exit(bench.cli.main(sys.argv[1:]))"
    )
    (folder := tmp_path / "out").mkdir()
    command = processes.python("-c", script, "export", run, "--out", folder / "games.pgn")
    assert command.wait() in (-signal.SIGTERM, 128 + signal.SIGTERM)
    assert os.listdir(folder) == []
