"""Numbers such as -999 that stand for a missing value."""

import numpy as np
from numpy.typing import NDArray

_NINES = [float("9" * whole + "." + "9" * part) for whole in range(2, 10) for part in range(5)]
_FILLS = [999.25, 888, 8888, 777, 7777, 6999, 7999, 998, 9998, 3276.7, 3276.8, 6553.5]
_FILLS += [32767, 32768, 65535, 2**31 - 1, 2**31, 2**32 - 1]
_NEGATIVE = [1, 9, 9.9, 9.99, 77, 88, 98, 127, 200, 273.15]
_NEGATIVE += [int(digit * length) for digit in "12345678" for length in range(4, 10)]
_CODES = {*_NINES, *_FILLS, *(-code for code in _NINES + _FILLS + _NEGATIVE)}
_CODES |= {float(np.float32(code)) for code in _CODES}
_HUGE = 1e19  # 9.9e37, 1e30 and the like stand for "overload" or "no value"


def could_be(value: float) -> bool:
    return value in _CODES or abs(value) >= _HUGE


def peel(values: NDArray[np.float64]) -> tuple[dict[float, int], NDArray[np.float64]]:
    """The possible codes at either end of the values, with their counts, and the other values."""
    found, rest = {}, values[~np.isnan(values)]
    for end in 3 * (np.min, np.max):
        if len(rest) and could_be(code := float(end(rest))):
            found[code] = int((rest == code).sum())
            rest = rest[rest != code]
    return found, rest


def is_far(code: float, count: int, low: float, high: float, others: int) -> bool:
    """Whether a code is out of place beside ``others`` values that range from low to high."""
    if not others:
        return code <= -99
    if abs(code) >= _HUGE:
        return abs(code) > 1e6 * max(abs(low), abs(high))
    distance = max(low - code, code - high)
    spread = (high - low) * (1 + 8 / others)  # a few values understate the range
    if code == -1:
        return low > 1 and distance > spread / (5 if count > 1 else 1)
    if code < 0 <= low and (code <= -88 or (count > 1 and distance > spread / 10)):
        return True
    return distance > max(spread / (2 if code <= -99 else 1), abs(code) / 4)
