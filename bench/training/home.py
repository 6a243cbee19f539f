"""The files of a run of the trainer: its folder, and the network that it publishes."""

import os
from pathlib import Path

import numpy as np

from bench.formats.output import Name, Output
from bench.games import make_game
from bench.training.checkpoint import Checkpoint, Generation, read_checkpoint
from bench.training.samples import Shard
from bench.training.settings import Training
from bench.training.shards import Games, write_shard
from bench.training.start import Start
from search.evaluation.network import Network, read_network
from search.inputs.errors import InputError
from search.storage.atomic import atomic_file


class Home:
    """Making one changes nothing on disk, and refuses an `out` that the run must not replace."""

    def __init__(self, training: Training, out: Name) -> None:
        self.game, self.out = make_game(training.game), Path(os.path.expanduser(out))
        self._inputs = training.game, training.start
        self.folder = Path(f"{self.out}.training")
        self._start_file = self.folder / "start.nnue"
        self.read()
        self._output()

    def read(self) -> None:
        self.done: Checkpoint = read_checkpoint(self.folder)
        self.shards = [self._shard(*numbered) for numbered in enumerate(self.done.shards)]

    def save(self) -> None:
        self.done.save(self.folder)

    def keep_start(self, start: Start) -> None:
        if start.network:
            _write(self._start_file, start.network)
        self.done.start = start.source
        self.save()

    def start(self) -> Start:
        """The start as it was when the run began. Its file, or the default, may have changed."""
        network = read_network(self._start_file) if self._start_file.exists() else None
        return Start(str(self.done.start), network)

    def add_shard(self, games: Games) -> None:
        shard = self._shard(len(self.shards), len(games.moves))
        write_shard(shard.path, games)
        self.shards.append(shard)
        self.done.shards.append(shard.positions)

    def add_generation(self, step: Generation, network: Network) -> None:
        _write(self._file(step), network)
        self.done.curve.append(step)

    def network(self, step: Generation) -> Network:
        return read_network(self._file(step))

    def publish(self, network: Network) -> None:
        self._output().write(network.to_bytes())

    def _output(self) -> Output:
        return Output(self.out, inputs=self._inputs, replaces=self._holds)

    def _holds(self, file: Path) -> bool:
        """Whether a file is a network that this run published, and so can give again."""
        if not self.done.start:
            return False
        try:
            found = read_network(file)
        except InputError:
            return False
        start = self.start()
        commands = start.network.commands if start.network else ()
        if commands not in (found.commands, found.commands[:-1]):
            return False
        files = (self.network(step) for step in reversed(self.done.curve))
        return _same_value(found, start.player(self.game)) or any(
            _same_value(found, network) for network in files
        )

    def _shard(self, number: int, positions: int) -> Shard:
        return Shard(self.game, self.folder / f"shard-{number:05}.npz", positions)

    def _file(self, step: Generation) -> Path:
        shape = f"-{step.hidden}{'' if step.linear else '-alone'}" if step.trial else ""
        return self.folder / f"generation-{step.number:03}{shape}.nnue"


def _same_value(first: Network, second: Network) -> bool:
    tables = (np.array_equal(table, second.tables[name]) for name, table in first.tables.items())
    return first.linear == second.linear and all(tables)


def _write(path: Path, network: Network) -> None:
    with atomic_file(path) as file:
        file.write(network.to_bytes())
