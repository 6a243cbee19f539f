"""What a worker does for the trainer: plays games, and labels their quiet positions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.tournament.games import derive_seed
from bench.training.samples import Samples, joined
from search.alphabeta.bot import AlphaBeta
from search.evaluation.network import Network
from search.evaluation.quiet import quiet_rows
from search.game.codes import LOGIT_SCORE
from search.game.state import State

Player = Network | str
"""A network, or the name of linear weights."""

LAMBDA = 0.9  # for each ply, as in TD(λ)
DISCOUNT = 0.998  # for each ply. A nearer win is worth more, so a won position shows the way on
OWN_SCORE = 0.3  # the part of a label that is the position's own search
MAX_PLIES = 400
HARD_LIMIT = 5  # times the soft limit of nodes
# A game is left as a draw once its scores have stayed this level for so many plies.
LEVEL_SCORE, LEVEL_PLIES, LEVEL_FROM_PLY = 15, 20, 60
# And as a win once one side has led by this much, but for the few that teach how to finish.
WON_SCORE, WON_PLIES, ONE_PLAYED_OUT_IN = 800, 6, 8


class Played(NamedTuple):
    """The games' samples, and the first player's points in each."""

    games: range
    samples: Samples
    points: list[float]


@dataclass
class PlayGames(Work[range, Played]):
    """Two players play each opening twice, with colours swapped. One plays it against itself.

    They search `nodes` a move, or else for `seconds`.
    """

    game: str
    user_files: UserFiles
    players: tuple[Player, ...]
    linear: np.ndarray
    """The packed weights whose score the network that is trained adds to."""
    seed: int
    nodes: int
    seconds: float | None = None

    def open(self) -> None:
        self._game = self.user_files.game(self.game)
        self._bots = [self._bot(player) for player in self.players]

    def _bot(self, player: Player) -> AlphaBeta:
        name, network = (None, player) if isinstance(player, Network) else (player, None)
        if self.seconds:
            bot = AlphaBeta(time=self.seconds, hash=1, eval=name, net=network)
        else:
            bot = AlphaBeta(
                soft_nodes=self.nodes, nodes=HARD_LIMIT * self.nodes, eval=name, net=network
            )
        bot.prepare(self._game)
        return bot

    def do(self, job: range) -> Played:
        samples, points = zip(*map(self._play, job), strict=True)
        return Played(job, joined(samples), list(points))

    def _play(self, number: int) -> tuple[Samples, float]:
        opening, first_side = divmod(number, len(self._bots))
        state = self._game.training_start(derive_seed(self.seed, "opening", opening))
        for bot in self._bots:
            bot.new_game()
        states, moves, scores, level = list[State](), list[str](), list[int](), 0
        # Only a network's score is known to say how likely a win is.
        may_resign = opening % ONE_PLAYED_OUT_IN and all(
            isinstance(p, Network) for p in self.players
        )
        winner = None
        while state.outcome is None and len(moves) < MAX_PLIES:
            move, score, _, _ = self._bots[(state.side - first_side) % len(self._bots)].think(state)
            states.append(state)
            moves.append(move)
            scores.append(score or 0)
            state = state.play(move)
            level = level + 1 if abs(scores[-1]) <= LEVEL_SCORE else 0
            if level >= LEVEL_PLIES and len(moves) >= LEVEL_FROM_PLY:
                break
            if may_resign and abs(scores[-1]) >= WON_SCORE and _is_decided(scores):
                winner = states[-1].side ^ (scores[-1] < 0)
                break
        winner = state.outcome.winner if state.outcome else winner
        targets = labels(np.array(scores), points_of(states[-1].side, winner))
        quiet, active = quiet_rows(states, moves, self.linear)
        return Samples(*active, targets[quiet]), points_of(first_side, winner)


def _is_decided(scores: list[int]) -> bool:
    leads = [score * (-1) ** ply for ply, score in enumerate(scores[-WON_PLIES:])]
    return len(leads) == WON_PLIES and (min(leads) >= WON_SCORE or max(leads) <= -WON_SCORE)


def points_of(side: int, winner: int | None) -> float:
    return 0.5 if winner is None else float(winner == side)


def labels(scores: np.ndarray, last_movers_points: float) -> np.ndarray:
    """Each mover's expected score: the outcome, passed back through the searches on the way to it.

    A blunder long after a position then adds little noise to what is learnt about it.
    """
    leads = np.tanh(scores / (2 * LOGIT_SCORE)).tolist()
    ahead, found = 2 * last_movers_points - 1, []
    for lead in reversed(leads):
        ahead = LAMBDA * ahead + (1 - LAMBDA) * lead
        found.append(OWN_SCORE * lead + (1 - OWN_SCORE) * ahead)
        ahead *= -DISCOUNT
    return ((np.array(found[::-1]) + 1) / 2).astype(np.float32)
