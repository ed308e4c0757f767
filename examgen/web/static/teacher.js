// The teacher's pages: one keystroke per decision, fast entry, and the search in the list of students.

import { enterMovesOn, readWhileTyping } from "./boxes.js";

let decided = false;
addEventListener("submit", () => (decided = true));
addEventListener("pageshow", () => (decided = false));
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea");
  if (typing && event.key === "Escape") event.target.blur();
  // A key that is held down must not decide the next answer unseen.
  if (typing || decided || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.tagName !== "INPUT") return control.click();
  control.focus();
  control.select();
});

const entry = document.getElementById("answers");
if (entry) {
  readWhileTyping(entry);
  enterMovesOn(entry, "form", () => entry.requestSubmit());
  entry.querySelector(".entry input:not([type=hidden])")?.focus();
}

document.getElementById("filter")?.addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of document.querySelectorAll("#students tbody tr")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
});
