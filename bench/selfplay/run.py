"""The coordinator of self-play: hands out the games that no shard holds, and stores the shards."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from bench.bots import make_bot
from bench.games import make_game
from bench.jobs.folder import RUN_FILE, RunFolder, default_folder
from bench.jobs.pool import LocalPool, Pool
from bench.jobs.user_files import UserFiles
from bench.players.outside import programs_of
from bench.selfplay.settings import SelfPlay
from bench.selfplay.shards import damaged, read_arrays, shard_name, shards_in
from bench.selfplay.work import PlayShards
from bench.tournament.run import Progress
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file

log = logging.getLogger("rexlab")

SHARDS, SHARD_GAMES = 32, 256  # by default a run has this many shards, until they are this large
_PER_GAME = ("starts", "opening_plies", "moves", "results", "reasons")


@dataclass(frozen=True)
class Stored:
    """All that a folder holds. `seconds` is the time that this call played."""

    games: int
    positions: int
    shards: int
    seconds: float
    folder: str


def run_selfplay(
    settings: SelfPlay,
    out: str | os.PathLike[str] | None = None,
    pool: Pool | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Stored:
    """Play the games that the folder `out` does not hold yet.

    Without a pool, one worker for each core is started for this call.
    """
    game = make_game(settings.game)
    (bot := make_bot(settings.bot)).check(game)
    programs = programs_of([bot])
    plies = game.opening_plies if settings.opening_plies is None else settings.opening_plies
    if settings.max_plies <= plies:
        raise InputError(f"--max-plies leaves no move after the opening's {plies} plies")
    work = PlayShards(
        replace(settings, game=game.spec, opening_plies=plies), UserFiles.pack(game, [settings.bot])
    )
    described = {**asdict(work.settings), "files": work.user_files.digests}
    del described["shard_games"]  # it may change when a run is resumed
    folder = RunFolder(
        default_folder(f"{game.name}-selfplay", described, programs) if out is None else out,
        "selfplay",
        described,
        programs,
    )
    if shards_in(folder.path) and not (folder.path / RUN_FILE).exists():
        raise InputError(f"{folder.path} has shards but no {RUN_FILE}: choose another --out")
    with closing(replace(work)) as trial:  # compiles once for all workers, and tries the bot
        trial.open()

    with ExitStack() as stack:
        pool = pool or stack.enter_context(LocalPool())
        stack.enter_context(folder)
        for draft in folder.path.glob(".shard-*.tmp"):  # of a run that was killed
            draft.unlink()
        held = shards_in(folder.path)
        games, shards = sum(map(len, held)), len(held)
        positions = _count_positions(held, work.settings)
        if games:
            log.info("%s already holds %s games.", folder.path, f"{games:,}")
        size = settings.shard_games or min(-(-settings.games // SHARDS), SHARD_GAMES)
        report, began = progress or (lambda _: None), perf_counter()
        report(Progress(games, settings.games, None))
        with closing(pool.run(work, _missing(held, settings.games, size))) as results:
            for shard in results:
                with atomic_file(folder.path / shard_name(shard.games)) as file:
                    file.write(shard.content)
                games, positions = games + len(shard.games), positions + shard.positions
                shards += 1
                report(Progress(games, settings.games, None))
        folder.note(finished=True)
    return Stored(games, positions, shards, perf_counter() - began, str(folder.path))


def _count_positions(held: dict[range, Path], settings: SelfPlay) -> int:
    """Read every shard through, and refuse one that is damaged or is not of this run."""
    for earlier, later in pairwise(held):
        if later.start < earlier.stop:
            raise InputError(
                f"{held[earlier]} and {held[later].name} both hold game {later.start}: "
                "move one of them out of the folder"
            )
    positions = 0
    for games, path in held.items():
        actions, game, offsets, numbers, *columns = read_arrays(
            path, "actions", "game", "game_offsets", "game_numbers", *_PER_GAME
        )
        if games.stop > settings.games or str(game) != settings.game:
            raise InputError(f"{path} is from another run: move it out of the folder")
        if numbers.tolist() != list(games):
            raise damaged(path, "it holds other games than its name says")
        if {column.shape for column in columns} != {numbers.shape} or offsets.size != len(
            games
        ) + 1:
            raise damaged(path, "its arrays hold different numbers of games")
        positions += len(actions)
    return positions


def _missing(held: Iterable[range], games: int, size: int) -> Iterator[range]:
    """The gaps between the shards, cut at multiples of `size` as an unbroken run's are."""
    first = 0
    for shard in (*held, range(games, games)):
        while first < min(shard.start, games):
            end = min(first - first % size + size, shard.start, games)
            yield range(first, end)
            first = end
        first = max(first, shard.stop)
