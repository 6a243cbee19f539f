"""Planes and actions, in every game. Networks depend on the numbers, so they are pinned too."""

import random
import re
from collections import Counter

import chess
import numpy as np
import pytest

from bench import InputError, make_game
from bench.envs import make_encoding
from jurassic.draft import splits
from tests.reference.games import reference
from tests.reference.mutators import MUTATORS
from tests.reference.positions import THEMES, chess_position, jurassic_position

PLAIN = ("chess", "eeex", "eeex-fixed", "jurassic")
MUTATED = [f"{game}+{mutator}" for mutator in MUTATORS for game in ("chess", "eeex")]


def states_of(spec, rounds, plies=8):
    game, rng = make_game(spec), random.Random(spec)
    if spec.startswith("jurassic"):
        positions = [jurassic_position(rng) for _ in range(6 * rounds)]
    else:
        positions = [chess_position(reference(spec), rng, theme) for theme in THEMES * rounds]
    for state, length in [(game.start(rounds), 40), *((game.parse(p), plies) for p in positions)]:
        for _ in range(length):
            if not state.outcome:
                yield state
                state = state.play(rng.choice(state.moves))


def mirrored(state):
    """The same position with ranks and colours swapped, made from its text."""
    board, side, marks, *rest = state.position.split()
    other = {"w": "b", "b": "w"}
    if state.game.family == "chess":
        return state.game.parse(chess.Board(state.position).mirror().fen())
    if state.game.family == "jurassic":
        board, bracket, hands = board.swapcase().partition("[")
        board = "/".join(board.split("/")[::-1]) + bracket + hands
        # `trusted`, since Black cannot be the first to place.
        text = " ".join([board, other[side], other.get(marks, "-"), *rest])
        return type(state).of(state.game, state.game.read_position(text, trusted=True))
    board = "*".join(board.swapcase().split("*")[-2::-1]) + "*"
    return state.game.parse(" ".join([board, other[side], marks, *rest]))


@pytest.mark.parametrize("spec", [*PLAIN, "jurassic:leap=true", *MUTATED])
def test_every_legal_move_has_one_action_and_back(spec):
    encoding = make_encoding(spec)
    for state in states_of(spec, *((12, 6) if spec in PLAIN else (1, 2))):
        actions = encoding.legal(state)
        assert len(set(actions)) == len(state.moves)
        assert actions[0] >= 0 and actions[-1] < encoding.actions
        moves = [encoding.move(state, action) for action in actions]
        assert sorted(moves) == sorted(state.moves)
        assert encoding.action(state, moves[-1]) == actions[-1]


def test_chains_that_differ_only_in_their_victims_have_different_actions():
    encoding, met = make_encoding("jurassic"), 0
    for state in states_of("jurassic", 30, plies=1):
        chains = [move for move in state.moves if len(move) > 4]
        ends = Counter((move[:2], move[-2:]) for move in chains)
        met += sum(count > 1 for count in ends.values())
        assert len({encoding.action(state, move) for move in state.moves}) == len(state.moves)
    assert met >= 20


@pytest.mark.parametrize("spec", PLAIN)
def test_a_mirrored_position_differs_only_in_the_side_plane(spec):
    encoding = make_encoding(spec)
    side = encoding.planes.index("Black to move")
    for played in states_of(spec, 6):
        state = played.game.parse(played.position)
        own, other = encoding.observe([state, mirrored(state)])
        assert np.flatnonzero((own != other).any(axis=(1, 2))).tolist() == [side]
        assert (own[side] == state.side).all() and (own <= encoding.highest).all()
        if spec != "eeex":  # its Keyboard has a step with no mirror image
            assert np.array_equal(encoding.legal(state), encoding.legal(mirrored(state)))


def test_the_planes_of_chess_are_those_of_python_chess():
    encoding, passants = make_encoding("chess"), 0
    for state in states_of("chess", 12):
        board = chess.Board(state.position)
        board = board.mirror() if state.side else board
        sets = [board.pieces(kind, own) for own in (True, False) for kind in chess.PIECE_TYPES]
        passant = [board.ep_square] if board.has_legal_en_passant() else []
        sets += [[], chess.SquareSet(board.castling_rights), passant, [], []]
        planes = encoding.observe(state)
        assert [np.flatnonzero(plane).tolist() for plane in planes[:17]] == list(map(list, sets))
        assert (planes[-1] == board.halfmove_clock).all()
        passants += len(passant)
    assert passants


def planes_after(spec, position, moves=""):
    encoding, game = make_encoding(spec), make_game(spec)
    state = (game.parse(position) if position else game.start()).play_all(moves)
    marked = [np.flatnonzero(plane).tolist() for plane in encoding.observe(state)]
    values = encoding.observe(state)[:, 0, 0].tolist()
    shown = marked[: encoding.boards] + values[encoding.boards :]
    return dict(zip(encoding.planes, shown, strict=True))


CASTLING = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
STALEMATE = "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"
HANDS = "8/8/8/8/8/8/8/8[PPUUVVGssttvvg] w w 0 1"
WOUND = "7v*/8/8/8/8/8/t7/V*6V w - 7 9"


@pytest.mark.parametrize(
    ("spec", "position", "moves", "expected"),
    [
        ("eeex", None, "", {"PlasticKeyboard": [57], "Mook": [0, 7, 56, 63], "claim": 0}),
        ("eeex", None, "e2e4", {"Orange": [44], "Black to move": 1}),
        ("chess", None, "e2e4", {"Orange": []}),
        ("eeex", CASTLING, "e1g1", {"Water": [60], "AnalogComputer": [61], "Mook": []}),
        ("eeex", STALEMATE, "h8g8", {"claim": 1}),
        ("chess", None, "g1f3 g8f6 f3g1", {"repetitions": 0, "clock": 3}),
        ("chess", None, "g1f3 g8f6 f3g1 f6g8", {"repetitions": 1, "clock": 4}),
        ("eeex+three-check", CASTLING, "h1h8", {"own counter": 3, "opposing counter": 2}),
        ("jurassic", HANDS, "", {"own armour break": 1, "opposing armour break": 0}),
        (
            "jurassic",
            HANDS,
            "U@c1",
            {
                "opposing Utahraptor": [58],
                "opposing Utahraptor in hand": 1,
                "own T-rex in hand": 2,
                "own general to name": 1,
                "opposing armour break": 1,
            },
        ),
        (
            "jurassic",
            WOUND,
            "a1a2",
            {"own wounded T-rex": [48], "own general": [7], "opposing general": [56], "clock": 0},
        ),
    ],
)
def test_the_planes_hold_what_the_rules_depend_on(spec, position, moves, expected):
    planes = planes_after(spec, position, moves)
    assert {name: planes[name] for name in expected} == expected


PAWN = "1n5k/P7/8/8/8/8/8/K7 w - - 0 1"
RAPTOR = "7v*/8/8/8/8/t7/2v5/Uv5V* w - 0 9"


@pytest.mark.parametrize(
    ("spec", "position", "move", "plane", "rest"),
    [
        ("chess", None, "e2e4", 1, 12),
        ("chess", None, "g1f3", 63, 6),
        ("chess", PAWN, "a7a8q", 0, 48),
        ("chess", PAWN, "a7b8r", 68 + 4 * 2 + 2, 48),
        ("eeex", PAWN, "54-63=P", 68 + 4 * 4 + 1, 48),
        ("eeex", "k7/8/8/8/8/8/8/K5RN w - - 0 1", "7-18", 64, 7),
        ("chess+losing", "7k/P7/8/8/8/8/8/K7 w - - 0 1", "a7a8k", 68 + 4 * 3 + 1, 48),
        ("chess+torpedo", "7k/8/P7/8/8/8/8/K7 w - - 0 1", "a6a8n", 68 + 3, 40),
        ("chess+pass", None, "0000", 88, 0),
        ("jurassic", HANDS, "U@c1", 24 + 3, 2),
        ("jurassic", RAPTOR, "a1c1", 5, 0),
        ("jurassic", RAPTOR, "a1c1c3", 30, 16 * 0b11 + 4 * 1 + 1),
        ("jurassic", "7v*/8/8/8/8/8/t7/U6V* w - 0 9", "a1a3", 1, 0),
    ],
)
def test_actions_are_numbered_as_the_manual_says(spec, position, move, plane, rest):
    game = make_game(spec)
    state = game.parse(position) if position else game.start()
    assert make_encoding(spec).action(state, move) == 64 * plane + rest


def test_the_shapes_are_fixed():
    shapes = [(make_encoding(spec).shape, make_encoding(spec).actions) for spec in PLAIN]
    assert shapes == [((23, 8, 8), 5696)] * 3 + [((31, 8, 8), 3968)]


def test_the_deal_has_the_odds_of_the_draft():
    starts = make_encoding("jurassic").starts
    odds = {re.search(r"\[(\w+)G", start)[1]: 924 * chance for start, chance in starts.items()}
    assert odds == pytest.approx(splits())
    assert list(make_encoding("jurassic:armies=PPUUVV").starts) == [HANDS]


def test_what_has_no_encoding_is_refused():
    encoding = make_encoding("jurassic")
    start, crowded = encoding.game.start(), encoding.game.parse("7v*/7v/8/8/8/8/8/UUU4V* w - 0 9")
    for call, cause in [
        (lambda: encoding.mask(crowded), "White has more pieces that chain"),
        (lambda: encoding.observe(make_game("chess").start()), "of chess, not of jurassic"),
        (lambda: encoding.move(start, 0), "illegal action 0"),
        (lambda: encoding.move(start, 1.0), "one whole number"),
        (lambda: encoding.action(start, "a1a2"), "illegal move"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
