"""Every tool takes a game file, and a run outlives the file."""

import io
import json
import pickle
import subprocess
import sys

import chess.pgn
import numpy as np
import pytest

import bench
from bench import make_bot, make_game
from bench.envs import BatchEnv
from tests.conftest import ROOT

FILES = {
    "chess": (
        'base = "chess"\nfiles = 6\nranks = 6\ndouble_step = false\npromotions = "QRN"\n'
        'start = "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1"\n[pieces.N]\nmoves = "NW"\n'
    ),
    "jurassic": 'base = "jurassic"\nfiles = 6\nranks = 5\npile = "PSUUVV"\ngiven = "T"\nV = "W3"\n',
}


@pytest.fixture(params=FILES)
def file(request, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(FILES[request.param])
    return path


def test_a_run_replays_without_its_file_and_resumes_only_under_its_rules(
    file, tmp_path, rexlab, refused
):
    out, content = tmp_path / "run", file.read_text()
    command = ("tournament", file, "alphabeta:nodes=300", "random", "--out", out, "--workers", 1)
    assert rexlab(*command, "--games", 4)["pairs"][0]["wins"] >= 3
    file.write_text(content.replace("NW", "NF").replace("W3", "W4"))
    assert "holds a run with game" in refused(*command, "--games", 6)
    file.write_text(content)
    assert rexlab(*command, "--games", 6)["games"] == 6
    file.unlink()
    rexlab("export", out, "--out", tmp_path / "games.pgn")
    for source in (out, tmp_path / "games.pgn"):
        assert rexlab("view", source, "--out", tmp_path / "page.html")["total"] == 6


def test_a_small_board_is_drawn_whole_and_turns_about_its_middle(file, tmp_path, rexlab, browse):
    rexlab("tournament", file, "random", "random", "--games", 2, "--out", tmp_path / "run")
    rexlab("view", tmp_path / "run", "--out", tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    page.keyboard.press("End")
    squares = page.locator(".rv-board > g").first.bounding_box()
    size = make_game(str(file)).size
    side = squares["width"] / size.files
    assert squares["height"] == pytest.approx(side * size.ranks, abs=1)
    for flipped in (False, True):
        for piece in page.locator("[data-square]").all():
            rank, column = divmod(int(piece.get_attribute("data-square")), 8)
            place = (size.files - 1 - column, rank) if flipped else (column, size.ranks - 1 - rank)
            box = piece.bounding_box()
            x, y = (box[a] + box[b] / 2 - squares[a] for a, b in (("x", "width"), ("y", "height")))
            assert (x // side, y // side) == place
        page.keyboard.press("f")


def test_the_environment_plays_the_games_moves(file):
    game = make_game(str(file))
    env, rng, ended = BatchEnv(str(file), 8, 1), np.random.default_rng(0), 0
    env.reset()
    assert set(env.masks.sum(axis=1)) <= {len(game.start(seed).moves) for seed in range(40)}
    for _ in range(300):
        env.step((env.masks * rng.uniform(0.1, 1, env.masks.shape)).argmax(axis=1))
        ended += env.done.sum()
    assert ended >= 4


def test_training_sets_out_from_the_bases_network_and_serves_only_these_rules(file, tmp_path):
    out = tmp_path / "mine.nnue"
    with bench.make_pool(1) as pool:
        bench.train(bench.Training(str(file), generations=1, first_games=10), out, pool)
    game, bot = make_game(str(file)), make_bot(f"alphabeta:nodes=200,net={out}")
    assert bot.choose(game.start()) in game.start().moves
    assert len(json.loads(out.read_bytes().partition(b"\n")[0])["earlier_commands"]) >= 1
    with pytest.raises(bench.InputError, match="is a network for"):
        bot.check(make_game(game.family))


def test_an_environment_and_a_bot_go_on_in_another_process():
    env, bot = BatchEnv("jurassic", 4), make_bot("mcts:sims=50")
    state = env.game.start().play(bot.choose(env.game.start()))
    code = (
        "import pickle, sys; env, bot, state = pickle.load(sys.stdin.buffer); "
        "print(env.step(env.masks.argmax(1))[1].sum(), bot.choose(state))"
    )
    sent = pickle.dumps((env, bot, state))
    run = subprocess.run([sys.executable, "-c", code], input=sent, stdout=subprocess.PIPE, cwd=ROOT)
    assert run.stdout.decode() == f"{env.step(env.masks.argmax(1))[1].sum()} {bot.choose(state)}\n"


def test_a_start_that_is_over_is_refused(refused):
    stalemate = "chess:start=7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"
    assert "start: " in refused("tournament", stalemate, "random", "random", "--workers", 1)


def test_a_changed_piece_is_priced_by_its_moves():
    position = "3s*4/p7/8/8/8/8/V7/3S*4 w - 0 9"
    usual, strong = (
        make_bot("alphabeta:depth=1").think(make_game(spec).parse(position)).score
        for spec in ("jurassic", "jurassic:V=Q")
    )
    assert strong > usual + 200


@pytest.mark.parametrize(("changed", "twin"), ["BN", "NB", "NR", "NQ"])
@pytest.mark.parametrize("black", ["2r1k3", "r2qk2r"])
def test_a_piece_that_moves_as_another_is_priced_like_it(changed, twin, black):
    game, bot = make_game(f"chess:{changed}={twin}"), make_bot("alphabeta:depth=1,eval=tuned")
    position = f"{black}/pppppppp/8/8/8/4{{}}3/PPPPPPPP/{black.upper()} w - - 0 1"
    new, usual = (bot.think(game.parse(position.format(piece))).score for piece in (changed, twin))
    assert new == pytest.approx(usual, rel=0.15)


def test_compare_and_solve_say_why_they_refuse(refused):
    assert "solver knows only" in refused("solve", "chess:N=NN", "KNvK")
    assert "chess:X=NN" in refused("compare", "chess", "chess:X=NN")


def test_chess960_goes_to_python_chess_and_back(tmp_path, rexlab, program):
    engine, out = f"uci:cmd={program('stockfish')},nodes=2000", tmp_path / "run"
    (shuffled := tmp_path / "shuffled.toml").write_text('base = "chess"\nstart = 960\n')
    opening = tmp_path / "book.epd"
    opening.write_text("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - moves e1g1 e8b8\n")
    rexlab(
        *("tournament", shuffled, engine, "random", "--games", 2, "--workers", 1),
        *("--openings", opening, "--out", out),
    )
    rexlab("export", out, "--out", tmp_path / "games.pgn")
    text = (tmp_path / "games.pgn").read_text()
    read = chess.pgn.read_game(io.StringIO(text))
    stored = next(bench.read_games(out, in_order=True))
    assert "O-O-O" in text and stored.reason == "checkmate"
    assert [move.uci() for move in read.mainline_moves()] == stored.moves
    assert rexlab("view", tmp_path / "games.pgn", "--out", tmp_path / "page.html")["total"] == 2


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/**/*.toml")), ids=lambda p: p.stem)
def test_the_examples_open(example):
    game = make_game(str(example))
    assert game.title != game.spec and len(game.pack(game.start_position(0))) == 1
