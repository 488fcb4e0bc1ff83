from gaussian import ui

ui.enter("fit")
