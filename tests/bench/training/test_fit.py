"""The trainer's arithmetic."""

import itertools
import random

import chess
import numpy as np
import pytest

import bench
from bench.training import model, samples
from bench.training.backprop import Tables, add_gradient
from bench.training.fit import Schedule, fit
from bench.training.games import DISCOUNT, LAMBDA, OWN_SCORE, labels
from bench.training.samples import Samples, Shard, shuffled_blocks, write_shard
from search.evaluation.network import Network
from search.evaluation.quiet import quiet_rows
from tests.reference.network import random_network, rows_seen_by, score_of

CHESS = bench.make_game("chess")
VALUES = {chess.PAWN: 0.3, chess.KNIGHT: 0.9, chess.BISHOP: 1, chess.ROOK: 1.5, chess.QUEEN: 2.7}


def material(board):
    pieces = board.piece_map().values()
    return sum(VALUES.get(p.piece_type, 0) * (1 if p.color == board.turn else -1) for p in pieces)


@pytest.fixture(scope="module")
def positions():
    """Quiet positions of random games, labelled by their material."""
    rng, states, moves = random.Random(0), [], []
    while len(states) < 6000:
        state = CHESS.start()
        for _ in range(100):
            if state.outcome is None:
                states.append(state)
                moves.append(rng.choice(state.moves))
                state = state.play(moves[-1])
    quiet, active = quiet_rows(states, moves, np.zeros(1024, np.int64))
    boards = [chess.Board(state.position) for state in states]
    noisy = [
        board.is_check() or board.is_capture(move) or bool(move.promotion)
        for board, move in zip(boards, map(chess.Move.from_uci, moves), strict=True)
    ]
    assert quiet.tolist() == [not flag for flag in noisy]
    boards = list(itertools.compress(boards, quiet))
    targets = 1 / (1 + np.exp(-np.array(list(map(material, boards)), np.float32)))
    return boards, Samples(*active, targets)


def loss_and_slopes(weights, data, chosen):
    slopes = {name: np.zeros_like(table) for name, table in weights.items()}
    starts = np.concatenate([[0], np.cumsum(data.counts, dtype=np.int64)])
    tables = (Tables(*map(np.ravel, each.values())) for each in (weights, slopes))
    return add_gradient(*tables, data.rows, starts, *data[2:], np.array(chosen)), slopes


def test_the_rows_are_those_that_the_mover_sees(positions):
    boards, data = positions
    for board, rows in zip(boards[:500], np.split(data.rows, np.cumsum(data.counts)), strict=False):
        assert sorted(rows) == sorted(rows_seen_by(board, board.turn))


def test_the_trainer_scores_a_position_as_the_search_does(positions):
    (boards, data), network = positions, random_network(CHESS, 32)
    network.tables["direct"][:] //= 10
    weights = model.in_floats(network, 8, 32, np.random.default_rng(0))
    data = data._replace(targets=np.zeros_like(data.targets))
    for index in range(0, 600, 7):
        expected = 1 / (1 + np.exp(-score_of(network, boards[index]) / 200))
        assert loss_and_slopes(weights, data, [index])[0] ** 0.5 == pytest.approx(
            expected, abs=0.01
        )


def test_the_gradient_is_the_slope_of_the_loss(positions):
    rng, chosen = np.random.default_rng(0), range(300)
    data = positions[1]._replace(linear=rng.normal(size=len(positions[0])).astype(np.float32))
    weights = model.in_floats(None, 8, 64, rng)
    weights["outputs"] *= 10
    _, slopes = loss_and_slopes(weights, data, chosen)
    for name, slope in slopes.items():
        step = (0.002 * slope / np.linalg.norm(slope)).astype(np.float32)
        above, below = (
            loss_and_slopes(weights | {name: weights[name] + s}, data, chosen)[0]
            for s in (step, -step)
        )
        assert (above - below) / 2 == pytest.approx((slope * step).sum(), rel=0.02), name


def test_a_fit_learns_planted_values_on_any_number_of_threads(positions):
    data = positions[1]

    def fitted(threads):
        rng = np.random.default_rng(0)
        start, schedule = model.in_floats(None, 8, 32, rng), Schedule(100_000, 0.01, 1)
        return fit(start, itertools.repeat(data), schedule, rng, threads)[0]

    one, two = fitted(1), fitted(2)
    assert all(np.array_equal(one[name], two[name]) for name in one)
    network = Network("chess", "chess", CHESS.evaluation.planes, model.in_integers(one))
    unseen = [
        chess.Board(CHESS.start().play_all(CHESS.opening(n, 60)[1]).position) for n in range(40)
    ]
    learnt, planted = np.array([(score_of(network, b) / 200, material(b)) for b in unseen]).T
    assert np.std(learnt - planted) < 0.35 * np.std(planted)


def test_widening_a_network_hardly_changes_its_scores(positions):
    narrow = random_network(CHESS, 32)
    tables = model.in_integers(model.in_floats(narrow, 8, 128, np.random.default_rng(0)))
    wide = Network("chess", "chess", narrow.planes, tables)
    assert wide.hidden == 128
    assert all(abs(score_of(wide, b) - score_of(narrow, b)) < 40 for b in positions[0][:100])


def test_a_label_mixes_the_outcome_with_the_scores_on_the_way():
    # The last mover wins. Its own search saw nothing, and nor did its opponent's.
    last = (1 - OWN_SCORE) * LAMBDA
    before = -last * DISCOUNT * LAMBDA
    assert labels(np.zeros(2), 1.0) == pytest.approx([(1 + before) / 2, (1 + last) / 2])
    assert labels(np.array([-30_000, 30_000]), 1.0) == pytest.approx([0, 1], abs=0.001)


def test_only_a_bounded_part_of_the_shards_is_in_memory(positions, tmp_path, monkeypatch):
    data, size = positions[1], len(positions[0])
    shards = [Shard(tmp_path / f"{number}.npz", size) for number in range(7)]
    for number, shard in enumerate(shards):
        write_shard(shard.path, data._replace(targets=np.full(size, number, np.float32)))
    monkeypatch.setattr(samples, "SHUFFLED_POSITIONS", 2 * size)
    blocks = list(itertools.islice(shuffled_blocks(shards, 1024, np.random.default_rng(0)), 4))
    assert max(len(block.targets) for block in blocks) == 2 * size
    assert sorted(n for block in blocks for n in set(block.targets)) == list(range(7))
