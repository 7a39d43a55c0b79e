import pytest

from support.golden import CASES, assert_matches, compile_case
from support.lab import RigEnd, lab_with
from support.rig import needs_rig

QUICK_ON_THE_RIG = ("03-screens-survey", "08-multicolor")


@pytest.mark.parametrize("case", CASES)
def test_the_simulator_writes_the_originals_logs(case, tmp_path):
    with lab_with(compile_case(case), tmp_path) as lab:
        assert lab.run().outcome == "completed"
    assert_matches(case, tmp_path)


@needs_rig
@pytest.mark.parametrize(
    "case", [case if case in QUICK_ON_THE_RIG else pytest.param(case, marks=pytest.mark.soak) for case in CASES]
)
def test_the_meowbit_writes_the_originals_logs_on_time_and_allocates_nothing(case, tmp_path):
    with lab_with(compile_case(case), tmp_path, RigEnd) as lab:
        summary = lab.run()
    assert_matches(case, tmp_path)
    assert (summary.outcome, summary.late_frames, summary.alloc_bytes) == ("completed", 0, 0)
    assert summary.free_bytes >= 8 * 1024
