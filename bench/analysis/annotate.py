"""Marking the mistakes of stored games by the expected score that they gave away."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from bench.bots import make_bot
from bench.formats.output import Output
from bench.formats.pgn_export import pgn
from bench.formats.stored import find_games
from bench.games import make_game
from bench.jobs.pool import LocalPool, Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.tournament.records import GameRecord, Mistake
from bench.viewer.selection import DEFAULT_LIMIT, Selection
from search.bots.base import WIN_SCORE, Analysis, Bot, expected_score
from search.game.state import State
from search.inputs.errors import InputError, within

BOT = "alphabeta:nodes=100000"
LEAST_LOSS = 0.1
LINE_PLIES = 10  # of the better line


@dataclass(frozen=True)
class Annotated:
    """`games` have their `mistakes`, and the annotator's `scores` in place of the players'."""

    games: tuple[GameRecord, ...]
    total: int
    out: str | None


def annotate(
    file: str | os.PathLike[str],
    bot: str = BOT,
    out: str | os.PathLike[str] | None = None,
    *,
    least_loss: float = LEAST_LOSS,
    index: str | None = None,
    limit: int = DEFAULT_LIMIT,
    game: str | None = None,
    pool: Pool | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Annotated:
    """Annotate the first `limit` games with the `index`, of a run or a PGN file.

    `out` ends in .jsonl or .pgn. A mistake gives away at least `least_loss`, where a win is 1.
    """
    within("the least loss of a mistake", least_loss, 0.01, 1)
    source = find_games(file)
    output = None if out is None else Output(out, ".jsonl", ".pgn", inputs=(source, bot, game))
    records, total, _ = Selection(index, limit=limit).read(source, game and make_game(game).spec)
    files: dict[str, bytes] = {}
    for rules in map(make_game, {record.game for record in records}):
        make_bot(bot).check(rules)
        files |= UserFiles.pack(rules, [bot]).files
    games: list[GameRecord] = []
    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        work = _Annotate(bot, UserFiles(files), least_loss)
        for record in stack.enter_context(closing(in_order(pool, work, records))):
            games.append(record)
            if progress:
                progress(len(games), len(records))
    if output:
        _write(output, games)
    return Annotated(tuple(games), total, str(output) if output else None)


def _write(output: Output, games: list[GameRecord]) -> None:
    as_pgn = output.path.suffix.lower() == ".pgn"
    with output.open() as file:
        for record in games:
            file.write(pgn(record, "?").encode(errors="replace") if as_pgn else record.line())


@dataclass
class _Annotate(Work[GameRecord, GameRecord]):
    bot: str
    user_files: UserFiles
    least_loss: float

    def do(self, record: GameRecord) -> GameRecord:
        try:
            states = [self.user_files.game(record.game).parse(record.start)]
            for move in record.moves:
                states[-1:] = [states[-1].play_on(), states[-1].play_on().play(move)]
        except InputError as error:
            raise InputError(f"game {record.index} cannot be replayed: {error}") from None
        with closing(self.user_files.bot(self.bot)) as bot:
            bot.prepare(states[0].game)
            bot.new_game()
            return self._marked(bot, record, states)

    def _marked(self, bot: Bot, record: GameRecord, states: list[State]) -> GameRecord:
        # From the end, so that each search finds in its table what the game went on to show.
        found = [_look(bot, state) for state in reversed(states)][::-1]
        scores, mistakes = [_for_last_mover(analysis) for analysis in found[1:]], []
        for ply, (state, analysis) in enumerate(zip(states[:-1], found, strict=False)):
            move, played = state.spell(record.moves[ply]), expected_score(scores[ply])
            if (
                move == analysis.best
                or expected_score(analysis.score or 0) - played < self.least_loss
            ):
                continue
            # Both moves are now judged by a search of the position after them.
            better = _look(bot, state.play(analysis.best))
            loss = expected_score(_for_last_mover(better)) - played
            if loss >= self.least_loss:
                line = (analysis.best, *better.pv)[:LINE_PLIES]
                mistakes.append(Mistake(ply, move, analysis.best, round(loss, 3), line))
        depths = [analysis.depth for analysis in found[1:]]
        return replace(record, scores=[*scores], depths=depths, nodes=None, mistakes=mistakes)


def _look(bot: Bot, state: State) -> Analysis:
    if state.outcome:
        winner = state.outcome.winner
        score = 0 if winner is None else WIN_SCORE if winner == state.side else -WIN_SCORE
        return Analysis("", (), None, None, 0.0, score, 0 if score else None)
    analysis = bot.analyse(state)
    if analysis.score is None:
        raise InputError(f"{bot.name} gives no score, so it cannot annotate")
    return analysis


def _for_last_mover(analysis: Analysis) -> int:
    """A proven end is one ply further away for the side that has just moved."""
    score = -(analysis.score or 0)
    return score if analysis.win_in is None else score - (1 if score > 0 else -1)
