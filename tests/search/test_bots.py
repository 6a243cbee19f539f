"""What holds for every searching bot in every game."""

from collections import Counter

import pytest

import bench
from bench.games import GAMES
from bench.tournament.referee import play_game
from bench.tournament.settings import Referee

MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 10"
FORK = "8/8/2v*3p1/8/8/3S4/8/T*7 w - 0 30"
# In EEEX the mated side moves once more, and its Rex is taken.
FORCED_WINS = {
    "chess": (MATE_IN_TWO, 3),
    "eeex": (MATE_IN_TWO, 5),
    "eeex-fixed": (MATE_IN_TWO, 5),
    "jurassic": (FORK, 3),
}


def score(spec, first, second, pairs):
    game, bots = bench.make_game(spec), [bench.make_bot(first), bench.make_bot(second)]
    points = 0
    for seed in range(pairs):
        for side in (0, 1):
            order = bots[::-1] if side else bots
            played = play_game(*game.opening(seed), order, [seed] * 2, Referee())
            assert played.detail is None
            points += {side: 1, None: 0.5}.get(played.outcome.winner, 0)
    return points / (2 * pairs)


@pytest.mark.parametrize("bot", ["alphabeta", "mcts:sims=50000", "mcts:sims=50000,rollout=random"])
@pytest.mark.parametrize("spec", GAMES)
def test_a_forced_win_is_proven_and_played_out(spec, bot):
    position, plies = FORCED_WINS[spec]
    state, player = bench.make_game(spec).parse(position), bench.make_bot(bot)
    found = player.analyse(state)
    assert found.win_in == plies
    assert state.play_all(found.pv[:1]).side == 1
    if bot == "alphabeta":
        assert len(found.pv) == plies and state.play_all(found.pv).outcome.winner == 0

    def always_wins(state, left):
        if state.outcome or not left:
            return bool(state.outcome) and state.outcome.winner == 0
        moves = [player.choose(state)] if state.side == 0 else state.moves
        return all(always_wins(state.play(move), left - 1) for move in moves)

    assert always_wins(state, plies)


@pytest.mark.parametrize("bot", ["alphabeta:nodes=1000", "mcts:sims=20"])
@pytest.mark.parametrize("spec", GAMES)
def test_random_is_beaten(spec, bot):
    assert score(spec, bot, "random:safe=true", 10) >= 0.95


@pytest.mark.parametrize("bot", ["alphabeta:nodes=300", "mcts:leaf_depth=0,sims=30"])
@pytest.mark.parametrize("spec", GAMES)
def test_ten_times_the_budget_wins(spec, bot):
    assert score(spec, bot + "0", bot, 15) >= 0.65


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize(("better", "worse"), [("net", "tuned"), ("tuned", "rules")])
def test_each_shipped_evaluation_beats_the_simpler_one(spec, better, worse):
    bots = (f"alphabeta:nodes=300,eval={source}" for source in (better, worse))
    assert score(spec.replace("jurassic", "jurassic:armies=equal"), *bots, 25) >= 0.55


def test_greedy_takes_the_biggest_piece_and_mates_in_one():
    game, bot = bench.make_game("chess"), bench.make_bot("greedy")
    assert bot.choose(game.parse("4k3/8/2q3p1/4N3/8/8/P7/4K3 w - - 0 1")) == "e5c6"
    assert bot.choose(game.parse("6k1/5ppp/8/4N3/6n1/8/8/R3K3 w - - 0 1")) == "a1a8"


def test_random_plays_every_move_alike_and_unsafe_ones_only_if_allowed():
    state = bench.make_game("eeex").parse("4k3/8/8/8/8/8/r7/4K3 w - - 0 1")
    for spec, moves in (("random", state.moves), ("random:safe=true", state.safe_moves)):
        bot = bench.make_bot(spec)
        counts = Counter(bot.choose(state) for _ in range(400 * len(moves)))
        assert set(counts) == set(moves)
        assert all(330 < count < 470 for count in counts.values())


@pytest.mark.parametrize("bot", ["greedy", "alphabeta:nodes=500", "mcts:sims=20"])
def test_a_game_depends_on_its_seed_and_not_on_earlier_games(bot):
    game, player = bench.make_game("chess"), bench.make_bot(bot)
    games = [
        play_game(*game.opening(seed), [player] * 2, [seed] * 2, Referee(max_plies=60)).choices
        for seed in (1, 2, 1)
    ]
    assert games[0] == games[2] != games[1]
