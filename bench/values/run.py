"""Playing the rounds of `rexlab values` until the values settle, and storing them."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, astuple, dataclass, fields
from itertools import chain
from pathlib import Path

import msgspec

from bench.bots import make_bot
from bench.formats.output import write_result
from bench.games import make_game
from bench.jobs.apply import Task, apply
from bench.jobs.folder import RunFolder
from bench.jobs.pool import LocalPool, Pool
from bench.jobs.user_files import UserFiles
from bench.players.equipment import equipped, takes_scoring
from bench.stats.tally import HALF_POINTS
from bench.tournament.export import csv_table
from bench.tournament.records import read_games
from bench.tournament.run import Progress, run_tournament, without_notices
from bench.tournament.settings import Tournament
from bench.training.equip import trained_scorings
from bench.values.armies import Armies
from bench.values.pricing import Prices, rounds
from bench.values.settings import Valuing
from search.definition import definition_of
from search.study.estimates import Estimate
from search.study.marks import letter_of

FORMAT = 1
FILES = ("values.json", "values.csv")
SETTLED_CHANGE, SETTLED_WIDTH = 0.03, 0.2  # of a value: its change in a round, and its interval


@dataclass(frozen=True)
class Value:
    """`pawns` is in the game's unit, and None if the games do not tell."""

    letter: str
    name: str
    pawns: float | None
    pawns_low: float | None
    pawns_high: float | None


@dataclass(frozen=True)
class Values:
    """One of the piece `unit` adds `unit_worth` to its side's expected score."""

    game: str
    bot: str
    unit: str
    unit_worth: float | None
    pieces: tuple[Value, ...]
    games: int
    rounds: int
    settled: bool
    folder: str


def run_values(
    valuing: Valuing,
    out: str | os.PathLike[str],
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Values:
    """Play what the folder `out` does not hold yet, and write the values there."""
    game, bot = make_game(valuing.game), valuing.bot
    make_bot(bot).check(game)
    subject = definition_of(game).subject_for(game)
    kinds = subject.priced_kinds
    # A folder extends to more `games`, which here come by more rounds.
    most, files = valuing.games * valuing.rounds, UserFiles.pack(game, [bot]).digests
    settings = {"game": game.spec, "bot": bot, "games": most, "round_games": valuing.games}
    settings |= {"training_games": valuing.training_games, "seed": valuing.seed, "files": files}
    folder, played = RunFolder(out, "values", settings), 0
    Armies(subject).check()

    def report(inner: Progress) -> None:
        if progress:
            progress(Progress(played + inner.games, most, None))

    def play(name: str, positions: Sequence[str]) -> list[float]:
        match = Tournament(
            game.spec, [bot] * 2, len(positions), valuing.seed, positions, paired=False
        )
        with without_notices():
            run_tournament(match, folder.path / name, pool, progress=report)
        return [HALF_POINTS[r.result] / 2 for r in read_games(folder.path / name, in_order=True)]

    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        stack.enter_context(folder)
        size = valuing.training_games * takes_scoring(bot)
        if scoring := trained_scorings([game], size, folder.path, pool).get(game.spec):
            bot = equipped(bot, scoring)
        found, settled = list[Prices](), False

        def draw(_: str, task: Task, seeds: list[int]) -> Iterable[str]:
            return chain.from_iterable(apply(pool, game, "eval=rules", task, seeds))

        each = rounds(subject, draw, play, valuing.games, valuing.seed)
        while len(found) < valuing.rounds and not settled:
            found.append(last := next(each))
            played, settled = last.games, len(found) > 1 and _has_settled(*found[-2:])
        pieces = (Value(letter_of(subject, k), k.name, *_range(last.values[k])) for k in kinds)
        values = Values(
            game.spec, bot, kinds[0].name, _range(last.unit_worth)[0], tuple(pieces), played,
            len(found), settled, str(folder.path),
        )  # fmt: skip
        _save(values)
        folder.note(finished=True)
    return values


def _has_settled(before: Prices, now: Prices) -> bool:
    return all(
        abs(value.value - before.values[kind].value) <= SETTLED_CHANGE * abs(value.value)
        and value.interval[1] - value.interval[0] <= SETTLED_WIDTH * abs(value.value)
        for kind, value in now.values.items()
    )


def _range(found: Estimate) -> tuple[float | None, float | None, float | None]:
    return (found.value, *found.interval) if found.known else (None, None, None)


def _save(values: Values) -> None:
    figures = {key: value for key, value in asdict(values).items() if key != "folder"}
    stored = msgspec.json.format(msgspec.json.encode({"format": FORMAT, **figures}))
    table = csv_table([[each.name for each in fields(Value)], *map(astuple, values.pieces)])
    for name, content in zip(FILES, (stored, table), strict=True):
        write_result(Path(values.folder), name, content)
