import math
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize

from bench.stats.elo import estimate, measure
from bench.stats.ratings import fit_ratings
from bench.stats.sprt import Sprt
from bench.stats.tally import Scored, Tally


def expected(gap):
    return 1 / (1 + 10 ** (-gap / 400))


def fit(matches, anchor):
    return fit_ratings({tuple(names): measure(c) for names, c in matches.items()}, anchor)


@pytest.mark.parametrize("counts", [[3, 20, 50, 25, 9], [0, 0, 0, 0, 7], [0, 0, 1, 0, 0]])
def test_two_bots_get_the_figures_of_their_match(counts):
    match, ratings = estimate(counts), fit({"ab": counts}, "b")
    assert ratings["a"] == pytest.approx((match.elo, match.elo_low, match.elo_high), abs=1e-3)
    assert ratings["b"].low < ratings["b"].elo == 0 < ratings["b"].high


def test_ratings_maximise_the_likelihood():
    matches = {"ab": [1, 5, 9, 8, 4], "ac": [0, 0, 0, 0, 12], "bc": [2, 3, 9, 9, 20]}
    matches["cd"] = [5, 5, 5, 1, 1]

    def loss(elos):
        rating = dict(zip("abcd", [*elos, 0], strict=True))
        return -sum(
            n * (points * math.log(p) + (4 - points) * math.log(1 - p))
            for (a, b), counts in matches.items()
            for p in [expected(rating[a] - rating[b])]
            for points, n in enumerate(counts)
        )

    best = minimize(loss, [1, 1, 1], method="Powell", tol=1e-12).x
    assert [fit(matches, "d")[name].elo for name in "abc"] == pytest.approx(best, abs=0.05)


def test_a_ladder_of_sweeps_is_ordered_and_open_at_the_top():
    ratings = fit(dict.fromkeys(("ab", "ac", "bc"), (0, 0, 0, 0, 20)), "c")
    assert ratings["a"].elo > ratings["b"].elo > ratings["b"].low > 0
    assert ratings["a"].high == ratings["b"].high == math.inf


def test_bots_that_no_games_link_to_the_anchor_get_no_rating():
    assert fit({"ab": [1, 2, 3, 2, 1], "cd": [1, 2, 3, 2, 1]}, "a").keys() == {"a", "b"}


def test_intervals_cover_the_truth_when_openings_decide_many_games():
    # A lopsided opening gives both its games to one colour. Counting games as independent would
    # make these intervals far too wide.
    truth, rng, hits = {"a": 120, "b": 70, "c": -40, "d": 0}, np.random.default_rng(2), []
    for _ in range(300):
        matches = {}
        for a, b in combinations(truth, 2):
            luck = rng.random(80)
            other = np.where(rng.random(80) < 0.7, 1 - luck, rng.random(80))
            p = expected(truth[a] - truth[b])
            matches[a + b] = np.bincount(2 * (luck < p) + 2 * (other < p), minlength=5).tolist()
        ratings = fit(matches, "d")
        hits += [ratings[name].low <= truth[name] <= ratings[name].high for name in "abc"]
    assert 0.93 <= np.mean(hits) <= 0.98


def test_half_a_pair_is_not_counted_and_repeats_are():
    tally = Tally("ab")
    for pair in range(2):
        tally.add_half(pair, Scored("a", "b", "1-0", 7))
        tally.add_half(pair, Scored("b", "a", "1/2-1/2", pair))
    tally.add_half(2, Scored("b", "a", "1-0", 9))
    results = tally.results(0.0)
    assert (results.games, results.unpaired, results.repeated) == (4, 1, 1)
    assert results.pairs[0].pentanomial == (0, 0, 0, 2, 0)
    assert [(s.name, s.wins, s.draws, s.losses) for s in results.standings] == [
        ("a", 2, 2, 0),
        ("b", 0, 2, 2),
    ]


def test_playing_the_same_games_again_adds_no_evidence():
    def played(laps):
        tally = Tally("ab")
        for number in [*range(1, 41)] * laps:
            results = ("1-0", "0-1" if number % 4 else "1-0")
            tally.add_pair(Scored("a", "b", results[0], number), Scored("b", "a", results[1], 99))
        match = tally.results(0.0, sprt=Sprt(0, 5)).pairs[0]
        return match.elo, match.elo_low, match.elo_high, match.llr, tally.llr(Sprt(0, 5), "a", "b")

    assert played(10) == pytest.approx(played(1), rel=0.01)
