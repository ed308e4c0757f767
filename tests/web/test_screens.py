"""Every type on a phone and on a desktop, with all its hints and its solution open."""

import pytest

from examgen import problems
from tests.web.screens import faults_of
from tests.web.sites import running

pytestmark = pytest.mark.browser

OPEN_EVERYTHING = """async () => {
  async function until(done) {
    while (!done()) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (document.getElementById("failure").textContent) throw new Error(location.pathname);
    }
  }
  for (const box of document.querySelectorAll(":is(.matrix, .vector) input")) box.value = "0.5556";
  document.getElementById("reveal").click();
  await Promise.all([...document.querySelectorAll("[data-hint]")].map(async (button) => {
    const hints = button.closest(".part").querySelector(".hints");
    for (let count = 1; !button.hasAttribute("aria-disabled"); count++) {
      button.click();
      await until(() => hints.childElementCount === count);
    }
  }));
  await until(() => !document.getElementById("solution").hidden);
}"""


def test_every_type_fits_both_screens_and_can_be_used(page):
    faults = []
    with running() as server:
        for name in problems.built_in():
            page.goto(f"{server.url}/practice/{name}/hard/1")
            page.evaluate(OPEN_EVERYTHING)
            for width in (1280, 390):
                page.set_viewport_size({"width": width, "height": 800})
                faults += [f"{name} at {width}: {fault}" for fault in faults_of(page, width == 390)]
    assert not faults, "\n".join(faults)
