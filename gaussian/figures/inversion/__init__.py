"""Pictures of a Bayesian inversion: prior, likelihood and posterior, beside the evidence."""

from gaussian.figures.inversion.frame import Frame, frame
from gaussian.figures.inversion.panels import Grips
from gaussian.figures.inversion.scene import Scene
from gaussian.figures.inversion.steps import steps
from gaussian.figures.inversion.whole import drawer

__all__ = ["Frame", "Grips", "Scene", "drawer", "frame", "steps"]
