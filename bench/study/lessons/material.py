"""Which material wins, from solved endings."""

from collections.abc import Iterator
from typing import NamedTuple

from bench.endings import endings_of
from bench.study.lessons.base import GeneralLesson
from search.inputs.errors import InputError
from search.solver import census, values
from search.solver.probe import Prober
from search.solver.tablebase import Tablebase
from search.study.analyst import Analyst
from search.study.exhibits import Cell, Lesson, Support, Table
from search.study.experiment import Evidence
from search.study.trials import Survey
from search.study.wording import listed

SURVEY, SHOWN_PLIES = "endings", 21
ENOUGH = 0.9  # of the best piece's wins


class Solved(NamedTuple):
    """The shares of positions that White wins, with the move and without, and one of its wins."""

    positions: int
    moving: float
    waiting: float
    position: str | None
    line: list[str]


def solve(analyst: Analyst, text: str) -> Solved | None:
    """None for an ending that the game's rules do not have, or that cannot be solved."""
    try:
        endings = endings_of(analyst.game)
        material, tablebase = endings.read(text), Tablebase(endings)
        table = tablebase.table(material)
    except InputError:
        return None
    white, black = census.count(table, 0), census.count(table, 1)
    if not (white.positions and black.positions):
        return None
    shares = white.wins / white.positions, black.losses / black.positions
    position, line = None, list[str]()
    lengths = range(min(white.longest_win or 0, SHOWN_PLIES), 0, -1)
    wins = (table.placement_with(0, values.WON + values.PLY * n) for n in lengths)
    if (placement := next((found for found in wins if found is not None), None)) is not None:
        prober = Prober(tablebase)
        answer = prober.answer(prober.position(material, placement))
        position, line = answer.position, list(answer.pv)
    return Solved(white.positions + black.positions, *shares, position, line)


class Material(GeneralLesson):
    def trials(self) -> dict[str, Survey]:
        endings = list(self.subject.endings.values())
        return {SURVEY: Survey(solve, endings)} if endings else {}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Lesson]:
        found = zip(self.subject.endings, evidence.found.get(SURVEY, ()), strict=False)
        solved = {name: Solved(*each) for name, each in found if each}
        ranked = sorted(solved, key=lambda name: -solved[name].waiting)
        if not ranked or not (position := solved[ranked[0]].position):
            return
        best, defence = solved[ranked[0]], self.subject.defence
        winning = [name for name in ranked if solved[name].moving or solved[name].waiting]
        shares = [f"{_percent(solved[name].waiting)} with {name}" for name in winning]
        text = (
            f"This is how often one piece wins against {defence}, even when the other side moves "
            f"first: {listed(shares)}."
        )
        enough = [name for name in ranked if solved[name].waiting > ENOUGH * best.waiting]
        if hopeless := [name for name in ranked if name not in winning]:
            text += f" You can never win with {listed(hopeless, 'or')}."
        support = (
            f"Tables of all {sum(each.positions for each in solved.values()):,} positions prove "
            f"it, leaving the 100-ply draw aside. The diagram wins in {len(best.line)} plies."
        )
        rows: list[list[Cell]] = [
            [name, _percent(solved[name].moving), _percent(solved[name].waiting)] for name in ranked
        ]
        columns = ["you have", "won, if you move first", "won, if you move second"]
        yield Lesson(
            "material",
            f"In the last ending, keep {listed(enough or ranked[:1], 'or')}",
            text,
            evidence.game.parse(position),
            best.line,
            Support("table", support),
            [Table("endings", f"Positions won against {defence}", columns, rows)],
            shows=lambda steps: getattr(steps[-1].after.outcome, "winner", None) == 0,
        )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0.0005 < share < 0.1 else f"{share:.0%}"
