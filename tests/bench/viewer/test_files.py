"""What `view` reads, chooses and refuses."""

import gzip
import random
from dataclasses import replace

import chess.pgn
import chess.variant
import pytest

from bench.tournament.export import export_run

FOOLS_MATE = '[White "A"]\n[Black "B"]\n\n1. f3 e5 2. g4?? (2. e4 {+9.99/9}) Qh4# 0-1\n'


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


@pytest.fixture
def pgn(tmp_path):
    def write(content):
        path = tmp_path / "games.pgn"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_a_run_and_its_exported_pgn_give_the_same_games(stored, save, rexlab, page, held, tmp_path):
    thinking = {
        "scores": [None, None, 31, -250, 31_997, -31_998],
        "depths": [None, None, 3, 4, 5, 6],
        "nodes": [None, None, 10, 20, 30, 40],
        "seconds": [None, None, 0.125, 0.25, 1.5, 0.0],
    }
    specs = "chess", "eeex", "jurassic:leap=true"
    save(stored(spec, index=i, opening_plies=2, **thinking) for i, spec in enumerate(specs))
    assert rexlab("view", tmp_path, "--out", page)["holds"] == "This page holds all 3 games."
    direct = held(page)
    assert [frame.get("score") for frame in direct[0]["frames"][2:5]] == [None, 31, 250]
    assert [frame["mate"] for frame in direct[0]["frames"][5:7]] == [2, 1]
    export_run(tmp_path, tmp_path / "out.pgn")
    rexlab("view", tmp_path / "out.pgn", "--out", page)
    assert held(page) == direct


def test_a_large_run_gives_a_small_page_that_says_what_it_holds(stored, save, rexlab, page, held):
    record = stored(plies=4)
    path = save(replace(record, index=index) for index in reversed(range(100_000)))
    answer = rexlab("view", path, "--out", page)
    assert [game["index"] for game in held(page)] == answer["indices"] == list(range(100))
    assert "This page holds 100 of 100,000 games: index 0–99." in page.read_text("utf-8")
    assert page.stat().st_size < 300_000


@pytest.mark.parametrize(
    ("flags", "indices", "sentence"),
    [
        ("--index 7,2-4,10-", [2, 3, 4, 7, 10, 11], "index 2–4, 7, 10–11."),
        ("--result 0-1 --limit 2", [1, 3], "the first of the 6 with result 0-1: index 1, 3."),
        ("--player p1 --result 1-0", [4, 10], "those with player p1 and result 1-0"),
    ],
)
def test_filters_choose_the_games(flags, indices, sentence, stored, save, rexlab, page):
    results = "1-0", "0-1"
    path = save(
        stored(index=i, plies=1, white=f"p{i % 3}", result=results[i % 2]) for i in range(12)
    )
    answer = rexlab("view", path, "--out", page, *flags.split())
    assert (answer["indices"], answer["total"]) == (indices, 12)
    assert sentence in answer["holds"]


@pytest.mark.parametrize(
    "content",
    [
        FOOLS_MATE,
        "\ufeff\r\n" + FOOLS_MATE.replace("\n", "\r\n"),
        FOOLS_MATE.encode("utf-16"),
        gzip.compress(FOOLS_MATE.encode(), mtime=0),
        '[Variant "Standard"]\n' + FOOLS_MATE,
        "1.f2f3 e7e5 2.g2g4 d8h4 0-1",
    ],
    ids=["plain", "windows", "utf-16", "gzip", "standard", "bare"],
)
def test_pgn_reads_however_it_was_saved(content, pgn, rexlab, page, held):
    rexlab("view", pgn(content), "--out", page)
    (game,) = held(page)
    assert [frame["label"] for frame in game["frames"][1:]] == ["f3", "e5", "g4", "Qh4#"]
    assert (game["result"], game["reason"]) == ("0-1", "checkmate")
    assert not any("score" in frame for frame in game["frames"])


@pytest.mark.parametrize("name", ["Antichess", "Atomic", "King of the Hill", "Three-check"])
def test_a_variant_reads_as_python_chess_writes_it(name, pgn, rexlab, page, held):
    board, rng, labels = chess.variant.find_variant(name)(), random.Random(1), []
    while not board.is_game_over() and len(labels) < 120:
        labels.append(board.san_and_push(rng.choice(list(board.legal_moves))))
    rexlab("view", pgn(str(chess.pgn.Game.from_board(board))), "--out", page)
    assert [frame["label"] for frame in held(page)[0]["frames"][1:]] == labels


def test_eval_comments_are_from_whites_side(pgn, rexlab, page, held):
    text = "1. f3 {[%eval -0.5]} e5 {Best. [%eval -0.7,20]} 2. g4 {[%eval #-1]} *"
    rexlab("view", pgn(text), "--out", page)
    first, second, third = held(page)[0]["frames"][1:]
    assert (first["score"], second["score"], second["depth"], third["mate"]) == (-50, -70, 20, 1)


def test_a_game_may_go_on_past_an_unclaimed_repetition(pgn, rexlab, page, held):
    rexlab("view", pgn("Nf3 Nf6 Ng1 Ng8 " * 3 + "e4 *"), "--out", page)
    assert held(page)[0]["moves"][-2:] == ["f6g8", "e2e4"]


@pytest.mark.parametrize("name", ["kasparov-deep-blue-1997", "stockfish-learning", "utf8-bom"])
def test_real_pgn_has_the_moves_that_python_chess_reads(name, shared, rexlab, page, held):
    path = shared / "pgn" / f"{name}.pgn"
    rexlab("view", path, "--out", page)
    with path.open(encoding="utf-8-sig") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    expected = [[move.uci() for move in game.mainline_moves()] for game in games]
    assert [game["moves"] for game in held(page)] == expected


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("", "", "holds no game"),
        (FOOLS_MATE.replace("e5", "e4"), "", "line 4: illegal move 'e4'"),
        (FOOLS_MATE.replace("0-1", "3. a3 0-1"), "", "the game is over"),
        ('[Variant "eex"]\n' + FOOLS_MATE, "", "line 1: unknown game 'eex'"),
        (FOOLS_MATE, "--index 1-x", "not a list such as"),
        (FOOLS_MATE, "--index 5", "has index 5"),
        (FOOLS_MATE, "--player a", "Players include: 'A', 'B'"),
        (FOOLS_MATE, "--result won", "unknown result"),
        (FOOLS_MATE, "--limit 1001", "from 1 to 1,000"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_page(
    content, flags, cause, pgn, refused, page
):
    page.write_text("old")
    assert cause in refused("view", pgn(content), "--out", page, *flags.split())
    assert page.read_text() == "old"


def test_a_damaged_stored_game_is_named(stored, save, refused, page):
    path = save([stored(moves="e2e4 e2e4", index=5)])
    assert "game 5 cannot be replayed: ply 2: illegal move" in refused("view", path, "--out", page)


def test_the_games_are_never_written_over(pgn, refused):
    path = pgn(FOOLS_MATE)
    assert "must end in .html" in refused("view", path, "--out", path)
    assert path.read_text() == FOOLS_MATE


def test_a_file_of_games_cannot_run_python_unasked(pgn, refused, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rule.py").write_text("open('ran', 'w').close()")
    path = pgn('[Variant "chess+rule.py"]\n' + FOOLS_MATE)
    assert "--game" in refused("view", path, "--out", page)
    assert not (tmp_path / "ran").exists()
    assert "exactly one Mutator" in refused("view", path, "--out", page, "--game", "chess+rule.py")
    assert (tmp_path / "ran").exists()


def test_null_moves_replay_as_passes(pgn, rexlab, page, held):
    rexlab("view", pgn("1. e4 -- 2. Nf3 Nc6 3. Z0 e5 *"), "--out", page)
    (game,) = held(page)
    assert [f["label"] for f in game["frames"][1:]] == ["e4", "--", "Nf3", "Nc6", "--", "e5"]
    assert game["game"] == "chess+pass"


def test_a_double_forfeit_is_left_out_with_a_warning(pgn, rexlab, refused, page, caplog):
    forfeit = '\n[White "B"]\n[Result "0-0"]\n\n0-0\n\n'
    assert rexlab("view", pgn(FOOLS_MATE + forfeit + FOOLS_MATE), "--out", page)["indices"] == [
        0,
        2,
    ]
    assert "line 6: game 1 was forfeited" in caplog.text
    assert "no move to show" in refused("view", pgn(forfeit), "--out", page)


def test_a_stale_castling_right_is_dropped_with_a_warning(pgn, rexlab, page, held, caplog):
    rexlab("view", pgn('[FEN "4k3/8/8/8/8/8/8/R3K3 w KQ - 0 1"]\n1. O-O-O *'), "--out", page)
    assert held(page)[0]["start"] == "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"
    assert "line 1: the castling right K is dropped" in caplog.text


def test_lichess_counts_the_checks_that_were_given(pgn, rexlab, page, held):
    tags = '[Variant "3check"]\n[FEN "3k4/8/8/8/8/8/8/K6R w - - 0 1 +2+0"]\n'
    rexlab("view", pgn(tags + "1. Rh8+ 1-0"), "--out", page)
    assert held(page)[0]["reason"] == "three-check"


def test_a_stored_game_that_went_past_a_draw_by_material_replays(stored, save, rexlab, page, held):
    record = stored("chess+losing", "f1g2 a5b4", "8/8/8/b7/8/8/8/5B2 w - - 0 1")
    rexlab("export", save([record]), "--out", page.with_suffix(".pgn"))
    for file in (save([record]), page.with_suffix(".pgn")):
        rexlab("view", file, "--out", page)
        assert [frame["label"] for frame in held(page)[0]["frames"][1:]] == ["Bg2", "Bb4"]


def test_a_page_holds_a_limited_number_of_plies(pgn, refused, page):
    long_game = '[White "A"]\n' + "Nf3 Nf6 Ng1 Ng8\n" * 25_000
    assert "at most 1,000,000 plies" in refused("view", pgn(long_game * 11), "--out", page)
