"""The page's model under random actions, late replies and failures, where there is no DOM."""

from collections import Counter
from pathlib import Path

import pytest

from tests.conftest import ROOT

ADDRESS = "http://127.0.0.1/"  # every request is answered from the files, and none is sent
WORKER = """import { wander } from "./random_user.js";
onmessage = ({ data }) => postMessage(data.map((seed) => wander(7919 * seed, 400)));"""
RUN = """(seeds) => new Promise((resolve, reject) => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(seeds);
})"""


def answer(route):
    name = route.request.url.removeprefix(ADDRESS)
    folder = ROOT / "bench/server/templates" if "/" in name else Path(__file__).parent
    if not name:
        return route.fulfill(body="", content_type="text/html")
    body = WORKER if name == "worker.js" else (folder / Path(name).name).read_text("utf-8")
    return route.fulfill(body=body, content_type="text/javascript")


@pytest.mark.parametrize("users", [40, pytest.param(1000, marks=pytest.mark.thorough)])
def test_no_game_is_ever_lost_and_the_page_always_recovers(users, chromium):
    with chromium.new_context() as context:
        context.route("**/*", answer)
        page = context.new_page()
        page.goto(ADDRESS)
        changes = sum(map(Counter, page.evaluate(RUN, [*range(1, users + 1)])), Counter())
    tried = {"promote", "remove", "takeBack", "resign", "begin", "nextPuzzle", "playFromHere"}
    assert tried | {f"reply to {name}" for name in ("line", "reply", "read")} <= changes.keys()
