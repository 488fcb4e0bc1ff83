"""Try an installed `gaussian`, or a bare `streamlit`: `python -m tests.browser.installed PATH`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from gaussian.examples import EXAMPLES
from tests.browser import driver


def try_command(program, folder):
    def run(*arguments):
        return subprocess.check_output([program, *arguments], cwd=folder, text=True)

    assert run("--version").startswith("gaussian ")
    assert "fit" in run("--help")
    assert json.loads(run("fit", EXAMPLES["penguins"].path, "--json"))["n"] == 342


def try_app(server, megabytes):
    with server, driver.chromium() as browser:
        me = driver.Visitor(browser, server.url).open("/fit")
        assert f"{megabytes}MB per file" in me.text()
        button = me.page.get_by_role("button", name="Make it the current model")
        assert button.evaluate("b => getComputedStyle(b).backgroundColor") == "rgb(0, 114, 178)"
        for page in "Explore", "Condition", "Inversion":
            assert me.click(page, "link").traces()
        assert me.problems == []


if __name__ == "__main__":
    program, server = Path(sys.argv[1]), driver.Server()
    with tempfile.TemporaryDirectory() as elsewhere:
        if program.name == "gaussian":
            try_command(program, elsewhere)
            server.command = [program, f"--port={server.port}", "--no-browser"]
            server.folder = elsewhere
        else:
            server.command[:3] = [program]
        try_app(server, 200 if program.name == "gaussian" else 50)
    print(f"{program.name} starts the whole app")
