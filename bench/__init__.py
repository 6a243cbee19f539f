"""Everything that the `rexlab` command does, as function calls."""

from bench import envs as envs
from search.lazy import lazy_names

_HOMES = {
    "DrawRule": "bench.tournament.settings",
    "Budget": "bench.study.settings",
    "InputError": "search.errors",
    "Opening": "bench.formats.opening",
    "Referee": "bench.tournament.settings",
    "ResignRule": "bench.tournament.settings",
    "SelfPlay": "bench.selfplay.settings",
    "ShardReader": "bench.selfplay.reader",
    "Sprt": "bench.stats.sprt",
    "Spsa": "bench.spsa.settings",
    "run_spsa": "bench.spsa.run",
    "Study": "bench.study.settings",
    "Tournament": "bench.tournament.settings",
    "Training": "bench.training.settings",
    "train": "bench.training.run",
    "Tuning": "bench.tuning.settings",
    "tune": "bench.tuning.tune",
    "estimate": "bench.stats.elo",
    "export_run": "bench.tournament.export",
    "compare": "bench.comparison.compare",
    "compare_mutators": "bench.comparison.compare",
    "make_bot": "bench.bots",
    "make_game": "bench.games",
    "make_pool": "bench.jobs.pool",
    "perft": "search.counting",
    "play": "bench.terminal.play",
    "profile": "bench.profiling.run",
    "rate": "bench.tournament.rate",
    "read_games": "bench.tournament.records",
    "read_profile": "bench.profiling.results",
    "run_selfplay": "bench.selfplay.run",
    "run_study": "bench.study.run",
    "run_tournament": "bench.tournament.run",
    "solve": "bench.endings",
    "view": "bench.viewer.page",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
