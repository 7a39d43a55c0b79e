from support.rig import needs_rig
from support.timing import measure


@needs_rig
def test_stamps_are_true_to_the_rigs_own_clock_even_with_bouncing_contacts(tmp_path):
    timings = measure(tmp_path, 12)
    assert max(map(abs, timings.reaction_errors + timings.edge_errors)) < 100
    assert len(timings.ttl_delays) >= 24 and max(timings.ttl_delays) < 250
