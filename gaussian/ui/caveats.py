"""What must stand beside a fitted model's predictions and probabilities."""

import streamlit as st

from gaussian.share import Judgement
from gaussian.ui.text import plain


def verdict(judgement: Judgement | None) -> None:
    """Say that the rows are not Gaussian, if so."""
    if judgement and judgement.grade == "not gaussian":
        st.warning(
            f"{plain(judgement.headline)} **These figures assume a Gaussian, so they may be far "
            "off**, most of all in the tails.",
            icon=":material/warning:",
        )
