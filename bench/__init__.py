"""Everything that the `rexlab` command does, as function calls."""

from typing import TYPE_CHECKING

from bench import envs as envs
from search.lazy import lazy_names

if TYPE_CHECKING:
    from bench.analysis.annotate import annotate
    from bench.analysis.openings import openings
    from bench.analysis.puzzles import puzzles
    from bench.bots import make_bot
    from bench.comparison.compare import compare, compare_mutators
    from bench.endings import solve
    from bench.formats.opening import Opening
    from bench.games import make_game
    from bench.jobs.pool import make_pool
    from bench.profiling.results import read_profile
    from bench.profiling.run import profile
    from bench.scaling.run import run_scaling
    from bench.scaling.settings import Scaling
    from bench.selfplay.reader import ShardReader
    from bench.selfplay.run import run_selfplay
    from bench.selfplay.settings import SelfPlay
    from bench.server.app import serve
    from bench.spsa.run import run_spsa
    from bench.spsa.settings import Spsa
    from bench.stats.elo import estimate
    from bench.stats.sprt import Sprt
    from bench.study.run import run_study
    from bench.study.settings import Budget, Study
    from bench.sweep.run import run_sweep
    from bench.sweep.settings import Sweep
    from bench.terminal.play import play
    from bench.tournament.export import export_run
    from bench.tournament.rate import rate
    from bench.tournament.rebuild import read_tournament
    from bench.tournament.records import read_games
    from bench.tournament.run import run_tournament
    from bench.tournament.settings import DrawRule, Referee, ResignRule, Tournament
    from bench.training.run import train
    from bench.training.settings import Training
    from bench.tuning.settings import Tuning
    from bench.tuning.tune import tune
    from bench.values.run import run_values
    from bench.values.settings import Valuing
    from bench.viewer.page import view
    from search.game.perft import perft
    from search.inputs.errors import InputError
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "Budget",
    "DrawRule",
    "InputError",
    "Opening",
    "Referee",
    "ResignRule",
    "Scaling",
    "SelfPlay",
    "ShardReader",
    "Sprt",
    "Spsa",
    "Study",
    "Sweep",
    "Tournament",
    "Training",
    "Tuning",
    "Valuing",
    "annotate",
    "compare",
    "compare_mutators",
    "estimate",
    "export_run",
    "make_bot",
    "make_game",
    "make_pool",
    "openings",
    "perft",
    "play",
    "profile",
    "puzzles",
    "rate",
    "read_games",
    "read_profile",
    "read_tournament",
    "run_scaling",
    "run_selfplay",
    "run_spsa",
    "run_study",
    "run_sweep",
    "run_tournament",
    "run_values",
    "serve",
    "solve",
    "train",
    "tune",
    "view",
]
