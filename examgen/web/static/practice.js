// The practice site: its list of topics, and a problem's page.

import { bodyOf, enterMovesOn, fill, onChange, partsOf, readWhileTyping, showReading, valuesOf } from "./boxes.js";
import { call, failureOf, recall, remember, setText } from "./page.js";
import { counts, nextTopic, note, prefer } from "./progress.js";

const PROBLEMS_KEPT = 100;

const byId = (id) => document.getElementById(id);
const site = JSON.parse(byId("next").dataset.site);

function offerNext() {
  const next = nextTopic(Object.keys(site.titles));
  byId("next").hidden = !next;
  if (!next) return;
  const link = byId("next").querySelector("a");
  byId("next").querySelector("span").textContent = site[next.why];
  Object.assign(link, { innerHTML: site.titles[next.topic], href: `${site.another}&topic=${encodeURIComponent(next.topic)}` });
}

function listTopics(list) {
  for (const card of list.querySelectorAll("button")) {
    const own = counts(card.value);
    if (!own.tried) continue;
    card.querySelector("small").textContent = list.dataset.progress.replace(/\{(\w+)\}/g, (_, name) => own[name]);
    Object.assign(card.querySelector("progress"), { max: own.tried, value: own.solved });
  }
  const levels = document.querySelector("fieldset");
  levels.addEventListener("change", ({ target }) => prefer("level", target.value, site.home));
  // Enter would press the form's first button, which is the first topic.
  levels.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}

function practise(form) {
  const { topic, problem } = form.dataset;
  const parts = partsOf(form);
  const within = (part, selector) => byId(`part-${part}`).querySelector(selector);
  // What a reload brings back. `checked` counts the leading parts whose verdicts stand.
  const work = { values: {}, hints: {}, checked: 0, solution: false, ...recall("practice-work")[`${topic}/${problem}`] };
  let checks = 0;

  function keep(change = {}) {
    const { [`${topic}/${problem}`]: _, ...others } = recall("practice-work");
    const recent = Object.entries(others).slice(1 - PROBLEMS_KEPT);
    remember("practice-work", Object.fromEntries([...recent, [`${topic}/${problem}`, Object.assign(work, change)]]));
  }

  function record(change) {
    note(topic, problem, change);
    offerNext();
  }

  async function ask(url, body) {
    const response = await call(url, body).catch(() => null);
    const reply = await response?.json().catch(() => null);
    const succeeded = Boolean(reply && response.ok);
    setText(byId("failure"), succeeded ? "" : failureOf(reply, form.dataset.offline));
    return succeeded ? reply : null;
  }

  function showMark(part, { verdict = "blank", why = "", wrong = [] } = {}) {
    Object.assign(within(part, ".verdict"), { className: `verdict document ${verdict}`, innerHTML: verdict === "blank" ? "" : why });
    byId(`part-${part}`).querySelectorAll("[data-box]").forEach((box, index) => {
      if (wrong.includes(index)) box.setAttribute("aria-invalid", "true");
      else box.removeAttribute("aria-invalid");
    });
  }

  async function check(count = parts.length) {
    const turn = ++checks;
    const reply = await ask(form.action, bodyOf(form, parts));
    if (!reply || turn !== checks) return;
    for (const part of parts.slice(0, count)) showMark(part, reply.marks[part]);
    keep({ checked: count });
    if (count < parts.length) return;
    Object.assign(byId("summary"), { className: `notice ${reply.solved ? "right" : ""}`, textContent: reply.summary });
    if (Object.values(reply.marks).some(({ verdict }) => verdict !== "blank")) record({ solved: reply.solved, share: reply.share });
  }

  async function hint(part) {
    const [button, hints] = [within(part, "[data-hint]"), within(part, ".hints")];
    const step = hints.childElementCount;
    const reply = button.hasAttribute("aria-disabled") ? null : await ask(`${button.dataset.hint}&step=${step}`);
    if (!reply || step !== hints.childElementCount) return false;
    hints.append(Object.assign(document.createElement("div"), { innerHTML: reply.html }));
    button.textContent = button.dataset.next;
    if (!reply.left) button.setAttribute("aria-disabled", "true");
    return true;
  }

  async function reveal() {
    const reply = await ask(byId("reveal").dataset.url);
    if (!reply) return false;
    byId("solution").querySelector(".document").innerHTML = reply.html;
    byId("solution").hidden = false;
    return true;
  }

  function restore() {
    for (const [part, values] of Object.entries(work.values)) if (parts.includes(part)) fill(form, part, values);
    if (Object.keys(work.values).length) {
      const asked = checks + Boolean(work.checked);
      ask(form.dataset.read, bodyOf(form, parts)).then((reply) => {
        if (reply && asked === checks) for (const part in reply.read) showReading(part, reply.read[part]);
      });
    }
    if (work.checked) check(work.checked);
    if (work.solution) reveal();
    parts.forEach(async (part) => {
      for (let step = 0; step < work.hints[part] && (await hint(part)); step++);
    });
  }

  readWhileTyping(form);
  enterMovesOn(form, ".part", () => check());
  onChange(form, (part) => {
    checks++; // a check that is under way is of other answers
    // Later parts are marked from this one's value, so their verdicts go too.
    for (const later of parts.slice(parts.indexOf(part))) showMark(later);
    byId("summary").replaceChildren();
    work.values[part] = valuesOf(form, part);
    keep({ checked: Math.min(work.checked, parts.indexOf(part)) });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  for (const part of parts) {
    within(part, "[data-hint]")?.addEventListener("click", async () => {
      if (!(await hint(part))) return;
      work.hints[part] = within(part, ".hints").childElementCount;
      keep();
      record({ helped: true });
    });
  }
  byId("reveal").addEventListener("click", async () => {
    if (!(await reveal())) return;
    byId("solution").focus();
    keep({ solution: true });
    record({ helped: true });
  });
  restore();
}

// Once the language is remembered it leaves the address, so that Back does not bring an earlier one.
const address = new URL(location);
if (address.searchParams.has("language") && prefer("language", document.documentElement.lang, site.home)) {
  address.searchParams.delete("language");
  history.replaceState(null, "", address);
}
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const list = document.querySelector("[data-progress]");
if (list) listTopics(list);
else practise(byId("answers"));
offerNext();
