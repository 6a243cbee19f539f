"""What the live board keeps: variations, games, and what an earlier release stored."""

import io
import json
from urllib.parse import urlsplit

import chess.pgn

from tests.bench.server.conftest import serving
from tests.conftest import ROOT

NOTES = """[Event "Club <b>Open</b>"]
[White "Ann"]
[Black "Ben"]
[Result "1-0"]
[WhiteElo "1710"]

{ By the coach. } 1. e4 { [%clk 0:15:05] } e5 2. Bc4 $1 { the <i>main</i> move } ( 2. f4 exf4
( { or } 2... d5 ) 3. Nf3 ) 2... Nc6 3. Qh5 Nf6 $4 { [%eval #1] [%loss 0.5 g7g6 h5f3] } 1-0"""


def labels(page):
    return page.locator("#library option").all_inner_texts()


def lines(text):
    """As python-chess reads a game: each line, the main one first."""
    found, waiting = [], [chess.pgn.read_game(io.StringIO(text))]
    assert not waiting[0].errors
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.variations)
        found += [chess.Board().variation_san(node.board().move_stack)] * node.is_end()
    return found


def test_a_pasted_game_keeps_all_that_it_had_and_gains_variations(server, visit):
    page = visit(server.address)
    assert page.paste(NOTES).game.spec == "chess" and "chess" in page.inner_text("#notice")
    assert "the <i>main</i> move" in page.inner_text(".rv-moves")
    assert str(chess.pgn.read_game(io.StringIO(page.saved()))) == str(
        chess.pgn.read_game(io.StringIO(NOTES))
    )
    page.wait_for_selector("#lines b:text-is('+M1')")
    page.click("#lines button:has-text('Qxf7#')")
    page.ready(7)
    page.keyboard.press("m")
    page.ready(6)
    assert page.locator(".rv-blunder").count() == 1
    page.locator(".rv-mistake button").first.click()
    page.wait_for_selector(".variation [aria-current]:has-text('g6')")
    page.keyboard.press("ArrowRight")
    page.ready(7)
    page.keyboard.press("Home")
    page.type("d4")
    game, opening = "1. e4 e5 2. Bc4 Nc6 3. Qh5", "1. e4 e5 2. f4"
    played, better = f"{game} Nf6", f"{game} g6 4. Qf3"
    others = [f"{opening} exf4 3. Nf3", f"{opening} d5"]
    assert lines(page.saved()) == [played, better, f"{played} 4. Qxf7#", *others, "1. d4"]
    page.act("promote")
    assert lines(page.saved())[:2] == ["1. d4", f"{played} 4. Qxf7#"]
    page.dblclick("[data-act=remove]")
    page.click("#confirm [value=yes]")
    assert lines(page.saved()) == [played, better, f"{played} 4. Qxf7#", *others]


def test_no_change_of_mode_game_or_tab_loses_a_game(server, visit):
    page = visit(server.address, place="#chess/play")
    page.type("e4", "Nf3")
    page.act("takeBack")
    page.type("d4")
    played = page.line()
    page.dblclick("[data-act=resign]")
    assert "ending" not in str(page.game())
    page.click("#confirm [value=yes]")
    page.keyboard.press("Home")
    page.type("c4")
    page.paste("1. a3 a6 *\n\n1. a3 a6 *")
    page.paste("7k/8/8/8/8/8/8/KR6 w - - 0 1")
    page.select_option("#game", "eeex")
    page.click("[data-mode=play]")
    page.select_option("#game", "chess")
    page.reload()
    page.ready(2)
    assert page.line("end") == played and '[Result "0-1"]' in (text := page.saved())
    assert len(lines(text)) == 3
    kept = [label for label in labels(page) if "chess" in label]
    assert len(set(kept)) == 4

    other = visit(server.address)
    other.ready(0)
    assert len(labels(other)) == 1
    page.close()
    while len(labels(other)) == 1:  # the browser frees a closed tab's lock in its own time
        other.reload()
        other.ready(0)
    other.select_option("#game", "chess")
    other.ready(2)
    assert other.saved() == text and len(labels(other)) == 5


def test_an_unclaimed_repetition_is_analysed_like_any_position(server, visit):
    page = visit(server.address, place="#chess/analyse")
    page.paste("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 e5 6. d4 1-0")
    page.locator(".rv-moves button").nth(7).click()
    page.wait_for_selector("[data-ready='8'] #lines button")
    assert page.inner_text("#status") == "White to move."
    assert page.inner_text("#advice").startswith("A draw can be claimed")


def test_a_move_and_a_save_wait_for_a_server_that_is_down(visit):
    with serving("chess") as first:
        page = visit(first.address)
        page.type("e4")
    page.touch(6, 21)
    page.wait_for_selector("#error:has-text('your move will be played')")
    assert len(page.line("end")) == 2
    page.click("[data-act=save]")
    page.wait_for_selector("#error:has-text('the file will be saved')")
    with page.expect_download() as download, serving("chess", port=urlsplit(first.address).port):
        page.ready(4)
        assert page.is_hidden("#alarm") and "1. e4" in download.value.path().read_text()


def test_what_the_first_board_stored_opens_even_with_an_illegal_move(server, visit):
    stored = json.loads((ROOT / "tests/released/0.2.0/board-tab.json").read_text())
    played = stored["playing"]["chess"]["record"]["moves"].copy()
    stored["record"]["moves"].append("c7c6")  # as a double click on the opening tree did
    page = visit(server.address, place="compiling")
    page.evaluate("(text) => sessionStorage.rexlab = text", json.dumps(stored))
    page.goto(server.address)
    page.wait_for_selector("#library option:nth-child(4)", state="attached")
    page.ready(4)
    assert page.line() == ["d2d4", "d7d5", "c2c4", "c7c6"]
    every = page.saved("[data-all]")
    assert "1. d4 d5 2. c4 e6 1-0" in every and "2. g4 Qh4# 0-1" in every
    page.click("[data-mode=play]")
    page.type("Ng5")
    assert page.line()[:4] == played and page.game()["names"] == ["You", "Casual"]
