"""Observe some variables, and see what that says about the others."""

from gaussian import ui
from gaussian.ui import caveats, condition, inputs, live, panels, state

ui.enter("condition")
roles = condition.choose_roles()

controls, figure = panels.stage()
with controls:
    scene = condition.sliders(roles)
with figure:
    live.figure(scene.drawing(), scene.controls, key="condition")
    condition.original_units(scene)
    caveats.verdict(state.current().verdict)

panels.try_this(condition.prompts(scene))
inputs.tabs(
    "condition.view",
    {
        "Formula": lambda: condition.formula(scene),
        "Before and after": lambda: condition.before_and_after(scene),
        "Probability of limits": lambda: condition.probability(scene),
        "Python": lambda: condition.python(scene),
    },
)
