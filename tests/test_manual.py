"""The README's Python runs, and the manual's links, commands and names lead somewhere."""

import doctest
import re
import shlex
from pkgutil import resolve_name

import pytest
import typer

from bench.cli import app
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def test_the_readmes_python_gives_what_it_shows():
    (block,) = re.findall(r"```pycon\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    example = doctest.DocTestParser().get_doctest(block, {}, "README", None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert not failed and tried >= 8


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_every_command_and_flag_exists(page):
    commands = typer.main.get_command(app).commands
    code = re.findall(r"```sh.*?```|^    [^\n]*", page.read_text(), re.DOTALL | re.MULTILINE)
    for line in re.findall(r"^ *(?:\$ )?rexlab ([a-z]+ .*)", "\n".join(code), re.MULTILINE):
        name, *words = shlex.split(line.rstrip("\\"), comments=True)
        offered = {flag for option in commands[name].params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= offered, line


@each_page
def test_every_python_name_can_be_imported(page):
    for name in re.findall(r"`((?:bench|search|eeex|jurassic)(?:\.\w+)+)[`(]", page.read_text()):
        if not name.endswith((".py", ".json", ".nnue")):
            resolve_name(name)


@each_page
def test_every_source_file_that_it_names_exists(page):
    folders = "bench|search|eeex|fairy|jurassic|examples|tests"
    for path in re.findall(rf"`((?:{folders})/[\w/.-]*)`", page.read_text()):
        assert (ROOT / path).exists(), path


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[^)#]*)", PAGES[0].read_text()))
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} <= listed
