"""From an address in a kernel to the functions that it belongs to, inlined ones included."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from search.compiler.symbols import FIRST_TURN_LINE, LOADED, Loaded, read_object


class Frame(NamedTuple):
    title: str
    """The function's module and name."""
    turn: int | None = None
    """Which turn of an unrolled loop called it."""


def frames_at(address: int) -> tuple[Frame, ...]:
    """The innermost first. There is none for an address outside our kernels."""
    for kernel in LOADED:
        if address in (span := _span(kernel)):
            owners, chains = _functions(kernel)
            return chains[owners[address - span.start]]
    return ()


@cache
def _span(kernel: Loaded) -> range:
    file, section, start = read_object(kernel)
    return range(start, start + file.get_section(section)["sh_size"])


@cache
def _functions(kernel: Loaded) -> tuple[np.ndarray, list[tuple[Frame, ...]]]:
    """For each byte of a kernel's code, its place in a list of chains of functions."""
    dwarf = read_object(kernel)[0].get_dwarf_info()
    owners, chains = np.zeros(len(_span(kernel)), np.int32), [tuple[Frame, ...]()]

    def enter(entry: Any, callers: tuple[Frame, ...]) -> None:
        for inner in entry.iter_children():
            if ranges := list(_ranges(dwarf, inner)):
                chains.append(chain := (_frame(inner), *callers))
                for start, end in ranges:
                    owners[start:end] = len(chains) - 1
                enter(inner, chain)

    for unit in dwarf.iter_CUs():
        enter(unit.get_top_DIE(), ())
    return owners, chains


def _frame(entry: Any) -> Frame:
    line = entry.attributes.get("DW_AT_call_line")
    turn = line.value - FIRST_TURN_LINE if line and line.value >= FIRST_TURN_LINE else None
    if "DW_AT_abstract_origin" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
    return Frame(entry.attributes["DW_AT_name"].value.decode(), turn)


def _ranges(dwarf: Any, entry: Any) -> Iterator[tuple[int, int]]:
    facts = entry.attributes
    if "DW_AT_high_pc" in facts:  # which is a length
        start = facts["DW_AT_low_pc"].value
        yield start, start + facts["DW_AT_high_pc"].value
    elif "DW_AT_ranges" in facts:
        base = entry.cu.get_top_DIE().attributes["DW_AT_low_pc"].value
        for each in dwarf.range_lists().get_range_list_at_offset(facts["DW_AT_ranges"].value):
            base = getattr(each, "base_address", base)
            if hasattr(each, "begin_offset"):
                yield base + each.begin_offset, base + each.end_offset
