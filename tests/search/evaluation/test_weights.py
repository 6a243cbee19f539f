import json
import random
import shutil

import chess
import numpy as np
import pytest

import bench
from bench.games import GAMES
from bench.jobs.user_files import UserFiles
from bench.tuning.samples import features_of
from search.evaluation.weights import read_weights, weights_for, weights_text
from search.inputs.errors import InputError

CHESS = bench.make_game("chess")


def stored(game=CHESS, **changes):
    return json.dumps(json.loads(weights_text(game, weights_for(game), {})) | changes)


@pytest.mark.parametrize("spec", GAMES)
def test_each_game_ships_its_weights_with_the_command_that_made_them(spec):
    game = bench.make_game(spec)
    shipped = json.loads(game.evaluation.tuned_file.read_text())
    assert (shipped["format"], shipped["game"]) == (1, spec)
    assert shipped["command"].startswith(f"rexlab tune {spec.replace('eeex-fixed', 'chess')} ")
    assert shipped["command"].endswith(f"--seed {shipped['seed']}")
    assert not np.array_equal(weights_for(game), weights_for(game, "rules"))


def test_a_tilde_in_a_spec_is_the_home_folder(tmp_path, monkeypatch, request):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "w.json").write_text(stored())
    shutil.copy(request.config.rootpath / "examples" / "my_mutator.py", tmp_path / "m.py")
    assert np.array_equal(weights_for(CHESS, file="~/w.json"), weights_for(CHESS))
    packed = UserFiles.pack(bench.make_game("chess+~/m.py"), ["alphabeta:weights=~/w.json"])
    assert set(packed.files) == {"~/m.py", "~/w.json"}


def test_the_corrected_game_has_the_weights_of_chess():
    assert np.array_equal(weights_for(bench.make_game("eeex-fixed")), weights_for(CHESS))


def test_values_from_the_rules_rank_the_pieces_as_players_do():
    def values(spec):
        evaluation = bench.make_game(spec).evaluation
        return evaluation.terms.table(evaluation.from_rules, "material")[:, 0]

    pawn, knight, bishop, rook, queen, _ = values("chess")
    assert pawn < min(knight, bishop) <= max(knight, bishop) < rook < queen
    assert values("eeex")[1] > knight == values("eeex-fixed")[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_back_however_an_editor_saved_it(tmp_path, encoding):
    text = weights_text(CHESS, weights_for(CHESS), {}).replace("\n", "\r\n\r\n")
    (tmp_path / "w.json").write_bytes(text.encode(encoding))
    assert np.array_equal(read_weights(tmp_path / "w.json", CHESS), weights_for(CHESS))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: stored(bench.make_game("jurassic")), "for jurassic, not for chess"),
        (lambda: stored(bench.make_game("eeex")), "for eeex, not for chess"),
        (lambda: stored(format=2), "format 2"),
        (lambda: stored(weights={"materiel": {}}), "Did you mean 'material'"),
        (lambda: stored(weights={"tempo": {"opening": [1, 2], "ending": [1, 2]}}), "shape"),
        (lambda: stored(weights={"tempo": {"opening": [np.nan], "ending": [1]}}), "within"),
        (lambda: stored()[:500], "JSON"),
        (lambda: "[]", "another kind of file"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "w.json").write_text(text())
    with pytest.raises(InputError, match=cause):
        bench.make_bot(f"alphabeta:weights={tmp_path / 'w.json'}").check(CHESS)


def test_the_features_of_a_mirrored_position_are_negated():
    rng, board, compared = random.Random(3), chess.Board(), 0
    terms = CHESS.evaluation.terms
    while not board.is_game_over() and board.ply() < 200:
        states = [CHESS.parse(each.fen()) for each in (board, board.mirror())]
        move = rng.choice(list(board.legal_moves))
        counts, _ = features_of(CHESS, np.concatenate([state.packed for state in states]))
        assert np.array_equal(counts[0], -counts[1]), board.fen()
        lead = [len(board.pieces(k, True)) - len(board.pieces(k, False)) for k in range(1, 7)]
        assert terms.table(counts[0], "material").tolist() == lead
        compared += 1
        board.push(move)
    assert compared > 50
