"""What a scaling run finds. Ranges are 95% intervals, and a bound that is not known is infinite."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    """One bot at one budget. `player` is its name in the games."""

    bot: str
    budget: float | None
    player: str
    seconds: float | None
    """The mean time that a move took. None if it never moved."""
    elo: float
    elo_low: float
    elo_high: float
    forfeits: int


@dataclass(frozen=True)
class Slope:
    """The Elo that a bot gains each time that its measured time doubles."""

    bot: str
    elo_per_doubling: float
    low: float
    high: float


@dataclass(frozen=True)
class Curves:
    """The first row is rated 0."""

    game: str
    rows: tuple[Point, ...]
    slopes: tuple[Slope, ...]
    games: int
    folder: str
