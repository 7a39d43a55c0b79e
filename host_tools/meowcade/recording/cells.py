"""Users' text as a CSV cell that a spreadsheet will not run."""

import csv
import io
import re
from functools import lru_cache

RISKY_STARTS = tuple("=+-@＝＋－＠\t\r\n")
_WORDS = r"(?:[^\W\d_]|[ ,.'-])+"
# The points of a rating scale: -3, +1.5, -3 (never), -3 = not at all, ++.
_SCALE_POINT = re.compile(rf"[+-]\d+(?:[.,]\d+)?(?:[eE][+-]?\d+|%| \({_WORDS}\)|(?::| =)? {_WORDS})?|[+-]{{1,3}}")


def is_risky(text: str) -> bool:
    return text.startswith(RISKY_STARTS) and not _SCALE_POINT.fullmatch(text)


@lru_cache(maxsize=1024)
def cell(text: str) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(["'" * is_risky(text) + text, ""])
    return line.getvalue().removesuffix(",\r\n")
