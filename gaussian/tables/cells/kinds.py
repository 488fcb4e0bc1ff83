"""What a cell can hold."""


class Kind:
    """In rising likeness to a number."""

    BLANK, GAP, DASH, WORD, MEASURE, LIMIT, NUMBER = range(7)  # "", NA, -, red, 5 kg, <5, 5
    COUNT = 7


class Mark:
    """What a number says about the decimal mark."""

    NONE, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = range(5)  # 12, 1.5, 1,5, 1.234, 1,234
    COUNT = 5
