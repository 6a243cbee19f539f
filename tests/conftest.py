"""What all tests share: outside data and peers, which may be absent, and the command line."""

import gc
import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from bench.cli import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the tests marked thorough")


def pytest_configure(config):
    # The tests fill every core already, so a matrix library's idle threads only slow them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # numba keeps millions of objects, which each collection would walk
    # A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "thorough: takes too long to run by default")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, which is not part of the project."""
    folder = Path(os.environ.get("REXLAB_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the outside test data is absent")
    return folder


@pytest.fixture(scope="session")
def program():
    """Find an outside program, or skip."""

    def find(name):
        path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/games"]))
        return path or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture
def rexlab(capsys):
    """Run a command with --json in this process, and return what it printed."""

    def run(*arguments):
        code = main([*map(str, arguments), "--json"])
        captured = capsys.readouterr()
        assert code == 0, captured.err
        return json.loads(captured.out)

    return run


@pytest.fixture
def refused(capsys):
    """Run a command that must exit with 2 and at most two lines, and return its message."""

    def run(*arguments):
        code = main(list(map(str, arguments)))
        captured = capsys.readouterr()
        assert (code, captured.out) == (2, "")
        lines = [line for line in captured.err.splitlines() if not line.startswith("Compiling")]
        assert 1 <= len(lines) <= 2
        return "\n".join(lines)

    return run


@pytest.fixture(scope="module")
def chromium():
    """The machine's own Chromium. Playwright holds the thread's event loop, so it is not kept."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    executable = next(found, None) or pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, timeout=300_000)


@pytest.fixture
def browse(chromium):
    """Open a file as a page. A script error, or a request for anything else, fails the test."""
    context, faults = chromium.new_context(offline=True), []
    context.set_default_timeout(120_000)

    def open_page(path, width=1200, height=900):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda r: r.url.split("#")[0] == address or faults.append(r.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not faults
