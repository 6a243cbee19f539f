"""Finding the position that shows a move best, among the moments at which it was played."""

from collections.abc import Sequence
from typing import NamedTuple

from search.game.board import SIDE_NAMES
from search.game.state import State
from search.study.analyst import Outlook, weigh
from search.study.exhibits import Support
from search.study.experiment import DEEP, Evidence, Moment, Scale
from search.study.subject import move_name
from search.study.trials import Survey

FEWEST, MOST, GAMES_EACH = 4, 40, 80  # candidates, and the experiments' games that pay for one
NODES = DEEP // 4  # times the main games'


class Example(NamedTuple):
    state: State
    line: Sequence[str]
    support: Support
    moment: Moment


def candidates(scale: Scale, evidence: Evidence, moments: Sequence[Moment]) -> Survey:
    """A survey that weighs the move at each of the first moments against the best other move."""
    count = min(max(scale.games // GAMES_EACH, FEWEST), MOST)
    replays = (evidence.replay(moment, 1) for moment in moments[:count])
    return Survey(weigh, [[at.position, moves[0], NODES * scale.nodes] for at, moves in replays])


def clearest(
    scale: Scale, evidence: Evidence, moments: Sequence[Moment], survey: str
) -> Example | None:
    """The candidate whose move gains most, if any gains."""
    weighed = [[Outlook(*each) for each in pair] for pair in evidence.found.get(survey, ())]
    gains = [good.expected - other.expected for good, other in weighed]
    if max(gains, default=0) <= 0:
        return None
    place = gains.index(max(gains))
    (state, _), (good, other) = evidence.replay(moments[place], 0), weighed[place]
    text = (
        f"In the diagram, a search of {NODES * scale.nodes:,} nodes expects "
        f"{SIDE_NAMES[state.side]} to score {good.expected:.0%} after "
        f"{move_name(state, good.line[0])}, and {other.expected:.0%} after the best other move."
    )
    return Example(state, good.line, Support("search", text), moments[place])
