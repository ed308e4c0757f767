"""Every type and task on a phone and on a desktop, with all its hints and its solution open."""

import os

import pytest

from examgen import problems
from tests.web.screens import faults_of
from tests.web.sites import running

pytestmark = pytest.mark.browser
EVERY_AUDIT = "EVERY_AUDIT" in os.environ
"""axe-core takes seconds on each page, so otherwise it sees every twentieth question."""

# The hints are put in all at once: a click for each would lay the page out some fifty times.
OPEN_EVERYTHING = """async () => {
  const get = async (url) => (await fetch(url)).json();
  const steps = async ({ dataset }) => {
    const first = await get(dataset.hint);
    const later = Array.from({ length: first.left }, (_, at) => get(`${dataset.hint}&step=${at + 1}`));
    return [first, ...(await Promise.all(later))].map(({ html }) => `<div>${html}</div>`).join("");
  };
  const hints = await Promise.all([...document.querySelectorAll("[data-hint]")].map(steps));
  const solution = await get(document.getElementById("reveal").dataset.url);
  document.querySelectorAll(".hints").forEach((holder, at) => (holder.innerHTML = hints[at]));
  document.querySelector("#solution .document").innerHTML = solution.html;
  document.getElementById("solution").hidden = false;
  for (const box of document.querySelectorAll(":is(.matrix, .vector) input")) box.value = "0.5556";
}"""


def test_every_type_fits_both_screens_and_can_be_used(page):
    tasks = {type: problems.load(type).options.tasks() for type in problems.built_in()}
    faults, names = [], [f"{type}:{task}".strip(":") for type in tasks for task in tasks[type] or [""]]
    with running(*(f"--type={name}" for name in names)) as server:
        for name in names:
            page.goto(f"{server.url}/practice/{name}/hard/1")
            page.evaluate(OPEN_EVERYTHING)
            for width in (390, 1280):
                page.set_viewport_size({"width": width, "height": 800})
                with_axe = EVERY_AUDIT or name in names[::20]
                faults += [f"{name} at {width}: {fault}" for fault in faults_of(page, with_axe)]
    assert not faults, "\n".join(faults)


def test_a_vectors_cell_holds_a_long_fraction_on_a_phone(page):
    with running() as server:
        page.goto(f"{server.url}/practice/linear-regression/easy/1")
        cell = page.locator('.vector [name="1f"]')
        cell.fill("-1858004/66110")
        cell.blur()
        page.evaluate("() => new Promise(requestAnimationFrame)")
        assert faults_of(page, with_axe=False) == []
