// The teacher's pages: one keystroke per decision, fast entry, and lists that keep themselves up to date.

import { enterMovesOn, readWhileTyping } from "./boxes.js";
import { beforeSending, carryOver, prepare } from "./marking.js";
import { showTimes } from "./page.js";

const REFRESH_SECONDS = 10;
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Nothing is decided while an answer is on its way: a key that is pressed twice must not mark the next script unseen.
let busy = false;
addEventListener("pageshow", () => (busy = false));

// Shows the next screen without loading the page anew. After a refusal, what was chosen and typed is still there.
async function swap(url, body) {
  const refusal = document.getElementById("refusal");
  busy = true;
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout?.(120000) });
    const main = (await parsed(response)).querySelector("main");
    if (!response.ok) return (refusal.textContent = main.querySelector("p").textContent);
    const restore = carryOver(main, new URL(response.url), body?.has("text") || body?.has("remove"));
    document.querySelector("main").replaceWith(main);
    history.replaceState(null, "", response.url);
    prepare();
    restore();
  } catch {
    refusal.textContent = refusal.dataset.unreachable;
  } finally {
    busy = false;
  }
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "find") return event.preventDefault();
  if (!("swap" in form.dataset)) return (busy = true);
  event.preventDefault();
  if (busy) return;
  beforeSending(event.submitter);
  // A control that is named "action" hides the form's own property.
  swap(form.getAttribute("action") ?? location.pathname, new URLSearchParams(new FormData(form, event.submitter)));
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!busy) swap(link.href);
});

addEventListener("keydown", (event) => {
  if (event.isComposing || event.defaultPrevented) return;
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape") event.target.blur();
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (typing || busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (!control.matches("input:not([type=checkbox])")) return control.click();
  control.focus();
  control.select();
});

const entry = document.getElementById("answers");
if (entry) {
  readWhileTyping(entry);
  enterMovesOn(entry, "form", () => entry.requestSubmit());
  entry.querySelector(".entry input:not([type=hidden])")?.focus();
}

// It never replaces what someone is using.
async function refresh() {
  const live = document.getElementById("live");
  const url = location.href;
  const inUse = () =>
    busy || live.contains(document.activeElement) || [...live.querySelectorAll("input")].some((box) => box.value !== box.defaultValue);
  if (!live || document.hidden || inUse()) return;
  try {
    const fresh = (await parsed(await fetch(url, { headers: { Live: "1" } }))).getElementById("live");
    if (!fresh || url !== location.href || inUse()) return;
    const across = live.querySelector(".scrolls")?.scrollLeft;
    live.replaceChildren(...fresh.childNodes);
    live.querySelector(".scrolls")?.scrollTo(across, 0);
    showTimes();
  } catch {}
}
setInterval(refresh, 1000 * REFRESH_SECONDS);

let searching;
addEventListener("input", ({ target }) => {
  if (target.form?.id !== "find") return;
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(target.form))}`);
  clearTimeout(searching);
  searching = setTimeout(refresh, 150);
});

prepare();
