// The practice site. Progress is kept in this browser: by topic, the state of each problem tried.

import { bodyOf, enterMovesOn, onChange, partsOf, readWhileTyping } from "./boxes.js";
import { call, recall, remember } from "./page.js";

function showProgress(list) {
  for (const card of list.querySelectorAll("button")) {
    const problems = Object.values(recall(`practice/${card.value}`));
    if (!problems.length) continue;
    const solved = problems.filter((problem) => problem.solved);
    const counts = { tried: problems.length, solved: solved.length, unaided: solved.filter((one) => !one.helped).length };
    card.querySelector("small").textContent = list.dataset.progress.replace(/\{(\w+)\}/g, (_, name) => counts[name]);
    Object.assign(card.querySelector("progress"), { max: counts.tried, value: counts.solved });
  }
}

function practise(form) {
  const summary = document.getElementById("summary");
  const verdictOf = (part) => document.querySelector(`#part-${part} .verdict`);

  function note(change) {
    const key = `practice/${form.dataset.topic}`;
    const problems = recall(key);
    const state = (problems[form.dataset.problem] ??= {});
    if (!state.solved) Object.assign(state, change);
    remember(key, problems);
  }

  async function ask(url, body) {
    const response = await call(url, body).catch(() => null);
    if (response?.ok) return response.json();
    Object.assign(summary, { className: "notice warning", textContent: form.dataset.offline }).scrollIntoView();
  }

  async function check() {
    const answer = await ask(form.action, bodyOf(form, partsOf(form)));
    if (!answer) return;
    for (const [part, { verdict, why }] of Object.entries(answer.marks)) {
      Object.assign(verdictOf(part), { className: `verdict document ${verdict}`, innerHTML: verdict === "blank" ? "" : why });
    }
    Object.assign(summary, { className: `notice ${answer.solved ? "right" : ""}`, textContent: answer.summary });
    note({ solved: answer.solved });
  }

  readWhileTyping(form);
  enterMovesOn(form, ".part", check);
  onChange(form, (part) => {
    verdictOf(part).replaceChildren();
    summary.replaceChildren();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });

  for (const button of form.querySelectorAll("[data-hint]")) {
    const hints = button.closest(".part").querySelector(".hints");
    button.addEventListener("click", async () => {
      const step = hints.childElementCount;
      const answer = button.ariaDisabled ? null : await ask(`${button.dataset.hint}&step=${step}`);
      if (!answer || step !== hints.childElementCount) return;
      hints.append(Object.assign(document.createElement("div"), { innerHTML: answer.html }));
      button.textContent = button.dataset.next;
      if (!answer.left) button.ariaDisabled = "true";
      note({ helped: true });
    });
  }

  document.getElementById("reveal").addEventListener("click", async ({ target }) => {
    const answer = await ask(target.dataset.url);
    if (!answer) return;
    const solution = document.getElementById("solution");
    solution.querySelector(".document").innerHTML = answer.html;
    solution.hidden = false;
    solution.focus();
    note({ helped: true });
  });
}

const list = document.querySelector("[data-progress]");
if (list) addEventListener("pageshow", () => showProgress(list));
else practise(document.getElementById("answers"));
