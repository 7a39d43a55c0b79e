import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meowcade.recording.cells import cell


def parsed(text):
    (row,) = csv.reader([f"{cell(text)},end\n"])
    return row[0]


@pytest.mark.parametrize(
    "text", ["-3", "+2", "-1.5", "-1e-05", "-3 (never)", "-3 = not at all", "+1: a bit", "--", "a=b"]
)
def test_the_points_of_a_scale_stay_as_they_are(text):
    assert parsed(text) == text


@pytest.mark.parametrize(
    "text",
    ["=1", "+A1", "-2+3", "-1=1", "@SUM(A1)", "＝1", "\t=1", "\n1", "-3 (cmd|' /C x'!A0)", "-3 = HYPERLINK (B)", "-x"],
)
def test_what_a_spreadsheet_would_run_becomes_text(text):
    assert parsed(text) == "'" + text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_text_comes_back_from_the_csv_module(text):
    assert parsed(text) in (text, "'" + text)
