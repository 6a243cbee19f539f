"""`rexlab scaling`: its players, its fit, and its folder."""

import json
import math
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import bench
from bench.cli import main
from bench.scaling.fit import fit_curves
from bench.scaling.settings import Player, Scaling
from bench.stats.tally import Scored, Tally


def test_budgets_multiply_a_bots_own_limit_or_else_a_millisecond():
    bots = ["alphabeta:nodes=100,name=ab", "mcts:c=0.3", "greedy", "alphabeta:depth=2"]
    assert Scaling("chess", bots, [4, 1]).players() == [
        ("ab", 1, "alphabeta:nodes=100,name=ab ×1"),
        ("ab", 4, "alphabeta:nodes=400,name=ab ×4"),
        ("mcts:c=0.3", 1, "mcts:c=0.3,time=0.001"),
        ("mcts:c=0.3", 4, "mcts:c=0.3,time=0.004"),
        ("greedy", None, "greedy"),
        ("alphabeta:depth=2", None, "alphabeta:depth=2"),
    ]


def test_the_slopes_intervals_cover_the_slopes_of_simulated_bots():
    rng, true, covered, found = np.random.default_rng(0), {"a": 200, "b": 50}, 0, []
    players = {f"{bot}{k}": Player(bot, 2**k, "") for bot in true for k in range(3)}
    # Each budget takes three times as long as the last, so the fit must use the measured time.
    seconds = {name: 3 ** int(name[1]) for name in players}
    elo = {name: true[name[0]] * math.log2(seconds[name]) for name in players}
    rated = 0
    for _ in range(40):
        tally = Tally(players)
        for one, other in combinations(players, 2):
            chance = 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400))
            for pair in rng.random((12, 2)) < chance:
                tally.add_pair(*(Scored(one, other, "1-0" if won else "0-1", 0) for won in pair))
        rows, slopes = fit_curves(players, seconds, tally.results(0, "a0"))
        covered += sum(slope.low < true[slope.bot] < slope.high for slope in slopes)
        rated += sum(row.elo_low < elo[row.player] < row.elo_high for row in rows[1:])
        found.append([(slope.elo_per_doubling, slope.high - slope.low) for slope in slopes])
    estimates, widths = np.transpose(found)
    assert covered >= 0.9 * 80 and rated >= 0.9 * 200
    assert estimates.mean(axis=1) == pytest.approx([200, 50], abs=12)
    assert widths.mean(axis=1) == pytest.approx(3.92 * estimates.std(axis=1), rel=0.3)


def test_a_run_is_timed_by_its_games_and_resumes(rexlab, refused, capsys, tmp_path):
    words = ["scaling", "chess", "alphabeta:nodes=40,name=$a_$", "random", "--out", tmp_path]
    words += ["--workers", 1, "--max-plies", 120]
    rexlab(*words, "--budgets", "1,30", "--games", 2)
    begun = (tmp_path / "matches" / "games.jsonl").read_bytes()
    found = rexlab(*words, "--budgets", "1,30", "--games", 6)
    assert (tmp_path / "matches" / "games.jsonl").read_bytes().startswith(begun)

    bench.export_run(tmp_path, tmp_path / "moves.csv", "moves")
    timed = pd.read_csv(tmp_path / "moves.csv").groupby("bot").seconds.mean()
    weak, strong, fixed = found["rows"]
    assert [row["seconds"] for row in found["rows"]] == pytest.approx(
        [timed[row["player"]] for row in found["rows"]]
    )
    rated = {each.name: each.elo for each in bench.rate(tmp_path, weak["player"]).standings}
    assert {row["player"]: row["elo"] for row in found["rows"]} == pytest.approx(rated)
    assert strong["elo"] > weak["elo"] == 0 > fixed["elo"] and found["games"] == 18
    (slope,) = found["slopes"]
    doublings = math.log2(strong["seconds"] / weak["seconds"])
    assert slope["elo_per_doubling"] == pytest.approx(strong["elo"] / doublings)

    assert json.loads((tmp_path / "scaling.json").read_text())["rows"] == found["rows"]
    assert pd.read_csv(tmp_path / "scaling.csv").elo.tolist()[1] == pytest.approx(strong["elo"])
    assert ElementTree.parse(tmp_path / "scaling.svg").getroot().tag.endswith("svg")
    assert main([*map(str, words), "--budgets", "1,30", "--games", "6"]) == 0
    assert "Elo for twice the time" in capsys.readouterr().out
    assert "budgets = " in refused(*words, "--budgets", "1,20", "--games", 6)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["random", "greedy"], "none of these bots can think longer"),
        (["mcts", "mcts"], "two bots are named"),
        (["mcts", "--budgets", "2"], "two or more different"),
        (["mcts", "--budgets", "1,nan"], "above 0"),
        (["mcts", "--budgets", "1;2"], "such as 1,4,16"),
        (["mcts", "--budgets", "0.5,1"], "too small"),
        (["alphabeta:nodes=1", "--budgets", "1,1.1"], "too small"),
        (["mcts", "--games", "3"], "must be even"),
        (["alphabet"], "'alphabeta'"),
    ],
)
def test_bad_input_is_refused_before_the_folder_is_made(refused, tmp_path, words, cause):
    assert cause in refused("scaling", "chess", *words, "--out", tmp_path / "run")
    assert not any(tmp_path.iterdir())
