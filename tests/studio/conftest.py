import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from parade.studio.desk import Studio
from parade.studio.intake import opened
from parade.studio.server import application


@pytest.fixture
def studio(tmp_path, beetles):
    with closing(Studio(tmp_path / "work")) as studio:
        opened(studio.root, beetles)
        yield studio


@pytest.fixture
def client(studio):
    return application(studio).test_client()


class Served:
    """`parade studio` in a process of its own, with tiny networks."""

    def __init__(self, folder):
        self.root, self.settings = folder / "work", folder / "tiny.toml"
        self.settings.write_text("steps = 40\nwidth = 4\ncrop = 32")
        self.start()

    def start(self):
        flags = ["-o", self.root, "--port", "0", "--no-browser", "--settings", self.settings]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "parade", "studio", *flags], stdout=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().split()[-1]

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.process.communicate()


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    served = Served(tmp_path_factory.mktemp("studio"))
    yield served
    served.stop()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing = pytest.fail if os.environ.get("PARADE_REQUIRE_CHROMIUM") else pytest.skip
        missing("The studio's browser tests need chromium on the PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=path)) as browser:
        yield browser


@pytest.fixture
def page(browser, served):
    """It must raise no error of its own, and ask nothing of any other host."""
    with closing(browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True)) as context:
        context.set_default_timeout(90_000)
        addresses, violations = [], []
        context.on("request", lambda request: addresses.append(request.url))
        context.on("weberror", lambda web: violations.append(web.error))
        context.on("dialog", lambda dialog: dialog.accept())
        yield context.new_page()
    assert all(address.startswith(("http://127.0.0.1:", "blob:", "data:")) for address in addresses)
    # The page throws a plain Error for what it tells the user.
    assert [error for error in violations if error.name != "Error"] == []
