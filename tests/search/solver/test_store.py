"""The cache of tables, and the order in which they are built."""

import json

import pytest

from bench import InputError, solve
from search.solver import build, tablebase
from search.solver.material import Material


def built(*arguments):
    """The solution, and the tables that had to be built for it."""
    reports = []
    solution = solve(*arguments, progress=reports.append)
    return solution, list(dict.fromkeys(report.table for report in reports))


def test_tables_are_built_once_and_smaller_ones_first(no_tables):
    first, names = built("chess", "KQvK")
    assert names == ["KvK", "KQvK"]
    assert built("chess", "KQvK") == (first, [])
    assert built("chess", "KvKQ")[1] == []
    assert sorted(path.suffix for path in no_tables.iterdir()) == [".table"] * 2


def test_progress_rises_to_a_total_that_is_known_from_the_start(no_tables):
    reports = []
    solve("chess", "KPvK", progress=reports.append)
    done = [report.done for report in reports]
    assert done == sorted(done)
    assert {report.total for report in reports} == {done[-1]}


def with_header(data, **changes):
    header, _, payload = data.partition(b"\n")
    return json.dumps({**json.loads(header), **changes}).encode() + b"\n" + payload


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-20] + bytes([data[-20] ^ 1]) + data[-19:],
        lambda data: b"\xff" * 100 + data[100:],
        lambda data: b"[]\n",
        lambda data: with_header(data, format=3),
        lambda data: with_header(data, rules="other source"),
        lambda data: with_header(data, pieces=["N", "K", "k"]),
    ],
)
def test_damaged_or_outdated_tables_are_rebuilt(no_tables, damage):
    expected = solve("chess", "KRvK")
    whole = {path: path.read_bytes() for path in no_tables.iterdir()}
    for path, data in whole.items():
        path.write_bytes(damage(data))
    assert solve("chess", "KRvK") == expected
    assert {path: path.read_bytes() for path in no_tables.iterdir()} == whole


def test_interrupted_run_keeps_finished_tables_and_no_others(no_tables):
    def interrupt(progress):
        if progress.table == "KQvK":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve("chess", "KQvK", progress=interrupt)
    assert len(list(no_tables.iterdir())) == 1
    assert built("chess", "KQvK")[1] == ["KQvK"]


def test_cache_that_cannot_be_written_loses_no_answer(no_tables):
    no_tables.rmdir()
    assert solve("chess", "KQvK").white_to_move.longest == 19


def test_tables_and_moves_that_the_scouts_miss_are_found_by_the_full_pass(no_tables, monkeypatch):
    def scout(endings, material):
        """Nor do they see any move to the a-file."""
        return build.Outline([], build.scout(endings, material).targets & ~0x0101010101010101)

    monkeypatch.setattr(tablebase, "scout", scout)
    assert solve("chess", "KPvK").white_to_move.wins == 124_960


def test_tables_that_lead_to_each_other_are_refused(no_tables, monkeypatch):
    def scout(endings, material):
        other = endings.read("KRvK" if endings.write(material) == "KQvK" else "KQvK")
        return build.scout(endings, material)._replace(needs=[other])

    monkeypatch.setattr(tablebase, "scout", scout)
    with pytest.raises(InputError, match="can leave KQvK and return to it"):
        solve("chess", "KQvK")


def test_too_many_new_tables_are_refused_before_any_is_built(no_tables):
    with pytest.raises(InputError, match="over 50 new tables"):
        solve("chess+andernach+three-check+pass", "KPvKP")
    assert not list(no_tables.iterdir())


def test_material_survives_its_code():
    material = Material((1, 6, 70), 3 | 2 << 8)
    assert Material.of(material.code, material.lasting) == material
