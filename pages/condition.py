from gaussian import ui

ui.enter("condition")
