"""Marking the mistakes of stored games by the expected score that they gave away."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from bench.bots import make_bot
from bench.formats.output import Output
from bench.formats.pgn import PgnGame
from bench.formats.pgn_export import add_comment, add_mistakes, game_tags, record_tree
from bench.formats.pgn_tree import tree_of
from bench.formats.stored import find_games
from bench.games import make_game
from bench.jobs.pool import LocalPool, Pool, in_order
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.tournament.records import GameRecord, Mistake
from bench.viewer.pgn import eval_comment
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
    spec = game and make_game(game).spec
    (records, total, _), originals = Selection(index, limit=limit).read_with_sources(source, spec)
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
        as_pgn = output.path.suffix.lower() == ".pgn"
        with output.open() as written:
            for original, record in zip(originals, games, strict=True):
                written.write(_marked_pgn(original, record) if as_pgn else record.line())
    return Annotated(tuple(games), total, str(output) if output else None)


def _marked_pgn(original: GameRecord | PgnGame, record: GameRecord) -> bytes:
    """All that the game held, with the judge's scores and marks added."""
    if isinstance(original, GameRecord):
        tree = record_tree(replace(original, game=record.game), "?")
    else:
        tree = tree_of(original)
        if record.game not in (original.spec, f"{original.spec}+pass"):  # --game has named it
            tags = game_tags(record.game, record.start).items()
            tree.tags += [(name, value) for name, value in tags if tree.tag(name) is None]
    first = make_game(record.game).parse(record.start).side
    judged = zip(tree.root.main_line(), record.scores or (), record.depths or (), strict=False)
    for ply, (node, score, depth) in enumerate(judged):
        add_comment(node, eval_comment(score or 0, depth, (first + ply) % 2))
    add_mistakes(tree, record)
    return tree.text().encode(errors="replace")


@dataclass
class _Annotate(Work[GameRecord, GameRecord]):
    bot: str
    user_files: UserFiles
    least_loss: float

    def do(self, record: GameRecord) -> GameRecord:
        try:
            reached = [self.user_files.game(record.game).parse(record.start)]
            for move in record.moves:
                reached.append(unclaimed(reached[-1]).play(move))
        except InputError as error:
            raise InputError(f"game {record.index} cannot be replayed: {error}") from None
        with closing(self.user_files.bot(self.bot)) as bot:
            bot.prepare(reached[0].game)
            bot.new_game()
            return self._marked(bot, record, reached)

    def _marked(self, bot: Bot, record: GameRecord, reached: list[State]) -> GameRecord:
        states, end = list(map(unclaimed, reached)), reached[-1].outcome
        if end and record.result in (end.result, "*"):
            states[-1] = reached[-1]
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
            # If the move played has passed over a draw, then so must the other.
            other, passed_over = state.play(analysis.best), states[ply + 1] is not reached[ply + 1]
            better = _look(bot, unclaimed(other) if passed_over else other)
            loss = expected_score(_for_last_mover(better)) - played
            if loss >= self.least_loss:
                line = (analysis.best, *better.pv)[:LINE_PLIES]
                mistakes.append(Mistake(ply, move, analysis.best, round(loss, 3), line))
        depths = [analysis.depth for analysis in found[1:]]
        return replace(record, scores=[*scores], depths=depths, nodes=None, mistakes=mistakes)


def unclaimed(state: State) -> State:
    """A draw that the players passed over counts for nothing, so its counts begin again."""
    if state.play_on() is state:
        return state
    packed = state.packed.copy()
    packed["clock"] = 0
    return State.of(state.game, packed).play_on()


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
