"""Run as a program under NUMBA_BOUNDSCHECK: no accepted game or position overruns a kernel."""

import random
import sys
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, Phase, given, reject, settings
from hypothesis import strategies as st

from bench import make_bot, make_game
from fairy.ini.translation import translate
from search import InputError
from search.compiler import llvm
from search.compiler.jit import kernel
from search.encoding.base import encoding_of
from search.game import rules
from search.game.board import Size, write_ranks
from search.game.codes import MAX_MOVES
from search.kernel.memory import clone
from tests.fairy.combinations import random_section

ADDED = "ACDEFH"  # always twelve kinds, so that each base is compiled once
EVERY_LEAP = "WFDNAHCZG"
PARTS = [*EVERY_LEAP, *"KQRB", "NN", "CC", "AA", "W3", "nN", "nG", "pQ", "gQ", "pN", "fhN", "lR"]
moves = st.one_of(
    st.lists(
        st.tuples(st.sampled_from(["", "", "m", "c"]), st.sampled_from(PARTS)), max_size=3
    ).map(lambda parts: "".join(map("".join, parts))),
    st.just(f"QpQNN{EVERY_LEAP}"),
    st.just("mQmNN" + "".join(f"m{leap}" for leap in EVERY_LEAP)),  # it never gives check
)
sizes = st.builds(Size, *[st.sampled_from([8, 8, 7, 6, 5, 4])] * 2)
met = {"games": 0, "widest": 0}


@kernel
def ask_everything(packed, listed, squares, tally):
    state = packed[0]
    count = rules.all_moves(state, listed, 0)
    total = rules.noisy_moves(state, listed, count) + rules.in_check(state) + rules.phase(state)
    rules.checking_squares(state, squares)
    for move in listed[:count]:
        after = clone(state)
        rules.play(after, move)
        total += rules.gain(state, move) + rules.exchange(state, move, 10_000) + rules.key(after)
        total += rules.terms(after, tally) + rules.planes(after, 0)[0] + rules.mirrored(after, 1)
    return count - rules.count_all(state), total


def scattered(rng, size, armies, pawn=""):
    squares = rng.sample(size.squares, len(size.squares))
    board = dict(zip(squares, [*armies[0], *map(str.lower, armies[1])], strict=False))
    last = (0, size.ranks - 1)
    kept = {s: token for s, token in board.items() if token.upper() != pawn or s // 8 not in last}
    return write_ranks(kept, size)


def exercise(game, positions, rng):
    states = [game.start(rng.randrange(99))]
    for text in positions:
        with suppress(InputError):
            states.append(game.parse(text))
    encoding = None
    with suppress(InputError):  # it may have too many actions
        encoding = encoding_of(game)
    buffers = np.zeros(2 * MAX_MOVES, np.int32), np.zeros(8, np.int64)
    for state in states:
        for _ in range(20 if state is states[0] else 4):
            if state.outcome:
                break
            tally = np.zeros(game.evaluation.terms.size, np.int16)
            assert ask_everything(state.packed, *buffers, tally)[0] == 0
            texts = state.moves
            assert len(set(texts)) == len(texts), state
            assert game.parse(state.position).key == state.key
            with suppress(InputError):  # it may have more pieces that chain than any army
                if encoding:
                    actions = encoding.legal(state)
                    assert len(set(actions)) == len(texts) and actions.max() < encoding.actions
                    assert (encoding.observe(state) >= 0).all()
            if "--search" in sys.argv:
                assert make_bot("alphabeta:nodes=300").choose(state) in texts
            met["widest"] = max(met["widest"], len(texts))
            state = state.play(rng.choice(texts))
    met["games"] += 1


def made(spec):
    try:
        return make_game(spec)
    except InputError:
        reject()


seeded = settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@seeded
@given(sizes, st.lists(moves, min_size=4, max_size=4), st.integers(0, 10**6))
def chess_games(size, ways, seed):
    rng, officers = random.Random(seed), "NBRQ" + ADDED

    def position(most):
        counts = (rng.randint(0, most), rng.choice([0, 1, most]))
        armies = [["K", *rng.choices(officers + "PP", k=count)] for count in counts]
        return f"{scattered(rng, size, armies, 'P')} w - - 0 1"

    pieces = ",".join(f"{letter}={rng.choice(ways)}" for letter in officers)
    spec = f"chess:files={size.files},ranks={size.ranks},promotions={officers},{pieces}"
    game = made(f"{spec},start={position(2)}")
    exercise(game, [position(len(size.squares) // 2 - 1) for _ in range(30)], rng)


@seeded
@given(sizes, st.lists(moves, min_size=4, max_size=4), st.integers(0, 10**6))
def jurassic_games(size, ways, seed):
    rng, letters, options = random.Random(seed), "PSTUVW" + ADDED, []
    for place, letter in enumerate(letters):
        chains = rng.random() < 0.4
        options += [
            f"{letter}={rng.choice(['mW', 'K', 'W2N', 'QNCZ'] if chains else ways)}",
            f"{letter}.chains={chains},{letter}.breaks_armour={rng.random() < 0.2}",
            f"{letter}.armour={rng.choice(['', '', '', *letters[place + 1 : place + 3]])}",
        ]
    army = rng.choice([2, size.files, size.files])
    pile = "".join(rng.choices(letters, k=2 * army))
    game = made(f"jurassic:files={size.files},ranks={size.ranks},pile={pile},{','.join(options)}")

    def position():
        armies = [[rng.choice(letters) + "*", *rng.choices(letters, k=army - 1)] for _ in "wb"]
        return f"{scattered(rng, size, armies)} {rng.choice('wb')} {rng.choice('wb-')} 0 9"

    exercise(game, [position() for _ in range(10)], rng)


def any_position(game, rng):
    """Any of a variant's pieces anywhere, with hands, marks, walls, rights and en passant."""
    variant, squares = game.variant, game.size.squares
    plain = [piece.letter for piece in variant.pieces if piece.letter != variant.king]
    words = [*plain, *(f"+{p.letter}" for p in variant.pieces if p.promotes_to), f"{plain[0]}~"]
    most, walls = len(squares) // 2 - 2, ["*"] * rng.choice([0, 0, 2])
    white = [*variant.king, *rng.choices(words, k=rng.choice([2, most // 2, most])), *walls]
    black = [*variant.king, *rng.choices(words, k=rng.choice([0, 2, most]))]
    hand = "".join(rng.choices(plain + list(map(str.lower, plain)), k=rng.choice([0, 3, 130])))
    ranks = scattered(rng, game.size, (white, black)) + f"[{hand}]" * variant.has_hands
    rights, passant = "".join(rng.sample("KQkqABCDEFGHabcdefgh", 8)), rng.choice(squares)
    return game.mend(f"{ranks} {rng.choice('wb')} {rights} {game.size.names[passant]} 0 1")[0]


@settings(seeded, max_examples=40)
@given(st.integers(0, 10**6), st.booleans())
def variant_games(seed, line):
    rng = random.Random(seed)
    try:
        base, options = translate(enumerate(random_section("mine", rng).splitlines()), None)
    except InputError:
        reject()
    game = made(f"{base}:line={line}," + ",".join(map("=".join, options.items())))
    exercise(game, [any_position(game, rng) for _ in range(12)], rng)


@settings(seeded, max_examples=25)
@given(st.integers(0, 10**6), st.booleans())
def large_games(seed, line):
    rng = random.Random(seed)
    name = rng.choice(["capahouse", "grand", "omicron", "xiangqi", "shogi", "wolf", "opulent"])
    game = made(f"{name}:line={line}")
    exercise(game, [any_position(game, rng) for _ in range(12)], rng)


if __name__ == "__main__":
    assert llvm.checks_bounds()
    games = {"chess": chess_games, "jurassic": jurassic_games, "variants": variant_games}
    (games | {"large": large_games})[sys.argv[1]]()
    print(met["games"], met["widest"])
