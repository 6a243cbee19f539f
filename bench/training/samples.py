"""What a network's two halves learn from, worked out from the stored games for each fit."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.training.replay import Positions, labels, packed_starts, replay
from bench.training.shards import Arrays, Games, checked, joined, opened, stored_games
from search.compiler.jit import Array, kernel
from search.evaluation import nnue, policy
from search.evaluation.linear import linear_score
from search.game import rules
from search.game.base import Game
from search.game.codes import IDENTITY, LOGIT_SCORE, MAX_MOVES
from search.game.judge import sensible_moves
from search.kernel.bits import lowest, rest, wide
from search.kernel.grid import cells
from search.kernel.lists import move_buffer

LAMBDA, OWN_SCORE = 0.85, 0.3  # for `labels`
# The positions that are in memory at once. One takes about 60 bytes, or 500 for the policy.
VALUE_BLOCK, POLICY_BLOCK = 4_000_000, 500_000
_ROOM = 1 << 20  # entries that one call of a kernel may write


class ValueSamples(NamedTuple):
    """Quiet positions one after the other, as each mover sees them."""

    rows: np.ndarray
    counts: np.ndarray
    turns: np.ndarray
    """What to XOR a square's row with for the opponent's view. Its top bit swaps the sides."""
    phases: np.ndarray
    linear: np.ndarray
    """The linear score, as a logit."""
    targets: np.ndarray
    """The score that the mover can expect, from 0 to 1."""


_VALUE_TYPES = (np.uint16, np.uint16, np.uint8, np.uint8, np.float32, np.float32)


class PolicySamples(NamedTuple):
    """Positions that leave a choice, as `policy.describe` writes them."""

    rows: np.ndarray
    counts: np.ndarray
    features: np.ndarray
    choices: np.ndarray
    """How many moves each position has."""
    played: np.ndarray
    """Which of them the search chose."""


class Shard:
    """A shard's file. Reading its games' starts is slow, so those are kept."""

    def __init__(self, game: Game, path: Path, positions: int) -> None:
        self.game, self.path, self.positions = game, path, positions
        self._starts: np.ndarray | None = None

    def value_samples(self, linear: np.ndarray) -> ValueSamples:
        """`linear` holds the packed weights whose score the network adds to."""
        with opened(self.path) as stored:
            if "format" not in stored:
                return self._first_format(stored, bool(linear.any()))
            games = stored_games(stored)
            return value_samples(games, self._replayed(games), linear)

    def policy_samples(self) -> PolicySamples | None:
        with opened(self.path) as stored:
            has_moves = "format" in stored
            return policy_samples(self._replayed(stored_games(stored))) if has_moves else None

    def _replayed(self, games: Games) -> Positions:
        if self._starts is None or len(self._starts) != len(games.starts):
            self._starts = packed_starts(self.game, games)
        return replay(self._starts, games)

    def _first_format(self, stored: Array, with_linear: bool) -> ValueSamples:
        samples = ValueSamples(*checked(stored, ValueSamples._fields, _VALUE_TYPES))
        rows = 2 * 64 * len(self.game.evaluation.planes)
        limits = ((samples.rows, rows - 1), (samples.counts, rows), (samples.turns, 63))
        if len(set(map(len, samples[1:]))) > 1 or samples.counts.sum() != len(samples.rows):
            raise ValueError("its arrays do not match")
        if any(array.max(initial=0) > most for array, most in limits):
            raise ValueError("its features are not this game's")
        return samples._replace(linear=samples.linear * with_linear, turns=samples.turns | 64)


def shuffled_blocks(
    shards: Sequence[Shard],
    read: Callable[[Shard], Arrays | None],
    size: int,
    rng: np.random.Generator,
) -> Iterator[Arrays]:
    """The shards again and again, in a new order each time, in blocks of about `size` positions.

    It ends only if they have no sample at all.
    """
    blocks, found = min(-(-sum(shard.positions for shard in shards) // size), len(shards)), True
    while found and blocks:
        found = False
        for chosen in np.array_split(rng.permutation(len(shards)), blocks):
            parts = [part for index in chosen if (part := read(shards[index])) and len(part[1])]
            if parts:
                block, parts, found = joined(parts), [], True
                yield block
                while blocks == 1:
                    yield block


def value_samples(games: Games, positions: Positions, linear: np.ndarray) -> ValueSamples:
    chosen, parts = np.flatnonzero(positions.quiet), list[np.ndarray]()
    targets = labels(games, positions.records["side"], LAMBDA, OWN_SCORE)[chosen]
    counts, turns, phases, scores = (np.empty(len(chosen), kind) for kind in _VALUE_TYPES[1:-1])
    samples, done = (
        ValueSamples(np.empty(_ROOM, np.uint16), counts, turns, phases, scores, targets),
        0,
    )
    while not parts or done < len(chosen):
        done, end = _list_rows(positions.records, chosen, done, linear, bool(linear.any()), samples)
        parts.append(samples.rows[:end].copy())
    return samples._replace(rows=np.concatenate(parts))


@kernel
def _list_rows(
    records: Array, chosen: Array, done: int, weights: Array, with_linear: bool, out: ValueSamples
) -> tuple[int, int]:
    """Goes on from `done` while there is room. Returns how far it came, and the rows written."""
    end = 0
    while done < len(chosen) and end + nnue.MAX_ROWS <= len(out.rows):
        state, first = records[chosen[done]], end
        mover = wide(state.side)
        turn = nnue.turn_of(state, mover, rules.mirrored(state, mover))
        for side in range(2):
            for plane, bits in enumerate(rules.planes(state, side)):
                while bits:
                    out.rows[end] = nnue.row_of(state, 2 * plane + side, lowest(bits), mover, turn)
                    end, bits = end + 1, rest(bits)
        out.counts[done], out.phases[done] = end - first, rules.phase(state)
        out.linear[done] = linear_score(state, weights) / LOGIT_SCORE if with_linear else 0
        other = nnue.turn_of(state, mover ^ 1, rules.mirrored(state, mover ^ 1))
        out.turns[done] = turn ^ other | cells(state)
        done += 1
    return done, end


def policy_samples(positions: Positions) -> PolicySamples:
    room, parts, done = PolicySamples(*np.empty((5, _ROOM), np.uint16)), list[PolicySamples](), 0
    while not parts or done < len(positions.moves):
        done, kept, rows, features = _describe_choices(*positions[:2], done, room)
        ends = rows, kept, features, kept, kept
        parts.append(PolicySamples(*(a[:end].copy() for a, end in zip(room, ends, strict=True))))
    return joined(parts)


@kernel
def _describe_choices(
    records: Array, played: Array, done: int, out: PolicySamples
) -> tuple[int, int, int, int]:
    """As `_list_rows`. Returns how far it came, and the samples, rows and features written."""
    moves, most = move_buffer(), max(policy.MAX_ROWS, policy.FEATURES * MAX_MOVES)
    kept = rows = features = 0
    while done < len(records) and max(rows, features) + most <= _ROOM:
        state, chosen = records[done], -1
        count = sensible_moves(state, moves, 0)
        for index in range(count):
            if moves[index] & IDENTITY == played[done]:
                chosen = index
        if count > 1 and chosen >= 0:
            active = policy.describe(state, moves, count, out.rows[rows:], out.features[features:])
            out.counts[kept], out.choices[kept], out.played[kept] = active, count, chosen
            kept, rows, features = kept + 1, rows + active, features + policy.FEATURES * count
        done += 1
    return done, kept, rows, features
