"""Where a task's time goes. Each sample counts for one part, so the shares add up to 1."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from time import process_time

from bench.profiling.frames import Frame, frames_at
from bench.profiling.results import Part
from bench.profiling.sampler import sample_stacks
from search.compiler.symbols import title_of
from search.game import rules
from search.game.base import Game
from search.kernel.parts import PARTS

GENERATING, PLAYING, JUDGING = "generating moves", "playing moves", "checks and endings"
EVALUATING, TABLE, ORDERING = "evaluating", "the table", "ordering moves"
OWN, PYTHON = "the algorithm itself", "Python and libraries"

# What the functions of the game interface are for.
_INTERFACE = {
    GENERATING: ("all_moves", "safe_moves", "noisy_moves", "count_all", "count_safe"),
    PLAYING: ("play", "pass_turn", "derive"),
    JUDGING: ("in_check", "stuck", "dead", "draws_apply"),
    EVALUATING: ("terms", "phase"),
    TABLE: ("key",),
    ORDERING: ("exchange", "checking_squares"),
}
# And the modules of the searches, by their names. The first that matches counts.
_MODULES = {
    JUDGING: re.compile(r"search\.game\.judge\.(?!sensible_moves)"),
    TABLE: re.compile(r"search\.(alphabeta\.table\.|mcts\.graph\.(find|add_node)$)"),
    ORDERING: re.compile(r"search\.(alphabeta\.(ordering|ranks|history)\.|.*(policy|\.prior$))"),
    EVALUATING: re.compile(r"search\.evaluation\."),
}


def break_down(
    game: Game, task: str, jobs: Iterable[Callable[[], object]], seconds: float
) -> list[Part]:
    """Run warm jobs in turn for some seconds of CPU time. The largest part comes first."""

    def work() -> None:
        end = process_time() + seconds
        while process_time() < end:
            for job in jobs:
                job()

    stacks, frames, name = sample_stacks(work), cache(frames_at), _namer(game)
    counts = Counter(name([frame for at in stack for frame in frames(at)]) for stack in stacks)
    groups = Counter(part.partition(":")[0] for part in counts.elements())
    return [
        Part(game.spec, task, part, samples / len(stacks), samples)
        for group, _ in groups.most_common()
        for part, samples in counts.most_common()
        if part.partition(":")[0] == group
    ]


def _namer(game: Game) -> Callable[[Sequence[Frame]], str]:
    purposes = {
        title_of(function): purpose
        for purpose, names in _INTERFACE.items()
        for name in names
        for function in (getattr(game.rules, name), getattr(rules, name))
        if callable(function)
    }

    @cache
    def purpose_of(title: str) -> str | None:
        matching = (purpose for purpose, module in _MODULES.items() if module.match(title))
        return purposes.get(title) or next(matching, None)

    def name(frames: Sequence[Frame]) -> str:
        """The innermost function that has a purpose decides."""
        for depth, frame in enumerate(frames):
            if (purpose := purpose_of(frame.title)) == GENERATING:
                pieces = filter(None, map(_piece_of, frames[: depth + 1]))
                return f"{GENERATING}: {next(pieces, 'the rest')}"
            if purpose:
                return purpose
        return OWN if frames else PYTHON

    return name


def _piece_of(frame: Frame) -> str | None:
    names = PARTS.get(frame.title, ())
    if len(names) == 1:
        return names[0]
    return names[frame.turn] if names and frame.turn is not None else None
