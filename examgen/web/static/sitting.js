// Keeps a page of a sitting in step with the server: it sends what is unsent, and follows the time and the phase.

import { showReading } from "./boxes.js";
import { Countdown } from "./clock.js";
import { call, failureOf, setText, showTimes, storage } from "./page.js";
import { Paper } from "./paper.js";
import { Saver } from "./saving.js";

const PAUSE = 400;
const LONGEST_PAUSE = 10000;
const RETRY = 2000;
const HEARTBEAT = 10000;
const IDLE_HEARTBEAT = 60000;

const byId = (id) => document.getElementById(id);
const { url, address, prefix, paper: code, phases, reloadOnNews, words, ...served } = JSON.parse(byId("sitting").dataset.state);
const writer = [...crypto.getRandomValues(new Uint32Array(2))].map((number) => number.toString(36)).join("");
const saver = new Saver({ storage, prefix, writer, revision: served.revision, parts: served.parts });

// The bare link may come to mean another exam, so a reload goes to this exam's own address.
if (address) history.replaceState(null, "", address + location.hash);

let news = served;
let failure = "";
let onward = null; // what to do once all is saved
let timer, due, sending, leaving, wasStopped;

const clock = new Countdown(byId("clock"), news.remaining, () => {
  show();
  send();
});
const paper = byId("answers") && new Paper(byId("answers"), saver, words, changed);

// The page does not wait for the server to say that time is up.
const phase = () => (news.phase === "open" && clock.milliseconds <= 0 ? "closed" : news.phase);
const canSave = () => news.phase === "open";

function show() {
  const isOpen = phase() === "open";
  for (const element of document.querySelectorAll("[data-when]")) element.hidden = !element.dataset.when.split(" ").includes(phase());
  for (const element of document.querySelectorAll("[data-under]")) element.hidden = clock.milliseconds >= 1000 * element.dataset.under;
  paper?.show(isOpen);
  const state = failure ? (saver.isSaved ? "disconnected" : "offline") : saver.isSaved ? "saved" : "saving";
  byId("saving").className = `saving ${state}`;
  setText(byId("saving"), words[state]);
  const troubles = [failure, failure && wasStopped && words.onward, saver.isAtRisk && failure && words.storage];
  setText(byId("failure"), troubles.filter(Boolean).join(" "));
  setText(byId("lateness"), news.lateness);
  listUnsaved(isOpen || (canSave() && !failure) ? [] : saver.unsentBoxes());
}

function listUnsaved(boxes) {
  const lines = boxes.map((box) => `${paper?.nameOf(box) ?? box.split("/")[0]}: ${saver.text(box) || "–"}`);
  const isNew = byId("unsaved").hidden && lines.length;
  byId("unsaved").hidden = !lines.length;
  setText(byId("unsaved").querySelector(".typed"), lines.join("\n"));
  if (!isNew) return;
  // The student is usually far down the paper, where a reload would put them back.
  history.scrollRestoration = "manual";
  scrollTo(0, 0);
}

function changed() {
  onward = null;
  show();
  // The record keeps every version, so a long text is sent less often.
  const length = saver.unsentBoxes().reduce((sum, box) => sum + saver.text(box).length, 0);
  schedule(Math.min(LONGEST_PAUSE, Math.max(PAUSE, 4 * length)));
}

// Sends within this many milliseconds, and before the time is up.
function schedule(delay) {
  const left = clock.milliseconds;
  const time = Date.now() + (left > 0 ? Math.min(delay, left) : delay);
  if (due && due <= time) return;
  clearTimeout(timer);
  due = time;
  timer = setTimeout(send, time - Date.now());
}

function nextDelay() {
  if (failure) return RETRY * (1 + Math.random());
  if (!saver.isSaved && canSave()) return onward ? 0 : PAUSE;
  const beat = document.hidden || news.phase === "released" ? IDLE_HEARTBEAT : HEARTBEAT;
  // A class that waits for the opening should not come all at one instant.
  return Math.min(beat, 1000 * ((news.turn ?? Infinity) + 0.2 + Math.random()));
}

function leave(go) {
  leaving = true;
  go();
  // The next page may never come, if the student stops it.
  setTimeout(() => {
    leaving = false;
    send();
  }, HEARTBEAT);
}

function take(reply) {
  const hasNews = reply.revision !== news.revision;
  news = reply;
  clock.set(news.remaining);
  for (const time of document.querySelectorAll("[data-deadline] time")) time.dateTime = news.deadline ?? time.dateTime;
  showTimes();
  const unsent = saver.unsentBoxes().map((box) => box.split("/")[0]);
  for (const [part, reading] of Object.entries(paper ? news.read : {})) if (!unsent.includes(part)) showReading(part, reading);
  const isOutdated = news.paper !== code || !phases.includes(news.phase) || (reloadOnNews && hasNews) || paper?.has(news.filled) === false;
  if (isOutdated && !saver.isAtRisk) leave(() => location.reload());
  else if (onward && (saver.isSaved || !canSave())) leave(onward);
  if (leaving) onward = null;
}

async function send() {
  clearTimeout(timer);
  due = null;
  if (sending || leaving) return; // either of them ends by planning the next request
  sending = true;
  saver.gather();
  show();
  const { body, receive } = saver.exchange();
  const response = await call(url, { paper: code, ...body }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  sending = false;
  // A reply for another paper, as after a resit, says nothing of these boxes.
  if (reply?.phase && (reply.paper !== code || receive(reply))) {
    failure = "";
    wasStopped = false;
    take(reply);
  } else {
    failure = response?.status === 404 && reply ? words.link : failureOf(reply, words.unreachable);
    wasStopped ||= Boolean(onward);
    onward = null;
  }
  show();
  schedule(nextDelay());
}

// A form that leads on goes only once the server is known to be there, and to hold everything.
for (const form of document.querySelectorAll("form:not(#upload)")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onward = () => (form.dataset.onward ? location.assign(form.dataset.onward) : form.submit());
    send();
  });
}
document.addEventListener("change", ({ target }) => target.tagName === "TEXTAREA" && send());
addEventListener("online", send);
addEventListener("focus", () => schedule(PAUSE));
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(prefix)) return;
  saver.gather();
  show();
  schedule(RETRY); // the tab in which it was typed usually sends it first
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return send();
  if (saver.isSaved) return;
  navigator.sendBeacon(url, new Blob([JSON.stringify({ paper: code, ...saver.request() })], { type: "application/json" }));
});
addEventListener("beforeunload", (event) => {
  if (!leaving && (saver.isAtRisk || (!saver.isSaved && failure))) event.preventDefault();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

saver.gather();
show();
schedule(saver.isSaved ? nextDelay() : 0);
