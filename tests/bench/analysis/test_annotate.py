"""Mistakes, and where they are written."""

import io
from pathlib import Path

import chess.pgn
import pytest

from bench import annotate, export_run
from bench.viewer.selection import Selection

SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n1. e4 e5 2. Nf3 Nc6 *\n"


@pytest.fixture
def marked(tmp_path, rexlab):
    def run(out):
        (tmp_path / "games.pgn").write_text(SCHOLAR)
        command = ("annotate", tmp_path / "games.pgn", "--bot", "alphabeta:nodes=20000")
        return rexlab(*command, "--out", tmp_path / out, "--least-loss", 0.25, "--workers", 1)

    return run


def test_the_losing_move_is_marked_and_python_chess_reads_the_better_line(marked, tmp_path):
    first, second = marked("marked.pgn")["games"]
    (mistake,) = first["mistakes"]
    assert (mistake["ply"], mistake["move"], second["mistakes"]) == (5, "g8f6", [])
    assert mistake["best"] in ("g7g6", "d8e7", "d8f6", "g8h6") and 0.3 < mistake["loss"] < 0.8
    with (tmp_path / "marked.pgn").open() as file:
        game = chess.pgn.read_game(file)
    played, better = list(game.mainline())[4].variations
    assert not game.errors and played.nags == {chess.pgn.NAG_BLUNDER}
    assert [better.move.uci(), *map(str, better.mainline_moves())] == mistake["line"]


@pytest.mark.parametrize("out", ["marked.jsonl", "marked.pgn"])
def test_the_marks_show_in_the_viewer(out, marked, tmp_path, rexlab, browse):
    marked(out)
    rexlab("view", tmp_path / out, "--out", tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    page.locator(".rv-moves button", has_text="Nf6??").click()
    assert "Better: " in page.inner_text(".rv-mistake") and page.locator(".rv-better").count() == 1


def test_the_games_are_not_overwritten_and_a_bot_without_scores_is_refused(tmp_path, refused):
    (games := tmp_path / "games.pgn").write_text(SCHOLAR)
    assert "this command reads it" in refused("annotate", games, "--out", games)
    assert "no score" in refused("annotate", games, "--bot", "random", "--workers", 1)
    assert games.read_text() == SCHOLAR


def annotated(tmp_path, pool, text):
    (source := tmp_path / "games.pgn").write_text(text)
    found = annotate(source, "alphabeta:nodes=5000", out := tmp_path / "marked.pgn", pool=pool)
    return found.games, out.read_text()


def said(node):
    """A node's comments, which python-chess keeps in one string or in a list, by its version."""
    names = ("starting_comment", "starting_comments", "comment", "comments")
    return "".join(text for name in names for text in getattr(node, name, ""))


NOTED = """[Event "Club"]
[Date "2024.03.09"]
[Round "4.2"]
[WhiteElo "1710"]
[Termination "Time forfeit"]

{ By the coach. } 1. e4 { [%clk 0:15:05] [%eval 9.99] } e5 2. Bc4 $1 ( 2. f4 exf4 ( { Or } 2... d5 )
3. Nf3 ) Nc6 { +0.31/12 0.2s } 3. Qh5!? Nf6 $18 { Oh. } ( 3... a6 ) 4. Qxf7# 1-0
"""


def test_marked_pgn_holds_all_that_it_held_and_marking_it_again_adds_nothing(tmp_path, pool):
    (game,), text = annotated(tmp_path, pool, NOTED)
    given, written = (chess.pgn.read_game(io.StringIO(each)) for each in (NOTED, text))
    assert text.startswith(NOTED.partition("\n\n")[0] + "\n\n") and not written.errors
    pairs = [(given, written)]
    for old, new in pairs:
        assert old.move == new.move
        assert said(new).startswith(said(old)) and getattr(old, "nags", set()) <= getattr(
            new, "nags", set()
        )
        assert len(old.variations) <= len(new.variations)
        pairs += zip(old.variations, new.variations, strict=False)
    blunder = list(written.mainline())[5]
    assert (
        "Or" in map(said, dict(pairs).values())
        and len(pairs) == 13
        and blunder.nags == {4, 18}
        and len(blunder.parent.variations) == 3
    )
    (read,), _, _ = Selection().read(tmp_path / "marked.pgn")
    assert (read.scores, read.mistakes) == (game.scores, game.mistakes)
    assert annotated(tmp_path, pool, text)[1] == text


def test_a_runs_games_keep_their_players_comments(tmp_path, pool):
    run = Path(__file__).parents[2] / "released/study/runs/chess/main"
    export_run(run, plain := tmp_path / "plain.pgn")
    annotate(run, "alphabeta:depth=1", marked := tmp_path / "marked.pgn", pool=pool)
    old, new = (chess.pgn.read_game(io.StringIO(path.read_text())) for path in (plain, marked))
    for before, after in zip(old.mainline(), new.mainline(), strict=True):
        assert said(after).startswith(f"{said(before)} [%eval ")


@pytest.mark.parametrize(
    ("fen", "moves", "blamed"),
    [
        ("4k3/R7/8/8/8/8/8/1K4R1 w - - 99 120", "Rh1 Kd8 Rh8# 1-0", []),
        ("4k3/R7/8/8/8/8/8/1K4R1 w - - 99 120", "Rh1 Kf8 Rh8# 1-0", []),
        ("4k3/R7/8/8/8/8/8/1K5R b - - 99 120", "Kf8 Rh8# 1-0", []),
        ("4k3/R7/8/8/8/8/8/1K4R1 w - - 98 120", "Rh1 Kf8 1-0", ["g1h1"]),
        ("4k3/R7/8/8/8/8/8/1K5R b - - 0 1", "Kd8 Rg1 Ke8 Rh1 " * 2 + "Kf8 Rh8# 1-0", []),
        ("4k3/8/8/8/8/8/8/1K1R4 w - - 120 130", "Kb2 Ke7 Rd8 Kxd8 1/2-1/2", ["d1d8"]),
        ("4k3/R7/8/8/8/8/8/1K5R w - - 99 120", "Kb2 1/2-1/2", ["b1b2"]),
    ],
)
def test_past_an_unclaimed_draw_only_real_mistakes_are_blamed(tmp_path, pool, fen, moves, blamed):
    (game,), _ = annotated(tmp_path, pool, f'[FEN "{fen}"]\n\n{moves}')
    assert [mistake.move for mistake in game.mistakes] == blamed
