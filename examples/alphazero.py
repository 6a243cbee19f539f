"""AlphaZero on the CPU, with Gumbel search: a small network learns a game from its rules alone.

python examples/alphazero.py --minutes 20 --out runs/az
rexlab tournament jurassic network:file=examples/alphazero.py,weights=runs/az/network.pt greedy
"""

import argparse
import copy
import csv
import json
import tempfile
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import nn

from bench import InputError, make_bot
from bench.envs import BatchEnv, make_encoding
from bench.stats.elo import measure
from search import Guidance, GuidedSearch

CHANNELS, BLOCKS = 16, 2
SELF_PLAY = Guidance(sims=8, considered=4, noise=True)
PLIES = 16  # that each game advances between two rounds of training
MAX_PLIES = 300
DISCOUNT, LAMBDA = 0.99, 0.8
WIDTH = 96  # the moves stored for a position. Very few have more
WINDOW = 16  # the rounds of self-play that training draws from
REUSE = 4  # how often each position is learnt from
BATCH, LEARNING_RATE = 256, 3e-3
FILES = ("network.pt", "curve.csv", "curve.svg", "results.json")
# Twice as fast where the CPU has the instructions, and far slower where it does not.
BFLOAT16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def convolution(inputs, outputs):
    return nn.Conv2d(inputs, outputs, 3, padding=1)


class Network(nn.Module):
    """A residual tower. Actions that are no plane of squares, the long chains, get only a bias."""

    def __init__(self, encoding, channels=CHANNELS):
        super().__init__()
        self.register_buffer("scale", torch.tensor(1 / encoding.highest, dtype=torch.float32))
        self.stem = convolution(len(encoding.planes), channels)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                convolution(channels, channels), nn.ReLU(), convolution(channels, channels)
            )
            for _ in range(BLOCKS)
        )
        self.moves = nn.Conv2d(channels, encoding.move_planes, 1)
        others = encoding.actions - encoding.squares * encoding.move_planes
        self.others = nn.Parameter(torch.zeros(others))
        self.value = nn.Sequential(nn.Linear(channels, 64), nn.ReLU(), nn.Linear(64, 1))
        self.to(memory_format=torch.channels_last)

    def forward(self, observations):
        with torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16):
            x = observations.contiguous(memory_format=torch.channels_last) * self.scale
            x = self.stem(x).relu_()
            for block in self.blocks:
                x = (x + block(x)).relu_()
            moves, pooled = self.moves(x).flatten(1), x.sum((2, 3))
        logits = torch.cat([moves.float(), self.others.expand(len(x), -1)], 1)
        return logits, self.value(pooled.float() / 8).tanh()[:, 0]

    @torch.inference_mode()
    def evaluate(self, observations, masks):
        """What the search calls: numpy in, numpy out."""
        logits, values = self(torch.from_numpy(observations))
        return logits.numpy(), values.numpy()


def load(game, weights):
    """What the `network` bot calls."""
    if weights is None:
        raise InputError("this network needs weights=FILE, such as runs/az/network.pt")
    stored = torch.load(weights, weights_only=True)
    network = Network(make_encoding(game), channels=len(stored["stem.weight"]))
    network.load_state_dict(stored)
    return network.evaluate


def self_play(env, search):
    """Advance every game, and return observations, legal actions, policies and value targets."""
    observations = np.empty((PLIES, *env.observations.shape), np.uint8)
    legal = np.full((PLIES, env.size, WIDTH), -1, np.int16)
    policies = np.zeros((PLIES, env.size, WIDTH), np.float32)
    values, rewards, done = np.empty((3, PLIES, env.size), np.float32)
    for ply in range(PLIES):
        found = search.run(env)
        observations[ply], values[ply] = env.observations, found.values
        width = min(found.legal.shape[1], WIDTH)
        legal[ply, :, :width] = found.legal[:, :width]
        policies[ply, :, :width] = found.policies[:, :width]
        _, _, rewards[ply], done[ply] = env.step(found.actions)
    # TD(λ): a position is worth a blend of its search and of what came next, so no game need end.
    values[-1] = np.where(done[-1], rewards[-1], values[-1])
    for ply in reversed(range(PLIES - 1)):
        later = (1 - LAMBDA) * values[ply] - LAMBDA * DISCOUNT * values[ply + 1]
        values[ply] = np.where(done[ply], rewards[ply], later)
    return [torch.from_numpy(a).flatten(0, 1) for a in (observations, legal, policies, values)]


def train(network, optimiser, window):
    """One round of training. Returns the mean losses of policy and value."""
    data = [torch.cat(parts) for parts in zip(*window, strict=True)]
    losses = []
    for _ in range(max(1, REUSE * len(window[-1][0]) // BATCH)):
        rows = torch.randint(len(data[0]), (BATCH,))
        observations, legal, policies, targets = (part[rows] for part in data)
        logits, values = network(observations)
        logits = logits.gather(1, legal.clamp(min=0).long()).masked_fill(legal < 0, -1e9)
        policy_loss = -(policies * logits.log_softmax(1)).sum(1).mean()
        value_loss = (values - targets).square().mean()
        optimiser.zero_grad()
        (policy_loss + 2 * value_loss).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        losses.append((policy_loss.item(), value_loss.item()))
    return np.mean(losses, axis=0).round(4).tolist()


def player(game, who, sims):
    """A function from states to their moves, for a network or a bot's spec."""
    if isinstance(who, str):
        bot = make_bot(who)
        return lambda states: [bot.choose(state) for state in states]
    search = GuidedSearch(game, who.evaluate, Guidance(sims=sims))
    return lambda states: map(search.encoding.move, states, search.run(states).actions)


def match(game, first, second, games, sims):
    """The first's results, with a 95% interval. Each opening is played with both colours."""
    players = player(game, first, sims), player(game, second, sims)
    states = [
        start.play_all(moves) for start, moves in (game.opening(n // 2) for n in range(games))
    ]
    for _ in range(MAX_PLIES // 2):
        for who, choose in enumerate(players):
            due = [n for n, s in enumerate(states) if not s.outcome and s.side == (n + who) % 2]
            for n, move in zip(due, choose([states[n] for n in due]) if due else (), strict=True):
                states[n] = states[n].play(move)
    winners = [state.outcome and state.outcome.winner for state in states]
    halves = [1 if winner is None else 2 * (winner == n % 2) for n, winner in enumerate(winners)]
    paired = games - games % 2
    pairs = np.bincount(np.reshape(halves[:paired], (-1, 2)).sum(1, int), minlength=5)
    _, *score = measure(pairs.tolist(), [halves[paired:].count(half) for half in range(3)])
    counts = {"wins": halves.count(2), "draws": halves.count(1), "losses": halves.count(0)}
    return dict(zip(("score", "low", "high"), np.round(score, 4).tolist(), strict=True)) | counts


def save_curve(curve, opponents, out):
    with open(out / "curve.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, curve[0])
        writer.writeheader()
        writer.writerows(curve)
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(opponents, "os", strict=False):
        scores = [100 * row[name] for row in curve]
        axes.plot([row["minutes"] for row in curve], scores, marker=marker, label=name)
    axes.set(xlabel="minutes of training", ylabel="score (%)", ylim=(0, 100))
    axes.legend(title="against")
    figure.savefig(out / "curve.svg", metadata={"Date": None})


def make_room(out):
    """An earlier run's files move to a folder of their own."""
    out.mkdir(parents=True, exist_ok=True)
    if earlier := [out / name for name in FILES if (out / name).exists()]:
        aside = Path(tempfile.mkdtemp(prefix="earlier-", dir=out))
        for path in earlier:
            path.rename(aside / path.name)
        print(f"The earlier run is now in {aside}")


def main(options):
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    env = BatchEnv(options.game, options.envs, options.seed, max_plies=MAX_PLIES)
    game, out, network = env.game, options.out, Network(env.encoding, options.channels)
    for spec in options.opponents:
        make_bot(spec).check(game)
    opponents = {"untrained": copy.deepcopy(network), **{spec: spec for spec in options.opponents}}
    watched = list(opponents)[:2]
    search = GuidedSearch(game, network.evaluate, SELF_PLAY, options.seed)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, fused=True)
    clock = time.process_time if options.cpu_time else time.perf_counter
    window, curve, minutes, positions, losses = deque(maxlen=WINDOW), [], 0.0, 0, (None, None)
    make_room(out)
    search.run(env)  # compiles, off the clock

    for point in range(options.points + 1):
        while minutes < options.minutes * point / options.points:
            began, left = clock(), 1 - minutes / options.minutes
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 0.05 + 2 * left)
            window.append(self_play(env, search))
            losses = train(network, optimiser, window)
            minutes, positions = minutes + (clock() - began) / 60, positions + PLIES * env.size
        row = {"minutes": round(minutes, 2), "positions": positions}
        row["policy_loss"], row["value_loss"] = losses
        for name in watched:
            results = match(game, network, opponents[name], options.curve_games, options.sims)
            row[name] = results["score"]
        print(row, flush=True)
        curve.append(row)
        save_curve(curve, watched, out)
        torch.save(network.state_dict(), out / "network.pt")

    final = {}
    for name, opponent in opponents.items():
        final[name] = match(game, network, opponent, options.games, options.sims)
        print(f"against {name}: {final[name]}", flush=True)
        (out / "results.json").write_text(json.dumps(final, indent=2) + "\n")


def positive(kind):
    def number(text):
        if not 0 < kind(text) < float("inf"):
            raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
        return kind(text)

    return number


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0], formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add, count = parser.add_argument, positive(int)
    add("--game", default="jurassic", help="any game's spec")
    add("--minutes", type=positive(float), default=20, help="of training, the matches apart")
    add("--cpu-time", action="store_true", help="count the minutes of CPU time, over all threads")
    add("--threads", type=count, default=2, help="for PyTorch")
    add("--channels", type=count, default=CHANNELS, help="of each convolution")
    add("--envs", type=count, default=128, help="games of self-play side by side")
    add("--points", type=count, default=5, help="on the learning curve, after the first")
    add("--curve-games", type=count, default=60, help="in a match of the curve")
    add("--games", type=count, default=200, help="in a final match")
    add("--sims", type=count, default=32, help="for each move of a network in a match")
    bots = ["greedy", "mcts:nodes=1000", "alphabeta:depth=3"]
    add("--opponents", nargs="*", default=bots, help="bots to meet; the first is on the curve too")
    add("--seed", type=int, default=0, help="of the network and the self-play")
    add("--out", type=Path, default=Path("runs/az"), help="for the curve, results and network")
    try:
        main(parser.parse_args())
    except InputError as error:
        parser.error(str(error))
