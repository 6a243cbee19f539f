"""The trainer's arithmetic."""

import itertools
import random
from dataclasses import replace

import chess
import numpy as np
import pytest

import bench
from bench.training import policy, value
from bench.training.fit import Schedule, fit
from bench.training.replay import DISCOUNT, labels, packed_starts, replay
from bench.training.samples import Shard, policy_samples, shuffled_blocks, value_samples
from bench.training.shards import Games, joined, write_shard
from search.evaluation.network import Network, linear_network
from search.mcts.bot import Mcts
from tests.reference.network import random_network, rows_seen_by, score_of

CHESS = bench.make_game("chess")
VALUES = {chess.PAWN: 0.3, chess.KNIGHT: 0.9, chess.BISHOP: 1, chess.ROOK: 1.5, chess.QUEEN: 2.7}


def material(board):
    pieces = board.piece_map().values()
    return sum(VALUES.get(p.piece_type, 0) * (1 if p.color == board.turn else -1) for p in pieces)


NOTHING = linear_network(CHESS, 0 * CHESS.evaluation.from_rules)
NO_WEIGHTS = np.zeros(1024, np.int64)


def random_games(count, choose):
    """The games, and each ply's board and move."""
    games, plies = [], []
    for _ in range(count):
        state, codes = CHESS.start(), []
        while state.outcome is None and len(codes) < 100:
            move = choose(state)
            plies.append((chess.Board(state.position), chess.Move.from_uci(move)))
            codes.append(CHESS.read_move(state.packed, move))
            state = state.play(move)
        games.append(Games.of(CHESS.start().position, codes, [0] * len(codes), 0.5))
    games = joined(games)
    return games, replay(packed_starts(CHESS, games), games), plies


@pytest.fixture(scope="module")
def played():
    rng = random.Random(0)
    return random_games(62, lambda state: rng.choice(state.moves))


@pytest.fixture(scope="module")
def positions(played):
    """Quiet positions of random games, labelled by their material."""
    games, replayed, plies = played
    quiet = [not (b.is_check() or b.is_capture(move) or move.promotion) for b, move in plies]
    assert replayed.quiet.tolist() == quiet
    boards = [board for board, _ in itertools.compress(plies, quiet)]
    targets = 1 / (1 + np.exp(-np.array(list(map(material, boards)), np.float32)))
    return boards, value_samples(games, replayed, NO_WEIGHTS)._replace(targets=targets)


def loss_and_slopes(weights, data, chosen, model=value.MODEL):
    slopes = {name: np.zeros_like(table) for name, table in weights.items()}
    tables = (model.tables(**{n: t.ravel() for n, t in each.items()}) for each in (weights, slopes))
    return model.add_gradient(*tables, data, *model.index(data), np.array(chosen)), slopes


def assert_the_gradient_is_the_slope(weights, data, model):
    chosen = range(300)
    for name, slope in loss_and_slopes(weights, data, chosen, model)[1].items():
        step = (0.002 * slope / np.linalg.norm(slope)).astype(np.float32)
        above, below = (
            loss_and_slopes(weights | {name: weights[name] + s}, data, chosen, model)[0]
            for s in (step, -step)
        )
        assert (above - below) / 2 == pytest.approx((slope * step).sum(), rel=0.02), name


def test_the_rows_are_those_that_the_mover_sees(positions):
    boards, data = positions
    for board, rows in zip(boards[:500], np.split(data.rows, np.cumsum(data.counts)), strict=False):
        assert sorted(rows) == sorted(rows_seen_by(board, board.turn))


def test_the_trainer_scores_a_position_as_the_search_does(positions):
    (boards, data), network = positions, random_network(CHESS, 32)
    network.tables["direct"][:] //= 10
    weights = value.MODEL.in_floats(network.tables)
    data = data._replace(targets=np.zeros_like(data.targets))
    for index in range(0, 600, 7):
        expected = 1 / (1 + np.exp(-score_of(network, boards[index]) / 200))
        assert loss_and_slopes(weights, data, [index])[0] ** 0.5 == pytest.approx(
            expected, abs=0.01
        )


def test_the_values_gradient_is_the_slope_of_its_loss(positions):
    rng = np.random.default_rng(0)
    data = positions[1]._replace(linear=rng.normal(size=len(positions[0])).astype(np.float32))
    weights = value.first_weights(NOTHING, 64, rng)
    weights["outputs"] *= 10
    assert_the_gradient_is_the_slope(weights, data, value.MODEL)


def test_the_policys_gradient_is_the_slope_of_its_loss(played):
    rng = np.random.default_rng(0)
    weights = policy.first_weights(NOTHING, rng)
    weights["embeddings"][:] = rng.normal(0, 0.2, weights["embeddings"].shape)
    assert_the_gradient_is_the_slope(weights, policy_samples(played[1]), policy.MODEL)


def test_a_policy_learns_a_planted_habit_and_the_search_follows_it():
    rng = random.Random(0)

    def knight_moves(state):
        return [m for m in state.moves if state.pieces[chess.parse_square(m[:2])].letter == "N"]

    _, replayed, _ = random_games(20, lambda state: rng.choice(knight_moves(state) or state.moves))
    data, numbers = itertools.repeat(policy_samples(replayed)), np.random.default_rng(0)
    start = policy.first_weights(NOTHING, numbers)
    weights, _ = fit(policy.MODEL, start, data, Schedule(20_000, 0.01, 1), numbers)
    network = replace(NOTHING, policy=policy.MODEL.in_integers(weights))
    for seed in range(10):
        state = CHESS.start().play_all(CHESS.opening(seed, 2)[1])
        assert Mcts(sims=1, net=network, table_bonus=0).choose(state) in knight_moves(state)


def test_a_fit_learns_planted_values_on_any_number_of_threads(positions):
    data = positions[1]

    def fitted(threads):
        rng = np.random.default_rng(0)
        start, schedule = value.first_weights(NOTHING, 32, rng), Schedule(100_000, 0.01, 1)
        return fit(value.MODEL, start, itertools.repeat(data), schedule, rng, threads)[0]

    one, two = fitted(1), fitted(2)
    assert all(np.array_equal(one[name], two[name]) for name in one)
    network = Network("chess", "chess", CHESS.evaluation.planes, value.MODEL.in_integers(one))
    unseen = [
        chess.Board(CHESS.start().play_all(CHESS.opening(n, 60)[1]).position) for n in range(40)
    ]
    learnt, planted = np.array([(score_of(network, b) / 200, material(b)) for b in unseen]).T
    assert np.std(learnt - planted) < 0.35 * np.std(planted)


def test_widening_a_network_hardly_changes_its_scores(positions):
    narrow = random_network(CHESS, 32)
    tables = value.MODEL.in_integers(value.first_weights(narrow, 128, np.random.default_rng(0)))
    wide = Network("chess", "chess", narrow.planes, tables)
    assert wide.hidden == 128
    assert all(abs(score_of(wide, b) - score_of(narrow, b)) < 40 for b in positions[0][:100])


def test_a_label_mixes_the_outcome_with_the_scores_on_the_way():
    def labelled(scores):
        return labels(Games.of("", [1, 1], scores, 0.0), np.uint8([0, 1]), 0.9, 0.3)

    # Black moves last and wins. Its own search saw nothing, and nor did its opponent's.
    last = 0.7 * 0.9
    assert labelled([0, 0]) == pytest.approx([(1 - last * DISCOUNT * 0.9) / 2, (1 + last) / 2])
    assert labelled([-30_000, 30_000]) == pytest.approx([0, 1], abs=0.001)


def test_only_a_bounded_part_of_the_shards_is_in_memory(played, tmp_path):
    games, size = played[0], len(played[0].moves)
    shards = [Shard(CHESS, tmp_path / f"{number}.npz", size) for number in range(7)]
    for shard in shards:
        write_shard(shard.path, games)
    read = []

    def samples(shard):
        read.append(shard)
        return shard.value_samples(NO_WEIGHTS)

    blocks = shuffled_blocks(shards, samples, 2 * size, np.random.default_rng(0))
    sizes = [len(block.targets) for block in itertools.islice(blocks, 4)]
    assert max(sizes) == 2 * played[1].quiet.sum() and sorted(read, key=shards.index) == shards


def test_a_stored_move_that_is_not_legal_is_refused(played, tmp_path):
    shard = Shard(CHESS, tmp_path / "shard.npz", 1)
    write_shard(shard.path, played[0]._replace(moves=played[0].moves[::-1]))
    with pytest.raises(bench.InputError, match=r"shard\.npz: its moves are not legal"):
        shard.policy_samples()
