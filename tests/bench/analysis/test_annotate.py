"""Mistakes, and where they are written."""

import chess.pgn
import pytest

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
    assert "another --out" in refused("annotate", games, "--out", games)
    assert "no score" in refused("annotate", games, "--bot", "random", "--workers", 1)
    assert games.read_text() == SCHOLAR
