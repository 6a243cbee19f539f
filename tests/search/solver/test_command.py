"""`rexlab solve`: what it reads, refuses and compares."""

import csv
from collections import Counter

import chess
import pytest

from bench.cli import main
from bench.endings import endings_of


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("chess", "KQRvKRR"), "21,474,836,480 entries need at least 86.3 GB"),
        (("chess", "KRPvKR"), "and the limit is 8 GB"),
        (("jurassic:files=7,ranks=6", "T*VVvS*UU"), "too large on 7×6"),
        (("chess", "K" + "Q" * 70 + "vK"), "72 pieces"),
        (("chess", "--position", chess.STARTING_FEN), "32 pieces"),
        (("chess", "Q" * 1000), "over 80 characters"),
        (("chess", "KQK"), "there is no v"),
        (("chess", ""), "there is no v"),
        (("chess", "KQvKvK"), "'v' is none of"),
        (("chess", "QvK"), "one king"),
        (("chess", "KKvK"), "one king"),
        (("chess+losing", "Qv"), "must have a piece"),
        (("eeex", "KQvK"), "RLvRC"),
        (("jurassic", "TVvSU"), "one general"),
        (("jurassic", "T*vS*U"), "another piece"),
        (("jurassic", "--position", "8/8/8/8/8/8/8/8[PSGpsg] w - 0 1"), "has not begun"),
        (("chess",), "give the material"),
        (("chess", "KRvK", "--position", "k7/8/8/8/8/8/8/KQ6 w - -"), "holds KQvK, not KRvK"),
        (("chess", "KQvK", "--position", "k7/8/8/8/8/8/8/QK6 w - -"), "in check"),
        (("chess", "KQvK", "--against", "jurassic"), "no pieces in common"),
        (("chess+losing", "QvR", "--against", "chess"), "no ending of chess:"),
        (("chess", "KQvK", "--out", "changes.csv"), "needs --against"),
        (("chess", "KQvK", "--against", "eeex", "--examples", "-1"), "from 0 to 100"),
    ],
)
def test_bad_input_is_refused_before_any_table_is_built(refused, no_tables, arguments, cause):
    assert cause in refused("solve", *arguments)
    assert not list(no_tables.iterdir())


@pytest.mark.parametrize(
    ("spec", "text", "written"),
    [
        ("chess", " kq v k ", "KQvK"),
        ("chess", "PQKVK", "KQPvK"),
        ("eeex", "RMvRP", "RCvRP"),
        ("jurassic", "VT*vUS*", "T*VvS*U"),
        ("jurassic", "t*vvv*v", "T*VvV*V"),
        ("jurassic", "V*VVV*V", "V*VvV*V"),
    ],
)
def test_material_is_read_in_any_case_and_order(spec, text, written):
    endings = endings_of(spec)
    assert endings.write(endings.read(text)) == written


def test_finished_game_has_a_value_and_no_move(rexlab):
    mate = rexlab("solve", "chess", "--position", "k7/1Q6/1K6/8/8/8/8/8 b - -")
    assert (mate["material"], mate["value"], mate["win_in"], mate["best"]) == (
        "KQvK",
        "loss",
        0,
        None,
    )


def test_drawn_position_has_a_move_that_draws(rexlab):
    found = rexlab("solve", "chess", "KQvK", "--position", "k7/1Q6/8/8/8/8/8/K7 b - -")
    assert (found["win_in"], found["best"]) == (None, "a8b7")


@pytest.mark.parametrize("material", ["RLvR", "RSvR", "RPvR"])
def test_corrected_game_has_the_values_of_chess(rexlab, material):
    assert rexlab("solve", "eeex-fixed", material, "--against", "chess")["changes"] == []


def test_every_changed_position_is_listed_and_is_a_stalemate(rexlab, tmp_path):
    out = tmp_path / "changes.csv"
    found = rexlab("solve", "eeex", "RLvR", "--against", "chess", "--examples", 2, "--out", out)
    (change,) = found["changes"]
    assert (change["to_move"], change["value"], change["against"]) == ("black", "loss", "draw")
    assert [example["game"]["value"] for example in change["examples"]] == ["loss"] * 2
    assert chess.Board(change["examples"][0]["against"]["position"]).is_stalemate()

    rows, boards = list(csv.DictReader(out.read_text().splitlines())), Counter()
    for row in rows:
        board = chess.Board(None)
        board.turn = chess.BLACK
        for column, letter in (("white_R", "K"), ("white_L", "Q"), ("black_R", "k")):
            board.set_piece_at(chess.parse_square(row[column]), chess.Piece.from_symbol(letter))
        boards[board.fen()] += board.is_stalemate()
        assert int(row["win_in"]) < 0
        assert row["against_win_in"] == ""
    in_chess = rexlab("solve", "chess", "KQvK")["black_to_move"]["losses"]
    assert len(rows) == change["positions"] == found["black_to_move"]["losses"] - in_chess
    assert set(boards.values()) == {1}


def test_report_for_people_shows_counts_boards_and_lines(capsys):
    position = "8/8/8/8/8/1Q6/8/k2K4 b - -"
    assert main(["solve", "eeex", "RLvR", "--position", position, "--against", "chess"]) == 0
    out = capsys.readouterr().out
    for part in ("223,944", "1  r  .  .  R", "a loss for the side to move in 8 plies", "824"):
        assert part in out
