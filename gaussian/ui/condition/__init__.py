"""The parts of the Condition page."""

from gaussian.ui.condition.comparison import before_and_after, original_units
from gaussian.ui.condition.formulas import formula
from gaussian.ui.condition.limits import probability
from gaussian.ui.condition.prompts import EXAMPLES, prompts
from gaussian.ui.condition.roles import choose_roles
from gaussian.ui.condition.scene import sliders
from gaussian.ui.condition.snippet import python

__all__ = [
    "EXAMPLES",
    "before_and_after",
    "choose_roles",
    "formula",
    "original_units",
    "probability",
    "prompts",
    "python",
    "sliders",
]
