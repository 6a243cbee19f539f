"""A real server on 127.0.0.1, and pages of it in Chromium."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.bench.server.board import Board
from tests.conftest import ROOT


@contextmanager
def serving(*arguments, port=0, **options):
    command = [sys.executable, "-m", "bench", "serve", *map(str, arguments), "--json"]
    with subprocess.Popen(
        [*command, "--port", str(port)], cwd=ROOT, stdout=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            process.address = json.loads(process.stdout.readline())["address"]
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(60)


@pytest.fixture(scope="module")
def server():
    with serving() as process:
        yield process


@pytest.fixture
def visit(chromium):
    """Open an address in a new tab. A script error, or a request elsewhere, fails the test."""
    context, faults = chromium.new_context(), []
    context.set_default_timeout(180_000)

    def open_tab(address, width=1200, height=900, place=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on(
            "request",
            lambda r: r.url.removeprefix("blob:").startswith(address) or faults.append(r.url),
        )
        page.goto(address + place)
        return Board(page)

    yield open_tab
    context.close()
    assert not faults
