"""The syntax of a variants.ini. A fault in one section is no fault of the others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from search.inputs.errors import InputError, quoted, unknown

_HEADING = re.compile(r"\[\s*([^\]:]*?)\s*(?::\s*([^\]]*?)\s*)?\]")
_COMMENT = re.compile(r"(^|\s)[#;].*")


class Entry(NamedTuple):
    line: int
    key: str
    value: str

    def fault(self, cause: object) -> InputError:
        return InputError(f"line {self.line}: {cause}")


@dataclass
class Section:
    line: int
    name: str
    parent: str
    entries: dict[str, Entry] = field(default_factory=dict)
    """By the key in lowercase. Of two with one key, the later counts."""
    faults: list[str] = field(default_factory=list)


def read_sections(lines: Iterable[tuple[int, str]]) -> dict[str, Section]:
    """By the name in lowercase. Of two with one name, the earlier counts."""
    sections, section = dict[str, Section](), Section(0, "", "")
    for number, line in lines:
        text = _COMMENT.sub("", line).strip()
        key, equals, value = (part.strip() for part in text.partition("="))
        if text.startswith("["):
            heading = _HEADING.fullmatch(text)
            name, parent = heading.groups("") if heading else (re.split(r"[\]:]", text[1:])[0], "")
            section = Section(number, name, parent.lower())
            sections.setdefault(name.lower(), section)
            if not (heading and name):
                section.faults.append(f"line {number}: expected [name] or [name:parent]")
        elif key and equals:
            section.entries[key.lower()] = Entry(number, key, value)
        elif text:
            section.faults.append(f"line {number}: {quoted(text)} is not of the form key = value")
    return sections


def choose(sections: dict[str, Section], name: str | None) -> Section:
    if not sections:
        raise InputError("it has no section, such as [mine:chess]")
    if name is None and len(sections) > 1:
        raise InputError(
            f"it has {len(sections)} variants: name one, as in :variant={next(iter(sections))}"
        )
    if name is not None and name.lower() not in sections:
        raise unknown("variant", name, sections)
    return sections[next(iter(sections)) if name is None else name.lower()]
