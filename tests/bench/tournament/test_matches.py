"""What users of fastchess expect of a match: equal bots, varied books and fair clocks."""

import json
from dataclasses import replace

import chess
import pytest

from bench import InputError, Opening, Referee, Tournament, rate, read_games, run_tournament
from bench.cli import main

SEARCHER = "alphabeta:nodes=100"
SHORT = Referee(max_plies=14)
LINES = [Opening(chess.STARTING_FEN, (move,)) for move in ("e2e4", "d2d4")]

# It plays its first move, and scores it with its moves to go. Near a lone king it overruns.
CLOCK_WATCHER = """
import time
from search import Choice

class Watcher:
    def think(self, state, clock):
        if len(state.pieces) == 3:
            time.sleep(600)
        return Choice(state.safe_moves[0], clock.moves_to_go)
"""


def openings(folder):
    return [tuple(g.moves[: g.opening_plies]) for g in read_games(folder, in_order=True)]


@pytest.fixture
def watcher(tmp_path):
    (tmp_path / "watcher.py").write_text(CLOCK_WATCHER)
    return f"python:file={tmp_path}/watcher.py,name=watcher"


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        ([SEARCHER] * 2, {f"{SEARCHER}#1", f"{SEARCHER}#2"}),
        ([f"{SEARCHER},name=a", "alphabeta:name=b,nodes=100"], {"a", "b"}),
        (["random"] * 2, {"random#1", "random#2"}),
    ],
)
def test_equal_bots_need_no_names_and_play_no_game_twice(pool, tmp_path, bots, names):
    results = run_tournament(Tournament("chess", bots, 8, referee=SHORT), tmp_path, pool)
    assert {standing.name for standing in results.standings} == names
    assert len({tuple(game.moves) for game in read_games(tmp_path)}) == results.games == 8
    assert results.repeated == 0


def test_twins_among_other_bots_leave_the_others_pairs_alone(pool, tmp_path):
    match = Tournament("chess", [SEARCHER, SEARCHER, "random"], 2, referee=SHORT)
    run_tournament(match, tmp_path, pool)
    first, second, *others = openings(tmp_path)
    assert first != second and others == [first] * 4


def test_twins_that_use_up_a_book_get_each_opening_with_both_colours(pool, tmp_path):
    match = Tournament("chess", [SEARCHER] * 2, 4, openings=LINES, referee=SHORT)
    run_tournament(match, tmp_path, pool)
    assert len({(game.white, game.moves[0]) for game in read_games(tmp_path)}) == 4


@pytest.mark.parametrize("paired", [True, None])
def test_a_run_is_extended_with_its_twins_paired_or_not_as_it_began(pool, tmp_path, paired):
    match = Tournament("chess", [f"{SEARCHER},name={name}" for name in "ab"], 2, referee=SHORT)
    run_tournament(replace(match, paired=paired), tmp_path, pool)
    if paired:  # as run.json was before it had these settings
        run = json.loads((tmp_path / "run.json").read_text())
        del run["settings"]["twins"], run["settings"]["random_plies"]
        (tmp_path / "run.json").write_text(json.dumps(run))
    for games in (4, 6):
        run_tournament(replace(match, games=games), tmp_path, pool)
    assert len(set(openings(tmp_path))) == (3 if paired else 6)


def test_the_summary_gives_whites_score(pool, tmp_path, capsys):
    results = run_tournament(Tournament("chess", ["random"] * 2, 60), tmp_path, pool)
    ends = [game.result for game in read_games(tmp_path)]
    won, drawn, lost = map(ends.count, ("1-0", "1/2-1/2", "0-1"))
    assert won != lost and results.draw_rate == drawn / 60
    assert results.white_score == rate(tmp_path).white_score == (won + drawn / 2) / 60
    assert main(["rate", str(tmp_path)]) == 0
    assert f"White scored {results.white_score:.1%}" in capsys.readouterr().out


def test_random_plies_follow_each_line_and_are_shared_by_its_pair(pool, tmp_path):
    match = Tournament("chess", ["random"] * 2, 12, openings=LINES, random_plies=3, referee=SHORT)
    run_tournament(match, tmp_path, pool)
    played = openings(tmp_path)
    assert played[::2] == played[1::2] and len(set(played)) == 6
    assert [(moves[0], len(moves)) for moves in played[::2]] == [("e2e4", 4), ("d2d4", 4)] * 3
    with pytest.raises(InputError, match="random_plies = 3"):
        run_tournament(replace(match, random_plies=0), tmp_path, pool)


def test_random_plies_never_end_the_game(rexlab, tmp_path):
    book = tmp_path / "book.epd"
    # Taking the checking piece leaves the kings alone. In the second there is no other move.
    book.write_text("k7/8/8/8/8/8/r7/K7 w - -\n7k/8/8/8/8/8/6q1/7K w - -\n")
    options = ["--games", 4, "--workers", 1, "--max-plies", 9, "--out", tmp_path / "run"]
    rexlab("tournament", "chess", "random", "random", "--openings", book, "--random-plies", 1,
           *options)  # fmt: skip
    assert openings(tmp_path / "run") == [("a1b1",)] * 2 + [()] * 2


def test_a_python_bot_is_told_the_moves_to_go(pool, tmp_path, watcher):
    match = Tournament("chess", [f"{watcher},tc=2/600", "random"], 2, referee=SHORT)
    run_tournament(match, tmp_path / "run", pool)
    assert next(read_games(tmp_path / "run", in_order=True)).scores[8::2] == [2, 1, 2]


def test_a_flag_against_a_lone_king_is_stored_as_a_draw(pool, tmp_path, watcher):
    bots, queen = [f"{watcher},tc=0.05", "random"], "6k1/8/8/8/8/8/1Q6/K7 w - - 0 1"
    results = run_tournament(Tournament("chess", bots, 2, openings=[queen]), tmp_path / "run", pool)
    with_queen, without = read_games(tmp_path / "run", in_order=True)
    assert (with_queen.result, with_queen.reason) == ("1/2-1/2", "time forfeit")
    assert with_queen.detail.endswith("Black cannot win")
    assert (without.result, without.reason) == ("1-0", "time forfeit")
    forfeits = {standing.name: standing.forfeits for standing in results.standings}
    assert forfeits == {"watcher": {"time forfeit": 1}, "random": {}}
