import itertools
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from meowcade_firmware.engine.random import Random


def evenness(counts, cells):
    """Chi-squared, in standard deviations from what chance gives."""
    expected = counts.total() / len(cells)
    return (sum((counts[cell] - expected) ** 2 / expected for cell in cells) - len(cells)) / (2 * len(cells)) ** 0.5


@given(st.integers(0, 2**30 - 1))
def test_a_seed_repeats_and_the_state_stays_a_small_integer(seed):
    random, again = Random(seed), Random(seed)
    for _ in range(50):
        assert -3 <= random.between(-3, 4) == again.between(-3, 4) <= 4
        assert 0 < random.state[0] < 2**30


def test_triples_are_even():
    random = Random()
    triples = Counter((random.below(12), random.below(12), random.below(12)) for _ in range(40000))
    assert abs(evenness(triples, list(itertools.product(range(12), repeat=3)))) < 3


def test_neighbouring_seeds_are_unrelated():
    firsts = [Random(seed).below(10) for seed in range(4000)]
    assert abs(evenness(Counter(itertools.pairwise(firsts)), list(itertools.product(range(10), repeat=2)))) < 3
