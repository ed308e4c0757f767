"""What is wrong with a page as the browser has laid it out."""

from axe_playwright_python.base import AXE_SCRIPT

LAYOUT_FAULTS = """async () => {
  await document.fonts.ready;
  for (const _ of "12") await new Promise(requestAnimationFrame);
  const faults = [], screen = document.documentElement.clientWidth;
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const fault = (what, element) => faults.push(`${what}: ${element.textContent.trim().slice(0, 50)}`);
  if (document.documentElement.scrollWidth > screen) faults.push("the page scrolls sideways");
  for (const element of shown("main :is(div, p, figure, output)")) {
    const over = element.scrollWidth - element.clientWidth;
    if (over > 1 && getComputedStyle(element).overflowX !== "visible") fault(`${over} px too wide`, element);
  }
  for (const label of shown("figure text")) {
    const pixels = label.getAttribute("font-size") * Math.hypot(label.getScreenCTM().a, label.getScreenCTM().b);
    if (pixels < 10) fault(`a label of ${pixels.toFixed(1)} px`, label);
    const [own, frame] = [label, label.closest("svg")].map((one) => one.getBoundingClientRect());
    const beyond = [frame.left - own.left, own.right - frame.right, frame.top - own.top, own.bottom - frame.bottom];
    if (Math.max(...beyond) > 1) fault("a clipped label", label);
  }
  for (const box of shown("input:not([type])")) {
    if (box.scrollWidth > box.clientWidth) faults.push(`${box.name} clips ${box.value}`);
  }
  return [...new Set(faults)];
}"""

AXE_FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 150)}`)"""


def faults_of(page, with_axe=True):
    faults = page.evaluate(LAYOUT_FAULTS)
    if with_axe:
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        faults += page.evaluate(AXE_FAULTS)
    return faults
