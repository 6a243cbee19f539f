"""What version 0.2.0 stored still opens whole, and its runs resume."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

import bench
from bench.analysis.tree import read_tree
from bench.formats.books import read_book
from bench.server.offer import Offer
from bench.viewer.selection import Selection

HERE = Path(__file__).parent / "0.2.0"


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(HERE / name, tmp_path / name)


def stored(name):
    return json.loads((HERE / name).read_text())


def holds(new, old):
    """Whether today's JSON has all that the stored one had."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def keeps_its_games(folder):
    files = [path.relative_to(HERE) for path in (HERE / folder.name).rglob("games.jsonl")]
    return files and all(
        (folder.parent / file).read_bytes().startswith((HERE / file).read_bytes()) for file in files
    )


def test_a_study_resumes_and_the_numbers_that_it_reported_stay_in_its_folder(copy, monkeypatch):
    monkeypatch.setattr("bench.study.report.page.plot", lambda *_: "<svg/>")
    study = bench.Study(["chess"], budget=bench.Budget(2, 16, experiment_games=4))
    with bench.make_pool(1) as pool:
        found = bench.run_study(study, out := copy("study"), pool)
    for key in ("length", "white_score", "draw_rate"):
        assert holds(
            found["measures"]["chess"][key], stored("study/study.json")["measures"]["chess"][key]
        )
    assert keeps_its_games(out)
    assert (HERE / "study/study.json").read_bytes() in map(Path.read_bytes, out.glob("study*.json"))


@pytest.mark.parametrize("name", ["small", "herd"])
def test_a_game_file_has_the_same_rules_and_its_run_is_extended(name, copy, rexlab):
    game = bench.make_game(str(file := HERE / f"{name}.toml"))
    for record in bench.read_games(HERE / name):
        assert bench.make_game(record.game) == game
        outcome = game.parse(record.start).play_all(record.moves).outcome
        assert outcome.result == record.result if outcome else record.reason == "move limit"
    options = ("--games", 4, "--max-plies", 40, "--workers", 1, "--out", run := copy(name))
    assert rexlab("tournament", file, "random:name=a", "random:name=b", *options)["games"] == 4
    assert keeps_its_games(run)


def test_a_sweep_gives_the_same_rows(copy, rexlab):
    options = ("--games", 2, "--max-plies", 16, "--workers", 1, "--out", out := copy("sweep"))
    found = rexlab("sweep", "chess", "alphabeta:nodes={20;40}", "--against", "random", *options)
    assert holds(found["rows"], stored("sweep/sweep.json")["rows"]) and keeps_its_games(out)


def test_a_run_of_spsa_comes_to_the_same_values(copy, rexlab):
    options = ("--games", 16, "--rate", 0.5, "--workers", 1, "--out", copy("spsa"))
    found = rexlab("spsa", "chess", "alphabeta:nodes=200", "--tune=rfp_margin=70,10,300", *options)
    assert found["values"] == stored("spsa/run.json")["values"] != found["start"]


def test_an_opening_tree_is_read_and_deepened_and_its_book_plays(copy, rexlab):
    tree = read_tree(HERE / "tree")
    assert holds(asdict(tree), stored("tree/tree.json"))
    book = read_book(HERE / "book.pgn", bench.make_game("chess"), 100)
    assert {opening.moves for opening in book} == {moves for _, moves, _ in tree.root.leaves()}
    options = ("--positions", tree.searched + 1, "--nodes", 300, "--workers", 1)
    found = rexlab("openings", "chess", *options, "--out", copy("tree"))
    assert found["positions"] > tree.searched
    assert {move["move"] for move in found["moves"]} == tree.root.replies.keys()


@pytest.mark.parametrize("name", ["marked.jsonl", "marked.pgn"])
def test_marked_games_keep_their_marks_and_scores(name):
    (game,) = Selection().read(HERE / name).records
    keys = ("white", "black", "moves", "result", "scores", "depths", "mistakes")
    assert game.mistakes and holds(asdict(game), {key: stored("marked.jsonl")[key] for key in keys})


def test_puzzles_are_served():
    (position,) = Offer("chess", puzzles=HERE / "puzzles.epd").puzzles
    assert position == "rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P3/2N5/PPPP1PPP/R1BbK2R w KQkq - 0 6"
