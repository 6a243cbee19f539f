"""Where each piece stands best, and what a bot loses by never going there."""

from collections.abc import Iterator, Mapping

from bench.study.lessons.base import MATCH_SHARE, GeneralLesson
from search.study.estimates import Estimate
from search.study.exhibits import Lesson, Maps, Support
from search.study.experiment import MAIN, Evidence, Moment
from search.study.marks import letter_of, marks
from search.study.subject import steps_of
from search.study.trials import Duel
from search.study.wording import listed, loss

DUEL, NAMED, SHOWN_PLIES, GAMES_SEARCHED = "shunning-best-squares", 3, 6, 50


def _ranked(squares: Mapping[int, Estimate]) -> list[int]:
    """By the low end of the interval, so that a square seldom seen does not lead by luck."""
    return sorted(squares, key=lambda square: -squares[square].interval[0])


def best_squares(evidence: Evidence, name: str) -> str:
    return listed(
        [evidence.game.size.names[at] for at in _ranked(evidence.squares[name])[:NAMED]], "or"
    )


class Squares(GeneralLesson):
    def _best(self, evidence: Evidence) -> dict[str, list[str]]:
        """The marks of each kind's best quarter of squares. The unit, a pawn, has to advance."""
        kinds = self.subject.priced_kinds[1:]
        ranked = {k: _ranked(evidence.squares[k.name]) for k in kinds if k.name in evidence.squares}
        return {
            kind.name: [letter_of(self.subject, kind) + evidence.game.size.names[at] for at in best]
            for kind, squares in ranked.items()
            if (best := squares[: len(squares) // 4])
        }

    def follow_ups(self, evidence: Evidence) -> dict[str, Duel]:
        shunned = "/".join(mark for best in self._best(evidence).values() for mark in best)
        duel = self.scale.ignoring(f"handicap:never={shunned}", MATCH_SHARE, self.subject.fair_game)
        return {DUEL: duel} if shunned else {}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Lesson]:
        best, squares = self._best(evidence), evidence.squares
        if not best:
            return
        named = {name: _ranked(worth)[:NAMED] for name, worth in squares.items()}
        places = {name: best_squares(evidence, name) for name in squares}
        new = [kind.name for kind in self.subject.new_kinds]
        keenest = max(best, key=lambda n: (n in new, squares[n][named[n][0]].interval[0]))
        wanted = best[keenest][:NAMED]
        if not (moment := self._arrival(evidence, wanted)):
            return
        text = "As each side sees the board, the best squares are these. " + " ".join(
            f"For the {name}, {places[name]}."
            for name in sorted(places, key=lambda n: n != keenest)
        )
        elo = evidence.lost(DUEL)
        support = (
            f"A bot that never moves a {listed(list(best), 'or')} to the best quarter of its "
            f"squares, except to capture, {loss(elo)}."
        )
        boards = {
            name: [worth.get(at, Estimate.missing()) for at in evidence.game.size.grid.squares]
            for name, worth in squares.items()
        }
        note = "A chess pawn is about 100. A piece was seldom seen on a grey square."
        axis, size = "score, against its average square", evidence.game.size
        yield Lesson(
            "squares",
            f"Bring your {keenest} to {places[keenest]}",
            text,
            *evidence.replay(moment, SHOWN_PLIES),
            Support("match", support, elo),
            [Maps("best-squares", "Where each piece stands best", axis, boards, note, size)],
            shows=lambda steps: not set(wanted).isdisjoint(marks(self.subject, steps[0])),
        )

    def _arrival(self, evidence: Evidence, best: list[str]) -> Moment | None:
        """A move of White's to one of these squares, in a game that White won if there is one."""
        games = sorted(enumerate(evidence.played[MAIN]), key=lambda pair: -pair[1].score)
        found = [
            (best.index(mark), ply, number)
            for number, played in games[:GAMES_SEARCHED]
            for ply, step in enumerate(steps_of(evidence.game.parse(played.start), played.moves))
            if step.before.side == 0
            for mark in marks(self.subject, step)
            if mark in best
        ]
        return Moment(*min(found)[:0:-1]) if found else None
