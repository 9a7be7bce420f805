import random

from playground.rounding import short_number


def test_a_number_has_no_more_digits_than_were_asked_for():
    assert short_number(31567.9, 6) == "31,567.9" and short_number(100, 2) == "100"
    rng = random.Random(0)
    for _ in range(2000):
        value, digits = rng.uniform(-1, 1) * 10 ** rng.randint(-5, 8), rng.randint(1, 8)
        text = short_number(value, digits).replace(",", "").replace("−", "-")
        assert float(text) == float(f"{value:.{digits}g}")
        assert len(text.partition("e")[0].replace(".", "").strip("-0")) <= digits
