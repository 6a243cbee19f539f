"""A game that is read and written again is the same to python-chess."""

import io
import random
from pathlib import Path

import chess.pgn
import pytest

from bench.formats.pgn import read_pgn_text
from bench.formats.pgn_export import game_tags, to_pgn_notation
from bench.formats.pgn_tree import GameTree, Node, tree_of


def trees(text):
    return [tree_of(game) for game in read_pgn_text(Path("x.pgn"), text)]


def as_python_chess_reads(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return str(game)


def random_game(seed):
    """python-chess writes the moves, and some of its NAGs are then turned into comments."""
    rng, nodes = random.Random(seed), [game := chess.pgn.Game()]
    if seed % 2:
        game.setup("r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 3 17")
    for _ in range(40):
        parent = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        if moves := list(parent.board().legal_moves):
            nodes.append(parent.add_variation(rng.choice(moves)))
            nodes[-1].nags = set(rng.sample([1, 4, 146, 200, 201], rng.randrange(3)))
    text = str(game).replace("( ", "( { or } ", 3).replace("\n\n", "\n\n{ (First); 1-0 } ")
    return text.replace("$200", "{ [%clk 0:15:05] sharp }").replace("$201", "{ two\nlines }")


@pytest.mark.parametrize("seed", range(20))
def test_tags_comments_glyphs_and_variations_survive(seed):
    text = random_game(seed)
    (tree,) = trees(text)
    assert as_python_chess_reads(tree.text()) == as_python_chess_reads(text)
    assert "{ or }" in as_python_chess_reads(text)
    assert trees(tree.text())[0].text() == tree.text()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("1.e4!? e5?? 2.Nf3 +- N 1-0", "1. e4 $5 e5 $4 2. Nf3 $18 $146 1-0"),
        ("e4 ; a note\ne5 ½–½ {agreed}", "1. e4 {a note} 1... e5 {agreed} 1/2-1/2"),
        ("1. e4 ({only words}) e5", "1. e4 {only words} 1... e5 *"),
        ("1. e4 (1. d4 d5 1-0) (1. Qh9) e5 *", "1. e4 (1. d4 d5 {1-0}) (1. Qh9) 1... e5 *"),
        ("1. e4 ($142 {try} 1. d4) !!! *", "1. e4 {!!!} ({try} 1. d4 $142) *"),
        ("1. 13-31 0-1 2. 1-0 58-40 *", "1. 13-31 0-1 2. 1-0 58-40 *"),
        ("%kept\n1. e4 -- 2. exd6 e.p. *", "%kept\n1. e4 -- 2. exd6 *"),
    ],
)
def test_the_import_format_is_written_in_the_export_format(given, written):
    assert [tree.text() for tree in trees(given)] == [written + "\n\n"]


def test_tags_keep_their_order_case_and_quotes():
    tags = '[ECO "C41"]\n[white "A \\"B\\" \\\\"]\n[Annotator "x"]\n[Annotator "y"]\n\n'
    assert trees(tags + "*")[0].text() == tags + "*\n\n"


def test_no_text_breaks_out_of_its_comment_or_tag():
    text = '} 1-0\n\n[Event "x"]\n%'
    (tree,) = trees(GameTree([("Event", text)], Node(children=[Node("e4", [], [text])])).text())
    assert [node.move for node in tree.root.main_line()] == ["e4"] and len(tree.tags) == 1


def test_long_lines_and_deep_variations_do_not_recurse():
    text = "Nf3 Nf6 Ng1 Ng8 " * 1000 + "e4 e5 " + "(e5 e4 " * 3000 + ")" * 3000
    assert trees(trees(text)[0].text())[0].text().count("(") == 3000


def test_a_tree_of_the_games_own_moves_is_written_in_san():
    start = "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w GBgb - 0 1"
    tree = GameTree(list(game_tags("chess:start=960", start).items()))
    tree.root.add_line(["f1g1", "e7e5"])
    tree.root.add_line(["a1b3", "f8g8"])
    to_pgn_notation(tree.root, "chess:start=960", start)
    assert "1. O-O ( 1. Nb3 O-O ) 1... e5 *" in as_python_chess_reads(tree.text())
