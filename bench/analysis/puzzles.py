"""Finding puzzles in games, and writing them as EPD."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice

from bench.analysis.puzzle import Judge, Puzzle
from bench.formats.output import Output
from bench.formats.stored import find_games
from bench.games import make_game
from bench.jobs.pool import LocalPool, Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.tournament.games import derive_seed
from bench.tournament.records import GameRecord
from bench.viewer.selection import each_game
from search.alphabeta.bot import AlphaBeta
from search.display.presenter import presenter_of
from search.game.base import Game
from search.game.state import State
from search.inputs.arguments import MAX_SEED, whole

log = logging.getLogger("rexlab")

MAX_COUNT, MAX_MOVES = 100_000, 4
GAMES_PER_PUZZLE = 500  # the search is given up after this many, for each puzzle asked for
GAMES_PER_JOB, PLAYER_NODES, MOST_PLIES = 4, 100, 300
Source = int | GameRecord
"""A stored game, or the seed of a new one."""


def puzzles(
    game: str,
    count: int = 10,
    source: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    moves: int = 3,
    seed: int = 0,
    pool: Pool | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Puzzle]:
    """Up to `count` wins in two to `moves` moves, from a file's games or else from new ones."""
    whole("the number of puzzles", count, 1, MAX_COUNT)
    whole("the moves of a puzzle", moves, 2, MAX_MOVES)
    whole("the seed", seed, 0, MAX_SEED)
    rules = make_game(game)
    output = None if out is None else Output(out, ".epd", inputs=(game, source))
    games: Iterator[Source] = (
        (derive_seed(seed, "puzzle", number) for number in range(GAMES_PER_PUZZLE * count))
        if source is None
        else each_game(find_games(source), rules.spec)
    )
    work, found = FindPuzzles(rules.spec, UserFiles.pack(rules, ()), moves), dict[str, Puzzle]()
    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        jobs = iter(lambda: list(islice(games, GAMES_PER_JOB)), [])
        for batch in stack.enter_context(closing(in_order(pool, work, jobs))):
            found |= {puzzle.position: puzzle for puzzle in batch}
            if progress:
                progress(min(len(found), count), count)
            if len(found) >= count:
                break
        else:
            log.warning("The games held only %d puzzles.", len(found))
    chosen = list(found.values())[:count]
    if output and chosen:
        _write_epd(output, rules, chosen)
    elif output:
        log.warning("%s is not written.", output)
    return chosen


@dataclass
class FindPuzzles(Work[list[Source], list[Puzzle]]):
    """Each game gives at most one, its longest, since the others would be much alike."""

    game: str
    user_files: UserFiles
    moves: int

    def open(self) -> None:
        self._game = self.user_files.game(self.game)
        self._judge = Judge(self._game, self.moves)
        # Weak players overlook wins in level positions, which is where the puzzles are.
        self._player = AlphaBeta(nodes=PLAYER_NODES)

    def do(self, job: list[Source]) -> list[Puzzle]:
        found = (filter(None, map(self._judge.puzzle, self._states(source))) for source in job)
        longest = (max(each, key=lambda puzzle: puzzle.win_in, default=None) for each in found)
        return list(filter(None, longest))

    def _states(self, source: Source) -> Iterator[State]:
        if isinstance(source, GameRecord):
            state = self._game.parse(source.start)
            for move in source.moves:
                yield state
                state = state.play_on().play(move)
            yield state
            return
        state = self._game.training_start(source)
        self._player.prepare(self._game)
        self._player.new_game()
        for _ in range(MOST_PLIES):
            if state.outcome:
                return
            yield state
            state = state.play(self._player.choose(state))


def _write_epd(output: Output, game: Game, found: list[Puzzle]) -> None:
    with output.open() as file:
        for number, puzzle in enumerate(found, 1):
            labels = presenter_of(game).labels(game.parse(puzzle.position), puzzle.solution)
            fields = puzzle.position.split()
            counters = []
            if len(fields) == 6:  # a FEN, whose counters are operations in EPD
                fields, counters = fields[:4], [f"hmvc {fields[4]}", f"fmvn {fields[5]}"]
            themes = ", ".join(puzzle.themes).replace('"', "'").replace(";", ",")
            operations = [f"bm {labels[0]}", f"pv {' '.join(labels)}", f'id "{number}"']
            operations += [f'c0 "{themes}"', *counters]
            file.write(f"{' '.join(fields)} {'; '.join(operations)};\n".encode())
