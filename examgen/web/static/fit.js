// Makes a formula, a table or a cell's text that is too wide a little smaller. What still does not fit scrolls, by keyboard too.

const LEAST_PIXELS = 10.5;
const SCROLLERS = ".document .wide, .document figure, .document p:has(math), .scrolls, .reading:has(math), .conflict .typed";

const overflow = (element) => element.scrollWidth / (element.clientWidth || Infinity);

function fit() {
  const scrollers = [...document.querySelectorAll(SCROLLERS)];
  const shrinking = document.querySelectorAll(".document .wide, :is(.matrix, .vector) input");
  for (const element of shrinking) element.style.fontSize = "";
  // All are measured before any is changed, so that the page is laid out only once for each round.
  for (let round = 0; round < 2; round++) {
    const sizes = [...shrinking].map((element) => overflow(element) > 1 && parseFloat(getComputedStyle(element).fontSize) / overflow(element));
    shrinking.forEach((element, at) => sizes[at] && (element.style.fontSize = `${Math.max(LEAST_PIXELS, 0.98 * sizes[at])}px`));
  }
  const scrolling = scrollers.map((element) => overflow(element) > 1 || (element.matches(".typed") && element.scrollHeight > element.clientHeight));
  scrollers.forEach((element, at) => (scrolling[at] ? element.setAttribute("tabindex", "0") : element.removeAttribute("tabindex")));
}

let frame;
function fitSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(fit);
}

const main = document.querySelector("main");
new MutationObserver((changes) => changes.some(({ addedNodes }) => [...addedNodes].some((node) => node.tagName)) && fitSoon()).observe(main, { childList: true, subtree: true });
addEventListener("resize", fitSoon);
for (const event of ["toggle", "change"]) main.addEventListener(event, fitSoon, true);
document.fonts.addEventListener("loadingdone", fitSoon);
fitSoon();
