"""Growing a tree of the best opening lines, by deep search and games from its leaves."""

from __future__ import annotations

import heapq
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from bench.analysis.tree import (
    FORMAT,
    MAX_PLIES,
    TREE_FILE,
    Moves,
    Node,
    OpeningMove,
    Tree,
    read_tree,
)
from bench.formats.output import Output
from bench.formats.pgn_export import pgn
from bench.games import make_game
from bench.jobs.folder import RunFolder, default_folder, read_run
from bench.jobs.pool import LocalPool, Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.stats.tally import HALF_POINTS
from bench.tournament.records import GameRecord
from bench.tournament.referee import play_game
from bench.tournament.settings import DrawRule, Referee, ResignRule
from search.alphabeta.bot import MAX_NODES, AlphaBeta
from search.bots.base import require_turn
from search.definition import definition_of
from search.game.state import State
from search.inputs.arguments import MAX_SEED, whole

POSITIONS, NODES, MAX_POSITIONS = 32, 3_000_000, 10_000
ROUND = 4  # leaves that are searched side by side. The tree does not depend on the workers
ROOT_MOVES, OTHER_MOVES = 10, 3
ROOT_GAMES, OTHER_GAMES = 6, 2  # after each move
NODES_PER_GAME_NODE = 1500  # a game's move gets this small a part of a position's search
_REFEREE = Referee(ResignRule(600, 3), DrawRule(15, 8, 30), 400)


@dataclass(frozen=True)
class Openings:
    """The root's moves, best first. `positions` is how many the tree has searched."""

    moves: tuple[OpeningMove, ...]
    positions: int
    folder: str


def openings(
    game: str,
    position: str | None = None,
    moves: str = "",
    out: str | os.PathLike[str] | None = None,
    *,
    positions: int = POSITIONS,
    nodes: int = NODES,
    book: str | os.PathLike[str] | None = None,
    seed: int = 0,
    pool: Pool | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Openings:
    """Grow the tree in `out` until it has searched `positions`, and write its lines to `book`."""
    whole("the number of positions", positions, 1, MAX_POSITIONS)
    whole("nodes", nodes, 1, MAX_NODES // ROOT_MOVES)
    whole("the seed", seed, 0, MAX_SEED)
    rules = make_game(game)
    output = None if book is None else Output(book, ".pgn", ".epd", inputs=[game])
    start = state = rules.start(seed) if position is None else rules.parse(position)
    line = []
    for move in moves.split():
        line.append(state.spell(move))
        state = state.play(move)
    require_turn(state)
    tree, files = Tree(FORMAT, rules.spec, start.position, tuple(line)), UserFiles.pack(rules, ())
    # A folder takes a larger `games` and no other change, so that is what holds the tree's size.
    settings = {"game": rules.spec, "start": tree.start, "moves": line, "nodes": nodes}
    settings |= {"games": positions, "files": files.digests}
    home = default_folder(f"{rules.name}-openings", settings) if out is None else out
    if held := read_run(Path(home).expanduser()):
        settings["games"] = max(positions, held["settings"]["games"])
    folder = RunFolder(home, "openings", settings)
    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        stack.enter_context(folder)
        tree = read_tree(folder.path) if (folder.path / TREE_FILE).exists() else tree
        work = _Search(rules.spec, files, tree.start, tree.moves, nodes)
        while tree.searched < positions and _grow(tree, pool, work):
            tree.save(folder.path)
            if progress:
                progress(min(tree.searched, positions), positions)
        folder.note(finished=True)
    if output:
        _write_book(output, tree, start)
    return Openings(tuple(tree.after()), tree.searched, str(folder.path))


def _grow(tree: Tree, pool: Pool, work: _Search) -> bool:
    """Search the leaves that best play is likeliest to reach, and say whether there were any."""
    open_ = (leaf for leaf in tree.root.leaves() if not leaf[2].ends and len(leaf[1]) < MAX_PLIES)
    leaves = heapq.nsmallest(ROUND, open_, key=lambda leaf: leaf[:2])
    with closing(in_order(pool, work, [moves for _, moves, _ in leaves])) as results:
        for replies, (_, _, leaf) in zip(results, leaves, strict=True):
            leaf.replies, tree.searched = replies, tree.searched + 1
    return bool(leaves)


@dataclass
class _Search(Work[Moves, dict[str, Node]]):
    game: str
    user_files: UserFiles
    start: str
    moves: Moves
    nodes: int

    def open(self) -> None:
        game = self.user_files.game(self.game)
        self._root = game.parse(self.start).play_all(self.moves)
        self._subject = definition_of(game).subject_for(game)

    def do(self, job: Moves) -> dict[str, Node]:
        count, games = (OTHER_MOVES, OTHER_GAMES) if job else (ROOT_MOVES, ROOT_GAMES)
        state, found = self._root.play_all(job), {}
        for line in AlphaBeta(nodes=self.nodes * count // OTHER_MOVES).analyse(state, count).lines:
            after = state.play(line.move)
            pv = self._through_setup(after, line.pv[1:])
            found[line.move] = node = Node(line.score or 0, pv, ends=after.outcome is not None)
            # The bots are deterministic, so each game has a limit of its own.
            for number in range(0 if node.ends else games):
                bots = [AlphaBeta(nodes=self._game_nodes + 37 * number + side) for side in (0, 1)]
                result = play_game(after, (), bots, [0, 0], _REFEREE).outcome.result
                node.results[HALF_POINTS[result]] += 1
        return found

    @property
    def _game_nodes(self) -> int:
        return self.nodes // NODES_PER_GAME_NODE + 50

    def _through_setup(self, state: State, pv: Moves) -> Moves:
        """A line goes on to the first move of the battle, so that it shows the whole set-up."""
        bot, state = AlphaBeta(nodes=10 * self._game_nodes), state.play_all(pv)
        while not state.outcome and self._subject.is_setting_up(state):
            pv += (bot.choose(state),)
            state = state.play(pv[-1])
        return pv


def _write_book(output: Output, tree: Tree, start: State) -> None:
    """Every line that leaves the game open, the likeliest first."""
    leaves = sorted(leaf[:2] for leaf in tree.root.leaves() if not leaf[2].ends)
    as_pgn = output.path.suffix.lower() == ".pgn"
    with output.open() as file:
        for number, (_, moves) in enumerate(leaves):
            line = [*tree.moves, *moves]
            record = GameRecord(
                number, number, tree.game, "?", "?", tree.start, line, "*", "opening"
            )
            text = f"{start.play_all(line).position}\n"
            file.write((pgn(record, "?") if as_pgn else text).encode())
