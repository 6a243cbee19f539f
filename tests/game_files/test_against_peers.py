"""Games on the base `chess` against pyffish, python-chess and the kernels of plain chess."""

import random

import chess
import chess.variant
import pytest

from bench import make_game, perft
from tests.eeex.test_against_peers import starts

# pyffish has riders only along the lines of the rook, the bishop and the knight.
DIRECTIONS = {
    "WDHR": ["", "", "f", "b", "l", "r", "v", "s", "fs", "fr"],
    "FABG": ["", "", "f", "b", "l", "r", "fl", "br"],
    "NCZ": ["", "", "f", "b", "ff", "fs", "bs", "v", "s", "fh", "bh", "lh", "rh", "hr", "fl", "rf"],
}
PARTS = [*"WDHRFABGNCZ", "W2", "W4", "F2", "B3", "NN", "nN", "nA", "nD", "pR", "pB", "gR", "gB"]
COMPOUNDS = ["K", "Q", "mQ", "cK", "gQ", "Q2"]


def random_moves(rng):
    """Parts of different families, since pyffish lets a later range replace an earlier one."""
    if rng.random() < 0.1:
        return rng.choice(COMPOUNDS)
    parts = {}
    for part in rng.sample(PARTS, rng.randint(1, 3)):
        atom = next(letter for letter in part if letter.isupper())
        directions = next(found for atoms, found in DIRECTIONS.items() if atom in atoms)
        family = {"R": "W", "B": "F"}.get(atom, atom)
        parts[family] = rng.choice(["", "", "m", "c"]) + rng.choice(directions) + part
    return "".join(parts.values())


@pytest.mark.parametrize("seed", range(40))
def test_random_pieces_move_as_in_fairy_stockfish(seed):
    pyffish = pytest.importorskip("pyffish")
    rng = random.Random(seed)
    files, ranks = rng.choice([(8, 8), (8, 8), (7, 8), (6, 6), (5, 7), (8, 5)])
    moves = {letter: random_moves(rng) for letter in "NBQ"}
    army = "".join(rng.sample(("NBQRK" + "NBQ")[:files], files))
    rows = [army.lower(), "p" * files, *[str(files)] * (ranks - 4), "P" * files, army]
    start, double = f"{'/'.join(rows)} w - - 0 1", str(ranks > 6).lower()
    pieces = (f"customPiece{n} = {k.lower()}:{v}" for n, (k, v) in enumerate(moves.items(), 1))
    pyffish.load_variant_config(
        f"[random{seed}:chess]\nknight = -\nbishop = -\nqueen = -\n{chr(10).join(pieces)}\n"
        f"maxFile = {files}\nmaxRank = {ranks}\nstartFen = {start}\ndoubleStep = {double}\n"
        f"castling = false\npromotionPieceTypes = qrbn\npromotionRegionWhite = *{ranks}\n"
        f"doubleStepRegionBlack = *{ranks - 1}\n"
    )
    options = ",".join(f"{letter}={text}" for letter, text in moves.items())
    spec = f"chess:files={files},ranks={ranks},double_step={double},{options},start="
    try:
        game = make_game(spec + start)
    except ValueError as error:
        assert "in check" in str(error)
        pytest.skip("a piece gives check from its first square")
    state, played = game.start(), []
    while state.outcome is None and len(played) < 60:
        expected = sorted(pyffish.legal_moves(f"random{seed}", state.position, []))
        assert sorted(state.moves) == expected, f"{options} in {state.position}"
        assert perft(state, 1).nodes == len(expected)
        played.append(rng.choice(expected))
        state = state.play(played[-1])
    assert played


def test_chess960s_numbers_are_the_standard_ones():
    for number in range(0, 960, 7):
        position = make_game(f"chess:start=960/{number}").start_position(0)
        assert position == chess.Board.from_chess960_pos(number).fen()


def test_the_seed_deals_chess960():
    deals = [make_game("chess:start=960").start(seed).position for seed in (0, 0, *range(1, 30))]
    assert deals[0] == deals[1] and len(set(deals)) > 25
    assert all(chess.Board(fen, chess960=True).chess960_pos() is not None for fen in deals)


@pytest.mark.parametrize(
    ("mutator", "variant"),
    [
        ("", chess.Board),
        pytest.param("+atomic", chess.variant.AtomicBoard, marks=pytest.mark.thorough),
    ],
)
def test_chess960_is_python_chess(mutator, variant):
    game, rng, castled = make_game(f"chess:start=960{mutator}"), random.Random(1), 0
    for seed in range(150):
        board = variant(game.start_position(seed), chess960=True)
        for square in rng.sample([*range(8), *range(56, 64)], 14):
            if board.piece_type_at(square) not in (chess.ROOK, chess.KING):
                board.remove_piece_at(square)
        board.remove_piece_at(rng.randrange(8, 16))
        state = game.parse(board.fen(shredder=seed % 2))
        for _ in range(30):
            assert state.position == board.fen()
            if state.outcome:
                break
            moves = {move.uci(): move for move in board.legal_moves}
            assert sorted(state.moves) == sorted(moves), board.fen()
            castlings = [text for text, move in moves.items() if board.is_castling(move)]
            move = rng.choice(castlings if castlings and rng.random() < 0.3 else sorted(moves))
            castled += move in castlings
            board.push(moves[move])
            state = state.play(move)
    assert castled > 50


@pytest.mark.parametrize(
    "mutators",
    [
        "",
        "+atomic",
        *(
            pytest.param(f"+{names}", marks=pytest.mark.thorough)
            for names in (
                *("circe+madrasi", "kamikaze+three-check", "rifle+torpedo", "andernach+pass"),
                *("extinction", "losing", "king-of-the-hill+no-castling", "pawn-one-square"),
            )
        ),
    ],
)
def test_the_usual_pieces_from_a_table_play_chess(mutators):
    plain, tabled = (make_game(f"chess{options}{mutators}") for options in ("", ":N=fhNbhN"))
    assert plain.dtype != tabled.dtype
    rng, positions = random.Random(2), 0
    for fen in starts(plain.spec, rng):
        expected, state = plain.parse(fen), tabled.parse(fen)
        for _ in range(40):
            assert (state.position, state.outcome) == (expected.position, expected.outcome)
            assert sorted(state.moves) == sorted(expected.moves), state.position
            if state.outcome:
                break
            move, positions = rng.choice(expected.moves), positions + 1
            expected, state = expected.play(move), state.play(move)
        if positions > 4000:
            return
