"""The import format of the PGN standard, and what programs and people add to it."""

import io
from pathlib import Path

import chess.pgn
import chess.variant
import pytest

from bench import InputError, make_game
from bench.formats.notation import NotationReader
from bench.formats.pgn import read_pgn_text
from bench.formats.variants import spec_of
from bench.viewer.selection import Selection

SPANISH = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6"]


def games(text):
    return list(read_pgn_text(Path("x.pgn"), text))


@pytest.mark.parametrize(
    "moves",
    [
        "1 e4 e5 2 . Nf3 Nc6 3.Bb5 a6*",
        "1.e4 1...e5 2.... Nf3 2 Nc6 3\n. Bb5 3. ... a6 *",
        "1. e4$1 e5!? $14 2. Nf3 += Nc6 N 3. Bb5 <reserved> a6 -+ *",
        "1. e4{a;b}e5(1... c5;)\n(1... e6 {)}))2. Nf3;{\nNc6\n% 3. d4\n3. Bb5\v\ta6\n\n*",
        "{first\n\nwords} 1. e4 e5 2. ♘f3 ♞c6\xa03. ♗b5 a6 * {last words}",
    ],
)
def test_numbers_glyphs_comments_and_variations_are_not_moves(moves):
    (game,) = games(f'[White "A"]\n\n{moves}')
    assert (game.words(), game.ending) == (SPANISH, "*")
    assert [word for _, word in game.moves()] == SPANISH


@pytest.mark.parametrize(
    "tags",
    [
        '[White "A \\"];\\\\"][Black"B"]',
        '[ White  "A \\"];\\\\" ] ; who\n{and} [Black "B"] ',
        '[\nWhite\n\n"A \\"];\\\\"\n] [Black\n"B"]\n',
        '[White "?"]\n[Black "B"]\n[White "A \\"];\\\\"]\n',
    ],
)
def test_tags_may_be_laid_out_in_any_way(tags):
    (game,) = games(f"{tags}1. e4 *")
    assert (game.players, game.words()) == (('A "];\\', "B"), ["e4"])


def test_a_value_may_have_quotes_and_backslashes_that_were_not_escaped():
    (game,) = games('[White "The "Bot""]\n[Black "C:\\"]\n*')
    assert game.players == ('The "Bot"', "C:\\")


@pytest.mark.parametrize(
    "text",
    [
        '[White "A"] 1. e4 1-0 [White "B"] 1. d4 0-1',
        "1. e4 1-0 1. d4 0-1",
        "1. e4 1-0 {over} 1. d4 0-1",
        "1 e4 1-0\n1 d4 0-1",
        "e4 1-0\nd4 0-1",
    ],
)
def test_a_game_ends_at_its_result(text):
    assert [(g.words(), g.result) for g in games(text)] == [(["e4"], "1-0"), (["d4"], "0-1")]


def test_an_eeex_move_that_looks_like_a_result_ends_nothing():
    (game,) = games("1. 0-1 {a} 63-64\n\n2. 1-0\n\n2... 64-63 3. 0-1 1-0")
    assert (game.words(), game.result) == (["0-1", "63-64", "1-0", "64-63", "0-1"], "1-0")


@pytest.mark.parametrize(
    ("written", "result"),
    [
        *((draw, "1/2-1/2") for draw in ("½–½", "½ - ½", "1/2—1/2", "0.5-0.5", "1/2", "½:½")),
        *(("1–0", "1-0"), ("1:0", "1-0"), ("0 − 1", "0-1")),
    ],
)
def test_a_result_may_be_typeset(written, result):
    tagged, closed = games(f'[Result "{written}"]\n1. e4\n[Event "?"]\n1. e4 {written}')
    assert (tagged.result, closed.result, closed.words()) == (result, result, ["e4"])


@pytest.mark.parametrize("written", ["0-0", "+/-", "-/+", "+:-", "--", "1F-0F"])
def test_a_forfeit_is_no_move_and_no_result(written):
    (game,) = games(f'[Result "{written}"]\n\n{written}')
    assert (game.unplayed, game.result) == (True, None)


def test_castling_with_zeros_is_no_forfeit():
    assert games('[Result "*"]\n1. Nf3 0-0')[0].words() == ["Nf3", "0-0"]


def test_games_without_moves_need_nothing_between_them():
    players = '[Event "e"]\n[White "{}"]\n[Black "B"]\n[Result "{}"]\n'
    found = games(players.format("A", "1-0") + players.format("C", "0-1") + "1. e4")
    assert [(g.line, g.players[0], g.result, g.words()) for g in found] == [
        (1, "A", "1-0", []),
        (5, "C", "0-1", ["e4"]),
    ]
    assert [g.tags["fen"] for g in games('[SetUp "1"][FEN "a"][SetUp "1"][FEN "b"]')] == ["a", "b"]


def test_moves_keep_their_lines_and_comments():
    (game,) = games("\n1. e4 {a\n\nb} {c} (1. d4 {no}\n) e5\n\n2. Nf3 {book} 1-0 {after}")
    assert game.moves() == [(2, "e4"), (5, "e5"), (7, "Nf3")]
    assert [comment.split() for comment in game.comments()] == [["a", "b", "c"], [], ["book"]]


@pytest.mark.parametrize(
    ("board", "spec"),
    [
        (chess.Board, "chess"),
        (chess.variant.AntichessBoard, "chess+losing"),
        (chess.variant.AtomicBoard, "chess+atomic"),
        (chess.variant.KingOfTheHillBoard, "chess+king-of-the-hill"),
        (chess.variant.ThreeCheckBoard, "chess+three-check"),
    ],
)
def test_every_name_that_python_chess_has_for_a_variant_is_known(board, spec):
    names = {*board.aliases, board.uci_variant, board.xboard_variant} - {"giveaway"}
    assert {name: spec_of(name) for name in names} == dict.fromkeys(names, spec)


def test_variants_with_other_rules_are_not_taken_for_ours():
    for name in ("Giveaway", "Suicide", "Crazyhouse"):
        assert make_game(spec_of(name)).spec == name.lower()
    with pytest.raises(InputError, match="cannot be played"):
        make_game(spec_of("Bughouse"))


@pytest.mark.parametrize(
    ("spec", "position", "word", "move"),
    [
        ("chess", "4k3/8/8/8/8/8/4P3/4K2R w K -", "Pe4", "e2e4"),
        ("chess", "4k3/8/8/8/8/8/4P3/4K2R w K -", "0-0", "e1g1"),
        ("chess", "4k3/8/8/8/8/8/4P3/4K2R w K -", "e1h1", "e1g1"),
        ("chess", "4k3/8/8/8/8/8/4P3/4K2R w K -", "Rh1-h8+-", "h1h8"),
        ("chess", "4k3/P7/8/8/8/8/8/4K3 w - -", "a8N", "a7a8n"),
        ("chess", "4k3/P7/8/8/8/8/8/4K3 w - -", "a8", None),
        ("chess", "4k3/8/8/3p4/4P3/8/8/4K3 w - -", "d5", None),
        ("chess", "4k3/8/8/8/8/5N2/8/1N2K3 w - -", "Nd2", None),
        ("chess+torpedo", "4k3/8/8/8/4P3/8/8/4K3 w - -", "e6", "e4e6"),
        ("chess+losing", "7k/P7/8/8/8/8/8/8 w - -", "a8=K", "a7a8k"),
        ("eeex+losing", "4k3/8/8/8/8/8/3q4/4K2r w - -", "Kxd2", "4-12"),
        # The Keyboard on h1 reaches a3 too, but the knight of a chess book does not.
        ("eeex", "4k3/8/8/8/8/8/8/1N2K2N w - -", "Na3", "1-18"),
    ],
)
def test_san_is_read_by_the_games_own_rules(spec, position, word, move):
    state, notation = make_game(spec).parse(position), NotationReader(Path("x.pgn"))
    if move:
        assert notation.move(state, 1, word) == move
    else:
        with pytest.raises(InputError, match=f"line 1: illegal move '{word}'"):
            notation.move(state, 1, word)


@pytest.mark.parametrize("null", ["--", "Z0", "0000", "@@@@"])
def test_a_null_move_is_a_word(null):
    text = f"1. e4 {null} 2. d4 *"
    assert len(list(chess.pgn.read_game(io.StringIO(text)).mainline_moves())) == 3
    assert games(text)[0].words() == ["e4", null, "d4"]


@pytest.mark.parametrize(
    ("fen", "tag", "spec"),
    [
        ("nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq -", "", "chess:start=960"),
        ("nrbbqkrn/8/8/8/8/8/8/NRBBQKRN w GBgb - 0 1", "From Position", "chess:start=960"),
        ("1r2k1r1/8/8/8/8/8/8/1R2K1R1 w KQkq - 0 1", "Atomic", "chess:start=960+atomic"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1", "", "chess"),
        ("r3k2r/8/8/8/8/8/8/R4K1R w KQkq - 0 1", "", "chess"),  # White's king has moved
        ("r3k2r/8/8/8/8/8/8/1R2K2R w KQkq - 0 1", "", "chess"),  # and here a rook
        ("4k3/8/8/8/8/8/8/R3K3 w KQ - 0 1", "", "chess"),
        ("not a FEN", "", "chess"),
    ],
)
def test_castling_rights_tell_chess960_without_its_tag(fen, tag, spec):
    assert spec_of(tag, fen) == spec


def test_untagged_chess960_castles_as_python_chess_reads_it(tmp_path):
    text = '[FEN "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1"]\n\nO-O O-O d3 *'
    (path := tmp_path / "games.pgn").write_text(text)
    (game,), _, _ = Selection().read(path)
    assert game.moves == [m.uci() for m in chess.pgn.read_game(io.StringIO(text)).mainline_moves()]
