"""The policy as a search runs it."""

from dataclasses import replace

import chess
import numpy as np
import pytest

import bench
from search.compiler.jit import kernel
from search.evaluation import policy
from search.evaluation.choice import EvaluationChoice
from tests.reference.network import random_network, rows_seen_by

CHESS = bench.make_game("chess")
ITALIAN = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/3P1N2/PPP2PPP/RNBQK2R w KQkq - 0 1"
HANGING = "4k3/8/2q3p1/4N3/3p4/2B5/P7/4K3 w - - 0 1"


@kernel
def _logits(evaluator, packed, moves, out, rows, features):
    policy.move_logits(evaluator[0], packed[0], moves, len(moves), out)
    return policy.describe(packed[0], moves, len(moves), rows, features)


def looked_at(network, position):
    """Each move's logit, the position's rows, and the moves' features."""
    state, loaded = CHESS.parse(position), EvaluationChoice(net=network).load(CHESS)
    moves, (rows, features) = state.move_codes(True), np.zeros((2, 2000), np.uint16)
    logits = np.zeros(len(moves), np.float32)
    count = _logits(loaded.evaluator(), state.packed, moves, logits, rows, features)
    by_move = features[: policy.FEATURES * len(moves)].reshape(len(moves), -1)
    return dict(zip(state.safe_moves, logits, strict=True)), rows[:count], by_move


@pytest.fixture(scope="module")
def network():
    rng, sizes = np.random.default_rng(0), {"rows": 20, "bias": 90, "embeddings": 99, "tables": 500}
    tables = {
        name: rng.integers(-sizes[name], sizes[name], shape, np.int16)
        for name, shape in policy.shapes(len(CHESS.evaluation.planes), 64).items()
    }
    return replace(random_network(CHESS, 32), policy=tables)


@pytest.mark.parametrize("position", [ITALIAN, HANGING])
def test_the_logits_are_those_of_the_literal_policy(network, position):
    logits, rows, features = looked_at(network, position)
    tables = {name: table.astype(float) for name, table in network.policy.items()}
    hidden = np.clip((tables["bias"] + tables["rows"][rows].sum(0)) / 127, 0, 1) ** 2
    embedded = tables["embeddings"][features[:, :3]].sum(1) / 128
    literal = embedded @ hidden + tables["tables"][features[:, 3:]].sum(1) / 256
    assert list(logits.values()) == pytest.approx(literal, abs=1e-3)


def test_it_sees_the_pieces_and_the_threats(network):
    _, rows, _ = looked_at(network, HANGING)
    assert sorted(rows[rows >= 192] - 192) == sorted(rows_seen_by(chess.Board(HANGING), True))
    hanging, prey = (
        {chess.square_name(row % 64 ^ 7) for row in rows if row // 64 == plane} for plane in (0, 1)
    )
    assert (hanging, prey) == ({"c3"}, {"c6", "d4"})


def test_black_sees_the_board_as_white_does(network):
    board = chess.Board(ITALIAN)
    white, black = (looked_at(network, each.fen())[0] for each in (board, board.mirror()))
    turned = str.maketrans("12345678", "87654321")
    assert white == {move.translate(turned): logit for move, logit in black.items()}


def test_without_a_policy_captures_come_first_and_blunders_last():
    logits, _, _ = looked_at(random_network(CHESS, 32), HANGING)
    assert logits["e5c6"] > logits["c3d4"] > logits["a2a3"] > logits["e5d7"]
