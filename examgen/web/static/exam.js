// Saves a paper as it is typed. A change stays in the browser's storage until the server has confirmed it.

import { bodyOf, enterMovesOn, fill, onChange, partsOf, showReading, valuesOf } from "./boxes.js";
import { call, recall, remember } from "./page.js";

const PAUSE = 400;
const LONGEST_PAUSE = 10000;
const RETRY = 2000;
const HEARTBEAT = 30000;
const WARNING_SECONDS = 300;
const LONGEST_COUNTDOWN = 86400;

const form = document.getElementById("answers");
const indicator = document.getElementById("saving");
const clock = document.getElementById("clock");
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
const textOf = (part) => JSON.stringify(valuesOf(form, part));

// By part: what the server is known to hold.
const confirmed = Object.fromEntries(partsOf(form).map((part) => [part, textOf(part)]));
// By part: the unconfirmed `text`, and all that the server may hold in its place.
const pending = recall(form.dataset.store);
for (const [part, { text, replaces }] of Object.entries(pending)) {
  // Anything else on the server was typed later, on another device.
  if (text === confirmed[part] || !replaces.includes(confirmed[part])) delete pending[part];
}
const keep = () => remember(form.dataset.store, pending);
const hasPending = () => Object.keys(pending).length > 0;

let count = 0;
let timer, deadline, sending, failing, handingIn, leaving;

function show() {
  const state = !hasPending() ? "saved" : failing ? "offline" : "saving";
  indicator.className = `saving ${state}`;
  if (indicator.textContent !== indicator.dataset[state]) indicator.textContent = indicator.dataset[state];
}

function schedule(delay) {
  clearTimeout(timer);
  timer = setTimeout(send, deadline ? Math.min(delay, Math.max(deadline - Date.now(), failing ? RETRY : 200)) : delay);
}

// The record keeps every version, so a long text is sent less often.
function pause() {
  const length = Object.values(pending).reduce((sum, { text }) => sum + text.length, 0);
  return Math.min(LONGEST_PAUSE, Math.max(PAUSE, 4 * length));
}

function leave(address) {
  leaving = true;
  if (address) location.assign(address);
  else location.reload();
}

function outgoing() {
  const body = bodyOf(form, Object.keys(pending));
  body.append("page", page);
  body.append("count", ++count);
  for (const change of Object.values(pending)) change.replaces = [...new Set([...change.replaces, change.text])];
  keep();
  return body;
}

async function send() {
  if (sending || leaving) return;
  sending = true;
  const sent = Object.fromEntries(Object.entries(pending).map(([part, { text }]) => [part, text]));
  try {
    const response = await call(form.action, outgoing());
    if (response.status === 409) return leave();
    if (!response.ok) throw new Error(response.statusText);
    const { read, remaining } = await response.json();
    for (const [part, text] of Object.entries(sent)) {
      confirmed[part] = text;
      if (pending[part].text === text) {
        delete pending[part];
        showReading(part, read[part]);
      }
    }
    keep();
    failing = false;
    setClock(remaining);
    if (!hasPending() && remaining !== null && remaining <= 0) return leave();
    if (!hasPending() && handingIn) return leave(form.dataset.check);
  } catch {
    failing = true;
    handingIn = false;
  } finally {
    sending = false;
  }
  show();
  schedule(failing ? RETRY * (1 + Math.random()) : !hasPending() ? HEARTBEAT : handingIn ? 0 : pause());
}

// The server's count of seconds is used, so a wrong clock on this device does no harm.
function setClock(remaining) {
  deadline = remaining === null ? null : Date.now() + 1000 * remaining;
  tick();
}

function tick() {
  const seconds = deadline ? Math.max(0, Math.ceil((deadline - Date.now()) / 1000)) : Infinity;
  clock.hidden = seconds >= LONGEST_COUNTDOWN;
  clock.classList.toggle("soon", seconds <= WARNING_SECONDS);
  if (!clock.hidden) clock.textContent = new Date(1000 * seconds).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
}

function sit() {
  for (const [part, { text }] of Object.entries(pending)) fill(form, part, JSON.parse(text));
  onChange(form, (part) => {
    const first = !hasPending();
    pending[part] = { text: textOf(part), replaces: pending[part]?.replaces ?? [confirmed[part]] };
    handingIn = false;
    keep();
    show();
    if (first) schedule(pause());
  });
  form.addEventListener("change", ({ target }) => target.tagName === "TEXTAREA" && send());
  enterMovesOn(form, "form", () => form.querySelector("[name=check]").focus());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handingIn = true;
    send();
  });
  addEventListener("online", send);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) send();
    else if (hasPending()) navigator.sendBeacon(form.action, outgoing());
  });
  addEventListener("beforeunload", (event) => {
    if (hasPending() && failing && !leaving) event.preventDefault();
  });
  addEventListener("pageshow", (event) => event.persisted && leave());
  setClock(form.dataset.remaining === "" ? null : Number(form.dataset.remaining));
  setInterval(tick, 500);
  show();
  schedule(hasPending() ? 0 : HEARTBEAT);
}

function listUnsaved() {
  const notice = document.getElementById("unsaved");
  notice.hidden = !hasPending();
  for (const [part, { text }] of Object.entries(pending)) {
    const item = Object.assign(document.createElement("li"), { textContent: `${part}: ${JSON.parse(text).join("  ")}` });
    notice.querySelector("ul").append(item);
  }
}

keep();
if ("open" in form.dataset) sit();
else listUnsaved();
