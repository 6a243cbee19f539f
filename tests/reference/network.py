"""A network's score, computed literally from the pieces that a player sees."""

import chess
import numpy as np

from search.evaluation.network import Network, shapes

PHASES = {chess.KNIGHT: 1, chess.BISHOP: 1, chess.ROOK: 2, chess.QUEEN: 4}


def random_network(game, hidden, seed=0):
    rng, planes = np.random.default_rng(seed), game.evaluation.planes
    sizes = {"rows": 60, "bias": 200, "outputs": 127, "direct": 300, "tempo": 30, "trust": 1}
    tables = {
        name: rng.integers(-sizes[name], sizes[name], shape, np.int16)
        for name, shape in shapes(len(planes), game.size.cells, hidden).items()
    }
    return Network(game.spec, game.evaluation.variant or game.family, planes, tables)


def rows_seen_by(board, viewer):
    king = board.king(viewer)
    flips = (0 if viewer else 56) ^ (7 if king is not None and chess.square_file(king) > 3 else 0)

    def row(plane, colour, place):
        return (2 * plane + (colour != viewer)) * 64 + place

    rows = [row(p.piece_type, p.color, s ^ flips) for s, p in board.piece_map().items()]
    rooks = chess.SquareSet(board.clean_castling_rights())
    rows += [row(7, board.color_at(square), square ^ flips) for square in rooks]
    checks = enumerate(getattr(board, "remaining_checks", ()))
    return rows + [row(0, bool(colour), left) for colour, left in checks if left]


def phase_of(board):
    return min(24, sum(PHASES.get(piece.piece_type, 0) for piece in board.piece_map().values()))


def score_of(network, board):
    tables = {name: table.astype(np.int64) for name, table in network.tables.items()}
    ours, theirs = rows_seen_by(board, board.turn), rows_seen_by(board, not board.turn)
    sums = [tables["bias"] + tables["rows"][rows].sum(0) for rows in (ours, theirs)]
    phases = np.array([phase_of(board), 24 - phase_of(board)])
    outputs = np.rint(phases @ tables["outputs"] / 24)
    hidden = (np.clip(np.concatenate(sums), 0, 255) / 255) ** 2 @ outputs / 64
    direct = tables["direct"][ours].sum(0) - tables["direct"][theirs].sum(0) + tables["tempo"]
    return 200 * hidden + direct @ phases / 24
