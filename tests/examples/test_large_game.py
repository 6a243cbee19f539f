"""A user's own game on a board of over 64 squares: the example, changed as the manual says."""

import random

import pytest

import bench
from bench.envs import make_encoding
from tests.conftest import ROOT

START = "pppppppppp/pppppppppp/10/10/10/10/10/PPPPPPPPPP/PPPPPPPPPP w"
CHANGES = {
    "    bitboard,\n": "    Size,\n    as_bitboard,\n    bits_of,\n    only,\n",
    '"pppppppp/pppppppp/8/8/8/8/PPPPPPPP/PPPPPPPP w 0 1"': f'"{START}"\nSIZE = Size(10, 9)',
    "np.array([bitboard(range(56, 64)), bitboard(range(8))])": (
        "SIZE.bitboards([bits_of(SIZE.squares[-10:]), bits_of(SIZE.squares[:10])])"
    ),
    "FILE_A, FILE_H = bitboard(range(0, 64, 8)), bitboard(range(7, 64, 8))": (
        "EDGES = SIZE.bitboards([bits_of(SIZE.squares[::10]), bits_of(SIZE.squares[9::10])])"
    ),
    "~FILE_A": "~EDGES[0]",
    "~FILE_H": "~EDGES[1]",
    "-8 if state.side else 8": "-12 if state.side else 12",
    "1 << target(move)": "only(state, target(move))",
    "1 << origin(move)": "only(state, origin(move))",
    "return 0, state": "return as_bitboard(state, 0), state",
    '[("pawns", "i8", (2,))],': '[("pawns", SIZE.bitboard, (2,))], size=SIZE,',
    '"P")\n': '"P", size=SIZE)\n',
    '[bitboard(s for s in board if board[s] == letter) for letter in "Pp"]': (
        'SIZE.bitboards([bits_of(s for s in board if board[s] == letter) for letter in "Pp"])'
    ),
    "write_ranks(board)": "write_ranks(board, SIZE)",
}


@pytest.fixture
def game(tmp_path):
    text = (ROOT / "examples" / "my_game.py").read_text()
    for old, new in CHANGES.items():
        assert old in text
        text = text.replace(old, new)
    (path := tmp_path / "large.py").write_text(text)
    return bench.make_game(str(path))


@pytest.mark.thorough
def test_it_plays_as_the_same_game_of_the_catalogue(game):
    same = bench.make_game(f"breakthrough:files=10,ranks=9,goal_zone=*9,start={START}")
    rng, encoding = random.Random(0), make_encoding(game)
    for _ in range(3):
        ours, theirs = game.start(), same.start()
        while not theirs.outcome:
            assert sorted(ours.moves) == sorted(theirs.moves)
            assert ours.position.split()[:2] == theirs.position.split()[:2]
            assert len(encoding.legal(ours)) == len({*encoding.legal(ours)}) == len(ours.moves)
            move = rng.choice(theirs.moves)
            ours, theirs = ours.play(move), theirs.play(move)
        assert ours.outcome.result == theirs.outcome.result


@pytest.mark.thorough
@pytest.mark.parametrize("bot", ["alphabeta:nodes=2000", "mcts:nodes=5000"])
def test_a_search_wins_it(game, bot):
    state, bots = game.start(), [bench.make_bot("random"), bench.make_bot(bot)]
    while not state.outcome:
        state = state.play(bots[state.side].choose(state))
    assert state.outcome.result == "0-1"
