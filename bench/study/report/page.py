"""Writing a study's files: report.html, study.json, and each figure and table by itself."""

from __future__ import annotations

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bench.formats.output import write_result
from bench.study.conclude.results import Results
from bench.study.conclude.verdicts import FEWEST_OPENINGS
from bench.study.measure.measured import Measured
from bench.study.play import book
from bench.study.report import tables
from bench.study.report.data import GLANCE, Data
from bench.study.report.examples import example_games
from bench.study.report.plots import COLOURS, plot
from bench.tournament.records import GameRecord
from bench.viewer.embed import viewer_html
from bench.viewer.pgn import UNFINISHED
from search.definition import definition_of
from search.display.diagram import diagram
from search.display.reach import reach_diagram
from search.game.board import SIDE_NAMES
from search.study import wording
from search.study.estimates import Estimate
from search.study.exhibits import Diagram, Exhibit, Lesson, Maps, Table
from search.study.subject import CHESS_KINDS, Subject

REPORT_FILE, DATA_FILE = "report.html", "study.json"
LONG_TABLE = 9  # rows. A longer table in a lesson is folded, and one of over twice that anywhere


def write_report(results: Results, out: Path) -> dict[str, Any]:
    """Returns what study.json holds."""
    data = Data(results)
    numbers = data.json()
    shown = {
        key: _shown(data, exhibit, out)
        for key, exhibit in data.exhibits.items()
        if isinstance(exhibit, Diagram) or key in data.tables
    }
    for key, rows in numbers["tables"].items():
        write_result(out, f"tables/{key}.csv", tables.as_csv(rows))
    _write(out, DATA_FILE, json.dumps(numbers, indent=1, allow_nan=False) + "\n")
    control, *others = results.games
    examples = [example for game in (*others, control) for example in example_games(game.main)]
    page = _templates(results).get_template("report.html")
    html = page.render(
        results=results,
        data=data,
        players=numbers["players"],
        method=numbers["method"],
        shown=shown,
        glance=GLANCE,
        colours=dict(zip(results.specs, COLOURS, strict=False)),
        viewer=viewer_html(examples, ""),
        book=book,
        fewest_openings=FEWEST_OPENINGS,
        long_table=LONG_TABLE,
    )
    _write(out, REPORT_FILE, html)
    return numbers


def _shown(data: Data, exhibit: Exhibit, out: Path) -> dict[str, Any]:
    """What the template needs of an exhibit. Its picture is also written to a file."""
    item: dict[str, Any] = {"exhibit": exhibit, "table": data.tables.get(exhibit.key)}
    if isinstance(exhibit, Table):
        return item | {"kind": "table"}
    if isinstance(exhibit, Diagram):
        subject = definition_of(exhibit.state.game).subject_for(exhibit.state.game)
        svg: str = Markup(diagram(exhibit.state, exhibit.moves, subject.presenter))
        item |= {"kind": "diagram", "svg": svg}
    else:
        svg = plot(exhibit, data.results.specs)
        source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
        item |= {"kind": "maps" if isinstance(exhibit, Maps) else "plot", "source": source}
    _write(out, f"figures/{exhibit.key}.svg", svg)
    return item


def _picture(game: Measured) -> Markup:
    """The position in which pieces begin to move."""
    record = game.main.records[0]
    start = game.plan.game.parse(record.start)
    subject = game.plan.subject
    return Markup(
        diagram(start.play_all(record.moves[: subject.setup_plies]), (), subject.presenter)
    )


def _unfamiliar(subject: Subject) -> list[tuple[str, str, Markup]]:
    """The name, the moves in words and a drawing of each piece that is not one of chess's."""
    presenter, found = subject.presenter, []
    for piece, words in presenter.lessons().items():
        kind, moves = subject.kind_of(piece), presenter.reach(piece)
        if words and (piece.name not in CHESS_KINDS or (kind and kind.key not in CHESS_KINDS)):
            drawing = reach_diagram(presenter.figure(piece), moves) if moves else ""
            found.append((piece.name, words, Markup(drawing)))
    return found


def _playable(lesson: Lesson, subject: Subject) -> Markup:
    spec, start, moves = lesson.state.game.spec, lesson.state.position, list(lesson.moves)
    end = lesson.state.play_all(moves).outcome
    result = (end.result, end.reason) if end else (UNFINISHED, "")
    return viewer_html(
        [GameRecord(0, 0, spec, *SIDE_NAMES, start, moves, *result)], "", subject.presenter
    )


def _templates(results: Results) -> Environment:
    templates = Environment(
        loader=PackageLoader("bench.study.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = wording.amount, wording.span, wording.with_span, wording.listed, wording.sentence_case
    templates.filters |= {function.__name__: function for function in words}
    templates.filters |= {"picture": _picture, "playable": _playable, "unfamiliar": _unfamiliar}
    templates.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    marks = {"higher": "▲", "lower": "▼"}
    clear = [v for v in results.verdicts if v.differs and v.claim.against]
    templates.globals["marks"] = {v.claim.value: marks[v.direction] for v in clear}
    return templates


def _write(out: Path, name: str, text: str) -> None:
    write_result(out, name, text.encode(errors="replace"))
