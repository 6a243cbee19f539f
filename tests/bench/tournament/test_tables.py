"""Runs as tables for pandas, larger runs opened whole, and what run.json says of a run."""

import json
import shlex
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import chess
import pandas as pd
import pytest

import bench
from bench import InputError, Opening, Tournament, read_games, read_tournament, run_tournament
from bench.cli import main

RELEASED = Path(__file__).parents[2] / "released"
BOTS = ["random", "greedy"]
BLACK_FIRST = Opening("3k4/1P6/8/8/3pP3/8/8/R3K3 b - e3 0 31", ("d4e3",))
SHORT = bench.Referee(max_plies=30)


@pytest.fixture(scope="module")
def sweep(pool, tmp_path_factory):
    """The same two bots in two games."""
    folder = tmp_path_factory.mktemp("sweep")
    return bench.run_sweep(bench.Sweep("{chess;eeex}", "greedy", "random", 6), folder, pool)


def test_moves_has_a_row_for_every_ply_of_every_run(pool, rexlab, tmp_path):
    runs = [tmp_path / "one", tmp_path / "other"]
    run_tournament(Tournament("chess", BOTS, 2, openings=[BLACK_FIRST]), runs[0], pool)
    run_tournament(Tournament("chess", BOTS, 4, referee=SHORT), runs[1], pool)
    count = rexlab("export", *runs, "--table", "moves", "--out", tmp_path / "moves.csv")["moves"]
    table = pd.read_csv(tmp_path / "moves.csv")
    stored = {(str(run), game.index): game for run in runs for game in read_games(run)}
    assert count == len(table) == sum(len(game.moves) for game in stored.values())
    for key, rows in table.groupby(["run", "index"]):
        game, board = stored[key], chess.Board(stored[key].start)
        assert list(rows.move) == game.moves and list(rows.ply) == [*range(len(rows))]
        assert list(rows.seconds.dropna()) == game.seconds[game.opening_plies :]
        assert list(rows.opening) == list(rows.seconds.isna())
        for row in rows.itertuples():
            assert (row.position, row.side) == (board.fen(), chess.COLOR_NAMES[board.turn])
            assert row.bot == (game.white if board.turn else game.black)
            board.push_uci(row.move)


def test_a_game_that_cannot_be_replayed_is_named(pool, refused, tmp_path):
    run_tournament(Tournament("chess", BOTS, 2, referee=SHORT), tmp_path / "run", pool)
    game = next(read_games(tmp_path / "run"))
    (tmp_path / "games.jsonl").write_bytes(replace(game, moves=["e2e4", "e2e4"]).line())
    cause = refused("export", tmp_path, "--table", "moves", "--out", tmp_path / "moves.csv")
    assert "cannot be replayed: ply 2" in cause and not (tmp_path / "moves.csv").exists()


def test_a_sweep_is_rated_whole_without_mixing_its_games(sweep, rexlab, capsys):
    rated = rexlab("rate", sweep.folder)
    assert rated["games"] == 12 and len(rated["standings"]) == 4
    assert [pair["elo"] for pair in rated["pairs"]] == [row["elo"] for row in sweep.rows]
    assert rated["pairs"][1]["second"] == f"random ({sweep.folder}/row-002/match)"
    assert main(["rate", sweep.folder]) == 0
    assert "against" in capsys.readouterr().out


def test_a_sweep_is_exported_whole(sweep, refused, tmp_path):
    assert bench.export_run(sweep.folder, tmp_path / "games.pgn") == 12
    bench.export_run(sweep.folder, tmp_path / "games.csv")
    games = pd.read_csv(tmp_path / "games.csv")
    assert games.groupby(["run", "game"]).size().tolist() == [6, 6]
    assert bench.export_run(sweep.folder, tmp_path / "moves.csv", "moves") == games.plies.sum()
    assert "given twice" in refused("rate", sweep.folder, f"{sweep.folder}/row-001/match")


def test_a_released_study_is_opened_whole(tmp_path):
    games = sum(len([*read_games(path)]) for path in (RELEASED / "study").rglob("games.jsonl"))
    assert bench.rate(RELEASED / "study").games == games > 0
    assert bench.export_run(RELEASED / "study", tmp_path / "games.csv") == games


def test_run_json_says_how_and_where_the_run_was_made(rexlab, tmp_path):
    words = ["tournament", "chess", "random:name=a b", "random", "--workers", "1"]
    words += ["--max-plies", "12", "--out", str(tmp_path)]
    for games in ("2", "2", "4"):
        rexlab(*words, "--games", games)
    run = json.loads((tmp_path / "run.json").read_text())
    assert shlex.split(run["command"]) == ["rexlab", *words, "--games", "2", "--json"]
    assert abs(datetime.fromisoformat(run["date"]) - datetime.now(UTC)) < timedelta(hours=1)
    assert run["cpu"] and run["directory"] == str(Path.cwd())
    assert [shlex.split(later["command"])[-2] for later in run["resumed_by"]] == ["4"]


@pytest.mark.parametrize(
    "settings",
    [
        {"seed": 5, "opening_plies": 3, "openings_per_deal": 2, "sprt": bench.Sprt(0, 5)},
        {"openings": [BLACK_FIRST, chess.STARTING_FEN], "random_plies": 2, "paired": False},
        {
            "openings": "book",
            "shuffle": True,
            "bots": [*BOTS, "random:safe=true"],
            "gauntlet": True,
        },
        {"bots": ["greedy", "greedy"], "paired": True},
        {"bots": ["greedy", "greedy"]},
    ],
)
def test_the_settings_rebuild_the_tournament(settings, pool, tmp_path):
    if settings.get("openings") == "book":
        (tmp_path / "book.txt").write_text("e2e4\nd2d4\n")
        settings = settings | {"openings": str(tmp_path / "book.txt")}
    referee = bench.Referee(bench.ResignRule(500, 2), bench.DrawRule(5, 9, 30), 20, 0.5)
    tournament = Tournament("chess", **{"bots": BOTS, "games": 4, "referee": referee} | settings)
    run_tournament(tournament, tmp_path / "run", pool)
    assert read_tournament(tmp_path / "run") == tournament
    if tournament.shuffle:
        (tmp_path / "book.txt").write_text("c2c4\n")
        with pytest.raises(InputError, match="has changed since the run"):
            read_tournament(tmp_path / "run")


def test_a_released_tournament_is_rebuilt_and_another_kind_of_run_is_refused():
    game = next(read_games(RELEASED / "tournament"))
    rebuilt = read_tournament(RELEASED / "tournament")
    assert rebuilt.game == game.game
    assert {bench.make_bot(spec).name for spec in rebuilt.bots} == {game.white, game.black}
    with pytest.raises(InputError, match="not a tournament's folder"):
        read_tournament(RELEASED / "study")
