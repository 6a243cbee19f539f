import numpy as np
import pytest
from scipy import sparse, special

import bench
from bench.tuning.fit import fit
from bench.tuning.samples import Samples
from search.evaluation import LOGIT_SCORE
from search.evaluation.weights import SOURCES, read_weights, weights_for


def test_the_fit_recovers_planted_values():
    evaluation = bench.make_game("chess").evaluation
    rng, planted = np.random.default_rng(0), np.array([100, 300, 330, 500, 900])
    counts = np.zeros((60_000, evaluation.terms.size), np.int16)
    counts[:, :5] = rng.choice([-1, 0, 1], (len(counts), 5), p=[0.2, 0.6, 0.2])
    wins = rng.random(len(counts)) < special.expit(counts[:, :5] @ planted / LOGIT_SCORE)
    samples = Samples(sparse.csr_array(counts), rng.random(len(counts)), wins.astype(float))
    weights, _ = fit(samples, evaluation)
    assert weights[:5].mean(axis=1) == pytest.approx(planted, rel=0.06)


def test_tuned_weights_depend_on_the_seed_alone_and_can_play(rexlab, tmp_path):
    def tune(name, workers, seed):
        settings = ["--games", 40, "--rounds", 2, "--nodes", 100, "--seed", seed]
        return rexlab("tune", "jurassic", *settings, "--workers", workers, "--out", tmp_path / name)

    first, again, other = tune("a.json", 1, 5), tune("b.json", 2, 5), tune("c.json", 1, 6)
    assert first["weights"] == again["weights"] != other["weights"]
    assert first["command"] == "rexlab tune jurassic --games 40 --rounds 2 --nodes 100 --seed 5"
    assert rexlab("analyse", "jurassic", f"alphabeta:weights={tmp_path / 'a.json'}")["depth"] > 3


def test_refining_stays_near_the_weights_that_it_starts_from(rexlab, tmp_path):
    settings = ["--games", 20, "--rounds", 1, "--nodes", 100, "--workers", 1]
    tuned = rexlab("tune", "eeex", "--start", "chess", *settings, "--out", tmp_path / "w.json")
    assert tuned["command"].startswith("rexlab tune eeex --start chess ")
    weights = read_weights(tmp_path / "w.json", bench.make_game("eeex"))
    chess = bench.make_game("chess")
    from_start, from_rules = (abs(weights - weights_for(chess, s)).sum() for s in SOURCES)
    assert 0 < from_start < from_rules / 2


def test_bad_settings_are_refused_before_any_game(refused, tmp_path):
    assert "folder" in refused("tune", "chess", "--out", tmp_path / "absent" / "w.json")
    assert "features" in refused("tune", "chess", "--start", "jurassic", "--out", tmp_path / "w")
    assert "rounds" in refused("tune", "chess", "--rounds", 0, "--out", tmp_path / "w.json")
