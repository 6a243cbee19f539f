"""Every tool takes a variant."""

import io
import random

import chess.pgn
import numpy as np
import pytest

import bench
from bench import make_bot, make_game
from bench.formats.notation import NotationReader
from bench.formats.pgn import read_pgn_text
from bench.viewer.pgn import to_record
from fairy import table
from search.compiler.jit import kernel
from search.display.presenter import presenter_of
from search.encoding.base import encoding_of
from search.game import rules
from search.game.codes import EXCHANGE, FUTILITY, MAX_MOVES, NULL_MOVE, STAND_PAT
from tests.conftest import ROOT
from tests.features import features_of

MIXED = ["crazyhouse", "seirawan", "kyotoshogi", "sittuyin", "cambodian", "spartan", "ataxx"]
MIXED += ["petrified", "legan", "orda", "shogi", "xiangqi", "omicron"]


def random_states(game, plies, seed=0):
    state, rng = game.start(), random.Random(seed)
    while state.outcome is None and (plies := plies - 1):
        yield state
        state = state.play(rng.choice(state.moves))


@kernel
def what_a_search_asks(packed, noisy, gainful):
    state, kept = packed[0], 0
    for index in range(rules.all_moves(state, gainful, 0)):
        gainful[kept] = gainful[index]
        kept += rules.gain(state, gainful[kept]) != 0
    return rules.noisy_moves(state, noisy, 0), kept, rules.permits(state)


def ask(state):
    lists = np.zeros((2, MAX_MOVES), np.int32)
    noisy, gainful, permits = what_a_search_asks(state.packed, *lists)
    return sorted(lists[0, :noisy]), sorted(lists[1, :gainful]), permits


@pytest.mark.parametrize("name", [*MIXED, "minishogi", "giveaway", "berolina", "breakthrough"])
def test_the_noisy_moves_are_those_that_gain(name):
    for state in random_states(make_game(name), 150):
        noisy, gainful, _ = ask(state)
        assert noisy == gainful, state.position


@pytest.mark.parametrize(
    ("name", "position", "off"),
    [
        ("crazyhouse", None, 0),
        ("giveaway", None, STAND_PAT | NULL_MOVE | FUTILITY | EXCHANGE),
        ("nocheckatomic", None, FUTILITY | EXCHANGE),
        ("misere", None, NULL_MOVE | FUTILITY | EXCHANGE),
        ("flipello", None, NULL_MOVE | FUTILITY | EXCHANGE),
        ("clobber", None, NULL_MOVE),
        ("orda", "4k3/K7/8/8/8/8/8/R7 b - - 0 1", NULL_MOVE | FUTILITY | EXCHANGE),
    ],
)
def test_a_pruning_rule_is_off_where_its_assumption_fails(name, position, off):
    game, every = make_game(name), STAND_PAT | NULL_MOVE | FUTILITY | EXCHANGE
    assert ask(game.parse(position) if position else game.start())[2] & every == every & ~off


@pytest.mark.parametrize(
    "bot", ["alphabeta:depth=4", pytest.param("mcts:sims=200", marks=pytest.mark.thorough)]
)
@pytest.mark.parametrize(
    ("name", "position", "wins"),
    [
        ("crazyhouse", "6rk/6pp/8/8/8/8/8/K7[N] w - - 0 1", {"N@f7"}),
        ("minishogi", "k4/2K2/G4/5/5[PG] w - - 0 1", {"G@a4", "G@b4", "G@b5", "a3b4"}),
        ("breakthrough", "7p/8/P7/8/8/8/8/8 w - - 0 1", {"a6a7", "a6b7"}),
        ("shatranj", "4k3/8/8/8/8/8/r7/R3K3 w - - 0 1", {"a1a2"}),
        ("flipello", "Pp6/8/8/3PP3/3PP3/8/8/8[Pp] w - - 0 1", {"P@c8"}),
    ],
)
def test_a_search_finds_the_variants_own_win(name, position, wins, bot):
    assert make_bot(bot).choose(make_game(name).parse(position)) in wins


def test_a_search_sees_a_repetition_across_drops():
    game = make_game("crazyhouse:repeated=loses")
    line = "N@d8 e8d8 e1d1 N@e1 d1e1 d8e8 N@d8 e8d8 e1d1 N@e1 d1e1"
    state = game.parse("4k3/8/8/8/8/8/8/4K3[N] w - - 0 1").play_all(line)
    choice = make_bot("alphabeta:depth=2").think(state)
    assert choice.move == "d8e8" and choice.score > 30_000


@pytest.mark.parametrize("name", MIXED)
def test_every_move_has_its_own_action_and_a_path(name):
    game = make_game(name)
    encoding, presenter = encoding_of(game), presenter_of(game)
    for state in random_states(game, 80):
        actions = encoding.legal(state)
        assert len(set(actions)) == len(state.moves) == len(presenter.ways(state))
        assert actions.max() < encoding.actions
        assert (encoding.observe(state) <= encoding.highest).all()
        assert all(map(presenter.figure, presenter.scene(state).pieces.values()))
    assert presenter.goal() and all(presenter.lessons().values())


def test_a_hand_is_seen_by_the_board_and_the_environment():
    game = make_game("crazyhouse")
    state = game.parse("4k3/8/8/8/8/8/8/4K3[NNp] b - - 0 1")
    held = presenter_of(game).scene(state).held
    assert sorted((piece.side, piece.name) for piece in held) == [(0, "knight")] * 2 + [(1, "pawn")]
    planes = dict(
        zip(encoding_of(game).planes, encoding_of(game).observe(state)[:, 0, 0], strict=True)
    )
    assert (planes["opposing N in hand"], planes["own P in hand"], planes["own N in hand"]) == (
        2,
        1,
        0,
    )


@pytest.mark.parametrize("name", ["crazyhouse", "seirawan", "kyotoshogi", "ataxx"])
def test_games_go_to_pgn_and_back(name, tmp_path, rexlab):
    out, file = tmp_path / "run", tmp_path / "games.pgn"
    rexlab(
        "tournament",
        name,
        "alphabeta:nodes=200",
        "random",
        "--games",
        2,
        "--workers",
        1,
        "--out",
        out,
    )
    rexlab("export", out, "--out", file)
    stored = [record.moves for record in bench.read_games(out, in_order=True)]
    games = enumerate(read_pgn_text(file, file.read_text()))
    assert [to_record(NotationReader(file), g, n, g.spec).moves for n, g in games] == stored
    assert f'[Variant "{name}"]' in file.read_text().replace("Crazyhouse", "crazyhouse")
    if name == "crazyhouse":
        read = chess.pgn.read_game(io.StringIO(file.read_text()))
        assert [move.uci() for move in read.mainline_moves()] == stored[0]
    assert rexlab("view", file, "--out", tmp_path / "page.html")["total"] == 2


def test_fairy_stockfish_plays_a_variant_by_its_name(rexlab, program):
    engine = f"uci:cmd={program('fairy-stockfish')},nodes=300"
    (pair,) = rexlab("tournament", "minishogi", engine, "random", "--games", 2, "--workers", 1)[
        "pairs"
    ]
    assert pair["wins"] == 2


def test_a_network_learns_a_variant_and_serves_only_it(tmp_path):
    out = tmp_path / "mine.nnue"
    with bench.make_pool(1) as pool:
        bench.train(bench.Training("minishogi", generations=1, first_games=10), out, pool)
    game, bot = make_game("minishogi"), make_bot(f"alphabeta:nodes=200,net={out}")
    assert bot.choose(game.start()) in game.start().moves
    with pytest.raises(bench.InputError, match="is a network for"):
        bot.check(make_game("gorogoro"))


@pytest.mark.parametrize(
    ("name", "white", "black", "colour_matters"),
    [
        ("racingkings", "8/8/6K1/8/8/8/k7/7R", "8/8/6k1/8/8/8/K7/7r", True),
        ("armageddon", "8/8/6K1/8/8/8/k7/7R", "7r/K7/8/8/8/6k1/8/8", True),
        ("knightmate", "8/8/6K1/8/8/8/k7/7R", "7r/K7/8/8/8/6k1/8/8", False),
    ],
)
def test_a_network_sees_like_positions_alike(name, white, black, colour_matters):
    game = make_game(name)
    first, second = features_of(game, f"{white} w - - 0 1"), features_of(game, f"{black} b - - 0 1")
    assert len(first & second) == 3
    assert len(first ^ second) == 2 * colour_matters


@pytest.mark.thorough
def test_the_study_takes_a_variant(tmp_path):
    study = bench.Study(["minishogi"], budget=bench.Budget(12, 64, 2, 2, 2, 0.001, 4))
    with bench.make_pool(1) as pool:
        bench.run_study(study, tmp_path, pool)
    assert "minishogi" in (tmp_path / "report.html").read_text()


def test_only_the_clobberers_castle_long_to_the_b_file():
    game = make_game(str(ROOT / "examples/different_armies/colorbound_clobberers.toml"))
    state = game.parse("r3k3/8/8/8/8/8/8/D3K3 w Qq - 0 1").play_all("e1b1 e8c8")
    assert state.position.startswith("2kr4/8/8/8/8/8/8/1KD5 w -")


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("breakthrough", "goals"),
        ("shatranj", "extinction kings pawns promotion"),
        ("crazyhouse", "castling drops kings passant pawns promotion"),
        ("flipello", "drops flipping"),
    ],
)
def test_a_game_compiles_only_the_families_that_it_uses(name, families, monkeypatch):
    compiled = []
    monkeypatch.setattr(table, "addresses", lambda family, *_: compiled.append(family) or {})
    game = make_game(name)
    table.table_for.__wrapped__(game.variant, table.Setting(), game.dtype)
    assert sorted(family.__name__.split(".")[-1] for family in compiled) == families.split()
