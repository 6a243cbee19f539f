"""What a piece gains on each square: a regression of the players' scores on where pieces stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from search.study.estimates import Estimate, Sample, Unit
from search.study.marks import own_view
from search.study.subject import Step, Subject

SCORE = Unit("score")
EVERY, QUIET_PLIES = 3, 2  # one position in so many is used, if the material stays for so long
LOPSIDED = 500  # beyond this score, where pieces stand no longer matters
SHRINKAGE = 30.0  # the positions of no effect that each square is fitted with
RARE, FEWEST = 0.003, 30  # of a kind's sightings: a square with fewer is left out


class Placement(NamedTuple):
    """A quiet position. A piece is its kind's name, its square as it sees the board, and ±1."""

    score: float
    surplus: tuple[int, ...]
    pieces: list[tuple[str, int, int]]


def placements(
    subject: Subject, battle: Sequence[Step], scores: np.ndarray, surpluses: list[tuple[int, ...]]
) -> list[Placement]:
    found = []
    for ply in range(0, len(battle) - QUIET_PLIES, EVERY):
        if abs(scores[ply]) < LOPSIDED and len(set(surpluses[ply : ply + QUIET_PLIES + 1])) == 1:
            pieces = [
                (kind.name, own_view(subject.game, square, piece.side), 1 - 2 * piece.side)
                for square, piece in battle[ply].board.items()
                if (kind := subject.kind_of(piece))
            ]
            found.append(Placement(scores[ply], surpluses[ply], pieces))
    return found


def worth_of_squares(
    games: Sequence[Sequence[Placement]], sample: Sample
) -> dict[str, dict[int, Estimate]]:
    """Each is measured from where that kind stands on average."""
    owners = np.repeat(np.arange(len(games)), list(map(len, games)))
    positions = [position for game in games for position in game]
    if not positions:
        return {}
    kinds: dict[str, int] = {}
    cells = 1 + max(square for position in positions for _, square, _ in position.pieces)
    rows, columns, signs = np.array(
        [
            (row, cells * kinds.setdefault(name, len(kinds)) + square, sign)
            for row, position in enumerate(positions)
            for name, square, sign in position.pieces
        ]
    ).T
    standing = sparse.csr_array(
        (signs, (rows, columns)), (len(positions), cells * len(kinds)), float
    )
    material = sparse.csr_array([(1, *position.surplus) for position in positions])
    table = sparse.csr_array(sparse.hstack([standing, material]))
    scores = np.array([position.score for position in positions])
    pull = np.where(np.arange(table.shape[1]) < standing.shape[1], SHRINKAGE, 1e-3)
    normal = (table.T @ table).toarray() + np.diag(pull)
    fitted = np.linalg.solve(normal, table.T @ scores)
    errors = sparse.csr_array((scores - table @ fitted, (owners, np.arange(len(owners)))))
    pushes = (errors @ table).T @ (sample.weights(errors.shape[0]) - 1)
    fits = np.column_stack([fitted, fitted[:, None] + np.linalg.solve(normal, pushes)])
    seen = np.bincount(columns, minlength=standing.shape[1]).reshape(-1, cells)
    worth = {}
    for name, kind in kinds.items():
        own = fits[cells * kind :][:cells]
        own = own - np.average(own, axis=0, weights=seen[kind])
        usual = np.flatnonzero(seen[kind] >= max(RARE * seen[kind].sum(), FEWEST)).tolist()
        worth[name] = {at: Estimate(own[at, 0], own[at, 1:], len(games), SCORE) for at in usual}
    return {name: squares for name, squares in worth.items() if squares}
