"""What a profile holds and how it is computed. No test here depends on how fast anything is."""

import json
import sys
from importlib.util import find_spec

import pytest

import bench
from bench.cli import main
from bench.profiling import engines, positions, run
from bench.profiling.noise import Load
from bench.profiling.results import Profile, Row
from bench.profiling.tasks import TASKS, Task
from bench.profiling.trial import Missing, Ready, Trial
from tests.conftest import ROOT

QUICK = ("--repeats", 2, "--seconds", 0.005)


@pytest.fixture
def planted(monkeypatch):
    """Tasks whose samples are known, and the order in which they were taken."""
    order = []

    def measure(name, **figures):
        def set_up(trial):
            def sampler(values):
                return lambda: order.append(name) or values.pop(0)

            return Ready({phase: sampler(list(values)) for phase, values in figures.items()})

        return set_up

    def absent(trial):
        raise Missing("it is not installed")

    ours = measure("ours", opening=[10, 40, 20], end=[1000, 4000, 2000])
    peer = measure("peer", opening=[10, 10, 10], end=[250, 250, 250])
    peers = {"Slow": peer, "Absent": absent, "Aloof": lambda trial: None}
    tasks = {"count": Task("leaves/s", ours, peers), "size": Task("MB", measure("size", all=[7]))}
    monkeypatch.setattr(run, "TASKS", tasks)
    return order


def test_medians_spreads_and_ratios_come_from_the_samples(planted, rexlab):
    found = rexlab("profile", "chess", "--repeats", 3)
    ours, peer = found["rows"]
    assert (ours["game"], ours["task"], ours["engine"]) == ("chess", "count", "rexlab")
    figures = [ours[key] for key in ("per_second", "low", "high", "spread")]
    assert [*figures, peer["per_second"]] == pytest.approx([200, 100, 400, 1.5, 50])
    (ratio,) = found["ratios"]
    assert [ratio[key] for key in ("ratio", "low", "high")] == pytest.approx([4, 2, 8])
    assert ratio["positions"] == {"opening": 2, "end": 8}
    assert found["costs"][0]["median"] == pytest.approx(7)
    assert found["skipped"] == {"Absent": "it is not installed"}


def test_rounds_alternate_and_a_cost_is_taken_once_for_shared_kernels(planted):
    found = bench.profile(["chess", "eeex"], repeats=2)
    one_round = ["ours", "ours", "peer", "peer"]
    assert planted == [*one_round, "size", *one_round * 3]
    assert [row.game for row in found.rows if row.task == "size"] == ["chess", "eeex"]


def test_the_table_shows_ratios_skipped_peers_and_the_change(planted, capsys, tmp_path):
    before = Row("chess", "count", "rexlab", "leaves/s", {"opening": (50, 50)})
    Profile((before,), {}, {}, {}, {}).save(path := tmp_path / "before.json")
    assert main(["profile", "chess", "--repeats", "3", "--baseline", str(path)]) == 0
    text = capsys.readouterr().out
    for part in ("200 leaves/s", "4.00×", "? +300.0%", "Skipped Absent", "another kind of machine"):
        assert part in text


@pytest.mark.parametrize(
    ("gain", "before", "after", "clear"),
    [
        (1.38, Load(100, 1), Load(100, 1), True),
        (0.8, Load(100, 1), Load(99, 0.99), True),
        (1.03, Load(100, 1), Load(100, 1), False),
        (1.38, Load(75, 0.75), Load(100, 1), False),
        (1.38, Load(75, 1), Load(100, 1), False),  # the cores themselves were slower
        (1.38, Load(40, 0.4), Load(40, 0.4), False),
        (3, Load(40, 0.4), Load(40, 0.4), True),
    ],
)
def test_a_change_is_clear_only_if_the_machine_does_not_explain_it(gain, before, after, clear):
    def steady(factor, load):
        samples = {"a": tuple(factor * figure for figure in (100, 101, 99, 100, 102))}
        return Profile(
            (Row("chess", "perft", "rexlab", "/s", samples, "", (load,)),), {}, {}, {}, {}
        )

    assert steady(gain, after).changes(steady(1, before))[0].clear == clear


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_profile_is_its_own_baseline(planted, rexlab, tmp_path, encoding):
    path = tmp_path / "saved.json"
    rexlab("profile", "chess", "--repeats", 3, "--out", path)
    path.write_text(path.read_text(), encoding, newline="\r\n")
    changes = rexlab("profile", "chess", "--repeats", 3, "--baseline", path)["changes"]
    assert [(change["ratio"], change["clear"]) for change in changes] == [(1, False)] * 3


def test_the_chart_is_drawn_with_every_engine(planted, rexlab, tmp_path):
    rexlab("profile", "chess", "--repeats", 3, "--chart", path := tmp_path / "chart.SVG")
    assert all(word in path.read_text() for word in ("<svg", "rexlab", "Slow", "size (MB)"))


def test_every_task_but_compiling_runs_beside_its_real_peers(rexlab, program):
    program("stockfish"), program("fairy-stockfish"), pytest.importorskip("pyspiel")
    tasks = [name for name in TASKS if name not in ("compile", "env")]  # Pgx compiles too
    found = rexlab("profile", "chess", "--tasks", ",".join(tasks), *QUICK)
    expected = {(name, engine) for name in tasks for engine in ("rexlab", *TASKS[name].peers)}
    assert {(row["task"], row["engine"]) for row in found["rows"] + found["costs"]} == expected
    assert found["skipped"] == {}
    assert 50 < found["costs"][0]["median"] < 500  # the megabytes that a worker may hold


def test_the_environment_is_measured_with_the_size_of_its_observation(rexlab):
    (row,) = rexlab("profile", "chess", "--tasks", "env", "--peers", "none", *QUICK)["rows"]
    assert row["per_second"] > 0 and "23×8×8 uint8 (1,472 bytes)" in row["note"]


@pytest.mark.skipif(not find_spec("pgx"), reason="Pgx is not installed")
def test_the_environment_is_set_beside_pgx(rexlab):
    found = rexlab("profile", "chess", "--tasks", "env", *QUICK)
    ours, theirs = found["rows"]
    assert "8×8×119 float32 (30,464 bytes)" in theirs["note"]
    assert found["ratios"][0]["ratio"] == pytest.approx(ours["per_second"] / theirs["per_second"])


def test_peers_that_are_not_installed_are_named(rexlab, monkeypatch):
    monkeypatch.setattr(engines, "find_program", lambda name: None)
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    found = rexlab("profile", "chess", "--tasks", "perft-safe,play", *QUICK)
    assert set(found["skipped"]) == {"Stockfish", "Fairy-Stockfish", "OpenSpiel"}
    assert [ratio["peer"] for ratio in found["ratios"]] == ["python-chess"]


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("stockfish", "chess"),
        ("fairy-stockfish", "chess+three-check"),
        ("fairy-stockfish", str(ROOT / "examples/los_alamos.toml")),
    ],
)
def test_a_peer_counts_the_same_trees_as_we_do(program, name, spec):
    program(name)
    game = bench.make_game(spec)
    trial = Trial(game, positions.states_of(game), 1)
    with trial.cleanup:
        peer = engines.Peer(name, trial)
        for phase, state in trial.states.items():
            leaves = sum(len(state.play(move).moves) for move in state.moves)
            assert peer.perft(peer.positions[phase], 2)[0] == leaves


def test_jurassic_is_measured_in_battle_beside_chess(program):
    program("stockfish")
    game = bench.make_game("jurassic")
    trial = Trial(game, positions.states_of(game), 1)
    assert not any("@" in move for state in trial.states.values() for move in state.moves)
    assert len(set(trial.states.values())) == 3
    with trial.cleanup:
        assert engines.Peer("stockfish", trial).positions == positions.CHESS


def test_the_depth_is_the_first_that_is_large_enough_and_has_leaves():
    assert positions.depth_for(1000, lambda depth: 10**depth) == 3
    assert positions.depth_for(1000, lambda depth: 5 if depth < 6 else 0) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess eex", "Did you mean 'eeex'"),
        ("--tasks prft", "Did you mean 'perft'"),
        ("--tasks ,", "at least one"),
        ("--peers stokfish", "Did you mean 'stockfish'"),
        ("--repeats 0", "repeats"),
        ("--seconds nan", "seconds"),
        ("--chart chart.bmp", ".png"),
        ("--out nowhere/profile.json", "cannot write"),
        ("--baseline nothing.json", "does not exist"),
    ],
)
def test_bad_arguments_are_refused_before_any_measure(refused, arguments, cause):
    assert cause in refused("profile", *arguments.split())


@pytest.mark.parametrize("samples", [{}, {"a": []}, {"a": [0]}, {"a": ["nan"]}, {"a": [-1]}, 3])
def test_a_damaged_baseline_is_refused(refused, tmp_path, samples):
    saved = Profile((Row("chess", "perft", "rexlab", "/s", {"a": (1,)}),), {}, {}, {}, {}).to_json()
    saved["rows"][0]["samples"] = samples
    (path := tmp_path / "old.json").write_text(json.dumps(saved))
    assert "is damaged, or is another kind of file" in refused("profile", "--baseline", path)


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 2}', "format 2"), ("[]", "another kind"), ("", "another kind")]
)
def test_a_baseline_of_another_format_is_refused(refused, tmp_path, text, cause):
    (path := tmp_path / "old.json").write_text(text)
    assert cause in refused("profile", "--baseline", path)
