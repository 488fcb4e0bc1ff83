"""Numbers and names as people read them."""

import math
from collections.abc import Iterable


def number(value: float, scale: float | None = None, digits: int = 3) -> str:
    """``value`` down to the last of ``digits`` significant digits of ``scale``, or of itself.

    With a standard deviation as the scale, a mean shows the digits that matter and no others.

    >>> number(1000.01234, scale=0.002), number(0.31225), number(-2.5e-9), number(1e-17, scale=1)
    ('1000.01234', '0.312', '−2.5e−9', '0')
    """
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if not (scale and math.isfinite(scale)):
        scale, digits = value, digits if scale is None else 10
    if not value:
        return "0"
    decimals = min(digits - 1 - _exponent(scale), 14 - _exponent(value))
    if not (rounded := round(float(value), decimals)):
        return "0"
    if 1e-4 <= abs(rounded) < 1e7 or (rounded >= 1 and decimals >= 0):
        text = _trimmed(f"{value:.{max(decimals, 0)}f}")
    else:
        mantissa, power = f"{rounded:.{max(decimals + _exponent(rounded), 0)}e}".split("e")
        text = f"{_trimmed(mantissa)}e{int(power)}"
    return text.replace("-", "−")


def rounded(value: float, scale: float) -> float:
    """``value`` to the second digit of ``scale``, as a person would have typed it.

    >>> rounded(4201.75, scale=800)
    4200.0
    """
    return round(float(value), 1 - _exponent(scale))


def share(probability: float) -> str:
    """A probability in percent, or in parts per million when it is small.

    >>> share(0.6827), share(6.3e-5), share(0.99994), share(1e-19)
    ('68.3%', '63 ppm', '99.994%', '1e−19')
    """
    if 0 < probability < 1e-9:
        return number(probability)
    if 0 < probability < 1e-3:
        return f"{number(probability * 1e6)} ppm"
    rest = 1 - probability
    scale = 1000 * max(rest, 1e-9) if 0 < rest < 0.01 else None
    return f"{number(100 * probability, scale)}%"


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names for a sentence.

    >>> listing(["a", "b", "c"])
    "'a', 'b' and 'c'"
    """
    quoted = [repr(name) for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def short(name: str, length: int = 30) -> str:
    """A name for a place with little room.

    >>> short("flipper_length_mm", 10)
    'flipper_l…'
    """
    return name if len(name) <= length else name[: length - 1] + "…"


def _exponent(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
