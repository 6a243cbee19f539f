import random
import subprocess
import sys
import threading
from copy import copy

import chess
import chess.engine
import pytest

import bench
from bench.games import GAMES
from search.alphabeta.bot import ORDERING, AlphaBeta, Limits
from search.alphabeta.timing import TimeManager
from search.alphabeta.workspace import TECHNIQUES
from search.bots.base import WIN_SCORE, Choice, Clock
from search.bots.engine import share_of
from search.compiler.jit import kernel
from search.evaluation import evaluate, packed_weights
from search.evaluation.weights import weights_for
from tests.conftest import ROOT

STALEMATE = "7k/5Q2/8/6K1/8/8/8/8 b - - 0 1"
ENDINGS = {
    "chess": ["7k/8/4Q3/6K1/8/8/8/8 w - - 0 1", "7k/8/4R3/6K1/8/8/8/8 w - - 97 80"],
    "jurassic": ["8/3t*4/2s5/8/3U4/2V5/3W*4/8 w - 97 60", "8/8/8/3vp*3/3U4/8/3S*4/8 w - 0 30"],
}


@kernel
def static_score(packed, weights):
    return evaluate(packed[0], weights)


def minimax(state, depth, weights, ply=0):
    """Every line to the full depth. A move that leaves a royal piece hanging is a last resort."""
    if state.outcome:
        winner = state.outcome.winner
        return 0 if winner is None else (WIN_SCORE - ply) * (1 if winner == state.side else -1)
    if not state.safe_moves:
        replies = [after.play(m) for after in map(state.play, state.moves) for m in after.moves]
        if any(reply.outcome and reply.outcome.winner == 1 - state.side for reply in replies):
            return ply + 2 - WIN_SCORE
    if depth == 0:
        return static_score(state.packed, weights)
    moves = state.safe_moves or state.moves
    return max(-minimax(state.play(move), depth - 1, weights, ply + 1) for move in moves)


def random_states(game, seed, every):
    rng, state, states = random.Random(seed), game.start(seed), []
    while state.outcome is None:
        states.append(state)
        state = state.play(rng.choice(state.safe_moves or state.moves))
    return states[::every] + states[-3:]


@pytest.mark.parametrize("spec", GAMES)
def test_without_pruning_the_score_is_that_of_minimax(spec):
    game = bench.make_game(spec)
    weights = packed_weights(weights_for(game))
    endings = map(game.parse, ENDINGS.get(spec, ENDINGS["chess"]))
    for state in [*random_states(game, 1, 25), *random_states(game, 2, 25), *endings]:
        depth = 4 if 0 < len(state.pieces) <= 4 else 3 if len(state.moves) < 25 else 2
        found = AlphaBeta(depth, pruning=False, quiescence=False, eval="tuned").analyse(state)
        assert found.score == minimax(state, depth, weights), state.position
        assert -minimax(state.play(found.best), depth - 1, weights, 1) == found.score


def test_in_eeex_the_tie_is_declined_and_the_game_won():
    state = bench.make_game("eeex").parse(STALEMATE)
    bot = bench.make_bot("alphabeta:nodes=50000")
    assert bot.analyse(state).win_in < 0
    while state.outcome is None:
        state = state.play(bot.choose(state))
    assert state.outcome.winner == 0
    assert bench.make_game("eeex-fixed").parse(STALEMATE).outcome.winner is None


def test_a_lost_side_finds_the_perpetual_check():
    state = bench.make_game("chess").parse("6k1/6p1/8/7Q/8/8/qr4PP/r5BK w - - 0 1")
    found = bench.make_bot("alphabeta:nodes=50000").analyse(state)
    assert (found.best, found.score) == ("h5e8", 0)


def test_the_placing_is_searched():
    state = bench.make_game("jurassic:armies=equal").start()
    found = bench.make_bot("alphabeta:depth=6").analyse(state)
    assert found.depth == 6 and len(found.pv) >= 4
    assert all("@" in move for move in found.pv)


@pytest.mark.parametrize("spec", GAMES)
def test_limits_hold_and_a_search_repeats(spec):
    state = bench.make_game(spec).start()
    for nodes in (1, 7, 5000):
        first, second = (AlphaBeta(nodes=nodes).think(state) for _ in range(2))
        assert first == second
        assert first.nodes == nodes and first.move in state.moves
    assert AlphaBeta(depth=5).think(state).depth == 5


def test_a_time_limit_or_a_stop_ends_a_search_with_no_other_limit():
    state = bench.make_game("chess").start()
    assert bench.make_bot("alphabeta:time=0.02").choose(state) in state.moves
    bot = AlphaBeta()
    bot.prepare(state.game)
    threading.Timer(0.05, bot.stop).start()
    assert bot.search(state, Limits()).move in state.moves


@pytest.mark.parametrize("remaining", [0.001, 0.04, 0.3, 5, 600])
@pytest.mark.parametrize("increment", [0, 0.05, 10])
@pytest.mark.parametrize("moves_to_go", [None, 1, 40])
def test_a_move_never_takes_the_whole_clock(remaining, increment, moves_to_go):
    share, most = share_of(Clock(remaining, increment, moves_to_go))
    assert 0 < share <= most <= 0.8 * remaining


def middlegames():
    game = bench.make_game("chess")
    lines = (
        "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5",
        "d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c1g5 f8e7 e2e3 e8g8",
        "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6",
        "d2d4 g8f6 c2c4 g7g6 b1c3 f8g7 e2e4 d7d6 g1f3 e8g8",
    )
    return [game.start().play_all(line) for line in lines]


def searched_with(techniques, depth, **settings):
    without = set(TECHNIQUES) - set(techniques)
    bot = AlphaBeta(depth=depth, without=without, eval="tuned", **settings)
    return [bot.new_game() or bot.think(state) for state in middlegames()]


def nodes_with(techniques, depth):
    return sum(found.nodes for found in searched_with(techniques, depth))


@pytest.mark.parametrize("technique", ORDERING)
def test_move_ordering_saves_nodes_and_changes_no_score(technique):
    plain, ordered = (searched_with(used, 5, quiescence=False) for used in ([], [technique]))
    assert [found.score for found in ordered] == [found.score for found in plain]
    assert sum(found.nodes for found in ordered) < 0.99 * sum(found.nodes for found in plain)


def test_cached_evaluations_change_nothing():
    for state in middlegames():
        assert AlphaBeta(depth=9).think(state) == AlphaBeta(depth=9, without=["cache"]).think(state)


def test_a_search_that_is_stopped_at_once_still_looks_at_every_move():
    state, bot = bench.make_game("chess").parse("6k1/5ppp/8/8/8/8/P7/4R1K1 w - - 0 1"), AlphaBeta()
    bot.stop()
    assert bot.search(state, Limits()).move == "e1e8"


def test_an_aspiration_window_changes_no_score_however_often_it_fails():
    plain = searched_with(ORDERING, 6, quiescence=False)
    narrow = searched_with([*ORDERING, "aspiration"], 6, quiescence=False, aspiration_window=4)
    assert [found.score for found in narrow] == [found.score for found in plain]
    assert [found.nodes for found in narrow] != [found.nodes for found in plain]


@pytest.mark.parametrize(
    ("technique", "most"),
    [("table", 0.8), ("null-move", 0.8), ("reductions", 0.5), ("futility", 0.5), ("exchange", 0.7)],
)
def test_pruning_saves_much_of_the_tree(technique, most):
    assert nodes_with([*ORDERING, technique], 6) < most * nodes_with(ORDERING, 6)


def test_history_pruning_skips_moves_only_with_a_bad_history():
    def nodes(*used):
        # Futility must be permitted, but its own rules are held off.
        held_off = {"rfp_depth": 0, "late_move_depth": 0, "futility_depth": 0}
        found = searched_with(["futility", "exchange", *used], 6, history_margin=200, **held_off)
        return sum(each.nodes for each in found)

    assert nodes("history", "history-pruning") < 0.9 * nodes("history")
    assert nodes("history-pruning") == nodes()


def test_without_the_table_nothing_is_stored_or_found():
    state = middlegames()[0]
    bot = AlphaBeta(depth=7, without=["table", *ORDERING, "correction"])
    assert bot.think(state) == bot.think(state)
    assert not bot._table.any()


LADDER = "8/8/5k2/1R6/R7/8/8/K7 w - - 0 1"  # Ra6+, Rb7+ and Ra8#


def plies_to_mate(position, depth, techniques):
    bot = AlphaBeta(depth=depth, without=set(TECHNIQUES) - set(techniques), quiescence=False)
    return bot.analyse(bench.make_game("chess").parse(position)).win_in


def test_check_extensions_find_a_mate_by_checks_sooner():
    assert (plies_to_mate(LADDER, 4, ["extensions"]), plies_to_mate(LADDER, 4, [])) == (5, None)


def test_futility_pruning_spares_quiet_checks():
    # After Qg8+ Rxg8 White is a queen down, and Nf7# captures nothing.
    smothered = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1"
    assert plies_to_mate(smothered, 4, ["futility", "quiet-checks"]) == 3
    assert plies_to_mate(smothered, 4, ["futility"]) is None


def test_a_singular_move_is_searched_deeper():
    state = bench.make_game("chess").parse("8/8/4k3/1p1p1p2/1P1P1P2/4K3/6P1/8 w - - 0 1")
    lines = [AlphaBeta(depth=12, without=off).analyse(state).pv for off in ([], ["singular"])]
    assert len(lines[0]) > len(lines[1])


def test_correction_history_learns_that_an_evaluation_is_too_low():
    game = bench.make_game("chess")
    # The values from the rules do not see that this pawn cannot be stopped.
    state = game.parse("7k/8/8/P7/8/8/8/K7 w - - 0 1")

    def first_look_after_a_search(without):
        bot = AlphaBeta(depth=9, eval="rules", without=["table", *without])
        bot.think(state)
        return bot.search(state, Limits(1, moves=["a1b1"])).score

    assert first_look_after_a_search([]) > first_look_after_a_search(["correction"]) + 5


@pytest.mark.parametrize("without", [(), TECHNIQUES])
def test_quiescence_does_not_explode_among_many_queens(without):
    state = bench.make_game("chess").parse("7k/6pp/qqqqqqq1/8/8/QQQQQQQ1/6PP/7K w - - 0 1")
    assert AlphaBeta(depth=1, without=without).think(state).nodes < 100_000


@pytest.mark.parametrize("spec", ["chess", "eeex", "jurassic"])
def test_a_proven_line_is_whole(spec):
    game, proven = bench.make_game(spec), 0
    for seed in range(12):
        bot = AlphaBeta(nodes=3000)
        for state in random_states(game, seed, 9):
            if (found := bot.analyse(state)).win_in:
                winner = state.side if found.win_in > 0 else 1 - state.side
                assert len(found.pv) == abs(found.win_in), state.position
                assert state.play_all(found.pv).outcome.winner == winner
                proven += 1
    assert proven >= 10


def test_two_threads_share_the_nodes_and_find_the_mate():
    game, bot = bench.make_game("chess"), AlphaBeta(nodes=400_000, threads=2)
    assert 200_000 < bot.think(game.start()).nodes <= 400_000
    found = bot.analyse(game.parse(LADDER))
    assert found.win_in == 5 and game.parse(LADDER).play_all(found.pv).outcome.winner == 0


def test_more_threads_than_cores_still_spend_the_nodes():
    state, bot = middlegames()[0], AlphaBeta(nodes=20_000, threads=32)
    for lines in (1, 3):
        found = bot.analyse(state, lines)
        assert 19_000 < found.nodes <= 20_500 and state.play_all(found.pv)
        assert len({work["age"].item() for work in bot._spaces}) == 1


def test_a_forced_move_takes_none_of_the_clock():
    state = bench.make_game("chess").parse("7k/8/8/8/8/8/5PP1/r5K1 w - - 0 1")
    assert bench.make_bot("alphabeta:tc=3600").think(state).depth == 1


def test_a_best_move_that_keeps_changing_gets_more_time():
    def stops_after(moves, effort):
        clock = TimeManager(1.0)
        for depth, move in enumerate(moves[:-1], 1):
            clock.enough(Choice(move, 0, depth), effort, 0)
        last = Choice(moves[-1], 0, len(moves))
        return next(t for t in range(400) if copy(clock).enough(last, effort, t / 100))

    assert (
        stops_after("aaaaaaaa", 0.9) < stops_after("aaaaaaaa", 0.4) < stops_after("abababab", 0.4)
    )


def test_a_constant_is_a_setting_with_limits():
    state = middlegames()[0]
    bold, careful = (bench.make_bot(f"alphabeta:depth=8,rfp_margin={n}") for n in (10, 300))
    assert bold.think(state).nodes < careful.think(state).nodes / 1.5
    with pytest.raises(bench.InputError, match="lmr_history must be from 1,000"):
        bench.make_bot("alphabeta:lmr_history=0")


@pytest.mark.parametrize("spec", ["alphabeta:hash=16384", "mcts:memory=32768"])
def test_memory_that_cannot_be_had_is_refused_by_name(spec):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (8 << 30,) * 2)"
    code = (
        f"{limit}; import bench.cli, sys; sys.exit(bench.cli.main(['analyse', 'chess', {spec!r}]))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 2
    assert f"`{spec.split(':')[1].split('=')[0]}` needs" in done.stderr


def test_exchange_evaluation_is_off_where_captures_do_not_trade():
    state = bench.make_game("jurassic").parse("8/2pt*u3/2s1v1v1/8/3V4/2S1UV2/2PT*4/8 w - 0 8")
    assert AlphaBeta(depth=8).think(state) == AlphaBeta(depth=8, without=["exchange"]).think(state)


def test_most_of_the_bratko_kopec_positions_are_solved(shared):
    game, solved = bench.make_game("chess"), 0
    for line in (shared / "tactics" / "bratko-kopec.epd").read_text().splitlines():
        board, operations = chess.Board.from_epd(line)
        move = AlphaBeta(nodes=200_000).choose(game.parse(board.fen()))
        solved += chess.Move.from_uci(move) in operations["bm"]
    assert solved >= 12


def lone_king_position(piece, rng):
    while True:
        board = chess.Board(None)
        for square, letter in zip(rng.sample(range(64), 3), f"K{piece}k", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid():
            return board


@pytest.mark.parametrize("piece", "QR")
def test_a_lone_king_is_mated_against_stockfish(program, piece, positions=3):
    game, rng = bench.make_game("chess"), random.Random(piece)
    with chess.engine.SimpleEngine.popen_uci(program("stockfish"), timeout=60) as stockfish:
        for _ in range(positions):
            board = lone_king_position(piece, rng)
            state, bot = game.parse(board.fen()), AlphaBeta(nodes=100_000)
            while state.outcome is None:
                if state.side == 0:
                    board.push_uci(bot.choose(state))
                else:
                    board.push(stockfish.play(board, chess.engine.Limit(nodes=20_000)).move)
                state = state.play(board.peek().uci())
            assert board.is_checkmate(), board.root().fen()
