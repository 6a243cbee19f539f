"""The tables against published figures, python-chess and the literal reference."""

import random

import chess
import numpy as np
import pytest

from bench import solve
from bench.endings import endings_of
from search.solver import values
from search.solver.probe import Prober
from search.solver.tablebase import Tablebase
from tests.reference.games import reference
from tests.reference.translate import line

slow = pytest.mark.thorough
MANY_RULES = "andernach+three-check+pass"


def by_reference(rules, prober, game, position, root=True):
    """The value that the reference's moves give, with the solver's values one ply on."""
    if (result := rules.result(position)) is not None:
        mover = ("1-0", "0-1")[position.side]
        return values.DRAWN if "/" in result else values.WON if result == mover else values.LOST
    if not root:
        return prober.value(game.read_position(rules.write(position), trusted=True))
    children = (rules.play(position, move) for move in rules.moves(position))
    found = (by_reference(rules, prober, game, child, root=False) for child in children)
    return max(map(values.before, found), key=values.preference)


def whole(endings, letters):
    """The value of every placement on 8×8."""
    material = endings.read(letters)
    return Tablebase(endings).table(material).at(np.arange(2 << 6 * len(material.pieces)))


def check_sample(spec, letters, each):
    """Check some positions of every value that the table holds, so that rare ones are met."""
    endings, rules, rng = endings_of(spec), reference(spec), random.Random(0)
    tablebase, material = Tablebase(endings), endings.read(letters)
    prober, table = Prober(tablebase), tablebase.table(material)
    indices = np.random.default_rng(0).integers(2 << 6 * len(material.pieces), size=1 << 20)
    sampled, checked = table.at(indices), 0
    for value in np.unique(sampled[sampled > 0]).tolist():
        found = indices[sampled == value].tolist()
        for index in rng.sample(
            found, min(len(found), each * (10 if value == values.DRAWN else 1))
        ):
            text = endings.game.write_position(prober.position(material, index))
            assert by_reference(rules, prober, endings.game, rules.parse(text)) == value, text
            checked += 1
    assert checked >= 10 * each


@pytest.mark.parametrize(
    ("material", "white", "black"),
    [
        ("KQvK", (144_508, 144_508, 0, 19), (223_944, 0, 200_896, 20)),
        ("KRvK", (175_168, 175_168, 0, 31), (223_944, 0, 201_700, 32)),
        ("KPvK", (163_328, 124_960, 0, 55), (168_024, 0, 97_604, 56)),
        ("KvKP", (168_024, 0, 97_604, 56), (163_328, 124_960, 0, 55)),
        ("KvK", (3_612, 0, 0, 0), (3_612, 0, 0, 0)),
    ],
)
def test_chess_has_the_known_counts_and_longest_mates(rexlab, material, white, black):
    found = rexlab("solve", "chess", material)
    for side, expected in (("white_to_move", white), ("black_to_move", black)):
        counts = found[side]
        assert tuple(counts[k] for k in ("positions", "wins", "losses", "longest")) == expected


@pytest.mark.parametrize("pieces", [3, pytest.param(4, marks=slow)])
def test_chess_has_the_published_distances_to_mate(shared, pieces):
    rows = (shared / "tactics" / "endgame-dm-4.epd").read_text().splitlines()
    boards = [chess.Board.from_epd(row) for row in rows if row and not row.startswith("#")]
    cases = [
        (b.fen(en_passant="fen"), ops["dm"]) for b, ops in boards if len(b.piece_map()) == pieces
    ]
    assert cases
    for fen, moves in cases:
        expected = 2 * moves - (moves > 0) if moves else None
        assert solve("chess", position=fen).answer.win_in == expected, fen


def test_best_play_mates_in_python_chess_at_the_stated_ply(rexlab):
    fen = "8/8/8/1k6/8/8/K5P1/8 w - - 99 80"  # the count of plies is left aside
    found, board = rexlab("solve", "chess", "KPvK", "--position", fen), chess.Board(fen)
    for move in found["pv"]:
        board.push_uci(move)
    assert board.is_checkmate()
    assert (found["win_in"], len(found["pv"]), found["best"]) == (55, 55, found["pv"][0])


@pytest.mark.parametrize(
    ("spec", "material"),
    [
        ("chess", "KvKP"),
        ("eeex", "RSvR"),
        ("eeex", "RvRC"),
        ("eeex-fixed", "RLvR"),
        ("jurassic:armies=PPUUVV", "V*UvS*T"),
        (f"chess+{MANY_RULES}", "KvKR"),
        pytest.param("eeex+kamikaze+circe", "RSvR", marks=slow),
        pytest.param("chess+losing+madrasi+king-of-the-hill", "RvKP", marks=slow),
        pytest.param("eeex", "RSvRS", marks=slow),
        pytest.param("eeex", "RGPvR", marks=slow),
        pytest.param("jurassic:leap=true", "T*VvU*P", marks=slow),
        pytest.param("eeex+kamikaze+circe", "RCvRB", marks=slow),
    ],
)
def test_each_value_follows_from_the_moves_of_the_reference(spec, material):
    check_sample(spec, material, each=3)


@pytest.mark.parametrize(
    ("spec", "material"), [("chess", "KvKP"), ("eeex", "RvRS"), (f"chess+{MANY_RULES}", "KvKR")]
)
def test_symmetry_changes_no_value(spec, material, request):
    endings = endings_of(spec)
    folded = whole(endings, material)
    request.getfixturevalue("no_tables")
    endings.symmetries, endings.lasting_if_swapped = lambda material: (), lambda lasting: None
    assert np.array_equal(whole(endings, material), folded)


def test_published_keyboard_breaks_the_mirror_and_keeps_the_half_turn():
    endings = endings_of("eeex")
    table = whole(endings, "RGvR").reshape(2, *[8] * 6)
    assert not np.array_equal(table, np.flip(table, (2, 4, 6)))
    rules = reference("eeex")
    for pieces, counted in (("Rd4 Gh3 ra5", False), ("Re4 Ga3 rh5", True), ("Re5 Ga6 rh4", False)):
        position = rules.parse(f"{line(pieces)} w - 0 1")
        assert any(rules.play(position, m).result for m in rules.moves(position)) != counted
        keyboard, white, black = (chess.parse_square(pieces.split()[n][1:]) for n in (1, 0, 2))
        assert bool(table.reshape(2, 64, 64, 64)[0, black, white, keyboard]) == counted


def test_declining_the_tie_wins_a_stalemate():
    stalemate = "8/8/8/8/8/1Q6/8/k2K4 b - -"
    assert solve("chess", position=stalemate).answer.value == "draw"
    assert solve("eeex-fixed", position=stalemate).answer.value == "draw"
    answer = solve("eeex", position=stalemate).answer
    rules = reference("eeex")
    position = rules.parse(answer.position)
    for text in answer.pv:
        (move,) = (move for move in rules.moves(position) if rules.name(move) == text)
        position = rules.play(position, move)
    assert (answer.win_in, len(answer.pv), rules.result(position)) == (-8, 8, "1-0")


def test_claim_is_part_of_the_position():
    board = line("rb1 Lb3 Rd1")
    assert solve("eeex", position=f"{board} w - 0 1").answer.win_in == 1
    assert solve("eeex", position=f"{board} w t 0 1").answer.win_in == 7


@pytest.mark.parametrize("spec", ["chess", "eeex"])
def test_castling_right_is_part_of_the_position(spec):
    endings, rules = endings_of(spec), reference(spec)
    prober, game, helped = Prober(Tablebase(endings)), endings.game, 0
    for square in chess.SQUARES[8:]:
        board = chess.Board("8/8/8/8/8/8/8/R3K3 w Q - 0 1")
        board.set_piece_at(square, chess.Piece.from_symbol("k"))
        if board.is_valid():
            packed = game.pack(board.fen())
            position = rules.parse(game.write_position(packed))
            assert prober.value(packed) == by_reference(rules, prober, game, position)
            helped += prober.value(packed) < prober.value(game.pack(board.fen().replace("Q", "-")))
    assert helped


@slow
@pytest.mark.parametrize("spec", ["chess", "eeex"])
def test_double_step_is_valued_with_its_en_passant(spec):
    endings, rules, rng = endings_of(spec), reference(spec), random.Random(0)
    prober, game, mattered = Prober(Tablebase(endings)), endings.game, 0
    for _ in range(300):
        file, board = rng.randrange(7), chess.Board(None)
        squares = [8 + file, 25 + file, *rng.sample(range(64), 2)]
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, "PpKk"), strict=True)))
        double = chess.Move(8 + file, 24 + file)
        if len(set(squares)) == 4 and board.is_valid() and board.is_legal(double):
            packed = game.pack(board.fen())
            position = rules.parse(game.write_position(packed))
            assert prober.value(packed) == by_reference(rules, prober, game, position)
            board.push(double)
            pending = prober.value(game.pack(board.fen()))
            board.ep_square = None
            mattered += pending != prober.value(game.pack(board.fen()))
    assert mattered


def test_armour_break_comes_from_the_armies_or_the_position():
    board = "8/8/8/3s*4/8/8/3t4/U2V*4"
    named = solve("jurassic:armies=PPUUVV", "V*UvS*T")
    held = solve("jurassic", "V*UvS*T", f"{board} w w 0 9")
    assert (held.white_to_move, held.answer.win_in) == (named.white_to_move, 1)
    assert named.white_to_move.positions == 64 * 63 * 62 * 61
    plain = solve("jurassic", "V*UvS*T", f"{board} w - 0 9")
    assert plain.answer.win_in != 1
    assert plain.white_to_move.wins < named.white_to_move.wins


@slow
def test_like_pieces_are_counted_once_for_each_placement():
    counts = solve("chess+losing+madrasi+king-of-the-hill", "RRvN").white_to_move
    assert counts.positions == 64 * 63 // 2 * 62
