"""Move lists, whole games and perft counts that come from outside the project."""

import json

import pytest

from bench import make_game
from search import InputError, perft
from tests.reference.games import names, reference, replay

SPECS = ("eeex", "eeex-fixed", "jurassic", "jurassic:leap=true")
PERFT_FILES = {
    "tricky": "chess",
    "atomic": "chess+atomic",
    "giveaway": "chess+losing",
    "3check": "chess+three-check",
}
SHUFFLED = ("xfen", "atomic960")
BAD_RIGHTS = "asymmetrical"  # a right without its king or rook


def cases(shared, name, spec):
    lines = (shared / "rules" / f"{name}.jsonl").read_text().splitlines()
    found = [case for case in map(json.loads, lines) if case["game"] == spec]
    assert found
    return found


def perft_entries(path):
    entries = []
    for word, _, rest in (line.partition(" ") for line in path.read_text().splitlines()):
        if word == "id":
            entries.append({"id": rest, "counts": {}})
        elif word == "epd":
            entries[-1]["epd"] = rest
        elif word == "perft":
            depth, nodes = map(int, rest.split())
            entries[-1]["counts"][depth] = nodes
    assert entries
    return entries


@pytest.mark.parametrize("spec", SPECS)
def test_moves_and_counts_of_the_listed_positions(shared, spec):
    for case in cases(shared, "positions", spec):
        state = make_game(spec).parse(case["position"])
        assert state.position == case["position"]
        assert sorted(state.moves) == case["moves"], state
        assert sorted(state.safe_moves) == case.get("safe_moves", case["moves"]), state
        for safe, counts in ((False, case["perft"]), (True, case.get("safe_perft", []))):
            depths = range(1, len(counts) + 1)
            assert [perft(state, depth, safe=safe).nodes for depth in depths] == counts, state


@pytest.mark.parametrize("spec", SPECS)
def test_the_listed_games_end_as_recorded(shared, spec):
    for case in cases(shared, "games", spec):
        state = make_game(spec).parse(case["start"]).play_all(case["moves"])
        result = state.outcome and state.outcome.result
        assert (state.position, result) == (case["position"], case["result"])


@pytest.mark.parametrize("spec", SPECS)
def test_the_reference_itself_agrees_with_the_listed_cases(shared, spec):
    rules = reference(spec)
    for case in cases(shared, "positions", spec):
        position = rules.parse(case["position"])
        assert names(rules, rules.moves(position)) == case["moves"]
        assert names(rules, rules.safe_moves(position)) == case.get("safe_moves", case["moves"])
    for case in cases(shared, "games", spec)[::10]:
        assert replay(rules, case["start"], case["moves"]) == (case["position"], case["result"])


@pytest.mark.parametrize(("name", "spec"), PERFT_FILES.items())
def test_published_perft_counts(shared, name, spec):
    for entry in perft_entries(shared / "perft" / f"{name}.perft"):
        if entry["id"].startswith(BAD_RIGHTS):
            with pytest.raises(InputError, match="castling"):
                make_game(spec).parse(entry["epd"])
            continue
        shuffled = entry["id"].startswith(SHUFFLED)
        state = make_game(spec.replace("chess", "chess:start=960") if shuffled else spec)
        state = state.parse(entry["epd"])
        counts = {depth: perft(state, depth).nodes for depth in entry["counts"]}
        assert counts == entry["counts"], entry["id"]


def test_moves_and_counts_of_the_listed_game_files(shared):
    folder = shared / "game-files"
    cases = list(map(json.loads, (folder / "positions.jsonl").read_text().splitlines()))
    assert {case["file"] for case in cases} == {file.name for file in folder.glob("*.toml")}
    games = {file.name: make_game(str(file)) for file in folder.glob("*.toml")}
    for case in cases:
        state, depths = games[case["file"]].parse(case["position"]), len(case["perft"])
        assert (state.position, sorted(state.moves)) == (case["position"], sorted(case["moves"]))
        assert [perft(state, depth + 1).nodes for depth in range(depths)] == case["perft"], state
