"""The live board, worked with the mouse."""

import json
import random
from pathlib import Path

import pytest

import bench
from search.display.presenter import presenter_of
from tests.bench.server.conftest import serving
from tests.bench.viewer.test_in_browser import PIECES, named


def kept(page):
    return json.loads(page.evaluate("sessionStorage.rexlab"))


def ready(page, ply=None):
    """Wait for the person's turn, and return the position."""
    least = 0 if ply is None else ply
    page.wait_for_function(f"() => parseInt(document.body.dataset.ready) >= {least}")
    tab = kept(page)
    game, record = bench.make_game(tab["game"]), tab["record"]
    return game.parse(record["start"]).play_all(record["moves"][: tab["ply"]])


def middle(page, square):
    board = page.locator(".rv-board > g").first.bounding_box()
    rank, file = divmod(63 - square if kept(page)["flipped"] else square, 8)
    side = board["width"] / 8
    return board["x"] + side * (file + 0.5), board["y"] + side * (7.5 - rank)


def make(page, state, move, drags=False):
    """Enter a move as a person would."""
    page.evaluate("scrollTo(0, 0)")
    ply, path = kept(page)["ply"], presenter_of(state.game).path(state, move)
    if drags and len(path) > 1:
        page.mouse.move(*middle(page, path[0]))
        page.mouse.down()
        page.mouse.move(*middle(page, path[1]), steps=2)
        page.mouse.up()
        path = path[2:]
    for square in path:
        page.mouse.click(*middle(page, square))
    if kept(page)["ply"] == ply and (choice := page.locator(f"[data-move='{move}']")).count():
        choice.click()
    return ply + 1


def paste(page, game, text):
    ready(page)
    page.click("[data-mode=analyse]")
    page.select_option("#game", game)
    page.wait_for_function(f"() => JSON.parse(sessionStorage.rexlab).record.game == '{game}'")
    page.click("#paste")
    page.fill("#text", text)
    page.evaluate("delete document.body.dataset.ready")
    page.click("#pasting [value=open]")
    page.wait_for_function(f"() => JSON.parse(sessionStorage.rexlab).record.game == '{game}'")
    return ready(page)


@pytest.mark.parametrize(
    ("game", "width", "side"),
    [
        ("eeex", 1200, "0"),
        ("jurassic", 390, "1"),
        pytest.param("eeex", 390, "1", marks=pytest.mark.thorough),
        pytest.param("jurassic", 1200, "0", marks=pytest.mark.thorough),
    ],
)
def test_a_whole_game_is_played_with_the_mouse(game, width, side, server, visit, tmp_path):
    page, rng = visit(server.address, width), random.Random(0)
    ready(page)
    page.click("#again")
    page.select_option("#side", side)
    page.select_option("#level", "alphabeta:nodes=3000")
    page.evaluate("delete document.body.dataset.ready")
    page.click("#new-game [value=start]")
    ready(page)
    if game == "jurassic":
        page.select_option("#game", game)
        while (answer := page.locator("#answers button").last).inner_text() != "Begin":
            answer.click()
        assert "Your army is" in page.inner_text("#said")
        page.evaluate("delete document.body.dataset.ready")
        answer.click()
    state = ready(page)
    while not state.outcome:
        assert page.evaluate(PIECES) == named(state) and state.side == int(side)
        state = ready(page, make(page, state, rng.choice(state.moves), drags=rng.random() < 0.5))
    assert page.inner_text("#status").startswith(("White wins: ", "Black wins: ", "Drawn: "))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(tmp_path / "game.pgn")
    assert state.outcome.result in (tmp_path / "game.pgn").read_text()
    assert bench.view(tmp_path / "game.pgn", tmp_path / "page.html").total == 1


def test_hints_take_backs_reloads_and_a_second_tab(server, visit):
    page = visit(server.address)
    state = ready(page)
    page.mouse.click(*middle(page, 6))
    targets = page.locator("[data-target]").evaluate_all("all => all.map(t => +t.dataset.target)")
    assert sorted(targets) == [21, 23]
    page.mouse.click(*middle(page, 21))
    state, other = ready(page, 2), visit(server.address)
    assert ready(other).position == state.game.start().position
    page.reload()
    assert ready(page, 2) == state and page.evaluate(PIECES) == named(state)
    page.click("#hint")
    page.wait_for_selector(".rv-lines path", state="attached")
    page.click("#undo")
    page.wait_for_selector("[data-ready='0']")
    assert kept(page)["record"]["moves"] == []
    assert "Rex" in page.inner_text("#goal") and "Leaps like a knight" in page.inner_text(
        "#lessons"
    )


def test_a_game_is_not_lost_by_looking_elsewhere(server, visit):
    page = visit(server.address)
    state = ready(page, make(page, ready(page), "13-31"))
    page.select_option("#game", "jurassic")
    page.click("#draft form button")
    page.click("[data-mode=analyse]")
    page.click("#restart")
    page.wait_for_selector("[data-ready='0']")
    page.click("#paste")
    page.fill("#text", "1. e4 -- 2. d4 *")
    page.click("#pasting [value=open]")
    page.wait_for_selector("#error:has-text('does not offer')")
    page.reload()
    page.click("[data-mode=play]")
    assert ready(page, 2) == state
    page.click("#again")
    page.fill("#own-bot", "alphabet")
    page.click("#new-game [value=start]")
    page.wait_for_selector("#error:has-text('Did you mean')")
    page.reload()
    assert ready(page, 2) == state


def test_a_promotion_is_chosen_and_a_chain_may_stop_or_go_on(server, visit):
    page = visit(server.address)
    state = paste(page, "chess", "7k/P7/8/8/8/8/7p/K7 w - - 0 1")
    assert ready(page, make(page, state, "a7a8n")).pieces[56].letter == "N"
    for chain in ("a1c1", "a1c1c3"):
        state = paste(page, "jurassic", "s*6p/8/8/8/8/8/2v5/Uv5V* w - 0 9")
        assert ready(page, make(page, state, chain)) == state.play(chain)
    state = paste(page, "jurassic", "s*7/8/8/8/8/8/8/Uv5V* w - 0 9")
    ready(page, make(page, state, "a1c1"))
    assert page.inner_text("#status") == "White wins: Black has only its general left."


def test_a_pasted_game_is_analysed_and_other_moves_are_tried(server, visit):
    page = visit(server.address)
    paste(page, "chess", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 *")
    page.keyboard.press("ArrowLeft")
    page.locator("#lines button", has_text="Qxf7#").click()
    assert ready(page, 7).outcome.reason == "checkmate"
    page.click("#restore")
    page.wait_for_selector("[data-ready='6']")
    assert kept(page)["record"]["moves"][-1] == "d2d3"
    page.wait_for_selector(".rv-lines > g:nth-child(3)", state="attached")


def test_a_run_a_tree_and_puzzles_are_opened(tmp_path, rexlab, visit):
    rexlab("tournament", "chess", "greedy", "random", "--games", 2, "--out", tmp_path / "run")
    tree = ("--positions", 1, "--nodes", 2000, "--workers", 1)
    best = rexlab("openings", "chess", *tree, "--out", tmp_path / "tree")["moves"][0]["move"]
    Path(epd := tmp_path / "mates.epd").write_text(
        "3r2k1/5ppp/8/q7/8/8/4QPPP/4R1K1 w - - bm Qe8+;\n"
    )
    files = ("--run", tmp_path / "run", "--openings", tmp_path / "tree", "--puzzles", epd)
    with serving("chess", *files) as server:
        page = visit(server.address)
        state = ready(page)
        make(page, state, "e2e7")
        page.wait_for_selector("#error:has-text('does not win')")
        state = ready(page, make(page, state, "e2e8"))
        ready(page, make(page, state, "e1e8"))
        assert page.inner_text("#status").startswith("Solved: checkmate in 2, sacrifice")

        page.click("[data-mode=analyse]")
        page.click("#restart")
        page.locator("#book tbody tr").first.click()
        page.wait_for_selector("[data-ready='1']")
        assert kept(page)["record"]["moves"] == [best]
        page.select_option("#library", index=2)
        page.wait_for_selector(".rv-player b:has-text('greedy')")
        assert (
            kept(page)["record"]["moves"] == list(bench.read_games(tmp_path / "run", True))[1].moves
        )
