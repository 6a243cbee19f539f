"""Stockfish and Fairy-Stockfish, timed once they are started and have the position."""

import re
from collections.abc import Mapping
from time import monotonic, perf_counter

from bench.formats.variants import without_names
from bench.peers import UCI_VARIANTS, find_program
from bench.players.engine import Engine
from bench.players.uci_text import Option
from bench.profiling.positions import CHESS, LEAVES_A_SECOND, depth_for
from bench.profiling.trial import Burst, Measure, Missing, Ready, Trial

PATIENCE_SECONDS = 600
OPTIONS = {"threads": "1", "hash": "16"}
VARIANTS = {spec: name for name, spec in UCI_VARIANTS.items()}
VARIANTS[
    "chess:start=rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1,"
    "files=6,ranks=6,promotions=QRN,double_step=false"
] = "losalamos"


class Peer:
    """An engine that plays the trial's game if it offers it, and otherwise chess."""

    def __init__(self, program: str, trial: Trial, nnue: bool = False) -> None:
        path = find_program(program)
        if path is None:
            raise Missing(f"there is no program {program} (apt-get install {program})")
        self._program, self._engine = program, Engine([path])
        trial.cleanup.callback(self._engine.quit)
        greeting = self.ask("uci", "uciok")
        offered = {option.name.lower(): option for option in map(Option.parse, greeting) if option}
        options = {**OPTIONS, "use nnue": str(nnue).lower()}
        variant = VARIANTS.get(spec := without_names(trial.game.spec), spec)
        self.positions: Mapping[str, str] = CHESS
        if "uci_variant" in offered and variant in offered["uci_variant"].choices:
            options["uci_variant"] = variant
            self.positions = {phase: state.position for phase, state in trial.states.items()}
        for name in options.keys() & offered.keys():
            self.ask(f"{offered[name].command(options[name])}\nisready", "readyok")
        name = next((line[8:] for line in greeting if line.startswith("id name ")), program)
        self.note = f"{name}, playing {options.get('uci_variant', 'chess')}"
        if nnue:
            if "evalfile" not in offered:
                raise Missing(f"{name} has no NNUE")
            self.note += " with NNUE"

    def ask(self, text: str, last: str) -> list[str]:
        """The replies, up to the one that starts with `last`."""
        deadline, lines = monotonic() + PATIENCE_SECONDS, list[str]()
        try:
            self._engine.send(text, deadline)
            while not (lines and lines[-1].startswith(last)):
                lines.append(self._engine.receive(deadline))
        except (EOFError, TimeoutError):
            raise Missing(f"{self._program} gave no answer to {text.split()[0]!r}") from None
        return lines

    def perft(self, position: str, depth: int) -> tuple[int, float]:
        self.ask(f"position fen {position}\nisready", "readyok")
        started = perf_counter()
        total = self.ask(f"go perft {depth}", "Nodes searched")[-1]
        return int(total.split()[-1]), perf_counter() - started

    def search(self, position: str, seconds: float) -> tuple[int, float]:
        """The nodes and the time of its last report, so by its own clock."""
        self.ask(f"ucinewgame\nposition fen {position}\nisready", "readyok")
        lines = self.ask(f"go movetime {max(1, round(seconds * 1000))}", "bestmove")
        reports = re.findall(r"\bnodes (\d+).* time (\d+)", "\n".join(lines))
        if not reports and seconds < 5:  # it was stopped before its first report
            return self.search(position, 2 * seconds)
        if not reports:
            raise Missing(f"{self._program} does not report its nodes")
        return int(reports[-1][0]), max(int(reports[-1][1]), 1) / 1000


def perft(program: str) -> Measure:
    def measure(trial: Trial) -> Ready:
        peer = Peer(program, trial)

        def burst(position: str) -> Burst:
            leaves = LEAVES_A_SECOND * trial.seconds
            depth = depth_for(leaves, lambda depth: peer.perft(position, depth)[0])
            return lambda: peer.perft(position, depth)

        return trial.rates(peer.positions, burst, peer.note)

    return measure


def search(program: str, nnue: bool = False) -> Measure:
    def measure(trial: Trial) -> Ready:
        peer = Peer(program, trial, nnue)
        return trial.rates(
            peer.positions, lambda position: lambda: peer.search(position, trial.share), peer.note
        )

    return measure
