"""Self-play for `train` and `tune`: many quick games, each move with its search's score."""

from dataclasses import dataclass
from typing import NamedTuple

from bench.jobs.user_files import UserFiles
from bench.jobs.worker import Work
from bench.tournament.games import derive_seed
from bench.training.shards import Games, joined
from search.alphabeta.bot import AlphaBeta
from search.evaluation.network import Network, variant_of

MAX_PLIES = 400
HARD_LIMIT = 5  # times the soft limit of nodes
# A game is left as a draw once its scores have stayed this level for so many plies.
LEVEL_SCORE, LEVEL_PLIES, LEVEL_FROM_PLY = 15, 20, 60
# And as a win once one side has led by this much, but for the few that teach how to finish.
WON_SCORE, WON_PLIES, ONE_PLAYED_OUT_IN = 800, 6, 8


class Player(NamedTuple):
    """Alpha-beta that begins no depth past `nodes`."""

    network: Network
    nodes: int

    def bot(self) -> AlphaBeta:
        return AlphaBeta(soft_nodes=self.nodes, nodes=HARD_LIMIT * self.nodes, net=self.network)


class Played(NamedTuple):
    """A job's games, and the first player's points in each."""

    numbers: range
    games: Games
    points: list[float]


@dataclass
class PlayGames(Work[range, Played]):
    """Two players play each opening twice, with colours swapped. One plays it against itself."""

    game: str
    user_files: UserFiles
    players: tuple[Player, ...]
    seed: int

    def open(self) -> None:
        self._game = self.user_files.game(self.game)
        self._bots = [player.bot() for player in self.players]
        for bot in self._bots:
            bot.prepare(self._game)
        # Only the scores of a network that learnt this game say how likely a win is.
        own = variant_of(self._game)
        self._may_resign = all(net.hidden and net.variant == own for net, _ in self.players)

    def do(self, job: range) -> Played:
        games, points = zip(*map(self._play, job), strict=True)
        return Played(job, joined(games), list(points))

    def _play(self, number: int) -> tuple[Games, float]:
        opening, first_side = divmod(number, len(self._bots))
        start = state = self._game.training_start(derive_seed(self.seed, "opening", opening))
        for bot in self._bots:
            bot.new_game()
        moves, scores, level, winner = list[int](), list[int](), 0, None
        may_resign = self._may_resign and opening % ONE_PLAYED_OUT_IN
        while state.outcome is None and len(moves) < MAX_PLIES:
            side = state.side
            move, score, _, _ = self._bots[(side - first_side) % len(self._bots)].think(state)
            moves.append(self._game.read_move(state.packed, move))
            scores.append(score or 0)
            state = state.play(move)
            level = level + 1 if abs(scores[-1]) <= LEVEL_SCORE else 0
            if level >= LEVEL_PLIES and len(moves) >= LEVEL_FROM_PLY:
                break
            if may_resign and abs(scores[-1]) >= WON_SCORE and _is_decided(scores):
                winner = side ^ (scores[-1] < 0)
                break
        winner = state.outcome.winner if state.outcome else winner
        game = Games.of(start.position, moves, scores, _points_of(0, winner))
        return game, _points_of(first_side, winner)


def _is_decided(scores: list[int]) -> bool:
    leads = [score * (-1) ** ply for ply, score in enumerate(scores[-WON_PLIES:])]
    return len(leads) == WON_PLIES and (min(leads) >= WON_SCORE or max(leads) <= -WON_SCORE)


def _points_of(side: int, winner: int | None) -> float:
    return 0.5 if winner is None else float(winner == side)
