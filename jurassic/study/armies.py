"""What the draft decides, and how to play it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from jurassic import positions
from jurassic.draft import other_army, splits
from jurassic.draft_game import CALLS, DraftGame
from jurassic.study.base import JurassicExperiment, scores_of
from search.study.estimates import SHARE, Estimate, Sample
from search.study.exhibits import (
    Cell,
    Conclusion,
    Dots,
    Headline,
    Lesson,
    Section,
    Support,
    Table,
)
from search.study.experiment import EXPERIMENT_EFFORT, Evidence
from search.study.steps import Step
from search.study.trials import SelfPlay, Trial
from search.study.wording import amount, listed, with_span

SPLITS = "splits"
MOST_SPLITS = 400  # a pile that splits in more ways has too few games for each
SHOWN = 4  # of the strongest armies, and of the weakest
POLICIES = {
    ("holder", "random"): "holder picks at random",
    ("holder", "strongest"): "holder picks the strongest",
    ("holder", "weakest"): "holder picks the weakest",
    ("caller", "random"): "caller goes by its free places",
    ("caller", "coin"): "caller tosses a coin",
    ("caller", "mine"): "caller always says mine",
    ("caller", "yours"): "caller always says yours",
    ("caller", "alternate"): "caller alternates",
}


class Armies(JurassicExperiment):
    @property
    def applies(self) -> bool:
        return self.game.army is None and 2 < len(splits(self.variant.pile)) <= MOST_SPLITS

    @cached_property
    def _whites(self) -> np.ndarray:
        """White's half of the pile in each game: every split, equally often."""
        armies = list(splits(self.variant.pile))
        return np.resize(
            armies, 2 * len(armies) * max(1, round(self.scale.games / 2 / len(armies)))
        )

    def trials(self) -> dict[str, Trial]:
        openings = [self.opening(army, number) for number, army in enumerate(self._whites)]
        return {SPLITS: SelfPlay(self.plain, openings, EXPERIMENT_EFFORT)}

    def conclude(self, evidence: Evidence, control: Evidence) -> Iterator[Conclusion]:
        names = {e: self.scale.level(e) for e in self.scale.levels}
        yield Headline(
            "draft_share",
            "the share of the variance in results that the draft explains",
            {effort: self._explained(evidence, name) for effort, name in names.items()},
            "Between the strongest players, the draft explains {} of the variance in results.",
        )
        # A fit to the pieces ranks the armies, since their own few games would rank their luck.
        pile, scores = self.variant.pile, scores_of(evidence, SPLITS)
        kinds = sorted(set(pile))
        surpluses = [
            [2 * army.count(k) - pile.count(k) for k in kinds[:-1]] for army in self._whites
        ]
        rows = np.column_stack([np.ones(len(scores)), surpluses])
        _, *fit = evidence.samples[SPLITS].fit(rows, 2 * scores - 1, np.arange(len(scores)))
        if not all(weight.known for weight in fit):
            return
        # Both armies have as many pieces, so a worth is known only beside that of the last kind.
        worth = dict(zip(kinds, [*fit, fit[0].map(lambda weight: 0 * weight)], strict=True))
        draft = DraftGame(pile, {k: np.append(w.value, w.copies) for k, w in worth.items()})
        yield self._section(evidence, draft, worth)
        yield self._lesson(evidence, draft, worth)

    def _estimate(self, values: np.ndarray) -> Estimate:
        return Estimate(values[0], values[1:], len(self._whites), SHARE)

    def _explained(self, evidence: Evidence, trial: str) -> Estimate:
        hands = [
            positions.read(game.start, self.variant).hands[0] for game in evidence.played[trial]
        ]
        deals = np.unique(hands, return_inverse=True)[1]
        return explained(evidence.samples[trial], scores_of(evidence, trial), deals)

    def _section(
        self, evidence: Evidence, draft: DraftGame, worth: Mapping[str, Estimate]
    ) -> Section:
        pile, scores, whites = self.variant.pile, scores_of(evidence, SPLITS), self._whites
        dealings = splits(pile)

        def played(army: str) -> Estimate:
            as_white, as_black = whites == army, whites == other_army(army, pile)
            points = scores * as_white + (1 - scores) * as_black
            return evidence.samples[SPLITS].ratio(points, 1 * as_white + as_black, SHARE)

        fitted = {army: self._estimate(draft.score(army)) for army in dealings}
        ranked = sorted(fitted, key=lambda army: -fitted[army].value)
        ends = {army: self.in_words(army) for army in ranked[:SHOWN] + ranked[-SHOWN:]}
        series = {
            "fitted": {words: fitted[army] for army, words in ends.items()},
            "played": {words: played(army) for army, words in ends.items()},
        }
        deals = sum(dealings.values())
        rows: list[list[Cell]] = [
            [self.in_words(army), army, f"{dealings[army]} in {deals}", played(army), fitted[army]]
            for army in ranked
        ]
        columns = ["pieces", "army", "deals", "played score", "fitted score"]
        note = "An army is written by its pieces' letters, and its score counts both colours."
        worths: list[list[Cell]] = [[self.variant[k].name, k, each] for k, each in worth.items()]
        axis = "score against the rest of the pile"
        exhibits: list[Dots | Table] = [
            Dots(
                "strongest-armies",
                "The strongest and weakest armies",
                axis,
                "army",
                series,
                "",
                0.5,
            ),
            Table(
                "draft-worth",
                "What a piece is worth in the draft",
                ["piece", "letter", "worth"],
                worths,
                f"Beside a {worths[-1][0]}. An army expects (1 + tanh of its surplus in worth) / "
                "2.",
            ),
            Table("splits", f"All {len(ranked)} splits", columns, rows, note),
        ]
        text = (
            f"Each of the {len(ranked)} splits of the pile was played "
            f"{len(whites) // len(ranked):,} times, and the results were fitted to the pieces in "
            f"each army. {self.players}"
        )
        return Section("draft", f"{self.game.spec}: the draft", text, exhibits)

    def _lesson(
        self, evidence: Evidence, draft: DraftGame, worth: Mapping[str, Estimate]
    ) -> Lesson:
        conceded = {("caller", name): 1 - draft.against(caller=name) for name in CALLS}
        conceded |= {("holder", name): draft.against(holder=name) for name in draft.holders}
        given = {key: self._estimate(conceded[key]) for key in POLICIES}
        value = DraftGame(draft.pile, {k: each.value for k, each in worth.items()}).against()
        order = [self.variant[k].name for k in sorted(worth, key=lambda k: -worth[k].value)]
        text = (
            "As the caller, say “mine” with a chance of your free places over the pieces left, "
            f"which keeps the holder to {given['caller', 'random'].value:.0%}. As the holder, pick "
            f"at random, which keeps the caller to {given['holder', 'random'].value:.0%}. A holder "
            "who always picks the strongest piece concedes "
            f"{amount(given['holder', 'strongest'])} to a caller who knows it. From the strongest, "
            f"the pieces are {listed(order)}. In the diagram White has the best army."
        )
        coin = given["caller", "coin"]
        support = (
            "The draft was solved backwards from the last pick, with the armies' fitted scores. "
            f"Best play gives the caller {value:.0%}. One who tosses a fair coin concedes "
            f"{with_span(coin)}, which is {with_span(coin.elo())}."
        )
        series = {self.game.spec: {POLICIES[key]: score for key, score in given.items()}}
        axis = "score of the opponent's best reply"
        plot = Dots(
            "draft-policies", "What each policy gives away", axis, "policy", series, "", 0.5
        )
        best = max(splits(draft.pile), key=lambda army: draft.score(army)[0])
        games = (evidence.played[SPLITS][n] for n in np.flatnonzero(self._whites == best))
        game = max(games, key=lambda played: played.score)
        setup = 2 * (self.variant.army_size + 1)
        state = self.game.parse(self.game.parse(game.start).play_all(game.moves[:setup]).position)
        title = "In the draft, call by your free places and not by a coin"
        proof = Support("table", support, coin.elo())

        def shows(steps: Sequence[Step]) -> bool:
            whites = [piece.letter[0] for piece in steps[0].board.values() if piece.side == 0]
            return sorted(whites) == sorted(best + self.variant.given)

        return Lesson("draft", title, text, state, game.moves[setup:], proof, [plot], shows)


def explained(sample: Sample, scores: np.ndarray, deals: np.ndarray) -> Estimate:
    """One less the variance among games of the same deal, over the variance among all games."""
    games = np.bincount(deals)[deals]
    means = np.bincount(deals, scores)[deals] / games
    within = np.where(games > 1, (scores - means) ** 2 * games / np.maximum(games - 1, 1), np.nan)
    total = (scores - scores.mean()) ** 2 * len(scores) / (len(scores) - 1)
    return sample.mean(within).over(sample.mean(total)).map(lambda part: 1 - part, SHARE)
