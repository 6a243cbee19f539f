"""Names for compiled code, so that a profiler can say where the time goes.

LLVM is told which function each instruction comes from. It keeps track of that as it inlines, and
writes it into the kernel's object code as DWARF. The instructions themselves do not change.
"""

import io
import logging
import os
import re
from collections.abc import Iterator
from functools import cache
from typing import IO, Any, NamedTuple

from llvmlite import ir

FIRST_TURN_LINE = 2
"""Instructions are on line 1. Those of the nth turn of an unrolled loop are n lines after this."""

log = logging.getLogger("rexlab")


class Loaded(NamedTuple):
    """A kernel in this process: its object code, and the address of one of its symbols."""

    code: bytes
    symbol: str
    address: int


LOADED: list[Loaded] = []


def title_of(function: Any) -> str:
    function = getattr(function, "py_func", function)
    return f"{function.__module__}.{function.__qualname__}"


def describe(module: ir.Module, title: str) -> None:
    """Say that all of a module's code belongs to the function with this title."""
    add, word = module.add_debug_info, ir.IntType(32)
    file = add("DIFile", {"filename": "rexlab", "directory": ""})
    facts = {"language": ir.DIToken("DW_LANG_C"), "emissionKind": ir.DIToken("FullDebug")}
    unit = add("DICompileUnit", {"file": file, **facts}, is_distinct=True)
    module.add_named_metadata("llvm.dbg.cu", unit)
    module.add_named_metadata("llvm.module.flags", [word(2), "Debug Info Version", word(3)])
    signature = add("DISubroutineType", {"types": module.add_metadata([])})
    for function in (function for function in module.functions if not function.is_declaration):
        facts = {"name": title, "file": file, "type": signature, "unit": unit, "isDefinition": True}
        scope = add("DISubprogram", facts, is_distinct=True)
        function.set_metadata("dbg", scope)
        function.attributes.add("uwtable")  # so that a sample can find the callers
        place = cache(lambda line, scope=scope: add("DILocation", {"line": line, "scope": scope}))
        for block in function.blocks:
            for instruction in block.instructions:
                line = FIRST_TURN_LINE + getattr(instruction, "turn", -1)
                instruction.set_metadata("dbg", place(line))


def note_loaded(code: bytes, symbol: str, address: int) -> None:
    LOADED.append(kernel := Loaded(code, symbol, address))
    # `perf record` sets the second for the program that it starts.
    if os.environ.get("REXLAB_PERF_MAP") or "PERF_BUILDID_DIR" in os.environ:
        lines = (f"{start:x} {size:x} {name}\n" for start, size, name in _functions(kernel))
        try:
            _perf_map(os.getpid()).write("".join(lines).encode())
        except OSError as error:
            log.warning("perf will show no names: cannot write %s", error.filename)


def read_object(kernel: Loaded) -> tuple[Any, int, int]:
    """Its ELF file, and the number and the address of the section that holds its code."""
    from elftools.elf.elffile import ELFFile

    # pyelftools cannot relocate the tables for unwinding, and skips them under another name.
    file = ELFFile(io.BytesIO(kernel.code.replace(b".eh_frame\0", b".eh_other\0")))
    symbols: Any = file.get_section_by_name(".symtab")
    (known,) = symbols.get_symbol_by_name(kernel.symbol)
    return file, known["st_shndx"], kernel.address - known["st_value"]


def _functions(kernel: Loaded) -> Iterator[tuple[int, int, str]]:
    file, section, start = read_object(kernel)
    for symbol in file.get_section_by_name(".symtab").iter_symbols():
        if symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_shndx"] == section:
            yield start + symbol["st_value"], symbol["st_size"], _demangled(symbol.name)


def _demangled(symbol: str) -> str:
    """numba writes each part of a dotted name after its length."""
    parts, left = [], symbol.removeprefix("_ZN")
    while length := re.match(r"\d+", left):
        end = length.end() + int(length[0])
        parts.append(left[length.end() : end])
        left = left[end:]
    return ".".join(parts) or symbol


@cache
def _perf_map(process: int) -> IO[bytes]:
    """perf looks in this one place. Anybody can write to its folder, so a link is not followed."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW
    return os.fdopen(os.open(f"/tmp/perf-{process}.map", flags, 0o600), "ab", buffering=0)
