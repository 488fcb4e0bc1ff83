"""Take the README's pictures again: `python -m scripts.screenshots`."""

from tests.browser import driver

FOLDER = driver.ROOT / "docs/images"

with driver.Server() as server, driver.chromium() as browser:
    me = driver.Visitor(browser, server.url)
    for name in "explore", "condition", "inversion", "fit":
        me.open("/" if name == "explore" else f"/{name}")
        me.page.screenshot(path=FOLDER / f"{name}.png")
