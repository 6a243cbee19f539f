"""Every task, and who is measured at it. A new task or peer is a measure and a line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bench.jobs.pool import usable_cores
from bench.profiling import engines, learning, libraries, own, processes
from bench.profiling.trial import Measure


@dataclass(frozen=True)
class Task:
    """A unit that ends in `/s` is a rate. Any other is a cost, of which less is better."""

    unit: str
    own: Measure
    peers: Mapping[str, Measure] = field(default_factory=dict)
    threads: int = 1


_PROGRAMS = {"Stockfish": "stockfish", "Fairy-Stockfish": "fairy-stockfish"}
# A measure that several tasks share is taken once in each round.
_PERFT = {name: engines.perft(program) for name, program in _PROGRAMS.items()}
_SEARCH = {name: engines.search(program) for name, program in _PROGRAMS.items()}
_SEARCH["Stockfish NNUE"] = engines.search("stockfish", nnue=True)
_MCTS = own.search("mcts:time={time}")

TASKS = {
    "perft": Task(
        "leaves/s",
        own.perft(safe=False, listed=False),
        {**_PERFT, "python-chess": libraries.python_chess_perft},
    ),
    "perft-safe": Task("leaves/s", own.perft(safe=True, listed=False), _PERFT),
    "perft-listed": Task("leaves/s", own.perft(safe=False, listed=True), _PERFT),
    "perft-safe-listed": Task("leaves/s", own.perft(safe=True, listed=True), _PERFT),
    "moves": Task("moves/s", own.moves, {"python-chess": libraries.python_chess_moves}),
    "play": Task(
        "moves/s",
        own.play,
        {"python-chess": libraries.python_chess_play, "OpenSpiel": libraries.open_spiel_play},
    ),
    "playouts": Task(
        "plies/s",
        own.playouts,
        {
            "python-chess": libraries.python_chess_playouts,
            "OpenSpiel": libraries.open_spiel_playouts,
        },
    ),
    "alphabeta": Task("nodes/s", own.search("alphabeta:time={time},hash=16"), _SEARCH),
    "mcts": Task("simulations/s", _MCTS),
    "mcts-random": Task(
        "simulations/s",
        own.search("mcts:time={time},rollout=random"),
        {"OpenSpiel": libraries.open_spiel_mcts},
    ),
    "guided": Task(
        "simulations/s",
        learning.guided,
        {"mcts:leaf_depth=0": own.search("mcts:time={time},leaf_depth=0")},
    ),
    "env": Task("steps/s", learning.environment, {"Pgx": learning.pgx_environment}),
    "two-threads": Task(
        "leaves/s", processes.threads(2), {"two processes": processes.two_processes}, 2
    ),
    "all-threads": Task(
        "leaves/s",
        processes.threads(usable_cores()),
        {"one thread": processes.threads(1)},
        usable_cores(),
    ),
    "compile": Task("s", processes.compile_time),
    "memory": Task("MB", processes.memory),
}
