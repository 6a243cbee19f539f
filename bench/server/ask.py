"""What a request may hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from bench.tournament.records import GameRecord

MOST_PLIES, MOST_LINES = 3000, 5
Moves = Annotated[list[str], Meta(max_length=MOST_PLIES)]


@dataclass(frozen=True)
class PageNode:
    """`parent` is a place in the list of nodes. `before` is said before the move."""

    parent: Annotated[int, Meta(ge=0)] = 0
    move: str = ""
    comments: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    nags: list[Annotated[int, Meta(ge=0)]] = field(default_factory=list)


@dataclass(frozen=True)
class PageTree:
    """The root is the first node. The main line stops at `end`, whatever follows that."""

    game: str
    start: str
    names: tuple[str, str]
    nodes: Annotated[list[PageNode], Meta(min_length=1)]
    end: Annotated[int, Meta(ge=0)]
    tags: list[tuple[Annotated[str, Meta(pattern=r"\A\w[\w+#=:-]*\Z")], str]] = field(
        default_factory=list
    )
    escapes: list[Annotated[str, Meta(pattern=r"\A%[^\r\n]*\Z")]] = field(default_factory=list)
    result: Literal["1-0", "0-1", "1/2-1/2"] | None = None
    reason: str = ""


@dataclass(frozen=True)
class Ask:
    """Every request has this form, and each answer reads the fields that it needs."""

    game: str = ""
    start: str = ""
    moves: Moves = field(default_factory=list)
    line: Moves = field(default_factory=list)
    """Moves to try after `moves`, in any notation that the game reads."""
    bot: str = ""
    lines: Annotated[int, Meta(ge=1, le=MOST_LINES)] = 1
    number: Annotated[int, Meta(ge=0, le=2**53)] = 0
    """A seed, or a place in a list."""
    side: Annotated[int, Meta(ge=0, le=1)] = 0
    replies: Annotated[list[str], Meta(max_length=100)] = field(default_factory=list)
    skip: bool = False
    """Whether a draft is left to chance."""
    text: str = ""
    record: GameRecord | None = None
    trees: list[PageTree] = field(default_factory=list)
