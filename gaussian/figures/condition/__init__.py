"""The pictures of the Condition page: the slice through the joint, and what observing does."""

from gaussian.figures.condition import effects
from gaussian.figures.condition.slicing import Frame, Grips, drawer

__all__ = ["Frame", "Grips", "drawer", "effects"]
