"""Users' text, made to stay text."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# A screen reader speaks a label's escapes, so the commonest harmless marks go without.
_MARKUP = re.compile(rf"(?!,|(?<=[^\W_])_[^\W_]){_PUNCTUATION.pattern}")
# Streamlit finds links, emoji and arrows after Markdown has removed the escapes.
_MAGIC = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions, messages, tables."""
    line = _MAGIC.sub(_WORD_JOINER, " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def tex(text: object) -> str:
    r"""For a formula.

    >>> print(tex("cost_$"))
    \text{cost\char95{}\char36{}}
    """
    line = " ".join(str(text).split())
    return r"\text{" + _PUNCTUATION.sub(lambda mark: rf"\char{ord(mark[0])}{{}}", line) + "}"
