from gaussian import ui

ui.enter("inversion")
