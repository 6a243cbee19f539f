import pytest

from bench import InputError, make_bot
from search.bots.base import Clock, TimeControl


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("10+0.1", TimeControl(10, 0.1)),
        ("40/60", TimeControl(60, 0, 40)),
        ("40/10+0.1", TimeControl(10, 0.1, 40)),
        ("1:30+1", TimeControl(90, 1)),
        ("40/2:00.5+3", TimeControl(120.5, 3, 40)),
        ("inf/10s+1s", TimeControl(10, 1)),
        ("0+2", TimeControl(0, 2)),
    ],
)
def test_time_controls_are_read_as_fastchess_writes_them(text, control):
    assert make_bot(f"alphabeta:tc={text}").time_control == control


@pytest.mark.parametrize(
    "text", ["40/", "/60", "1.5/60", "-4/60", "4/4/60", "1:-30", ":30", "10+", "0", "inf", "5+nan"]
)
def test_a_malformed_time_control_is_refused_by_name(text):
    with pytest.raises(InputError, match="alphabeta setting tc="):
        make_bot(f"alphabeta:tc={text}")


def test_a_clock_of_increments_alone_has_time_for_its_first_move():
    assert TimeControl(0, 2).start() == Clock(2, 2)
