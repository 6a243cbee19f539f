"""When to stop deepening on a clock: sooner while the best move is clear, later while it is not."""

from search.bots.base import Choice

# No depth is begun past this part of a move's share of the clock, times three factors.
BASE = 0.7
BY_STABILITY = (1.9, 1.3, 1.05, 0.92, 0.85, 0.8)  # by the depths for which the move has stood
EFFORT_OFFSET, EFFORT_SCALE = 1.55, 1.25  # less the part of the nodes that the best move took
FALL_SCORE, MAX_FALL = 150, 0.5  # each so much score lost since the last depth doubles the time
SETTLED_DEPTH = 5  # before this the factors are noise


class TimeManager:
    """It hears of each depth of one search."""

    def __init__(self, share: float) -> None:
        self._share, self._stable = share, 0
        self._last: Choice | None = None

    def enough(self, choice: Choice, effort: float, seconds: float) -> bool:
        """Whether to stop after `seconds`. `effort` is the best move's part of the nodes."""
        last, self._last = self._last or choice, choice
        self._stable = self._stable + 1 if choice.move == last.move else 0
        factor = BASE
        if (choice.depth or 0) >= SETTLED_DEPTH:
            fall = ((last.score or 0) - (choice.score or 0)) / FALL_SCORE
            factor *= BY_STABILITY[min(self._stable, len(BY_STABILITY) - 1)]
            factor *= (EFFORT_OFFSET - effort) * EFFORT_SCALE * (1 + min(max(fall, 0), MAX_FALL))
        return seconds > factor * self._share
