"""Comparing two games, plain or under each of several mutators."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice, repeat

from bench.comparison.causes import Cause, group, witness
from bench.comparison.sentences import explain
from bench.games import make_game, mutator_names
from fairy import side_by_side
from search.comparison.findings import MAX_PLIES, Signature
from search.comparison.walker import MAX_DEPTH, Finding, Start, View, Walker
from search.game.base import Comparable, Game
from search.game.codes import IDENTITY, NO_MOVE
from search.inputs.errors import InputError, within

DEPTH = 4
POSITIONS = 10_000_000
POSITIONS_PER_MUTATOR = 2_000_000
MAX_POSITIONS = 10**12
GENERATED_PLIES = 10  # of a random line from a generated position
POSITIONS_PER_START = 1_000  # one more position is generated for each so many to be checked
MAX_STARTS = 50_000
BARREN_LINES = 1_000  # after so many lines in a row that lead nowhere, a phase gives up

Progress = Callable[[int], object]
"""Told of each batch of positions that random games and generated positions have added."""


@dataclass(frozen=True)
class Difference:
    """One cause, and its witness: `moves` played from `position`, or from the start if None."""

    kind: str
    """How the witness ends: in other `moves`, another `position` or another `result`."""
    explanation: str
    position: str | None
    moves: tuple[str, ...]
    boards: tuple[str, ...]
    """Each game's board at the end of the witness."""
    move: str | None
    """For the kind `moves`, the safe move that one game lacks."""
    only_in: str | None
    """The game that has it."""
    least: bool
    """Whether the exhaustive walk shows that no shorter witness exists."""
    inherited: bool = False
    """In a table of mutators, whether the games differ so without the mutator too."""


@dataclass(frozen=True)
class Comparison:
    """What was found, and how far the search went. Finding nothing proves nothing."""

    games: tuple[str, ...]
    differences: tuple[Difference, ...]
    depth: int
    exhaustive: int
    """The positions within `depth` plies of the start. A position counts each time it is met."""
    in_random_games: int
    from_generated: int

    @property
    def positions_checked(self) -> int:
        return self.exhaustive + self.in_random_games + self.from_generated


@dataclass(frozen=True)
class MutatorRow:
    """A mutator's comparison, or else why the games do not take it."""

    mutator: str
    comparison: Comparison | None
    refusal: str | None = None


def compare(
    first: Game,
    second: Game,
    depth: int = DEPTH,
    positions: int = POSITIONS,
    seed: int = 0,
    progress: Progress = int,
) -> Comparison:
    """Walk every line to `depth` plies, then check `positions` more, and report each cause once."""
    return _compare((first, second), depth, positions, seed, progress)[0]


def compare_mutators(
    first: Game,
    second: Game,
    mutators: Sequence[str] | None = None,
    depth: int = DEPTH,
    positions: int = POSITIONS_PER_MUTATOR,
    seed: int = 0,
    progress: Progress = int,
) -> list[MutatorRow]:
    """Compare two games under each mutator in turn. With None, all the built-in ones."""
    _comparable(side_by_side(first, second))
    pairs, refusals = {}, {}
    for name in mutator_names() if mutators is None else mutators:
        try:
            pairs[name] = make_game(f"{first.spec}+{name}"), make_game(f"{second.spec}+{name}")
        except InputError as error:
            if mutators is not None:
                raise
            refusals[name] = str(error)
    plain = frozenset().union(*_compare((first, second), depth, positions, seed, progress)[1])

    def row(name: str) -> MutatorRow:
        if name in refusals:
            progress(positions)
            return MutatorRow(name, None, refusals[name])
        found, signatures = _compare(pairs[name], depth, positions, seed, progress)
        marked = (
            replace(difference, inherited=own <= plain)
            for difference, own in zip(found.differences, signatures, strict=True)
        )
        return MutatorRow(name, replace(found, differences=tuple(marked)))

    return list(map(row, mutator_names() if mutators is None else pairs))


def _comparable(games: tuple[Game, Game]) -> Comparable:
    first, second = games
    if first.comparable is None or first.comparable != second.comparable:
        odd = first if first.comparable is None else second
        raise InputError(
            f"cannot compare {first.spec} with {second.spec}: two games need one set-up and moves"
            f" that correspond, and {odd.family} shares those with no other game"
        )
    return first.comparable


def _compare(
    games: tuple[Game, Game], depth: int, positions: int, seed: int, progress: Progress
) -> tuple[Comparison, list[frozenset[Signature]]]:
    games = side_by_side(*games)
    comparable = _comparable(games)
    within("the depth", depth, 0, MAX_DEPTH)
    within("the number of positions", positions, 0, MAX_POSITIONS)
    walker = Walker(games, seed)
    starts = _starts(
        walker, comparable, min(-(-positions // POSITIONS_PER_START), MAX_STARTS), seed
    )

    exhaustive = walker.exhaust(starts[0], depth)
    findings = walker.take_findings()
    # Generated positions go first, since some games can use none, and random games make up for it.
    generated = _wander(walker, cycle(starts[1:]), GENERATED_PLIES, positions // 2, progress)
    findings += walker.take_findings()
    played = _wander(walker, repeat(starts[0]), MAX_PLIES, positions - generated, progress)
    causes = group(findings + walker.take_findings())

    witnesses = [(witness(cause, walker, starts[0], depth), cause) for cause in causes]
    witnesses.sort(key=lambda pair: (pair[0].start > 0, pair[0].rank, pair[0].signature))
    differences = tuple(
        _difference(starts[finding.start], finding, cause, comparable, depth)
        for finding, cause in witnesses
    )
    specs = tuple(game.spec for game in games)
    comparison = Comparison(specs, differences, depth, exhaustive, played, generated)
    return comparison, [cause.signatures for _, cause in witnesses]


def _starts(walker: Walker, comparable: Comparable, count: int, seed: int) -> list[Start]:
    """The start of the game, then generated positions, the emptiest first."""
    rng = random.Random(seed)
    texts = [comparable.generate(rng) for _ in range(count)]
    texts.sort(key=lambda text: sum(map(str.isalpha, text)))
    return [walker.opening(seed), *map(walker.start, range(1, count + 1), texts)]


def _wander(
    walker: Walker, starts: Iterator[Start], plies: int, quota: int, progress: Progress
) -> int:
    checked = barren = 0
    while checked < quota and barren < BARREN_LINES and (batch := list(islice(starts, 16))):
        added = sum(walker.wander(start, plies) for start in batch)
        barren = 0 if added > len(batch) else barren + len(batch)
        checked += added
        progress(added)
    return checked


def _difference(
    start: Start, finding: Finding, cause: Cause, comparable: Comparable, depth: int
) -> Difference:
    line, views = finding.line, start.after(finding.line)
    kind, holder = finding.symptom.name.lower(), views[finding.holder]
    lacked = finding.traced[0] if kind == "moves" else NO_MOVE
    return Difference(
        kind=kind,
        explanation=explain(start, finding, cause, comparable.kinds),
        position=start.text,
        moves=tuple(_shared_text(start.after(line[:ply]), move) for ply, move in enumerate(line)),
        boards=tuple(view.game.draw(view.packed, "board") for view in views),
        move=holder.game.write_move(holder.packed, lacked) if lacked else None,
        only_in=holder.game.spec if lacked else None,
        least=not start.number and len(line) <= depth + 1,
    )


def _shared_text(views: list[View], move: int) -> str:
    """A move in a notation that both games read."""
    first, second = views
    text = first.game.write_move(first.packed, move)
    with suppress(InputError):
        if second.game.read_move(second.packed, text) == move & IDENTITY:
            return text
    return second.game.write_move(second.packed, move)
