"""The opening tree."""

import pytest

from bench import make_game
from bench.analysis.tree import Node, read_tree
from bench.formats.books import read_book


def test_scores_are_passed_back_by_minimax_and_the_likeliest_leaf_comes_first():
    refuted = Node(50, (), replies={"x": Node(40, ("y",)), "z": Node(-90, ())})
    root = Node(0, (), replies={"a": refuted, "b": Node(10, ("c",))})
    assert [(move, node.value) for move, node in root.ranked()] == [("b", 10), ("a", -40)]
    assert [moves for _, moves, _ in sorted(root.leaves())] == [("b",), ("a", "x"), ("a", "z")]


@pytest.mark.parametrize("book", ["book.pgn", pytest.param("book.epd", marks=pytest.mark.thorough)])
def test_a_deepened_tree_is_the_one_grown_at_once_and_makes_a_book(book, tmp_path, rexlab, refused):
    command = ("openings", "chess", "--moves", "e2e4", "--nodes", 5000, "--workers", 1)
    rexlab(*command, "--positions", 1, "--out", tmp_path / "twice")
    deepened = rexlab(*command, "--positions", 5, "--out", tmp_path / "twice")
    at_once = rexlab(
        *command, "--positions", 5, "--out", tmp_path / "once", "--book", tmp_path / book
    )
    assert deepened["moves"] == at_once["moves"] and deepened["positions"] == 5
    assert sum(move["games"] for move in deepened["moves"]) == 10 * 6 + 4 * 3 * 2
    assert "nodes" in refused("openings", "chess", "--moves", "e2e4", "--out", tmp_path / "once")

    game, leaves = make_game("chess"), read_tree(tmp_path / "once").root.leaves()
    ends = {game.start().play_all(("e2e4", *moves)).position for _, moves, _ in leaves}
    read = read_book(tmp_path / book, game, 99)
    assert {game.parse(start).play_all(moves).position for start, moves in read} == ends


def test_jurassics_lines_place_every_piece_and_name_both_generals(tmp_path, rexlab):
    found = rexlab(
        *("openings", "jurassic:armies=equal", "--positions", 1, "--nodes", 2000),
        *("--out", tmp_path / "tree", "--workers", 1),
    )
    for move in found["moves"]:
        assert [text[:2] for text in move["pv"][12:14]] == ["G@", "G@"]
