"""Text from files and engines, made safe to show: a terminal obeys control characters."""

import re

# C0 but for tab and newline, DEL, C1, and the marks that reverse the direction of a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with each control character spelt as Python does, such as `\\x1b`."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
