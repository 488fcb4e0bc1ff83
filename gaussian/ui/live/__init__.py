"""Figures that follow the hand.

rho = inputs.slider("ρ", "page.rho", 0.6, live.evenly(-1, 1))
live.figure(lambda at: draw(at[rho.key]), [rho], key="main")
"""

from gaussian.ui.live.component import chart, figure
from gaussian.ui.live.controls import Control, by_ratio, control, evenly, steady

__all__ = ["Control", "by_ratio", "chart", "control", "evenly", "figure", "steady"]
