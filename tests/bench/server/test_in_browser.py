"""Playing on the live board."""

import random

import pytest

import bench
from tests.bench.server.conftest import serving

CHAINS = "s*6p/8/8/8/8/8/2v5/Uv5V* w - 0 9"


def new_game(page, level, side):
    page.locator("[data-dialog=new-game]:visible").click()
    page.select_option("#side", side)
    page.select_option("#level", level)
    page.click("#new-game [value=start]")
    page.wait_for_selector("#new-game", state="hidden")


@pytest.mark.parametrize(
    ("place", "size", "side"),
    [
        ("#eeex/play/line", (1200, 900), "0"),
        pytest.param("#jurassic/play", (390, 844), "1", marks=pytest.mark.thorough),
        pytest.param("#eeex/play", (844, 390), "1", marks=pytest.mark.thorough),
        pytest.param("#jurassic/play", (1200, 900), "0", marks=pytest.mark.thorough),
    ],
)
def test_a_whole_game_is_played_with_the_mouse(place, size, side, server, visit, tmp_path):
    page, rng = visit(server.address, *size, place), random.Random(0)
    new_game(page, "alphabeta:nodes=3000", side)
    if "jurassic" in place:
        page.act("skipDraft")
    state = page.ready()
    assert "Club player" in page.locator(".rv-player b").all_inner_texts()
    while not state.outcome:
        assert state.side == int(side)
        assert not "".join(page.locator(".rv-moves small").all_inner_texts())
        before, state = state, page.make(rng.choice(state.moves), drags=rng.random() < 0.5)
        assert state != before
    assert page.inner_text("#status").startswith(("White wins: ", "Black wins: ", "Drawn: "))
    assert page.is_visible(".rv-graph")
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    (tmp_path / "game.pgn").write_text(text := page.saved())
    assert f'[Result "{state.outcome.result}"]' in text
    assert bench.view(tmp_path / "game.pgn", tmp_path / "page.html").total == 1


def test_the_deck_and_the_line_are_played_on_and_a_reload_keeps_the_view(server, visit):
    page = visit(server.address)
    page.ready(0)
    for cell in (6, 21):  # the line below the board
        page.click(f".rv-rows .rv-row:not(.rv-cards) [data-cell='{cell}']")
    page.ready(2)
    assert [text[:2] for text in page.locator("#told b").all_inner_texts()] == ["1.", "1…"]
    page.keyboard.press("v")
    page.keyboard.press("v")
    page.reload()
    page.make("9-18")
    assert page.url.endswith("#eeex/play/deck") and page.line()[::2] == ["6-23", "9-18"]
    assert "see red" in page.inner_text("#lessons") and page.is_hidden(".rv-board")


def test_the_draft_shows_dinosaurs_and_double_clicks_do_one_thing(server, visit):
    page = visit(server.address, 390, 844, "#jurassic/play")
    page.dblclick("#answers button:has-text('Holder')")
    page.wait_for_selector("#answers button:has-text('Velociraptor') svg")
    assert page.locator("#groups svg").count() == 12 and page.is_hidden(".rv-board")
    assert page.locator("#lessons > div > svg:not(.still)").count() == 6
    while page.locator("#answers svg").count():
        (button := page.query_selector("#answers button")).click()
        button.wait_for_element_state("hidden")
    army = page.locator("#groups > div").first.locator("span")
    names = {piece.get_attribute("title") for piece in army.all()}
    page.dblclick("#answers button:has-text('Begin')")
    page.ready(0)
    hand = page.locator(".rv-held[data-side='0']")
    assert {pile.get_attribute("title") for pile in hand.all()} == names | {"general's tile"}
    assert "Place a piece" in page.inner_text("#advice")
    page.touch(0, clicks=2)
    page.locator("#choices button").first.dblclick()
    for square in range(1, 6):
        page.ready(2 * square)
        hand.first.click()
        page.touch(square, clicks=2)
    page.ready(12)
    assert "name your general" in page.inner_text("#advice")
    assert page.make("G@a1").outcome is None and len(page.line("end")) == 14


def test_a_promotion_is_chosen_and_a_chain_may_stop_or_go_on(server, visit):
    page = visit(server.address, place="#chess/analyse")
    page.paste("7k/P7/8/8/8/8/7p/K7 w - - 0 1")
    assert page.make("a7a8r").pieces[56].letter == "R"
    assert page.locator(".rv-check").count() == 1
    page.select_option("#game", "jurassic")
    state = page.paste(CHAINS)
    page.touch(0, 2)
    page.dblclick("#choices button:has-text('Stop here')")
    assert page.ready(1) == state.play("a1c1")
    page.keyboard.press("Home")
    assert page.make("a1c1c3", drags=True) == state.play("a1c1c3")


def test_a_game_is_played_by_keyboard_alone_and_an_opponent_is_the_one_chosen(server, visit):
    page = visit(server.address, place="#chess/play")
    page.click("[data-dialog=new-game]:visible")
    page.select_option("#level", "")
    page.fill("#own-bot", "alphabet")
    page.keyboard.press("Enter")
    page.wait_for_selector("#new-game .error:has-text('Did you mean')")
    page.keyboard.press("Escape")
    new_game(page, "greedy", "0")
    page.ready(0)
    page.keyboard.type("/e5\n")
    page.wait_for_selector("#error:has-text('not a legal move')")
    page.keyboard.type("Nf3\n")
    page.ready(2)
    assert (page.line()[0], page.game()["bot"]) == ("g1f3", "greedy")
    page.act("hint")
    page.wait_for_selector("#advice:has-text('Hint: try')")
    page.keyboard.press(" ")
    assert len(page.line()) == 2


def test_a_puzzle_says_what_is_true_and_a_run_and_a_tree_are_opened(tmp_path, rexlab, visit):
    rexlab("tournament", "chess", "greedy", "random", "--games", 2, "--out", tmp_path / "run")
    tree = ("--positions", 1, "--nodes", 2000, "--workers", 1)
    best = rexlab("openings", "chess", *tree, "--out", tmp_path / "tree")["moves"][0]["move"]
    epd = tmp_path / "mates.epd"
    epd.write_text("# mine\n3r2k1/5ppp/8/q7/8/8/4QPPP/4R1K1 w - - bm Qe8+;\n")
    files = ("--run", tmp_path / "run", "--openings", tmp_path / "tree", "--puzzles", epd)
    with serving("chess", *files) as server:
        page = visit(server.address)
        page.make("e2e7")
        assert page.inner_text("#status").startswith("Qe7 is not the winning move")
        page.make("e2e8")
        page.ready(2)
        assert page.inner_text("#status").startswith("Correct!")
        page.keyboard.press("ArrowLeft")
        assert page.inner_text("#status") == "You are looking back."
        page.click("[data-mode=analyse]")
        page.locator("#book tbody tr").first.dblclick()
        page.ready(1)
        assert page.line("end") == [best]
        page.click("[data-mode=puzzle]")
        page.keyboard.press("End")
        page.make("e1e8")
        assert page.inner_text("#status").startswith("Correct! Solved after 1 wrong try: checkmate")
        page.act("nextPuzzle")
        for ply in (0, 2):
            page.ready(ply)
            page.act("reveal")
        page.ready(3)
        assert page.inner_text("#status").startswith("Shown, not solved")

        page.select_option("#library", index=page.locator("#library option").count() - 1)
        page.ready(0)
        assert page.line("end") == list(bench.read_games(tmp_path / "run", True))[1].moves
        assert page.inner_text("#library :checked").startswith("Run game 1")


@pytest.mark.parametrize("size", [(390, 844), (844, 390)])
def test_on_a_phone_a_pastes_error_and_its_board_are_in_the_window(size, server, visit):
    page = visit(server.address, *size, "#chess/analyse")
    page.ready()
    page.click("[data-dialog=pasting]")
    page.fill("#text", "1. e4 e4")
    page.click("#pasting [value=open]")
    page.wait_for_selector("#pasting .error:has-text('illegal move')")
    assert page.is_in_window("#pasting .error") and page.input_value("#text") == "1. e4 e4"
    page.fill("#text", "1. e4 e5")
    page.evaluate("scrollTo(0, 600)")
    page.click("#pasting [value=open]")
    page.ready(2)
    assert page.is_in_window(".rv-board") and page.is_in_window("#status")
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


@pytest.mark.thorough
def test_a_piece_is_dropped_from_the_hand_and_never_by_a_stray_click(visit):
    with serving("crazyhouse") as server:
        page = visit(server.address)
        page.paste("7k/8/8/8/8/8/8/K7[PPn] w - - 0 1")
        page.touch(20)
        pawns = page.locator(".rv-held[data-side='0']")
        assert page.ready(0) and pawns.inner_text() == "2"
        pawns.click()
        page.touch(20)
        page.ready(1)
        knight = page.locator(".rv-held[data-side='1']").bounding_box()
        page.drag((knight["x"] + 9, knight["y"] + 9), page.middle(17))
        page.ready(2)
        assert page.line() == ["P@e3", "N@b3"] and page.locator(".rv-check").count() == 1


@pytest.mark.thorough
@pytest.mark.parametrize("game", ["xiangqi", "shogi", "courier"])
def test_a_large_board_is_played_on_a_phone(game, visit):
    with serving(game) as server:
        page, rng = visit(server.address, 390, 844), random.Random(0)
        state = page.ready(0)
        for _ in range(6):
            state = page.make(rng.choice(state.moves))
        assert len(page.line()) == 12 and page.is_in_window(".rv-board")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
