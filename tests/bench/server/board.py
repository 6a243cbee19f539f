"""The live page as a person works it."""

import json

import bench
from search.display.presenter import presenter_of
from tests.bench.viewer.test_in_browser import PIECES, named


class Board:
    """A Playwright page, with more."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def kept(self):
        return json.loads(self.evaluate("sessionStorage.rexlab"))

    def game(self):
        kept = self.kept()
        return kept["games"][str(kept["desks"][kept["game"]][kept["mode"]])]

    def line(self, to="cursor"):
        game, moves = self.game(), []
        node = game["nodes"][str(game[to])]
        while node["ply"]:
            moves.insert(0, node["move"])
            node = game["nodes"][str(node["parent"])]
        return moves

    def ready(self, ply=None):
        """Wait for the page to come to rest, and return the position that it has drawn."""
        self.wait_for_selector(
            "[data-ready]:not([data-ready=''])" if ply is None else f"[data-ready='{ply}']"
        )
        state = bench.make_game(self.game()["game"]).parse(self.game()["start"])
        for move in self.line():
            state = state.play_on().play(move)
        assert self.evaluate(PIECES) == named(state)
        return state

    def middle(self, square):
        if self.is_visible(".rv-instead"):
            cell = self.locator(f".rv-instead [data-cell='{square}']")
            cell.scroll_into_view_if_needed()
            box = cell.bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        game = self.game()
        size, box = (
            bench.make_game(game["game"]).size,
            self.locator(".rv-board > g").first.bounding_box(),
        )
        file, rank = size.place(square)
        x, y = (file + 0.5) / size.files, 1 - (rank + 0.5) / size.ranks
        x, y = (1 - x, 1 - y) if game["flipped"] else (x, y)
        return box["x"] + box["width"] * x, box["y"] + box["height"] * y

    def touch(self, *squares, clicks=1):
        self.evaluate("scrollTo(0, 0)")
        for square in squares:
            self.mouse.click(*self.middle(square), click_count=clicks)

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=2)
        self.mouse.up()

    def make(self, move, drags=False):
        """Enter a move with the mouse, and return the position after any reply."""
        state = self.ready()
        path = presenter_of(state.game).path(state, move)
        self.evaluate("scrollTo(0, 0)")
        if drags and len(path) > 1:
            self.drag(self.middle(path[0]), self.middle(path[1]))
            path = path[2:]
        self.touch(*path)
        if (choice := self.locator(f"[data-move='{move}']")).count():
            choice.click()
        return self.ready()

    def type(self, *moves):
        for move in moves:
            self.ready()
            self.fill("#typed", move)
            self.press("#typed", "Enter")
        return self.ready()

    def act(self, action, confirm=False):
        self.locator(f"[data-act={action}]:visible").first.click()
        if confirm:
            self.click("#confirm [value=yes]")

    def paste(self, text):
        self.click("[data-mode=analyse]")
        self.ready()
        self.click("[data-dialog=pasting]")
        self.fill("#text", text)
        self.click("#pasting [value=open]")
        return self.ready()

    def saved(self, selector="[data-act=save]:not([data-all])"):
        with self.expect_download() as download:
            self.click(selector)
        return download.value.path().read_text("utf-8")

    def is_in_window(self, selector):
        box, size = self.locator(selector).first.bounding_box(), self.viewport_size
        across = 0 <= box["x"] <= size["width"] - box["width"]
        return across and 0 <= box["y"] <= size["height"] - box["height"] + 1
