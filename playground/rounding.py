"""Numbers as people write them."""

import math


def short_number(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with a true minus sign: 0.0123, −4.5, 12,300, 2e−7."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    rounded = float(f"{value:.{digits}g}") + 0.0  # Adding 0 turns −0 into 0.
    if rounded == 0 or 1e-4 <= abs(rounded) < 1e7:
        text = f"{rounded:,}".rstrip("0").rstrip(".")
    else:
        mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    return text.replace("-", "−")
