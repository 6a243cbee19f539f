"""Each rule and ruling of docs/rules/mutators.md, on a position small enough to check by eye."""

import itertools

import pytest

from bench import make_game
from search import InputError
from tests.reference.mailbox import write_ranks
from tests.reference.translate import legal, line, ranks, uci

every_game = pytest.mark.parametrize("game", ["chess", "eeex", "eeex-fixed"])
both_eeex = pytest.mark.parametrize("game", ["eeex", "eeex-fixed"])


def at(game, mutators, pieces, rest="w - -"):
    """A position from pieces in the letters of chess, such as "Ke1 Rh1 ke8"."""
    return make_game(f"{game}+{mutators}").parse(f"{board(pieces)} {rest} 0 1")


def on_line(game, mutators, pieces, rest="w -"):
    return make_game(f"{game}+{mutators}").parse(f"{line(pieces)} {rest} 0 1")


def board(pieces):
    return write_ranks(line(pieces).replace("*", ""))


def shows(state, pieces):
    return ranks(state.position) == board(pieces)


def holds(state, pieces):
    return state.position.split()[0] == line(pieces)


def result(state):
    return state.outcome and state.outcome.result


def moves_from(state, square):
    return {move for move in map(uci, state.moves) if move.startswith(square)}


@every_game
@pytest.mark.parametrize(
    ("mutator", "left"),
    [
        ("kamikaze", "be6 pc6"),
        ("rifle", "Rd1 be6 pc6"),
        ("andernach", "rd5 be6 pc6"),
        ("circe", "Rd5 be6 pc6 ng8"),
        ("atomic", "pc6"),
    ],
)
def test_what_a_capture_leaves(game, mutator, left):
    state = at(game, mutator, "Kh1 Rd1 nd5 be6 pc6 ka8").play("d1d5")
    assert shows(state, f"Kh1 ka8 {left}")


@every_game
@pytest.mark.parametrize("mutator", ["kamikaze", "atomic"])
def test_a_king_that_would_vanish_has_no_capture(game, mutator):
    assert moves_from(at(game, mutator, "Ka1 na2 ph7 kh8"), "a1") == {"a1b1", "a1b2"}


@both_eeex
def test_a_kamikaze_rex_takes_a_royal_piece_and_stays_but_cannot_take_an_orange(game):
    assert holds(on_line(game, "kamikaze", "Ra1 rb2").play("a1b2"), "Rb2")
    assert "d3e3" not in moves_from(on_line(game, "kamikaze", "Ra1 Se2 rd3").play("e2e4"), "d3")


@every_game
def test_a_vanishing_promotion_is_listed_for_each_piece(game):
    moves = moves_from(at(game, "kamikaze", "Ka1 Pb7 nb8 rc8 kh7"), "b7")
    assert moves - {"b7c8P"} == {"b7c8q", "b7c8r", "b7c8b", "b7c8n"}


@every_game
def test_a_rifle_pawn_shoots_at_the_last_rank_without_promoting(game):
    state = at(game, "rifle", "Ka1 Pb7 nb8 rc8 kh7")
    assert moves_from(state, "b7") == {"b7c8"}
    assert shows(state.play("b7c8"), "Ka1 Pb7 nb8 kh7")


@both_eeex
def test_a_rifle_cart_takes_a_royal_piece_in_the_ordinary_way(game):
    assert holds(on_line(game, "rifle", "Ra1 Sb7 rc8").play("b7c8q"), "Ra1 Lc8")


@every_game
@pytest.mark.parametrize("shot", ["h1h5", "e1d2"])
def test_a_rifle_capturer_keeps_its_castling_right(game, shot):
    state = at(game, "rifle", "Ke1 Rh1 nh5 nd2 ka8", "w K -")
    other = {"h1h5": "e1d2", "e1d2": "h1h5"}[shot]
    assert "e1g1" in legal(state.play_all(f"{shot} a8a7 {other} a7a8"))


@every_game
def test_an_andernach_pawn_promotes_before_it_changes_side_and_a_king_never_does(game):
    state = at(game, "andernach", "Ka1 Pb7 rc8 na2 kh7")
    assert shows(state.play("b7c8b"), "Ka1 bc8 na2 kh7")
    assert shows(state.play("a1a2"), "Ka2 Pb7 rc8 kh7")


@every_game
def test_a_capture_is_not_legal_if_the_turncoat_could_take_the_king(game):
    assert "a2a5" not in legal(at(game, "andernach", "Ka1 Ra2 na5 kh8"))


@every_game
def test_a_rook_that_changes_side_on_a_corner_brings_no_castling_right(game):
    state = at(game, "andernach", "Ke1 Rh1 rh8 ke8", "w Kk -").play("h1h8")
    assert shows(state, "Ke1 rh8 ke8")
    assert "e8g8" not in legal(state)


@every_game
def test_a_circe_pawn_is_reborn_on_the_file_where_it_stood_if_there_is_room(game):
    assert shows(at(game, "circe", "Ka1 Rc1 pc4 kh8").play("c1c4"), "Ka1 Rc4 pc7 kh8")
    assert shows(at(game, "circe", "Ka1 Rc1 pc4 bc7 kh8").play("c1c4"), "Ka1 Rc4 bc7 kh8")


def test_a_reborn_rook_has_no_castling_right_and_a_computer_has_no_home():
    pieces = "Ka1 Bb2 rd4 ke8"
    assert at("chess", "circe", pieces).play("b2d4").position == "4k2r/8/8/8/3B4/8/8/K7 b - - 0 1"
    assert shows(at("eeex", "circe", pieces).play("b2d4"), "Ka1 Bd4 ke8")


@both_eeex
@pytest.mark.parametrize(
    ("victim", "reborn"), [("gd4", "gg8"), ("gd5", "gg8"), ("pd4", "pb8"), ("pd5", "pb8")]
)
def test_each_of_blacks_keyboards_has_one_home(game, victim, reborn):
    state = on_line(game, "circe", f"Ra1 Cd1 {victim} rh6").play(f"d1{victim[1:]}")
    assert holds(state, f"Ra1 C{victim[1:]} {reborn} rh6")


@both_eeex
def test_whites_plastic_keyboard_has_no_home(game):
    assert holds(on_line(game, "circe", "Ra1 Pd4 cd8 rh6", "b -").play("d8d4"), "Ra1 cd4 rh6")


@both_eeex
def test_a_mook_is_reborn_as_a_computer(game):
    state = on_line(game, "kamikaze+circe", "Ra1 Ch1 mh8 re8").play("h1h8")
    assert holds(state, "Ra1 ch8 re8")


def test_a_pawn_taken_en_passant_is_reborn_but_a_cart_lost_through_its_orange_is_not():
    for game, reborn in (("chess", "pd7"), ("eeex", ""), ("eeex-fixed", "")):
        state = at(game, "circe", "Ka1 Pe5 pd5 kh8", "w - d6").play("e5d6")
        assert shows(state, f"Ka1 Pd6 kh8 {reborn}")


@every_game
def test_a_repetition_reaches_back_past_a_circe_capture(game):
    cycle = "d1d4 h8h7 d4d1 d7d6 a1b1 d6d5 b1b2 d5d4 b2a2 h7g7 a2b1 g7g8 b1a1 g8h8"
    state = at(game, "circe", "Ka1 Rd1 pd4 kh8").play_all(cycle)
    assert state.outcome is None
    assert result(state.play_all(cycle)) == "1/2-1/2"


@every_game
def test_madrasi_pieces_that_attack_their_like_neither_move_nor_check(game):
    state = at(game, "madrasi", "Ka1 Rd8 ra8 kh7")
    assert moves_from(state, "d8") == set()
    assert "a1a2" in legal(state)


@every_game
def test_a_paralysed_piece_still_paralyses(game):
    state = at(game, "madrasi", "Kh1 Ra4 Rd1 rd4 kh8")
    assert moves_from(state, "a4") == moves_from(state, "d1") == set()


@every_game
def test_en_passant_paralyses_nothing(game):
    state = at(game, "madrasi", "Ka1 Pe5 pd5 kh8", "w - d6")
    assert moves_from(state, "e5") == {"e5d6", "e5e6"}


@every_game
def test_a_paralysed_rook_may_castle(game):
    state = at(game, "madrasi", "Ke1 Rh1 ke8 rh8", "w Kk -")
    assert moves_from(state, "h1") == set()
    assert "e1g1" in legal(state)


@both_eeex
@pytest.mark.parametrize(("pieces", "capture"), [("Mh1 ch5", "h1h5"), ("Gd4 pf5", "d4f5")])
def test_madrasi_tells_every_letter_apart(game, pieces, capture):
    assert capture in legal(on_line(game, "madrasi", f"Re1 ra8 {pieces}"))


@both_eeex
def test_an_analog_computer_paralyses_no_computer(game):
    assert result(on_line(game, "madrasi", "Re1 Mh1 cf8 ra8").play_all("4-6 f8f1")) == "0-1"


@every_game
def test_blowing_up_the_king_wins_even_from_check(game):
    state = at(game, "atomic", "Ka1 Rg1 ra8 ng7 kh8")
    assert "g1g7" in legal(state)
    assert result(state.play("g1g7")) == "1-0"


@every_game
def test_no_capture_may_blow_up_the_movers_own_king_so_touching_kings_are_safe(game):
    assert "h4d4" not in moves_from(at(game, "atomic", "Kc3 Rh4 kd4"), "h4")


@every_game
def test_en_passant_explodes_around_the_square_moved_to(game):
    state = at(game, "atomic", "Ka1 Pe5 pd5 nc7 nc4 kh8", "w - d6").play("e5d6")
    assert shows(state, "Ka1 nc4 kh8")


def test_a_threat_to_explode_is_no_check_in_chess_but_is_unsafe_in_eeex():
    pieces = "Ka1 Nb2 Ph2 rb8 kh8"
    assert "h2h3" in legal(at("chess", "atomic", pieces))
    assert "h2h3" not in legal(at("eeex-fixed", "atomic", pieces))


@both_eeex
def test_blowing_up_water_wins(game):
    state = on_line(game, "atomic", "Re1 Mh1 Sd2 cd8 ra8").play_all("4-6 d8d2")
    assert result(state) == "0-1"


@both_eeex
def test_an_exploding_orange_is_still_no_progress(game):
    state = on_line(game, "atomic", "Ra1 Se2 ch3 rh8").play_all("e2e4 h3e3")
    assert state.position == line("Ra1 Se4 rh8") + " w - 1 2"


@every_game
def test_losing_the_last_piece_of_a_kind_is_extinction(game):
    state = make_game(f"{game}+extinction").start().play_all("e2e4 e7e5 d1h5 d8h4")
    assert state.safe_moves == state.moves
    assert result(state.play("h5h4")) == "1-0"


def test_a_move_that_makes_both_sides_extinct_wins_and_only_the_mover_loses():
    pieces = "Ka1 Qb1 Rc1 Bd1 Ne1 Pb7 kh8 qc8 rg8 bf8 ne8 ph7"
    state = at("chess", "extinction", pieces)
    assert result(state.play("b7c8k")) == "1-0"
    assert result(state.play("b7b8k")) == "0-1"


@both_eeex
def test_a_rex_move_makes_the_mook_extinct(game):
    assert result(make_game(f"{game}+extinction").start().play_all("e2e4 e7e5 e1e2")) == "0-1"


@both_eeex
def test_each_of_blacks_keyboards_is_a_kind_that_can_die_out(game):
    assert result(make_game(f"{game}+extinction").start().play_all("e2e4 b8a6 f1a6")) == "1-0"


@every_game
def test_in_losing_a_capture_is_compulsory_and_a_side_without_a_move_wins(game):
    state = at(game, "losing", "Ra1 Ph2 ka8")
    assert legal(state) == {"a1a8"}
    assert result(state.play("a1a8")) == "0-1"


@every_game
def test_in_losing_a_pawn_may_become_a_king(game):
    assert shows(at(game, "losing", "Pa7 ph5").play("a7a8k"), "Ka8 ph5")


@both_eeex
def test_in_losing_an_orange_must_be_taken(game):
    assert legal(at(game, "losing", "Pe2 rh3").play("e2e4")) == {"h3e3"}


@every_game
@pytest.mark.parametrize("mutator", ["losing", "no-castling"])
def test_without_castling_a_fen_has_no_rights_and_a_line_keeps_its_mooks(game, mutator):
    state = make_game(f"{game}+{mutator}").start().play_all("g1f3 a7a6 g2g3 a6a5 f1g2 a5a4")
    assert "e1g1" not in legal(state)
    assert state.position.split()[2] == "-"
    assert game == "chess" or state.position.startswith("MGBLR..M*")


@every_game
def test_a_king_on_the_hill_wins(game):
    assert result(at(game, "king-of-the-hill", "Kd3 kh8").play("d3e4")) == "1-0"


def test_the_step_onto_an_attacked_hill_is_illegal_in_chess_and_safe_in_eeex():
    assert "d3e4" not in legal(at("chess", "king-of-the-hill", "Kd3 re8 kh8"))
    assert "d3e4" in legal(at("eeex-fixed", "king-of-the-hill", "Kd3 re8 kh8"))


@every_game
def test_checks_are_counted_down_in_the_position_and_the_third_wins(game):
    state = at(game, "three-check", "Ka1 Rb1 kh8", "w - - 2+3").play("b1b8")
    assert state.position.endswith(" 1+3 1 1")
    assert result(state.play_all("h8h7 b8b7")) == "1-0"


@every_game
def test_the_checks_needed_tell_positions_apart(game):
    counts = ("3+3", "2+3", "3+2")
    assert len({at(game, "three-check", "Ka1 Rb1 kh8", f"w - - {n}").key for n in counts}) == 3


def test_a_pinned_piece_gives_the_third_check_in_eeex_alone():
    pieces, rest = "Ka1 Ra2 ra8 kh7", "w - - 1+3"
    assert "a2h2" not in legal(at("chess", "three-check", pieces, rest))
    assert "a2h2" in legal(at("eeex-fixed", "three-check", pieces, rest))


@both_eeex
def test_capturing_a_royal_piece_counts_no_check(game):
    state = on_line(game, "three-check", "Re1 Mh1 cf8 ra8", "w - 3+3").play_all("4-6 f8f1")
    assert " 3+3 " in state.position


@every_game
def test_a_pass_is_a_ply_without_progress_that_ends_en_passant(game):
    state = at(game, "pass", "Ka1 Pe2 pd4 kh8").play_all("e2e4 0000 0000")
    assert state.position.endswith(" b - - 2 2" if game == "chess" else " b - 2 2")
    assert "d4e3" not in legal(state)


def test_a_pass_in_check_is_illegal_in_chess_and_only_unsafe_in_eeex():
    assert "0000" not in at("chess", "pass", "Ka1 ra8 kh8").moves
    state = at("eeex", "pass", "Ka1 ra8 kh8")
    assert "0000" in set(state.moves) - set(state.safe_moves)


@every_game
def test_pawn_one_square_has_no_double_step(game):
    assert moves_from(make_game(f"{game}+pawn-one-square").start(), "e2") == {"e2e3"}


@every_game
def test_a_torpedo_from_any_rank_can_be_taken_en_passant(game):
    assert shows(at(game, "torpedo", "Ka1 Pe4 pd6 kh8").play_all("e4e6 d6e5"), "Ka1 pe5 kh8")


@every_game
def test_a_torpedo_onto_the_last_rank_promotes_and_leaves_nothing_behind(game):
    state = at(game, "torpedo", "Ka1 Pe6 kh7").play("e6e8q")
    assert state.position == at(game, "torpedo", "Ka1 Qe8 kh7", "b - -").position


@every_game
def test_water_stops_a_torpedo_onto_the_square_that_a_castling_king_has_left(game):
    state = at(game, "torpedo", "Ka1 Pe6 ke8 rh8", "b k -").play("e8g8")
    assert ("e6e8q" in legal(state)) == (game == "chess")


@every_game
def test_stalemate_wins_at_once(game):
    assert result(at(game, "stalemate-wins", "Kg6 Qf1 kh8").play("f1f7")) == "1-0"


@every_game
def test_a_mutator_turns_off_the_draw_by_material(game):
    assert at(game, "no-castling", "Ka1 kh8").outcome is None


@every_game
def test_each_effect_works_on_what_the_one_before_has_left(game):
    pieces = "Ka1 Rd1 qd7 kh8"
    assert shows(at(game, "circe+atomic", pieces).play("d1d7"), "Ka1 kh8")
    assert shows(at(game, "kamikaze+circe", "Ka1 Rd1 pd7 kh8").play("d1d7"), "Ka1 pd7 kh8")


CONTRADICTIONS = [
    *itertools.combinations(("kamikaze", "rifle", "andernach", "atomic"), 2),
    *(("losing", other) for other in ("extinction", "three-check", "stalemate-wins", "pass")),
    ("extinction", "three-check"),
    ("pawn-one-square", "torpedo"),
    ("circe", "circe"),
]


@pytest.mark.parametrize("pair", CONTRADICTIONS, ids="+".join)
def test_contradicting_mutators_are_refused_in_either_order_by_name(pair):
    for first, second in (pair, pair[::-1]):
        with pytest.raises(InputError) as refusal:
            make_game(f"eeex+{first}+{second}")
        assert first in str(refusal.value)
        assert second in str(refusal.value)
