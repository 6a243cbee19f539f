import json
import shutil
from dataclasses import replace

import chess
import pandas
import pytest

from bench import (
    DrawRule,
    InputError,
    Opening,
    Referee,
    ResignRule,
    Sprt,
    Tournament,
    make_game,
    make_pool,
    rate,
    read_games,
    run_tournament,
)

BOTS = ("alphabeta:nodes=300,name=search", "random:name=a", "random:safe=true,name=b")
RANDOM = ("random:name=a", "random:name=b")
MATCH = Tournament("chess", BOTS, games=6, seed=3)


def played(folder):
    """The games by index, without their times."""
    return [replace(game, duration=0, seconds=None) for game in read_games(folder, in_order=True)]


@pytest.fixture(scope="module")
def finished(pool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, run_tournament(MATCH, folder, pool)


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "copy")


def test_every_two_bots_play_each_opening_with_both_colours(finished):
    table = pandas.read_json(finished[0] / "games.jsonl", lines=True)
    assert sorted(table["index"]) == list(range(18))
    table["opening"] = [" ".join(moves[:8]) for moves in table.moves]
    assert table.groupby(["opening", "white", "black"]).size().tolist() == [1] * 18
    assert table.opening.nunique() == 3
    for _, pair in table.groupby("pair"):
        assert pair.opening.nunique() == 1 and list(pair.white) == list(pair.black)[::-1]
    run = json.loads((finished[0] / "run.json").read_text())
    assert (run["format"], run["settings"]["seed"]) == (1, 3) and run["versions"]["rexlab"]


def test_stored_games_replay_to_their_results_with_figures_for_each_move(finished):
    for game in read_games(finished[0]):
        board = chess.Board(game.start)
        for move in game.moves:
            board.push_uci(move)
        assert board.result(claim_draw=True) == game.result
        for figures in (game.scores, game.depths, game.nodes, game.seconds):
            assert len(figures) == len(game.moves) and figures[:8] == [None] * 8
            assert game.white != "search" or None not in figures[8::2]


def test_standings_come_from_the_stored_games_alone(finished):
    folder, results = finished
    assert replace(rate(folder), seconds=0) == replace(results, seconds=0, folder=None)
    winners = [{"1-0": g.white, "0-1": g.black}.get(g.result) for g in read_games(folder)]
    assert [bot.wins for bot in results.standings] == [
        winners.count(bot.name) for bot in results.standings
    ]


def test_the_anchor_moves_the_scale_and_not_the_gaps(finished, rexlab):
    usual = {bot.name: bot.elo for bot in finished[1].standings}
    assert usual["b"] == 0 < usual["search"]
    for bot in rexlab("rate", finished[0], "--anchor", "search")["standings"]:
        assert bot["elo"] == pytest.approx(usual[bot["name"]] - usual["search"], abs=0.01)


def test_a_run_that_is_extended_on_other_workers_is_the_longer_run(finished, pool, tmp_path):
    run_tournament(replace(MATCH, games=2), tmp_path, pool)
    begun = (tmp_path / "games.jsonl").read_bytes()
    with make_pool(2) as two:
        run_tournament(MATCH, tmp_path, two)
    assert (tmp_path / "games.jsonl").read_bytes().startswith(begun)
    assert played(tmp_path) == played(finished[0])


@pytest.mark.parametrize(
    ("cut", "tail", "whole"), [(1, b"", 18), (2, b"", 16), (90, b"\n", 16), (0, b"\0" * 99, 18)]
)
def test_a_torn_last_line_is_left_out_and_then_mended(finished, copy, pool, cut, tail, whole):
    file = copy / "games.jsonl"
    data = file.read_bytes()
    file.write_bytes(data[: len(data) - cut] + tail)
    assert rate(copy).games == whole  # the torn game's partner is not counted either
    run_tournament(MATCH, copy, pool)
    assert sorted(json.loads(line)["index"] for line in file.open()) == list(range(18))
    assert played(copy) == played(finished[0])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [lines[0], b"{\n", *lines[1:]], "line 2: not a stored game"),
        (lambda lines: [*lines, b'{"index": 1}\n'], "line 19: not a stored game"),
        (lambda lines: [*lines, lines[0]], "line 19: game 0 is here twice"),
        (lambda lines: [lines[0].replace(b'"a"', b'"z"')], "not of this tournament"),
    ],
)
def test_other_damage_is_reported_and_nothing_is_cut_off(copy, pool, damage, cause):
    file = copy / "games.jsonl"
    damaged = b"".join(damage(file.read_bytes().splitlines(keepends=True)))
    file.write_bytes(damaged)
    with pytest.raises(InputError, match=cause):
        run_tournament(MATCH, copy, pool)
    assert file.read_bytes() == damaged


@pytest.mark.parametrize(
    ("setting", "change"),
    [
        ("game", {"game": "eeex"}),
        ("bots", {"bots": BOTS[::-1]}),
        ("games", {"games": 4}),
        ("seed", {"seed": 4}),
        ("gauntlet", {"gauntlet": True}),
        ("openings", {"openings": [chess.STARTING_FEN]}),
        ("resign", {"referee": Referee(ResignRule(500, 3))}),
    ],
)
def test_other_settings_on_a_used_folder_are_refused_by_name(copy, pool, setting, change):
    before = {path: path.read_bytes() for path in copy.glob("*.json*")}
    with pytest.raises(InputError, match=f"holds a run with {setting} = "):
        run_tournament(replace(MATCH, **change), copy, pool)
    assert before == {path: path.read_bytes() for path in copy.glob("*.json*")}


def test_a_book_is_played_in_order_and_may_not_change_under_a_run(pool, tmp_path):
    book, passant = tmp_path / "book.epd", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"
    book.write_text(f"{passant.removesuffix(' 0 1')};\ne2e4 c7c5\n")
    match = Tournament("chess", RANDOM, games=6, openings=book)
    run_tournament(match, tmp_path / "run", pool)
    first, second = Opening(passant), Opening(chess.STARTING_FEN, ("e2e4", "c7c5"))
    openings = [(g.start, tuple(g.moves[: g.opening_plies])) for g in played(tmp_path / "run")]
    assert openings == [first, first, second, second, first, first]
    book.write_text("d2d4\n")
    with pytest.raises(InputError, match="openings = "):
        run_tournament(match, tmp_path / "run", pool)


def test_in_a_gauntlet_only_the_first_bot_meets_the_others(pool, tmp_path):
    results = run_tournament(replace(MATCH, gauntlet=True), tmp_path, pool)
    assert [(pair.first, pair.second) for pair in results.pairs] == [("search", n) for n in "ab"]
    assert results.games == 12


@pytest.mark.parametrize(("bots", "verdict"), [(BOTS[:2], "H1"), (BOTS[1::-1], "H0")])
def test_an_sprt_stops_at_the_first_pair_that_decides_it(pool, tmp_path, bots, verdict):
    test = Sprt(0, 100)
    match = Tournament("chess", bots, games=2000, sprt=test)
    results = run_tournament(match, tmp_path, pool)
    games, counts, verdicts = played(tmp_path), [0] * 5, []
    assert [game.index for game in games] == list(range(results.games))
    for one, other in zip(games[::2], games[1::2], strict=True):
        points = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}
        counts[points[one.result] + 2 - points[other.result]] += 1
        verdicts.append(test.verdict(test.llr(counts)))
    assert verdicts == [None] * (len(verdicts) - 1) + [verdict]
    assert results.pairs[0].verdict == rate(tmp_path).pairs[0].verdict == verdict
    assert run_tournament(match, tmp_path, pool).pairs == results.pairs


def test_adjudication_is_recorded(pool, tmp_path):
    bots = ("alphabeta:nodes=300", "alphabeta:nodes=400")
    openings = ["3qk3/8/8/8/8/8/4P3/4K3 w - - 0 1", chess.STARTING_FEN]
    referee = Referee(ResignRule(300, 1), DrawRule(250, 1, 2))
    run_tournament(Tournament("chess", bots, 4, openings=openings, referee=referee), tmp_path, pool)
    assert [(g.result, g.reason, g.termination) for g in played(tmp_path)[::2]] == [
        ("0-1", "win by adjudication", "adjudication"),
        ("1/2-1/2", "draw by adjudication", "adjudication"),
    ]


def test_each_jurassic_deal_is_played_twice(pool, tmp_path):
    run_tournament(Tournament("jurassic", RANDOM, games=12), tmp_path, pool)
    games = played(tmp_path)
    deals = [game.start for game in games]
    assert deals[::2] == deals[1::2] and len(set(deals)) > 1
    for game in games:
        assert make_game("jurassic").parse(game.start).play_all(game.moves).outcome.result == (
            game.result
        )


def test_the_command_prints_ratings_a_cross_table_and_a_warning_of_repeats(tmp_path, capsys):
    from bench.cli import main

    bots = [f"alphabeta:depth={depth},name=[b]{depth}" for depth in (1, 2, 3)]
    options = ["--games=4", "--opening-plies=0", "--max-plies=6", "--workers=1"]
    assert main(["tournament", "chess", *bots, *options, f"--out={tmp_path}"]) == 0
    out, err = capsys.readouterr()
    assert out.count("[b]1") == 2 and out.count("+0 =4 -0") == 6 and "anchor" in out
    assert rate(tmp_path).repeated >= 6 and "of 12 games are identical" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random"], "from 2 to 100 bots"),
        (["random", "greedy:name=random"], "two bots are named 'random'"),
        ([*RANDOM, "--random-plies", 2], "give one with --openings"),
        (["random", "gredy"], "'greedy'"),
        (["random", "random:name=a\tb"], "control character"),
        ([*RANDOM, "--games", 3], "must be even"),
        ([*RANDOM, "--games", 10**12], "number of games"),
        ([*RANDOM, "--workers", 0], "number of workers"),
        ([*RANDOM, "--anchor", "c"], "unknown anchor"),
        ([*RANDOM, "--resign", "600"], "--resign takes 2"),
        ([*RANDOM, "--shuffle"], "needs a book"),
        ([*RANDOM, "--openings", "none.epd"], "does not exist"),
        ([*RANDOM, "--openings", __file__], "line 1"),
        ([*RANDOM, "--scheduler", "nowhere"], "not an address"),
        ([*RANDOM, "--out", __file__], "is a file"),
        ([*RANDOM, "greedy", "--sprt", "0,5"], "two bots"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(
    refused, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    assert cause in refused("tournament", "chess", *arguments)
    assert not any(tmp_path.iterdir())
