"""The local server: its page, its limits, and who may talk to it."""

from __future__ import annotations

import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.resources import files
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from bench.server.answers import QUESTIONS, Answers
from bench.server.ask import Ask
from bench.server.offer import FileName, Offer
from bench.server.workers import Unavailable, Workers
from bench.viewer.embed import TEMPLATES
from search.compiler.activity import watching_compiler
from search.inputs.arguments import whole
from search.inputs.errors import InputError
from search.storage.checked import Damaged, parse_json

HOST, PORT = "127.0.0.1", 8472
MAX_REQUEST_BYTES = 1_000_000
MAX_SAVE_BYTES = 20_000_000  # more than a browser keeps for a tab
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'self' 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
}


def serve(
    game: str | None = None,
    port: int | None = None,
    *,
    bots: Sequence[str] = (),
    run: FileName | None = None,
    openings: FileName | None = None,
    puzzles: FileName | None = None,
    announce: Callable[[str], object] = print,
) -> None:
    """Serve the board on 127.0.0.1 until Ctrl-C, and `announce` its address. Port 0 is any."""
    port = whole("the port", PORT if port is None else port, 0, 65535)
    offer = Offer(game, bots, run, openings, puzzles)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port}: {error.strerror}. Choose a --port"
        ) from None
    with listener, closing(Workers()) as workers, watching_compiler() as compiling:
        app = make_app(offer, workers, compiling)
        settings = uvicorn.Config(
            app, log_level="error", lifespan="off", timeout_graceful_shutdown=5
        )
        server = uvicorn.Server(settings)
        workers.closing = lambda: server.should_exit
        announce(f"http://{HOST}:{listener.getsockname()[1]}/")
        server.run([listener])


def make_app(offer: Offer, workers: Workers, compiling: Callable[[], bool]) -> Starlette:
    page = TEMPLATES.get_template("live.html").render(offer=offer.listing())
    folder = files("bench.server") / "templates"
    scripts = {
        file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(".js")
    }

    async def show(request: Request) -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    async def script(request: Request) -> Response:
        text = scripts.get(request.path_params["name"])
        return Response(text, 200 if text else 404, _HEADERS, "text/javascript")

    async def is_compiling(request: Request) -> Response:
        return _reply(compiling())

    async def answer(request: Request) -> Response:
        own, question = f"http://{request.headers['host']}", request.path_params["question"]
        if request.headers.get("origin", own) != own:
            return _reply({"error": "only this server's own page may use it"}, 403)
        if question not in QUESTIONS:
            return _reply({"error": "there is no such question"}, 404)
        body, limit = bytearray(), MAX_SAVE_BYTES if question == "save" else MAX_REQUEST_BYTES
        try:
            async for part in request.stream():
                body += part
                if len(body) > limit:
                    return _reply({"error": f"the limit is {limit:,} bytes"}, 413)
            answers = Answers(offer, parse_json(bytes(body), Ask, "the request"))
            return _reply(await workers.answer(question, answers, request.is_disconnected))
        except Damaged as error:
            return _reply({"error": f"the request is damaged: {error.cause}"}, 400)
        except (InputError, UnicodeError, ClientDisconnect) as error:
            return _reply({"error": str(error).encode(errors="replace").decode()}, 400)
        except Unavailable as error:
            return _reply({"error": str(error)}, 503)

    return Starlette(
        routes=[
            Route("/", show),
            Route("/scripts/{name}", script),
            Route("/compiling", is_compiling),
            Route("/api/{question}", answer, methods=["POST"]),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])],
    )


def _reply(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
