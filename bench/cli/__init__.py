"""The `rexlab` command: a thin layer over the library.

A command imports what it needs inside its function, so that `--help` never loads numba.
"""

import errno
import io
import logging
import os
import sys
from contextlib import redirect_stdout
from typing import Any

import typer
from typer.core import TyperCommand

from bench.cli import (
    analysis,
    comparing,
    endings,
    engine,
    positions,
    profile,
    scaling,
    selfplay,
    spsa,
    study,
    sweep,
    throughput,
    tournaments,
    training,
    values,
    viewing,
)
from bench.cli.output import STANDARD_OUTPUT, PrintableFormatter, PrintableOutput
from bench.cli.signals import as_ctrl_c
from bench.jobs.origin import COMMAND
from bench.terminal.printable import printable
from search.inputs.errors import InputError, unknown

app = typer.Typer(
    help="A research toolkit for EEEX Chess and Jurassic Chess, with chess as the control.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class _Prints(TyperCommand):
    """Names come from files and engines, so what a command prints loses its control characters."""

    def invoke(self, ctx: Any) -> Any:
        with redirect_stdout(PrintableOutput(sys.stdout)) as output:
            result = super().invoke(ctx)
            output.flush()
        return result


class _TakesNumbers(_Prints):
    """A negative number is an argument to refuse by its value, not an unknown option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options = any(word[:1] == "-" and word[1:2].isdigit() for word in args)
        return super().parse_args(ctx, args)


# `play` draws in colour and edits lines, so it cleans its own text.
_CLASSES: dict[Any, type[TyperCommand]] = {
    positions.perft: _TakesNumbers,
    viewing.play: TyperCommand,
}

for _command in (
    study.study,
    positions.games,
    positions.show,
    positions.perft,
    positions.analyse,
    analysis.annotate,
    analysis.puzzles,
    analysis.openings,
    positions.draft,
    comparing.compare,
    endings.solve,
    training.train,
    engine.tune,
    spsa.spsa,
    engine.uci,
    tournaments.tournament,
    sweep.sweep,
    values.values,
    scaling.scaling,
    tournaments.rate,
    tournaments.export,
    selfplay.selfplay,
    viewing.view,
    viewing.play,
    viewing.serve,
    profile.profile,
    throughput.throughput,
):
    app.command(cls=_CLASSES.get(_command, _Prints))(_command)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. The exit code is 2 for bad input, 1 for a failure and 130 after Ctrl-C.

    After another signal it is 128 plus the signal's number, as in a shell.
    """
    with as_ctrl_c() as signals:
        code = _run(arguments)
    return 128 + signals[0] if signals else code


def _run(arguments: list[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="replace")
    log = logging.getLogger("rexlab")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(PrintableFormatter())
    log.addHandler(handler)
    command = COMMAND.set(["rexlab", *(sys.argv[1:] if arguments is None else arguments)])
    try:
        log.setLevel(_log_level())
        return app(arguments, prog_name="rexlab", standalone_mode=False) or 0
    except InputError as error:
        return _fail(str(error), 2)
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except BrokenPipeError:
        _drop_output()
        return 1
    except OSError as error:
        if error.filename == STANDARD_OUTPUT:
            _drop_output()
        return _fail(_describe(error), 1)
    except MemoryError as error:
        cause = f"out of memory: {error}" if str(error) else "out of memory"
        return _fail(f"{cause}.\nUse fewer workers or a smaller input, or free some memory.", 1)
    except Exception as error:
        if not hasattr(error, "format_message"):  # the parser's own usage errors have this
            raise
        return _fail(error.format_message(), 2)
    finally:
        COMMAND.reset(command)
        log.removeHandler(handler)


def _log_level() -> int:
    levels = {name.lower(): level for name, level in logging.getLevelNamesMapping().items()}
    name = os.environ.get("REXLAB_LOG") or "info"
    if name.lower() not in levels:
        raise unknown("REXLAB_LOG level", name, levels)
    return levels[name.lower()]


def _drop_output() -> None:
    """Python would try to write what is left again as it exits, and print that failure too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: OSError) -> str:
    if error.filename is None:
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"cannot write {error.filename}: {error.strerror}. Make room, and run it again."
    return f"{error.filename}: {error.strerror}"


def _fail(message: str, code: int) -> int:
    message = message if message.startswith("Usage:") else f"rexlab: {message}"
    print(printable(message), file=sys.stderr)
    return code
