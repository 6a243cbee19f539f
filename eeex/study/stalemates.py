"""What becomes of chess's stalemates by a queen or a rook, where the tie can be declined."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eeex.game import make
from search.definition import definition_of
from search.game.state import State
from search.solver import values
from search.solver.probe import Prober
from search.solver.tablebase import Tablebase
from search.study.analyst import Analyst
from search.study.exhibits import Lesson, Support
from search.study.experiment import Evidence, Experiment
from search.study.steps import Step
from search.study.trials import Survey

SURVEY, MATERIALS = "stalemates", ["KQvK", "KRvK"]


class Count(NamedTuple):
    """The stalemates of an ending in chess, those that are lost in EEEX, and the quickest loss."""

    stalemates: int
    lost: int
    position: str | None
    line: list[str]


def count(analyst: Analyst, text: str) -> Count:
    chess, eeex = make("chess", {}, ()), analyst.game
    theirs, ours = (Tablebase(definition_of(game).endings_for(game)) for game in (chess, eeex))
    material, placing, probing = theirs.endings.read(text), Prober(theirs), Prober(ours)
    table = theirs.table(material).at(np.arange(2 << 6 * len(material.pieces)))
    drawn = np.flatnonzero(table == values.DRAWN).tolist()
    states = (State.of(chess, placing.position(material, index)) for index in drawn)
    stalemates = [state.position for state in states if state.outcome]
    answers = (probing.answer(eeex.pack(position)) for position in stalemates)
    lost = sorted((a for a in answers if a.value == "loss"), key=lambda answer: len(answer.pv))
    example = (lost[0].position, list(lost[0].pv)) if lost else (None, [])
    return Count(len(stalemates), len(lost), *example)


def _loses_from_stalemate(steps: Sequence[Step]) -> bool:
    start, outcome = steps[0].before, steps[-1].after.outcome
    return not start.safe_moves and outcome is not None and outcome.winner == 1 - start.side


class Stalemates(Experiment):
    def trials(self) -> dict[str, Survey]:
        return {SURVEY: Survey(count, MATERIALS)}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Lesson]:
        queen, rook = (Count(*found) for found in evidence.found[SURVEY])
        if not queen.position:
            return
        share = "most" if 2 * queen.lost > queen.stalemates else "some"
        text = (
            "A stalemated king must still move. Taking it would only tie, so leave it, play on and "
            "mate it. As the defender, do not count on a stalemate to save you."
        )
        support = (
            f"Solved tables show that {queen.lost:,} of the {queen.stalemates:,} stalemates of "
            f"king and queen against king are lost, and {rook.lost:,} of {rook.stalemates:,} with "
            "a rook."
        )
        yield Lesson(
            "stalemate",
            f"Do not count on stalemate: {share} by a queen still win",
            text,
            evidence.game.parse(queen.position),
            queen.line,
            Support("table", support),
            shows=_loses_from_stalemate,
        )
