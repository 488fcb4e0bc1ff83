"""Bayesian inversion: what noisy readings y = Ax + b + noise say about x."""

from gaussian import ui
from gaussian.ui import caveats, inputs, inversion, panels, state

ui.enter("inversion")
panels.try_this(inversion.examples.PRESETS, "Presets")
inversion.choose_prior()

with panels.errors():
    experiment = inversion.load()
    board = inversion.Board(experiment)

    controls, figure = panels.stage()
    with controls:
        board.sliders()
    with figure.container(gap="xsmall"):
        inversion.details.graph(experiment.scene, board.chosen)
        board.figure()
        caveats.verdict(state.current().verdict)

    inversion.actions.buttons(experiment)
    panels.try_this(inversion.examples.PROMPTS)
    inputs.expander(
        "Edit $A$, $b$, the noise and $y$ in tables",
        "inversion.editing",
        lambda: inversion.tables.editor(experiment),
        icon=":material/table_edit:",
    )
    inputs.tabs(
        "inversion.view",
        {
            "Formula": lambda: inversion.details.formulas(experiment.scene),
            "Before and after": lambda: inversion.details.numbers(experiment.scene),
            "Reading by reading": lambda: inversion.details.steps(experiment.scene, board.drawn),
            "Python": lambda: inversion.details.code(experiment),
        },
    )
