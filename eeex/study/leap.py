"""What the Keyboard's extra leap does to play: other best moves, and the cost of ignoring it."""

import random
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from eeex.game import make
from search.alphabeta.bot import AlphaBeta
from search.evaluation import LOGIT_SCORE
from search.game.base import Game, Piece
from search.game.board import SIDE_NAMES
from search.game.state import State
from search.inputs.errors import InputError
from search.study.estimates import SHARE, Estimate
from search.study.exhibits import Claim, Diagram, Dots, Fact, Section
from search.study.subject import Lab, move_name, squares_of

AS_CHESS = "eeex-fixed"  # chess, in the notation of EEEX
POSITIONS_PER_GAME = 5
DEEPER = 10  # a position is searched with this many times the nodes of a move in a game
CHECKING = 10  # and an example with this many times more again
NUDGE = 1.25  # a search this much longer shows how often the best move changes by itself
COSTLY = 0.1  # expected score
CANDIDATES, EXAMPLES = 24, 4
LINE_PLIES = 5


class Probe(NamedTuple):
    """One position. `loss` is the expected score that chess's move gives away in EEEX."""

    best: str
    chess_best: str
    loss: float
    nudged_differs: bool
    line: list[str]
    chess_line: list[str]
    scores: list[float]


def is_extra_leap(state: State, move: str, board: Mapping[int, Piece]) -> bool:
    origin, target = squares_of(state, move)
    return abs(origin % 8 - target % 8) == 7 and board[origin].name.endswith("Keyboard")


def experiments(game: Game, scoring: str, lab: Lab) -> Iterator[Section]:
    owners, positions = _positions(game, lab)
    nodes = DEEPER * lab.nodes
    found = lab.compute("best-moves", partial(probe, scoring, nodes), positions)
    probes = [Probe(*values) for values in found]

    def share(flags: list[bool]) -> Estimate:
        return lab.sample("book").ratio(np.bincount(owners, flags), np.bincount(owners), SHARE)

    differs = share([p.best != p.chess_best for p in probes])
    costly = share([p.loss >= COSTLY for p in probes])
    noise = share([p.nudged_differs for p in probes])
    lucky = share([p.loss <= -COSTLY for p in probes])
    elo = lab.unaware_score("as-if-chess", game, AS_CHESS, lab.size(0.35)).elo()
    claims = [
        Claim(
            "planning_as_chess",
            "the strength of a player who plans as in chess",
            elo,
            0.0,
            "{} for one who knows the rules",
            "Planning as if it were chess does better.",
            "Planning as if it were chess costs games.",
            headline=True,
        ),
        Claim(
            "costly_chess_moves",
            "the share of positions where chess's move is a real mistake",
            costly,
            lucky,
            "{} where it turns out as much better",
            "Chess's best move is sometimes a real mistake here.",
            "Chess's best move tends to be the better one here too.",
            headline=True,
        ),
    ]
    fact = Fact(
        "How often the best move changes.",
        "The search picks another move than in chess in {} of positions. In chess itself, "
        f"{NUDGE - 1:.0%} more nodes change its pick in {{}}.",
        [differs, noise],
    )
    shares = {
        "differs": differs,
        "is a real mistake": costly,
        "turns out better": lucky,
        f"changes in chess, given {NUDGE - 1:.0%} more nodes": noise,
    }
    plot = Dots(
        "best-moves",
        "Chess's best move in the same position",
        "share of positions",
        "chess's move",
        {game.spec: shares},
        f"A real mistake gives away {COSTLY:.0%} of a point or more, by a second search. A move "
        "that turns out as much better shows how often the first search errs by chance.",
    )
    yield Section(
        "as-chess",
        f"{game.spec}: playing it as chess",
        f"{len(positions):,} positions from the main games were searched with {nodes:,} nodes "
        "under both sets of rules, with the same weights. Then a player who plans by the rules of "
        "chess, and is told only which of its own moves are safe, met one who knows better.",
        [plot, *_examples(game, scoring, lab, dict(zip(positions, probes, strict=True)))],
        {game.spec: claims},
        {game.spec: [fact]},
    )


def _positions(game: Game, lab: Lab) -> tuple[list[int], list[str]]:
    """Positions that offer a choice under both rules, and the number of each one's game."""
    rng, owners, positions = random.Random(lab.seed), [], []
    for number, played in enumerate(lab.main_games()[: lab.size(0.25)]):
        plies = range(len(played.moves))
        state, reached = game.parse(played.start), 0
        for ply in sorted(rng.sample(plies, min(POSITIONS_PER_GAME, len(plies)))):
            state, reached = state.play_all(played.moves[reached:ply]), ply
            if all(_offers_choice(rules, state.position) for rules in (game, _as_chess(game))):
                owners.append(number)
                positions.append(state.position)
    return owners, positions


def _offers_choice(game: Game, position: str) -> bool:
    try:
        return len(game.parse(position).safe_moves) > 1
    except InputError:  # such as one with a claim, which chess does not have
        return False


def probe(scoring: str, nodes: int, game: Game, position: str) -> Probe:
    """Search a position under both rules, and then each move that was picked."""
    real, chess = game.parse(position), _as_chess(game).parse(position)

    def pick(state: State, nodes: int) -> str:
        bot = _searcher(state.game, scoring, nodes)
        bot.new_game()
        return bot.choose(state)

    def outlook(state: State, move: str) -> tuple[float, list[str]]:
        if move not in state.moves:  # a mutator may make the leap compulsory
            return 0.0, []
        after = state.play(move)
        if after.outcome:
            return {state.side: 1.0, None: 0.5}.get(after.outcome.winner, 0.0), [move]
        bot = _searcher(state.game, scoring, nodes)
        bot.new_game()
        reply = bot.analyse(after)
        return float(expit(-(reply.score or 0) / LOGIT_SCORE)), [move, *reply.pv][:LINE_PLIES]

    best, chess_best = pick(real, nodes), pick(chess, nodes)
    unsteady = pick(chess, int(nodes * NUDGE)) != chess_best
    good = bad = (0.0, list[str]())
    if best != chess_best:
        good, bad = outlook(real, best), outlook(real, chess_best)
    return Probe(best, chess_best, good[0] - bad[0], unsteady, good[1], bad[1], [good[0], bad[0]])


def _examples(game: Game, scoring: str, lab: Lab, probes: dict[str, Probe]) -> list[Diagram]:
    """The largest losses that a much longer search confirms, with the leap in one of the lines."""

    def clearest(probes: Mapping[str, Probe]) -> list[str]:
        costly = [position for position, p in probes.items() if p.loss >= COSTLY and p.chess_line]
        leaping = [position for position in costly if _leaps(game, position, probes[position])]
        return sorted(leaping, key=lambda position: -probes[position].loss)

    candidates, nodes = clearest(probes)[:CANDIDATES], CHECKING * DEEPER * lab.nodes
    found = lab.compute("examples", partial(probe, scoring, nodes), candidates)
    checked = {position: Probe(*values) for position, values in zip(candidates, found, strict=True)}
    diagrams = []
    for number, position in enumerate(clearest(checked)[:EXAMPLES], 1):
        state, p = game.parse(position), checked[position]
        title = (
            f"{SIDE_NAMES[state.side]} plays {move_name(state, p.best)}, "
            f"where chess plays {move_name(state, p.chess_best)}"
        )
        note = (
            f"After {_told(state, p.line)} the search expects {p.scores[0]:.0%} of the point. "
            f"After {_told(state, p.chess_line)} it expects {p.scores[1]:.0%}."
        )
        diagrams.append(Diagram(f"example-{number}", title, state, (p.best, p.chess_best), note))
    return diagrams


def _steps(state: State, moves: list[str]) -> Iterator[tuple[str, bool]]:
    for move in moves:
        yield move_name(state, move), is_extra_leap(state, move, state.pieces)
        state = state.play(move)


def _leaps(game: Game, position: str, found: Probe) -> bool:
    state = game.parse(position)
    return any(leap for moves in (found.line, found.chess_line) for _, leap in _steps(state, moves))


def _told(state: State, moves: list[str]) -> str:
    return " ".join(name + " (the leap)" * leap for name, leap in _steps(state, moves))


@cache
def _as_chess(game: Game) -> Game:
    return make(AS_CHESS, {}, tuple(game.spec.split("+")[1:]))


@cache
def _searcher(game: Game, scoring: str, nodes: int) -> AlphaBeta:
    key, _, value = scoring.partition("=")
    bot = AlphaBeta(nodes=nodes, eval="rules" if value == "rules" else None)
    if value != "rules":
        family, *mutators = value.split("+")
        borrow = bot.borrow_network if key == "net" else bot.borrow_weights
        borrow(make(family, {}, tuple(mutators)))
    bot.prepare(game)
    return bot
