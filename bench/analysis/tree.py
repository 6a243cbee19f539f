"""A tree of opening lines: its scores by minimax, the games from its leaves, and where it grows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from search.inputs.errors import InputError
from search.storage.atomic import atomic_file
from search.storage.checked import parse_json

FORMAT = 1
TREE_FILE = "tree.json"
MAX_PLIES = 200  # of a line
PLY_COST = 8  # score: a line one ply longer is as interesting as one that is this much worse

Moves = tuple[str, ...]


@dataclass
class Node:
    """A move, with what a search found for its player and the games that were begun after it."""

    score: int
    pv: Moves
    """The line that the search expected after the move."""
    results: list[int] = field(default_factory=lambda: [0, 0, 0])
    """Black's wins, the draws and White's wins."""
    ends: bool = False
    replies: dict[str, Node] = field(default_factory=dict)

    @property
    def value(self) -> int:
        return -max(reply.value for reply in self.replies.values()) if self.replies else self.score

    def all_results(self) -> list[int]:
        rows = [self.results, *(reply.all_results() for reply in self.replies.values())]
        return [sum(column) for column in zip(*rows, strict=True)]

    def ranked(self) -> list[tuple[str, Node]]:
        return sorted(self.replies.items(), key=lambda item: -item[1].value)

    def best_line(self) -> Moves:
        if not self.replies:
            return self.pv
        move, reply = self.ranked()[0]
        return (move, *reply.best_line())

    def leaves(self, moves: Moves = (), cost: int = 0) -> Iterator[tuple[int, Moves, Node]]:
        """Each with what both sides gave up to reach it, and a cost for its length."""
        if not self.replies:
            yield cost, moves, self
        ranked = self.ranked()
        for move, reply in ranked:
            given_up = ranked[0][1].value - reply.value
            yield from reply.leaves((*moves, move), cost + given_up + PLY_COST)


@dataclass(frozen=True)
class OpeningMove:
    """`score` is for the mover. The games are all those that were begun in the move's subtree."""

    move: str
    score: int
    games: int
    white_score: float | None
    draw_rate: float | None
    pv: Moves


@dataclass
class Tree:
    format: int
    game: str
    start: str
    moves: Moves
    """From `start` to the root."""
    searched: int = 0
    root: Node = field(default_factory=lambda: Node(0, ()))

    def after(self, moves: Moves = ()) -> list[OpeningMove]:
        """The moves that the tree has after a line from its root, best first."""
        node, found = self.root, []
        for move in moves:
            node = node.replies.get(move, Node(0, ()))
        for move, reply in node.ranked():
            _, draws, wins = results = reply.all_results()
            games = sum(results)
            white, drawn = ((wins + draws / 2) / games, draws / games) if games else (None, None)
            line = move, *reply.best_line()
            found.append(OpeningMove(move, reply.value, games, white, drawn, line))
        return found

    def save(self, folder: Path) -> None:
        with atomic_file(folder / TREE_FILE) as file:
            file.write(msgspec.json.encode(self) + b"\n")


def read_tree(folder: Path) -> Tree:
    path = folder / TREE_FILE
    if not path.exists():
        raise InputError(f"{folder} has no {TREE_FILE}: make one with `rexlab openings`")
    return parse_json(path.read_bytes(), Tree, path, FORMAT, depth=2 * MAX_PLIES + 10)
