"""Finding puzzles in games, and writing them as EPD."""

from __future__ import annotations

import logging
import os
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice, takewhile

from bench.analysis.puzzle import WINNING_SCORE, Judge, Puzzle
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
from search.game.codes import WIN_SCORE
from search.game.state import State
from search.inputs.arguments import MAX_SEED, whole

log = logging.getLogger("rexlab")

MAX_COUNT, MAX_MOVES = 100_000, 4
GAMES_PER_PUZZLE = 500  # the search is given up after this many, for each puzzle asked for
GAMES_PER_JOB, PLAYER_NODES, MOST_PLIES = 4, 25, 120
LEAD = 100  # score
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
        else each_game(find_games(source), rules)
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
            log.warning("The games held too few puzzles: %d.", len(found))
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
    stopped: Callable[[], bool] = bool
    """It is asked between positions. By default it never stops."""

    def open(self) -> None:
        self._game = self.user_files.game(self.game)
        self._judge = Judge(self._game, self.moves)
        self._player = AlphaBeta(nodes=PLAYER_NODES)

    def do(self, job: list[Source]) -> list[Puzzle]:
        longest = (max(self._in(source), key=lambda p: p.win_in, default=None) for source in job)
        return list(filter(None, longest))

    def _in(self, source: Source) -> Iterator[Puzzle]:
        states = self._stored(source) if isinstance(source, GameRecord) else self._promising(source)
        return filter(
            None, map(self._judge.puzzle, takewhile(lambda _: not self.stopped(), states))
        )

    def _stored(self, record: GameRecord) -> Iterator[State]:
        state = self._game.parse(record.start)
        for move in record.moves:
            yield state
            state = state.play_on().play(move)
        yield state

    def _promising(self, seed: int) -> Iterator[State]:
        """Puzzles lie in level positions with exposed kings, so whoever leads plays at random."""
        state, rng = self._game.training_start(seed), random.Random(seed)
        self._player.prepare(self._game)
        self._player.new_game()
        for _ in range(MOST_PLIES):
            if state.outcome or self.stopped():
                return
            choice = self._player.think(state)
            score = choice.score or 0
            # A side that is far ahead has other ways to win.
            if not WINNING_SCORE <= score < WIN_SCORE - MOST_PLIES and self._judge.is_promising(
                state
            ):
                yield state
            leads = score > LEAD and state.safe_moves
            state = state.play(rng.choice(state.safe_moves) if leads else choice.move)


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
