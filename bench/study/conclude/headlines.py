"""A measure at each strength of the players, and whether it has settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bench.study.conclude.verdicts import FEWEST_OPENINGS
from search.study.estimates import ELO, SHARE, Estimate
from search.study.wording import in_a_row, sentence_case, span

ALWAYS = ("white_score", "draw_rate", "length", "doubling_elo")  # headlines of every game
FEWEST_LEVELS = 3
MARGINS, RELATIVE_MARGIN = {ELO: 100, SHARE: 0.1}, 0.15
SETTLED, MOVING, UNSURE = "settled", "still moving", "too few games to tell"


@dataclass(frozen=True)
class Curve:
    """`levels` are by the limit of a move, weakest first, and so are the control's."""

    game: str
    key: str
    label: str
    levels: Mapping[float, Estimate]
    control: Mapping[float, Estimate] = field(default_factory=dict)

    @property
    def strongest(self) -> Estimate:
        return [*self.levels.values()][-1]

    @property
    def trend(self) -> str:
        """By the change between the two strongest levels.

        It has settled if that change may be none, and cannot be large.
        """
        if len(self.levels) < FEWEST_LEVELS or self.strongest.openings < FEWEST_OPENINGS:
            return UNSURE
        *_, weaker, strongest = self.levels.values()
        low, high = strongest.minus(weaker).interval
        if low * high > 0:
            return MOVING
        size = abs(strongest.value)
        margin = min(MARGINS.get(strongest.unit, RELATIVE_MARGIN * size), size / 2)
        return SETTLED if max(-low, high) <= margin else UNSURE

    def detail(self, control: str) -> str:
        numbers = in_a_row([*self.levels.values()])
        text = f"{sentence_case(self.label)} is {numbers} ({span(self.strongest)})"
        if self.control:
            text += f", against {in_a_row([*self.control.values()])} in {control}"
        verdict = {SETTLED: " It has settled.", MOVING: " It is still moving.", UNSURE: ""}
        return f"{text}.{verdict[self.trend]}"
