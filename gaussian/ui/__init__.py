"""The Streamlit code that the pages share."""

from gaussian.ui import address
from gaussian.ui.shell import ICON, enter, navigation

__all__ = ["ICON", "address", "enter", "navigation"]
