"""What the Keyboard's leap does to a castled king."""

from collections.abc import Iterator, Sequence

from eeex.study.marks import CASTLINGS, LEAPS_AT_KING, is_extra_leap, is_near
from search.game.base import Game
from search.game.board import SIDE_NAMES, SQUARE_NAMES, SQUARES, write_ranks
from search.study.examples import candidates, clearest
from search.study.exhibits import Dots, Lesson
from search.study.experiment import Evidence, Experiment, Moment
from search.study.subject import Step, steps_of
from search.study.trials import Survey
from search.study.wording import listed, with_span

SURVEY = "leaps-at-the-king"
KINGS = dict(zip(CASTLINGS, ("g1", "c1", "g8", "c8"), strict=True))


def leaps(game: Game) -> Iterator[tuple[int, int]]:
    """The squares that each extra leap leaves and reaches, as the rules give them."""
    for square in (square for square in range(64) if square % 8 in (0, 7)):
        board = write_ranks({square: "N", SQUARES["d4"]: "K", SQUARES["d6"]: "k", 12: "P"})
        state = game.parse(f"{board} w - - 0 1")
        steps = (next(steps_of(state, [move])) for move in state.moves)
        yield from ((step.origin, step.target) for step in steps if is_extra_leap(step))


def exposed(game: Game) -> dict[str, list[str]]:
    """For each way to castle, the leaps that land beside the king."""
    found = list(leaps(game))
    return {
        way: [f"{SQUARE_NAMES[a]}–{SQUARE_NAMES[b]}" for a, b in found if is_near(b, SQUARES[king])]
        for way, king in KINGS.items()
    }


def _reaches_castled_king(steps: Sequence[Step]) -> bool:
    square = SQUARES[KINGS[CASTLINGS[0]]]
    castled = steps[0].board.get(square, (None, None))[:2] == (0, "R")
    return (
        castled
        and steps[0].before.side == 1
        and is_extra_leap(steps[0])
        and is_near(steps[0].target, square)
    )


def _moments(evidence: Evidence) -> Sequence[Moment]:
    """The leaps beside White's king where it has castled short, the earliest first."""
    moments = sorted(evidence.moments.get(LEAPS_AT_KING[0], ()), key=lambda moment: moment.ply)
    return [at for at in moments if evidence.showing([at], 1, _reaches_castled_king)]


class Castling(Experiment):
    def follow_ups(self, evidence: Evidence) -> dict[str, Survey]:
        return {SURVEY: candidates(self.scale, evidence, _moments(evidence))}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Lesson]:
        open_to = {way: found for way, found in exposed(evidence.game).items() if found}
        if not (
            open_to and (example := clearest(self.scale, evidence, _moments(evidence), SURVEY))
        ):
            return
        way, found = next(iter(open_to.items()))
        white, black = (with_span(evidence.rate(mark)) for mark in LEAPS_AT_KING)
        text = (
            f"When {way}, a Keyboard can land beside the king by {listed(found, 'or')}. "
            + "No leap reaches a king that has castled in another way. " * (len(open_to) == 1)
            + f"In 100 games a leap lands beside {SIDE_NAMES[0]}'s king {white} times, and beside "
            f"{SIDE_NAMES[1]}'s {black}."
        )
        games = [
            evidence,
            *([control] if control is not evidence and way in control.moments else []),
        ]
        series = {each.game.spec: {way: each.rate(way) for way in CASTLINGS} for each in games}
        if games[1:]:
            ours, theirs = (with_span(each.rate(way)) for each in games)
            text += f" In 100 games {way} {ours} times, against {theirs} in {control.game.title}."
        plot = Dots("castling", "How often each side castles", "in 100 games", "castling", series)
        origins = listed([leap[:2] for leap in found], "or")
        yield Lesson(
            "castling",
            f"When {way}, watch for a Keyboard on {origins}",
            text,
            *example[:3],
            [plot],
            _reaches_castled_king,
        )
