"""Going through one stored game, and counting what happened in it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from bench.stats.tally import HALF_POINTS
from bench.study.measure.squares import Placement, placements
from bench.study.measure.story import Story, story
from bench.study.measure.tactics import deciding_tactic
from bench.tournament.records import GameRecord
from search.definition import definition_of
from search.game.base import Game, Piece
from search.study.marks import capture_mark, own_view
from search.study.subject import Step, Subject, steps_of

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
    story: Story
    placements: list[Placement]
    moments: list[tuple[str, int]]
    """Each event, mark and capture, and the deciding tactic, with its ply of the whole game."""
    arrivals: Counter[tuple[str, int]]
    """The moves of each kind to each square, as the mover sees the board."""

    @property
    def plies(self) -> int:
        return len(self.branching)


@cache
def _subject(game: Game) -> Subject:
    return definition_of(game).subject_for(game)


def summarise(game: Game, record: GameRecord) -> Summary:
    subject, start = _subject(game), game.parse(record.start)
    steps = list(steps_of(start, record.moves))
    last = [start, *(step.after for step in steps)][-3:]
    formal, ending = subject.ending(last, record.reason)
    span = slice(subject.setup_plies, len(steps) - formal)
    battle = steps[span]
    numbered = list(enumerate(battle, span.start))
    moments = [(key, ply) for ply, step in numbered for key in subject.events_of(step)]
    events = [key for key, _ in moments]
    moments += [(key, ply) for ply, step in numbered for key in subject.marks_of(step)]
    moments += [(key, ply) for ply, step in numbered if (key := capture_mark(subject, step))]
    closing = [key for step in steps[span.stop :] for key in subject.events_of(step)]
    events += [key for key in closing if key in subject.closing_events]
    counts = Counter(f"event {key}" for key in events)
    arrivals = _count_moves(subject, battle, counts)
    counts["repeats"] = len(battle) - len({step.after.key for step in battle})
    branching = np.array([len(step.before.move_codes(safe=True)) for step in battle], int)
    given = [
        math.nan if score is None else score * (1 - 2 * step.before.side)
        for step, score in zip(steps, record.scores or [None] * len(steps), strict=True)
    ]
    openings = tuple(subject.opening_names(steps))
    scores, result = np.array(given[span]), HALF_POINTS[record.result] / 2
    told = story(scores, result)
    if not math.isnan(told.decided):
        decided = round(told.decided * len(battle))
        tactic, ply = deciding_tactic(subject, battle, scores, int(not result), decided)
        moments.append((f"tactic {tactic}", span.start + ply))
    surpluses = [subject.surpluses(step.board.values()) for step in battle]
    placed = placements(subject, battle, scores, surpluses)
    return Summary(ending, openings, counts, branching, told, placed, moments, arrivals)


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
            places = map(subject.game.size.place, (step.origin, step.target))
            counts["distance"] += max(abs(a - b) for a, b in zip(*places, strict=True))
            arrivals[kind, own_view(subject.game, step.target, side)] += 1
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
