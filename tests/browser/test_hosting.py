"""The documented nginx config, in front of the real app."""

import shutil
import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest

from tests.browser import driver

NGINX = shutil.which("nginx")
AROUND = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp; access_log off;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}"""


@pytest.fixture(scope="module")
def public(browser, tmp_path_factory):
    driver.require(NGINX, "nginx")
    folder, port = tmp_path_factory.mktemp("nginx"), driver.free_port()
    with driver.Server(base_path="gaussian") as app:
        location = (driver.ROOT / "deploy/nginx.conf").read_text().replace("8501", str(app.port))
        (folder / "nginx.conf").write_text(AROUND.format(port=port, location=location))
        with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            while nginx.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.05)
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}/gaussian")
            nginx.terminate()


def test_a_deep_link_drags_and_shares_its_public_address(visit, public):
    me = visit("/condition", server=public)
    with me.dragging(me.thumb("condition.rho"), me.along("condition.rho", 0.1)):
        assert any(trace["moving"] for trace in me.traces())
    link = me.share_link()
    assert link.startswith(f"{public.url}/condition?v=1.")
    assert visit(link, server=public).headline() == me.headline()


def test_every_page_opens_and_an_upload_comes_back(visit, public, tmp_path):
    me = visit(server=public)
    assert visit(me.share_link(), server=public).headline() == me.headline()
    me.page.keyboard.press("Escape")
    for page in "Condition", "Inversion", "Fit":
        assert me.click(page, "link").traces()
    np.savetxt(tmp_path / "big.txt", np.random.default_rng(0).normal(size=(60_000, 2)))  # 3 MB
    assert "60,000 rows" in me.upload(tmp_path / "big.txt").text()
    file = me.click("Take it away", "tab").download("Table with distances")
    assert file.read_bytes().count(b"\n") == 60_001
