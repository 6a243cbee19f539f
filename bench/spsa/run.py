"""A run of SPSA: playing the pairs of games, and keeping their results so that it resumes."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from bench.bots import make_bot
from bench.games import make_game
from bench.jobs.folder import RunFolder, default_folder, read_run
from bench.jobs.pool import LocalPool, Pool
from bench.jobs.user_files import UserFiles
from bench.jobs.worker import JobFailed, Work
from bench.players.equipment import fit_referee
from bench.players.outside import TIME_FORFEIT, OutsideBot, programs_of
from bench.spsa.settings import Parameter, Spsa
from bench.spsa.steps import Walk
from bench.tournament.games import derive_seed
from bench.tournament.records import FORFEIT
from bench.tournament.referee import play_game
from bench.tournament.settings import Referee
from search.alphabeta.bot import AlphaBeta
from search.alphabeta.searcher import Searcher
from search.game.base import Game
from search.inputs.errors import InputError, unknown
from search.inputs.settings import split_settings
from search.storage.atomic import atomic_file
from search.storage.checked import checked, read_json

LEADS_FILE = "leads.json"
# A round's pairs are played side by side from the same values. Long runs have larger rounds.
ROUNDS, PAIRS_PER_ROUND = 100, (4, 256)


@dataclass(frozen=True)
class TunedBot:
    """`bot` is the spec with the tuned `values` in it."""

    folder: str
    games: int
    bot: str
    start: dict[str, float]
    values: dict[str, float]


@dataclass
class PlayPair(Work[tuple[int, list[str]], tuple[int, int]]):
    """Two bots play one opening with each colour. The result is the first's wins less losses."""

    game: str
    user_files: UserFiles
    seed: int
    referee: Referee

    def do(self, job: tuple[int, list[str]]) -> tuple[int, int]:
        (pair, specs), game, lead = job, self.user_files.game(self.game), 0
        seed = derive_seed(self.seed, "opening", pair)
        with ExitStack() as stack:
            bots = [stack.enter_context(closing(self.user_files.bot(spec))) for spec in specs]
            for bot in bots:
                bot.prepare(game)
            for side, order in enumerate((bots, bots[::-1])):
                played = play_game(*game.opening(seed), order, [seed, seed + 1], self.referee)
                if played.termination == FORFEIT and played.outcome.reason != TIME_FORFEIT:
                    raise JobFailed(
                        f"{specs[side ^ (played.outcome.winner == 0)]}: {played.detail}"
                    )
                lead += {None: 0, side: 1}.get(played.outcome.winner, -1)
        return pair, lead


def run_spsa(
    spsa: Spsa,
    out: str | os.PathLike[str] | None = None,
    pool: Pool | None = None,
    progress: Callable[[int], object] = lambda games: None,
) -> TunedBot:
    """Tune a bot's settings. The same call on the same folder resumes."""
    game, pairs = make_game(spsa.game), spsa.games // 2
    parameters = _parameters(spsa, game, out)
    walk = Walk(parameters, pairs, spsa.rate, spsa.seed)
    start = walk.settings()
    ends = ({p.name: getattr(p, end) for p in parameters} for end in ("low", "high"))
    extremes = [make_bot(_with(spsa.bot, values)) for values in ends]
    for bot in extremes:
        bot.check(game)
    user_files = UserFiles.pack(game, [spsa.bot])
    # The steps depend on the length of the run, so `pairs` keeps it from being extended.
    settings = {**asdict(spsa), "game": game.spec, "pairs": pairs, "files": user_files.digests}
    settings["parameters"] = list(map(asdict, parameters))
    programs = programs_of(extremes)
    path = default_folder(f"{game.name}-spsa", settings, programs) if out is None else out
    folder = RunFolder(path, "spsa", settings, programs)
    # An outside bot tells its ranges only once it runs. Ours compiles here, before the workers.
    outside = [bot for bot in extremes if isinstance(bot, OutsideBot)]
    for bot in (*outside, make_bot(_with(spsa.bot, start))):
        with closing(bot):
            bot.prepare(game)
    with ExitStack() as stack:
        stack.enter_context(folder)
        pool = pool or stack.enter_context(LocalPool())
        leads = _read_leads(folder.path / LEADS_FILE)
        work = PlayPair(
            game.spec, user_files, spsa.seed, fit_referee(spsa.referee, game, [spsa.bot])
        )
        size = min(max(pairs // ROUNDS, PAIRS_PER_ROUND[0]), PAIRS_PER_ROUND[1])
        for first in range(0, pairs, size):
            numbers = range(first, min(first + size, pairs))
            if len(leads) < numbers.stop:
                jobs = [(n, [_with(spsa.bot, rival) for rival in walk.rivals(n)]) for n in numbers]
                leads[first:] = [lead for _, lead in sorted(pool.run(work, jobs))]
                with atomic_file(folder.path / LEADS_FILE) as file:
                    file.write(msgspec.json.encode(leads))
                progress(2 * len(leads))
            for number in numbers:
                walk.learn(number, leads[number])
        values = walk.settings()
        folder.note(finished=True, values=values)
    return TunedBot(str(folder.path), spsa.games, _with(spsa.bot, values), start, values)


def _parameters(spsa: Spsa, game: Game, out: str | os.PathLike[str] | None) -> list[Parameter]:
    """A run that has begun keeps the constants and the limits that it began with."""
    known: dict[str, Parameter] = {}
    usual = list[str]()
    if isinstance(bot := make_bot(spsa.bot), Searcher):
        values, own = bot.constants(game), bot.own_constants
        for name, constant in bot.known_constants.items():
            if name not in own or isinstance(bot, AlphaBeta):
                kind = int if constant.is_whole else float
                known[name] = Parameter(name, *map(kind, (values[name], *constant[1:3])))
        usual = [name for name in known if name not in own] or list(known)
    if run := out and read_run(Path(out).expanduser()):
        begun = checked(run["settings"].get("parameters", []), list[Parameter], out)
        known, usual = known | {p.name: p for p in begun}, [p.name for p in begun] or usual
    if not (spsa.parameters or usual):
        raise InputError("say what to tune, as in --tune NAME=START,LOW,HIGH")

    def parameter(given: Parameter | str) -> Parameter:
        if isinstance(given, Parameter) or "=" in given:
            return given if isinstance(given, Parameter) else Parameter.parse(given)
        if (name := given.strip().lower()) not in known:
            raise unknown("constant", given, known)
        return known[name]

    found = list(map(parameter, spsa.parameters or usual))
    if len({p.name.lower() for p in found}) < len(found):
        raise InputError("a setting is to be tuned twice")
    return found


def _with(spec: str, values: Mapping[str, float]) -> str:
    kind, _, text = spec.partition(":")
    tuned = {name.lower() for name in values}
    kept = {key: value for key, value in split_settings(text).items() if key.lower() not in tuned}
    return f"{kind}:{','.join(f'{key}={value}' for key, value in {**kept, **values}.items())}"


def _read_leads(path: Path) -> list[int]:
    return read_json(path, list[int]) if path.exists() else []
