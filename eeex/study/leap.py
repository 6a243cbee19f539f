"""What the Keyboard's extra leap does to play: other best moves, and the cost of ignoring it."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from eeex.game import make
from eeex.study.marks import LEAP, LEAP_TAKES, TO_THE_EDGE, is_extra_leap
from search.game.base import Game
from search.game.board import SIDE_NAMES
from search.game.state import State
from search.inputs.errors import InputError
from search.study.analyst import Analyst, Outlook
from search.study.estimates import SHARE, Estimate
from search.study.exhibits import (
    Claim,
    Conclusion,
    Diagram,
    Dots,
    Exhibit,
    Headline,
    Lesson,
    Section,
    Support,
)
from search.study.experiment import MAIN, Evidence, Experiment
from search.study.subject import Step, move_name, steps_of
from search.study.trials import Duel, Played, Survey
from search.study.wording import amount, loss, with_span

AS_CHESS = "eeex-fixed"  # chess, in the notation of EEEX
POSITIONS_PER_GAME = 5
CHECKING = 25  # an example is searched again with this many times the nodes
NUDGE = 1.25  # a search this much longer shows how often the best move changes by itself
COSTLY = 0.1  # expected score
EXAMPLES, LINE_PLIES = 3, 5


class Probe(NamedTuple):
    """One position, with the outlook in EEEX after its best move and after that of chess."""

    nudged_differs: bool
    best: Outlook
    chess: Outlook

    @classmethod
    def read(cls, stored: Sequence) -> "Probe":
        return cls(stored[0], Outlook(*stored[1]), Outlook(*stored[2]))

    @property
    def differs(self) -> bool:
        return self.best.line[0] != self.chess.line[0]

    @property
    def loss(self) -> float:
        return self.best.expected - self.chess.expected


def probe(analyst: Analyst, position: str, nodes: int) -> Probe:
    """Search a position under both rules, and then each move that was picked."""
    real, chess = analyst.game.parse(position), _as_chess(analyst.game).parse(position)
    best, chess_best, nudged = (
        analyst.bot(state.game, limit).choose(state)
        for state, limit in ((real, nodes), (chess, nodes), (chess, int(nodes * NUDGE)))
    )

    def outlook(move: str) -> Outlook:
        # A mutator may make the leap compulsory, and so chess's move illegal.
        searched = best != chess_best and move in real.moves
        return analyst.outlook(real, nodes, [move]) if searched else Outlook(0.0, [move])

    return Probe(nudged != chess_best, outlook(best), outlook(chess_best))


def probe_and_check(analyst: Analyst, item: tuple[str, int, bool]) -> tuple[Probe, Probe | None]:
    """If asked, a loss to the leap gets a much longer search, and is given if that confirms it."""
    position, nodes, wanted = item
    state, found = analyst.game.parse(position), probe(analyst, position, nodes)
    if not (wanted and _loses_to_leap(state, found)):
        return found, None
    checked = probe(analyst, position, CHECKING * nodes)
    return found, checked if _loses_to_leap(state, checked) else None


class PlayingAsChess(Experiment):
    def _name(self, trial: str, effort: float) -> str:
        return f"{trial}-{self.scale.level(effort)}"

    def trials(self) -> dict[str, Duel]:
        return {
            self._name("as-if-chess", effort): self.scale.ignoring(
                f"asif:rules={AS_CHESS}", 0.35, effort=effort
            )
            for effort in self.scale.levels
        }

    def _positions(self, evidence: Evidence) -> tuple[list[int], list[str]]:
        games = evidence.played[MAIN][: self.scale.size(0.2)]
        return _positions(evidence.game, games, random.Random(self.scale.seed))

    def follow_ups(self, evidence: Evidence) -> dict[str, Survey]:
        _, positions = self._positions(evidence)
        return {
            self._name("best-moves", effort): Survey(
                probe_and_check,
                [[at, self.scale.nodes_at(effort), effort == 1] for at in positions],
            )
            for effort in self.scale.levels
        }

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Conclusion]:
        spec, (owners, positions) = evidence.game.spec, self._positions(evidence)
        found = {e: evidence.found[self._name("best-moves", e)] for e in self.scale.levels}
        probes = {e: [Probe.read(each) for each, _ in level] for e, level in found.items()}
        lost = {e: evidence.lost(self._name("as-if-chess", e)) for e in self.scale.levels}

        def share(flags: list[bool]) -> Estimate:
            counts = np.bincount(owners, flags), np.bincount(owners)
            return evidence.samples[MAIN].ratio(*counts, SHARE)

        differs = {e: share([p.differs for p in level]) for e, level in probes.items()}
        nudged = {e: share([p.nudged_differs for p in level]) for e, level in probes.items()}
        label = "the loss of a player who plans as in chess"
        yield Headline("planning_as_chess", label, lost)
        # A search's best move also changes by chance, so only what exceeds that is news.
        if differs[max(differs)].minus(nudged[max(nudged)]).interval[0] > 0:
            yield Headline(
                "other_best_move",
                "the share of positions whose best move is not chess's",
                differs,
                "The strongest player picks another move than in chess in {} of positions, where "
                f"{NUDGE - 1:.0%} more nodes alone change {amount(nudged[max(nudged)])}.",
            )
        more, less = "Planning as in chess costs games.", "Planning as in chess does better."
        claim = Claim("planning_as_chess", label, lost[1], 0.0, "{}", more, less, headline=True)
        shares = {
            "differs": differs[1],
            "is a real mistake": share([p.loss >= COSTLY for p in probes[1]]),
            "turns out better": share([p.loss <= -COSTLY for p in probes[1]]),
            f"changes in chess, given {NUDGE - 1:.0%} more nodes": nudged[1],
        }
        plot = Dots(
            "best-moves",
            "Chess's best move in the same position",
            "share of positions",
            "chess's move",
            {spec: shares},
            f"A real mistake gives away {COSTLY:.0%} of a point or more, by a second search. A "
            "move that turns out as much better shows how often the first search errs by chance.",
        )
        checked = zip(positions, (again for _, again in found[1]), strict=True)
        examples = [(evidence.game.parse(at), Probe.read(again)) for at, again in checked if again]
        examples = sorted(examples, key=lambda example: -example[1].loss)[:EXAMPLES]
        text = (
            f"{len(positions):,} positions from the main games were searched under both sets of "
            "rules, with the same evaluation. Then a player who plans by the rules of chess, and "
            "is told only which of its own moves are safe, met one who knows better."
        )
        exhibits: list[Exhibit] = [
            plot,
            *(_diagram(n, *example) for n, example in enumerate(examples, 1)),
        ]
        yield Section("as-chess", f"{spec}: playing it as chess", text, exhibits, {spec: [claim]})
        yield from _edge_lesson(evidence, control, lost[1], examples)


def _edge_lesson(
    evidence: Evidence, control: Evidence, lost: Estimate, examples: list[tuple[State, Probe]]
) -> Iterator[Lesson]:
    text = (
        "A Keyboard on the h-file also attacks the a-file two ranks higher, and the reverse. In "
        f"100 games it leaps {with_span(evidence.rate(LEAP))} times, and "
        f"{with_span(evidence.rate(LEAP_TAKES))} of these capture."
    )
    if control is not evidence and TO_THE_EDGE in control.moments:
        ours, theirs = (with_span(each.rate(TO_THE_EDGE)) for each in (evidence, control))
        text += (
            f" It moves to an edge file {ours} times, where the knights of "
            f"{control.game.title} do {theirs}."
        )
    lines = ((state, found.chess.line) for state, found in examples)
    if shown := next((line for line in lines if _has_leap(list(steps_of(*line)))), None):
        text += " The diagram shows what comes of the move that is best in chess."
    support = Support("match", f"A bot that plans by the rules of chess {loss(lost)}.", lost)
    if line := shown or evidence.showing(
        evidence.moments.get(LEAP_TAKES, ()), LINE_PLIES, _has_leap
    ):
        title = "Look across the board when a Keyboard stands on an edge file"
        yield Lesson("edge-files", title, text, *line, support, (), _has_leap, "planning_as_chess")


def _has_leap(steps: Sequence[Step]) -> bool:
    return any(map(is_extra_leap, steps))


def _positions(
    game: Game, games: Sequence[Played], rng: random.Random
) -> tuple[list[int], list[str]]:
    """The number of a game, and a position of it that offers a choice under both rules."""
    owners, positions = [], []
    for number, played in enumerate(games):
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


def _loses_to_leap(state: State, found: Probe) -> bool:
    if found.loss < COSTLY or found.chess.line[0] not in state.moves:
        return False
    lines = (outlook.line[:LINE_PLIES] for outlook in (found.best, found.chess))
    return any(is_extra_leap(step) for line in lines for step in steps_of(state, line))


def _diagram(number: int, state: State, found: Probe) -> Diagram:
    def told(outlook: Outlook) -> str:
        steps = steps_of(state, outlook.line[:LINE_PLIES])
        line = " ".join(
            move_name(s.before, s.move) + " (the leap)" * is_extra_leap(s) for s in steps
        )
        return f"After {line} the search expects {outlook.expected:.0%}."

    moves = found.best.line[0], found.chess.line[0]
    best, chess_best = (move_name(state, move) for move in moves)
    title = f"{SIDE_NAMES[state.side]} plays {best}, where chess plays {chess_best}"
    return Diagram(
        f"example-{number}", title, state, moves, f"{told(found.best)} {told(found.chess)}"
    )


@cache
def _as_chess(game: Game) -> Game:
    return make(AS_CHESS, {}, tuple(game.spec.split("+")[1:]))
