"""The quick test for a measured float changes no answer of the float rule."""

import math
import random
from fractions import Fraction

from coalg import exact
from coalg.exact import floats


def near_short_numbers(rng):
    """Floats from 0 to some hundred places in the last digit away from each kind of short number."""
    top, bottom = (rng.randint(1, 10 ** rng.randint(0, 6)) for _ in range(2))
    decimal = float(
        f"{rng.randint(1, 10 ** rng.randint(1, 9))}e{rng.choice([-9, -6, -3, rng.randint(-320, 295)])}"
    )
    for x in (top / bottom, decimal, 1 - (1 - decimal), rng.random() * 10.0 ** rng.randint(-12, 17)):
        for places in (0, 1, rng.randint(2, 20), rng.randint(20, 300)):
            yield rng.choice([1, -1]) * (x + rng.choice([1, -1]) * places * math.ulp(x))
        yield x + rng.randint(-5, 5) * 2**-53


def test_what_is_passed_over_is_near_no_short_number():
    rng = random.Random(1)
    sample = [x for _ in range(600) for x in near_short_numbers(rng)]
    far = list(filter(floats._is_far_from_short, sample))
    assert len(sample) / 5 < len(far) < len(sample) / 2
    for x in far:
        assert {floats.rounded_from(x), floats._behind_noise(x, 9), floats._behind_noise(x, 6)} == {None}, x
        assert exact(x) == Fraction(repr(x))
