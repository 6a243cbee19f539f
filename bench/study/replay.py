"""Going through one stored game, and counting what happened in it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from bench.study.lab import subject_of
from bench.tournament.records import GameRecord
from search.game.base import Game, Piece
from search.study.subject import Step, Subject, steps_of

QUIET_PLIES = 2  # a position prices pieces only if the material stays as it is for this long
ENDGAME_PIECES = 12  # or fewer, of both sides

Army = dict[int, tuple[int, str]]
"""The side and the kind's key, on each square that holds a real piece."""


@dataclass(frozen=True)
class Summary:
    """The battle of one game: without any set-up, or plies that were a formality."""

    ending: str
    openings: tuple[str, ...]
    counts: Counter[str]
    branching: np.ndarray
    """The safe moves at each ply."""
    scores: np.ndarray
    """White's score at each ply, and NaN where the bot gave none."""
    material: Counter[tuple[int, ...]]
    """The quiet positions with each surplus for White, of each kind that is priced."""
    early_material: Counter[tuple[int, ...]]
    """The same before the endgame."""
    arrivals: Counter[tuple[str, int]]
    """The moves of each kind to each square, as the mover sees the board."""

    @property
    def plies(self) -> int:
        return len(self.branching)


_subject = cache(subject_of)


def summarise(game: Game, record: GameRecord) -> Summary:
    subject, start = _subject(game), game.parse(record.start)
    steps = list(steps_of(start, record.moves))
    last = [start, *(step.after for step in steps)][-3:]
    formal, ending = subject.ending(last, record.reason)
    span = slice(subject.setup_plies, len(steps) - formal)
    battle = steps[span]
    events = [key for step in battle for key in subject.events_of(step)]
    closing = [key for step in steps[span.stop :] for key in subject.events_of(step)]
    events += [key for key in closing if key in subject.closing_events]
    counts = Counter(f"event {key}" for key in events)
    arrivals = _count_moves(subject, battle, counts)
    counts["repeats"] = len(battle) - len({step.after.key for step in battle})
    branching = np.array([len(step.before.move_codes(safe=True)) for step in battle], int)
    scores = [
        math.nan if score is None else score * (1 - 2 * step.before.side)
        for step, score in zip(steps, record.scores or [None] * len(steps), strict=True)
    ]
    openings = tuple(subject.opening_names(steps))
    quiet = _quiet(subject, battle)
    material = Counter(surplus for surplus, _ in quiet)
    early = Counter(surplus for surplus, step in quiet if len(step.board) > ENDGAME_PIECES)
    return Summary(
        ending, openings, counts, branching, np.array(scores[span]), material, early, arrivals
    )


def _army(subject: Subject, board: Mapping[int, Piece]) -> Army:
    kinds = subject.kinds
    return {s: (p.side, kinds[p.letter[0]].key) for s, p in board.items() if p.letter[0] in kinds}


def _count_moves(
    subject: Subject, battle: list[Step], counts: Counter[str]
) -> Counter[tuple[str, int]]:
    """Adds to `counts` the moves, captures and survivors of each kind. Returns the arrivals."""
    arrivals = Counter[tuple[str, int]]()
    before = _army(subject, battle[0].board) if battle else {}
    born_as = {square: kind for square, (_, kind) in before.items()}
    counts.update(f"started {kind}" for kind in born_as.values())
    visited = set(before)
    for step in battle:
        after, side = _army(subject, step.next_board), step.before.side
        gone, came = dict(before.items() - after.items()), dict(after.items() - before.items())
        if step.origin in before and step.move != subject.pass_move:
            kind = before[step.origin][1]
            victims = sum(owner != side for owner, _ in gone.values())
            counts[f"moves {kind}"] += 1
            counts[f"captures {kind}"] += victims
            counts["capturing moves"] += victims > 0
            files, ranks = step.origin % 8 - step.target % 8, step.origin // 8 - step.target // 8
            counts["distance"] += max(abs(files), abs(ranks))
            rank, file = divmod(step.target, 8)
            arrivals[kind, 8 * (subject.game.size.ranks - 1 - rank if side else rank) + file] += 1
        _follow(born_as, gone, came, step)
        visited.update(came)
        before = after
    counts.update(f"survived {kind}" for kind in born_as.values())
    counts["squares"] = len(visited)
    return arrivals


def _follow(born_as: dict[int, str], gone: Army, came: Army, step: Step) -> None:
    """Move each piece's first kind along with it: a pawn that promotes has survived."""
    lifted = {square: born_as.pop(square) for square in gone if square in born_as}
    if step.origin in lifted and step.target in came:
        born_as[step.target] = lifted.pop(step.origin)
    for square, piece in came.items():  # such as the rook in castling
        source = next((source for source in lifted if gone[source] == piece), None)
        if square not in born_as and source is not None:
            born_as[square] = lifted.pop(source)


def _quiet(subject: Subject, battle: list[Step]) -> list[tuple[tuple[int, ...], Step]]:
    """The plies that begin in a quiet position, each with White's surplus."""
    keys = list(dict.fromkeys(kind.key for kind in subject.priced.values()))
    columns = {letter: keys.index(kind.key) for letter, kind in subject.priced.items()}
    surpluses = []
    for step in battle:
        row = [0] * len(keys)
        for side, letter, _ in step.board.values():
            if letter[0] in columns:
                row[columns[letter[0]]] += 1 - 2 * side
        surpluses.append(tuple(row))
    windows = zip(*(surpluses[ahead:] for ahead in range(QUIET_PLIES + 1)), strict=False)
    return [(w[0], step) for w, step in zip(windows, battle, strict=False) if len(set(w)) == 1]
