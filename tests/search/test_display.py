import re
from xml.etree import ElementTree

import chess
import pytest

import bench
from search.display.diagram import diagram
from search.display.presenter import Presenter, presenter_of
from search.display.reach import reach_diagram
from search.game.base import Piece
from search.pieces.betza import read_betza

SVG = "{http://www.w3.org/2000/svg}"


def titles(svg):
    return [title.text for title in ElementTree.fromstring(svg).iter(f"{SVG}title")]


@pytest.mark.parametrize(
    ("spec", "moves", "count", "shown"),
    [
        ("chess", "e2e4", 32, "White pawn, e4"),
        ("eeex", "13-31", 33, "White Orange, e3"),
        ("jurassic:armies=equal", "T@c1", 14, "Black general's tile, hand"),
    ],
)
def test_a_state_draws_itself_for_a_notebook(spec, moves, count, shown):
    svg = bench.make_game(spec).start().play_all(moves)._repr_svg_()
    assert len(titles(svg)) == count
    assert shown in titles(svg)
    assert "Black to move" in svg


def test_an_arrow_runs_from_its_origin_and_need_not_be_legal():
    svg = diagram(bench.make_game("chess").start(), [("a1a8", "teal")])
    (shaft,) = ElementTree.fromstring(svg).iterfind(f".//{SVG}path[@stroke='teal']")
    assert shaft.get("d") == "M50 728 50 96"


@pytest.mark.parametrize(
    ("spec", "letters"), [("chess", "PNBRQK"), ("eeex", "SGBCLRPMAOW"), ("jurassic", "PSTUVWG")]
)
def test_no_two_pieces_look_alike(spec, letters):
    kinds = [*letters, *(f"{letter}*" for letter in letters[:-1] if spec == "jurassic")]
    presenter = presenter_of(bench.make_game(spec))
    figures = {presenter.figure(Piece(side, kind, "")) for kind in kinds for side in (0, 1)}
    assert len(figures) == 2 * len(kinds)


def test_a_game_without_drawings_gets_lettered_discs():
    figure = Presenter(bench.make_game("chess")).figure(Piece(1, "<", "wedge"))
    assert "".join(ElementTree.fromstring(f"<g>{figure}</g>").itertext()) == "<"


@pytest.mark.parametrize(
    ("spec", "position", "move", "words"),
    [
        ("chess", "4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", "pawn takes pawn"),
        ("chess", "4k3/P7/8/8/8/8/8/4K3 w - -", "a7a8r", "pawn moves and promotes to rook"),
        ("chess", "4k3/8/8/8/8/8/8/R3K3 w Q -", "e1c1", "castles"),
        ("chess+andernach", "4k3/r7/8/8/8/8/8/R3K3 w - -", "a1a7", "rook takes rook"),
        ("eeex", "4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5e6", "ShoppingCart moves"),
        ("eeex", "4k3/8/8/3p4/8/B7/8/4K3 w - d6", "a3d6", "Bop takes Orange"),
        (
            "jurassic",
            "s*7/8/8/8/8/8/t7/V6V* w -",
            "a1a2",
            "Velociraptor wounds T-rex, and goes back",
        ),
        ("jurassic", "s*7/8/8/8/8/1t6/8/S6V* w -", "a1b3", "Spinosaur kills T-rex"),
        ("jurassic", "sv6/8/8/8/8/8/8/SV6[Gg] w -", "G@a1", "names the Spinosaur general"),
    ],
)
def test_a_move_is_told_in_words(spec, position, move, words):
    state = bench.make_game(spec).parse(position)
    presenter = presenter_of(state.game)
    scenes = presenter.scene(state), presenter.scene(state.play(move))
    assert presenter.deed(0, presenter.path(state, move), *scenes).words == words


def test_a_game_files_game_shows_check_and_mate_and_reads_them_back():
    state = bench.make_game("chess:promotions=Q").parse("7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    presenter = presenter_of(state.game)
    moves = ["a1a8", "a1h1", "a1a2"]
    labels = [presenter.label(state, move) for move in moves]
    assert labels == ["Ra8#", "Rh1+", "Ra2"]
    assert [presenter.read(state, label) for label in labels] == moves
    assert [presenter.checked(state.play(move)) for move in moves] == [[63], [63], []]


def test_only_the_pieces_that_a_game_has_are_taught():
    spec = "chess:start=r3k3/p7/8/8/8/8/P7/R3K3 w - - 0 1,promotions=Q"
    assert {piece.letter for piece in presenter_of(bench.make_game(spec)).lessons()} == {*"PRQK"}


@pytest.mark.parametrize("letter", "NBRQ")
def test_a_diagram_marks_the_squares_that_python_chess_gives(letter):
    board = chess.BaseBoard(f"8/8/8/8/3{letter}4/8/8/8")
    reached = {(square % 8 - 3, square // 8 - 3) for square in board.attacks(chess.D4)}
    reach = presenter_of(bench.make_game("chess")).reach(Piece(0, letter, ""))
    marks = re.findall(r'"translate\((-?\d+) (-?\d+)\)"', reach_diagram("", reach))
    shown = {(int(x) // 100, -int(y) // 100) for x, y in marks}
    assert shown == {place for place in reached if max(place) <= 3}


def test_a_diagram_tells_moves_from_captures():
    svg = ElementTree.fromstring(reach_diagram("", read_betza("fmWfcF")))
    marks = {group.get("transform"): group[0].tag for group in svg.findall("g")[:-1]}
    crosses = {"translate(-100 -100)": "path", "translate(100 -100)": "path"}
    assert marks == {"translate(0 -100)": "circle", **crosses}


@pytest.mark.parametrize(
    ("spec", "position", "words"),
    [
        ("eeex", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "see red"),
        ("jurassic", "s*6p/8/8/8/8/8/2v5/Uv5V* w - 0 9", "choose the Utahraptor"),
    ],
)
def test_a_move_that_a_newcomer_would_not_find_is_prompted(spec, position, words):
    state = bench.make_game(spec).parse(position)
    presenter = presenter_of(state.game)
    assert words in presenter.prompt(state)
    assert presenter.prompt(state.game.parse(position.replace(" w ", " b "))) == ""
