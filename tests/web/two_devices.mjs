// Two devices work on one paper over a bad network. test_saving.py runs this, and plays the server.
// Every text is typed only once, so what must survive is known without asking the code under test:
// all that was typed, except what the student saw and replaced.

import assert from "node:assert/strict";
import { readFileSync, readSync, writeSync } from "node:fs";

const [source, first, count, ...BOXES] = process.argv.slice(2);
const { Saver } = await import(`data:text/javascript,${encodeURIComponent(readFileSync(source, "utf8"))}`);
const STEPS = 70;
const buffer = Buffer.alloc(1 << 20);

function ask(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
  let length = 0;
  while (buffer[length - 1] !== 10) length += readSync(0, buffer, length, buffer.length - length) || process.exit(1);
  return JSON.parse(buffer.toString("utf8", 0, length));
}

class Storage {
  getItem(key) { return this[key] ?? null; }
  setItem(key, value) { this[key] = value; }
  removeItem(key) { delete this[key]; }
}

function run(seed, totals) {
  let state = Math.imul(seed + 1, 2654435761);
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const take = (list, keep) => (keep ? pick(list) : list.splice(Math.floor(random() * list.length), 1)[0]);

  const typed = new Map(); // text → its box
  const replaced = new Set();
  let requests = [], replies = [], serial = 0, isUp = true;
  const scanned = ask({ begin: seed % 4 === 0 });
  for (const [box, text] of Object.entries(scanned)) typed.set(text, box);
  let page = ask({ page: true });

  function load(storage, served) {
    const tab = new Saver({ storage, prefix: "paper", writer: `w${++serial}`, ...structuredClone(served) });
    tab.gather();
    return Object.assign(tab, { own: [] });
  }
  const storages = [new Storage(), new Storage()];
  const tabs = [0, 0, 1].map((device) => load(storages[device], page));

  function write(tab, box, text, seen, action) {
    for (const old of seen) replaced.add(old);
    if (text) typed.set(text, box);
    tab.own.push(text);
    action.call(tab, box, text);
    assert.equal(tab.isSaved, false);
    if (text) assert.equal(tab.text(box), text, "a box shows what was just typed in it");
  }
  // Emptying a scanned answer brings it back, by the ledger's rule, so those runs empty nothing.
  const type = (tab, box) => write(tab, box, random() < 0.15 && seed % 4 ? "" : `${++serial}`, [tab.text(box)], tab.type);

  const actions = [
    [30, (tab) => type(tab, pick(BOXES))],
    [5, (tab) => {
      const box = BOXES.find((box) => tab.rivals(box).length);
      if (box) write(tab, box, `${++serial}`, tab.rivals(box), tab.choose), totals.choices++;
    }],
    [6, (tab) => tab.gather()],
    [20, (tab) => {
      tab.gather();
      const { body, receive } = tab.exchange();
      requests.push({ body: structuredClone(body), receive, tab });
    }],
    [3, (tab) => requests.push({ body: structuredClone(tab.request()), receive() {}, tab })], // a beacon
    [18, () => { // any request arrives, perhaps to come again later
      const request = take(requests, random() < 0.25);
      if (request && isUp) replies.push({ ...request, reply: ask({ save: request.body }) });
    }],
    [14, () => {
      const { receive, reply, tab } = take(replies) ?? {};
      if (!receive?.(reply) || !tab.isSaved) return;
      const stored = new Set(ask({ texts: true }));
      for (const text of tab.own) assert(!text || stored.has(text) || replaced.has(text), `"All saved" without ${text}`);
    }],
    [5, () => take(random() < 0.5 ? requests : replies)],
    [5, (tab) => { // a reload, whose page may have been made a while ago
      if (isUp && random() < 0.7) page = ask({ page: true });
      tabs[tabs.indexOf(tab)] = load(tab.storage, page);
      replies = replies.filter((one) => one.tab !== tab);
      for (const request of requests) if (request.tab === tab) request.receive = () => false;
    }],
    [3, () => {
      isUp = !isUp;
      replies = [];
      if (isUp) ask({ restart: true });
    }],
  ].flatMap(([weight, action]) => Array(weight).fill(action));
  for (let step = 0; step < STEPS; step++) pick(actions)(pick(tabs));

  const settle = () => {
    for (const tab of [...tabs, ...tabs]) {
      tab.gather();
      const { body, receive } = tab.exchange();
      receive(ask({ save: body }));
      assert(tab.isSaved);
    }
  };
  settle();
  for (const { body } of requests) ask({ save: body });
  settle();
  const marked = ask({ marked: true });
  for (const box of BOXES) {
    const expected = [...typed].filter(([text, own]) => own === box && !replaced.has(text)).map(([text]) => text);
    for (const tab of tabs) {
      const offered = tab.rivals(box).length ? tab.rivals(box) : [tab.text(box)].filter(Boolean);
      assert.deepEqual(marked[box], offered.sort(), "every text reaches the marker");
      assert.deepEqual(offered.sort(), expected.sort(), `box ${box}`);
    }
    totals.conflicts += expected.length > 1;
  }
  assert.deepEqual(storages.flatMap(Object.keys), []);
  totals.texts += typed.size;
}

const totals = { texts: 0, conflicts: 0, choices: 0 };
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
  try {
    run(seed, totals);
  } catch (error) {
    console.error(`seed ${seed}`, error);
    process.exit(1);
  }
}
writeSync(1, `${JSON.stringify({ totals })}\n`);
