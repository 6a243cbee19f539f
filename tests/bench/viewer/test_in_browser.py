"""The page in Chromium. The `browse` fixture fails on any script error or request."""

import shlex
from importlib.resources import files

import pytest

import bench
from bench.tournament.records import Mistake
from bench.viewer.embed import board_svg, viewer_html

PIECES = """() => Object.fromEntries([...document.querySelectorAll('.rv-board [data-square]')]
    .map((piece) => [piece.dataset.square, piece.firstChild.textContent]))"""
NASTY = "</script><img src=x onerror='window.ran=1'><!--<script>{{ 7*7 }}&amp;\"\u2028"


@pytest.fixture
def show(save, browse, tmp_path):
    def open_games(*records, title=None, **size):
        bench.view(save(records), tmp_path / "page.html", title=title)
        return browse(tmp_path / "page.html", **size)

    return open_games


def named(state):
    sides = "White", "Black"
    return {str(at): f"{sides[piece.side]} {piece.name}" for at, piece in state.pieces.items()}


def ply(page, viewer=0):
    return int(page.locator(".rexlab-viewer").nth(viewer).get_attribute("data-ply"))


@pytest.mark.parametrize("spec", ["chess", "eeex", "jurassic"])
def test_every_step_shows_the_position_that_the_rules_give(spec, stored, show):
    record = stored(spec, plies=40)
    page, states = show(record), [bench.make_game(spec).parse(record.start)]
    assert page.evaluate(PIECES) == named(states[0])
    for move in record.moves:
        states.append(states[-1].play(move))
        page.keyboard.press("ArrowRight")
        assert page.evaluate(PIECES) == named(states[-1])
    for key, place in (("ArrowRight", -1), ("ArrowLeft", -2), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert page.evaluate(PIECES) == named(states[place])


def test_moves_graph_buttons_and_address_all_lead_to_a_ply(stored, show):
    page = show(stored(plies=20, scores=[300, -100] * 10), stored("eeex", index=7))
    page.locator(".rv-moves button").nth(5).click()
    assert ply(page) == 6
    assert page.inner_text(".rv-notes") == "Score +1.00"  # Black's own score was -100
    assert page.locator(".rv-curve").count() == 2
    page.click(
        ".rv-graph", position={"x": page.locator(".rv-graph").bounding_box()["width"] - 10, "y": 50}
    )
    assert ply(page) == 20
    page.click("[data-do=back]")
    assert page.url.endswith("#0/19")
    page.keyboard.press("n")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert (ply(page), page.url[-4:]) == (1, "#7/1")
    assert page.locator(".rv-scores").is_hidden()
    page.keyboard.press(" ")
    page.wait_for_selector("[data-do=play][aria-pressed=true]")
    page.wait_for_selector(".rexlab-viewer:not([data-ply='1'])")


def test_turning_the_board_moves_pieces_and_players(stored, show):
    page = show(stored())
    king = page.locator("[data-square='4']")
    assert king.get_attribute("transform") == "translate(400 700)"
    page.keyboard.press("f")
    assert king.get_attribute("transform") == "translate(300 0)"
    assert page.locator(".rv-player b").all_inner_texts() == ["a", "b"]


def test_line_and_deck_follow_the_game_and_players_speak(stored, show, rexlab):
    record = stored("eeex", "4-6 55-37", "4k3/1p6/8/8/8/8/8/4K2R w K - 0 1")
    page = show(record)
    page.keyboard.press("ArrowRight")
    names = "(cells) => cells.map((cell) => cell.title)"
    line, deck = (
        row.locator(".rv-cell").evaluate_all(names)
        for row in page.locator(".rv-rows .rv-row").all()
    )
    assert line[3:9] == ["", "Water", "AnalogComputer", "Rex", "", "Fire"]
    assert (len(line), line.count("Fire"), deck) == (72, 8, line[::-1])
    assert page.inner_text(".rv-says") == "I am seeing red"
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".rv-says") == "Ouch!"
    assert "I don't like sushi!" in page.inner_text(".rv-result")
    _, _, game, _, *options = shlex.split(page.text_content(".rv-command"))
    reached = bench.make_game("eeex").parse(record.start).play_all(record.moves)
    assert rexlab("show", game, *options)["position"] == reached.position


def test_a_chain_shows_its_landings_its_kill_and_its_wound(stored, show):
    page = show(stored("jurassic", "a1c1c3", "s*7/8/8/8/8/8/2t5/Uv5V* w - 0 9"))
    page.keyboard.press("End")
    assert page.locator(".rv-arrow circle").count() == 1
    assert page.locator(".rv-struck").count() == 2
    assert page.evaluate(PIECES)["10"] == "Black wounded T-rex"
    assert "kills Velociraptor, wounds T-rex, and goes back" in page.inner_text(".rv-words")


def test_html_in_names_stays_text(stored, show):
    record = stored(plies=2, white=NASTY, black=NASTY[1:], reason=NASTY, detail=NASTY)
    page = show(record, stored(index=1, plies=0), title=NASTY)
    assert page.locator(".rv-player b").all_text_contents() == [NASTY[1:], NASTY]
    assert page.text_content("h1") == NASTY
    assert NASTY in page.text_content(".rv-result")
    assert NASTY in page.text_content("option")
    assert page.evaluate("[document.images.length, window.ran]") == [0, None]


@pytest.mark.parametrize("spec", ["eeex", "jurassic"])
def test_a_narrow_window_needs_no_sideways_scrolling(spec, stored, show):
    page = show(stored(spec, plies=20, white="w" * 300, scores=[5] * 20), width=340)
    for summary in page.locator("details:not([open]) summary:visible").element_handles():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.locator(".rv-board").bounding_box()["width"] > 260


def test_viewers_and_diagrams_share_a_page(stored, browse, tmp_path):
    parts = (
        viewer_html([(stored(), NASTY)], NASTY),
        viewer_html([stored("jurassic")], ""),
        viewer_html([], "None"),
        board_svg(bench.make_game("eeex").start(), ["13-31", ("g1f3", NASTY)]),
    )
    (tmp_path / "both.html").write_text(
        f"<!doctype html><meta charset=utf-8>{''.join(parts)}", "utf-8"
    )
    page = browse(tmp_path / "both.html")
    assert page.text_content(".rv-caption") == page.text_content(".rv-title") == NASTY
    page.keyboard.press("ArrowRight")
    assert (ply(page, 0), ply(page, 1)) == (1, 0)
    page.locator(".rv-board").nth(1).click()
    page.keyboard.press("ArrowRight")
    assert (ply(page, 0), ply(page, 1)) == (1, 1)
    assert page.evaluate("[document.images.length, window.ran]") == [0, None]


def test_the_address_follows_every_control_and_keeps_the_turn(stored, show):
    page = show(stored(index=4))
    page.goto(f"{page.url.partition('#')[0]}#4/39")
    page.click("[data-do=play]")
    assert page.get_attribute("[data-do=play]", "title").startswith("Pause")
    page.wait_for_selector(".rexlab-viewer[data-ply='41']")
    page.keyboard.press(" ")
    page.click("[data-do=flip]")
    reached = ply(page)
    page.reload()
    assert page.url.endswith(f"#4/{reached}/turned") and ply(page) == reached >= 41
    assert page.locator(".rv-player b").all_inner_texts() == ["a", "b"]
    page.goto(f"{page.url.partition('#')[0]}#9/3")
    assert "does not hold game 9" in page.inner_text(".rv-notice")


def test_keys_act_on_the_game_whatever_was_clicked_last(stored, show):
    page = show(*(stored("eeex", index=index, plies=9) for index in range(3)), height=500)
    page.focus(".rv-games")
    page.select_option(".rv-games", index=1)
    page.keyboard.press("End")
    page.keyboard.press("f")
    assert page.url.endswith("#1/9/turned")
    page.click("[data-do=back]")
    page.keyboard.press(" ")
    assert page.get_attribute("[data-do=play]", "aria-pressed") == "true" and ply(page) >= 8
    page.keyboard.press("ArrowDown")
    page.wait_for_function("() => scrollY > 0")
    assert "#1/" in page.url


def test_on_a_phone_the_line_takes_the_boards_place_and_its_numbers_can_be_read(stored, show):
    page = show(stored("eeex"), width=390, height=844)
    assert page.locator(".rv-label text").first.bounding_box()["height"] >= 10
    board = page.locator(".rv-board").bounding_box()
    page.click("[data-do=view]")
    assert page.locator(".rv-instead").bounding_box() == pytest.approx(board, abs=1)
    assert page.locator(".rv-instead .rv-cell").count() == 72
    page.click("[data-do=view]")
    assert "Fire" in page.inner_text(".rv-instead .rv-cards")


def test_on_a_phones_side_the_board_and_buttons_fit_together(stored, show):
    page = show(stored("jurassic"), width=844, height=390)
    boxes = [page.locator(name).bounding_box() for name in (".rv-board", ".rv-controls")]
    assert max(b["y"] + b["height"] for b in boxes) - min(b["y"] for b in boxes) <= 390
    assert boxes[0]["height"] > 280


def test_the_armour_break_is_noted_only_while_that_general_lives(stored, show):
    page = show(stored("jurassic", "G@a1 G@a2 b1c1 a2a1", "8/8/8/8/8/7v/t7/VV6[Gg] w w 0 7"))
    noted = []
    for _ in range(5):
        noted.append("breaks armour" in page.inner_text(".rv-notes"))
        page.keyboard.press("ArrowRight")
    assert noted == [False, True, True, True, False]


def test_a_link_keeps_the_row_whose_names_stand_by_their_armies_and_the_deck_follows(stored, show):
    page = show(stored("eeex", "13-31 58-40"), width=390, height=844)
    for view, names in (("line", ["a", "b"]), ("deck", ["b", "a"])):
        page.keyboard.press("v")
        page.reload()
        assert page.url.endswith(f"#0/0/{view}")
        assert page.locator(".rv-player b").all_inner_texts() == names
    box = page.locator(".rv-instead").bounding_box()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        for cell in page.locator(".rv-instead .rv-touched").all():
            assert box["y"] <= cell.bounding_box()["y"] < box["y"] + box["height"] - 40


def test_a_mate_is_counted_in_moves_and_a_score_stands_apart_from_its_move(stored, show):
    page = show(stored("eeex", plies=4, scores=[31995, -31996, 1064, -1064]))
    scores = page.locator(".rv-moves small")
    assert scores.all_inner_texts() == ["+M2", "+M1", "+10.64", "+10.64"]
    move, score = page.locator(".rv-moves button span").nth(2), scores.nth(2).bounding_box()
    assert score["x"] >= move.bounding_box()["x"] + move.bounding_box()["width"] + 6


def test_mistakes_are_marked_on_the_graph_and_visited_in_turn(stored, show):
    marks = [Mistake(1, "f7f6", "e7e5", 0.1, ("e7e5",)), Mistake(3, "g7g5", "d7d5", 0.4, ("d7d5",))]
    page = show(stored(moves="e2e4 f7f6 d2d4 g7g5", mistakes=marks, scores=[0, -90, 90, -900]))
    assert page.locator(".rv-blunder").count() == 2
    for expected in (2, 4, 2):
        page.click("[data-do=mistake]")
        assert ply(page) == expected


@pytest.mark.parametrize(("width", "height"), [(844, 390), (667, 375), (1200, 900)])
def test_a_reports_lesson_keeps_its_caption_in_the_window(width, height, stored, browse, tmp_path):
    style = files("bench.study.report").joinpath("templates/report.css").read_text()
    lesson = f"<article class=lesson><div>Words</div>{viewer_html([stored()], '')}</article>"
    (tmp_path / "report.html").write_text(
        f"<!doctype html><meta charset=utf-8><style>{style}</style><main>{lesson}</main>", "utf-8"
    )
    page = browse(tmp_path / "report.html", width, height)
    caption = page.locator(".rv-now").bounding_box()
    assert caption["width"] > 180 and caption["x"] + caption["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width
