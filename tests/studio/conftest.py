import os
import re
import shutil
import threading
from contextlib import ExitStack

import pytest

from clew.cli.options import Options
from clew.cli.studio import open_source
from clew.studio import jobs, server
from clew.studio.desk import Desk

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 180_000  # Milliseconds. On a new machine, a click may have to wait for the compiler.


@pytest.fixture
def studio():
    """Starts a server on a free port, as `clew studio SOURCE` would, and gives its address."""
    with ExitStack() as stack:

        def studio(source=None, **options):
            desk = Desk()
            if source is not None:
                open_source(desk, str(source), Options(options))
            listener = stack.enter_context(server.listen(0))
            running = server.Server(desk)
            thread = threading.Thread(target=running.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            return server.address_of(listener)

        yield studio
    for thread in threading.enumerate():  # One that is compiling would stop the next test's clock.
        if thread.name == jobs.NAME:
            thread.join()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


def is_fault(line):
    """The browser also logs each request that the server refuses as bad input."""
    return line.type == "error" and not re.search("status of (400|410|422)", line.text)


@pytest.fixture
def visit(browser, studio):
    """Opens an address in a new profile. Anything that a page logs fails the test."""
    contexts, logged = [], []

    def visit(address, **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda line: is_fault(line) and logged.append(line.text))
        page.on("pageerror", lambda error: logged.append(error.stack))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert logged == []
