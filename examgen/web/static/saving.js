// The browser's half of saving. web/saving.py is the server's half, and states the rule.
// It knows nothing of the page or the network.

const LARGEST_BATCH = 200000; // characters, which keeps a request under the server's limit

const partOf = (box) => box.split("/")[0];
const distinct = (versions) => [...new Set(versions.map(([, , text]) => text))];

function newest(...counts) {
  const merged = {};
  for (const [writer, count] of counts.flatMap(Object.entries)) merged[writer] = Math.max(count, merged[writer] ?? 0);
  return merged;
}

export class Saver {
  // `storage` is shared by a browser's tabs, and may be null. `writer` names this loading of the page.
  // `revision` and `parts` are what the server held when it made the page.
  constructor({ storage, prefix, writer, revision, parts }) {
    Object.assign(this, { storage, prefix, writer, revision, parts });
    this.count = 0;
    this.turn = 0;
    // Writes that the server has not confirmed, this tab's and other tabs', by their keys in the storage.
    // A key is never written twice, so no tab can wipe what another has just put there.
    this.unsent = new Map();
    this.unstored = new Set();
  }

  get isSaved() {
    return this.unsent.size === 0;
  }

  // Whether closing the page would lose a write.
  get isAtRisk() {
    return this.unstored.size > 0;
  }

  #held(box) {
    return this.parts[partOf(box)]?.[box] ?? { seen: {}, versions: [] };
  }

  #unsentIn(box) {
    return [...this.unsent.values()].filter((write) => write.box === box);
  }

  // The versions that a box will have once the unsent writes have arrived. The one to show comes first.
  #versions(box) {
    const writes = this.#unsentIn(box);
    const saw = newest(...writes.flatMap((write) => [write.saw, { [write.writer]: write.count - 1 }]));
    const unsent = writes.filter(({ text }) => text).map(({ writer, count, text }) => [writer, count, text]);
    const versions = [...unsent, ...this.#held(box).versions].filter(([writer, count]) => count > (saw[writer] ?? 0));
    return [...versions.filter(([writer]) => writer === this.writer), ...versions.filter(([writer]) => writer !== this.writer)];
  }

  // What the box shows. What was typed here stays in it, even while another device's text counts.
  text(box) {
    return this.#versions(box)[0]?.[2] ?? "";
  }

  // What the server counts.
  counting(box) {
    return this.#held(box).versions[0]?.[2] ?? "";
  }

  // The texts to choose from, with the one that counts first; none unless there are several.
  rivals(box) {
    const versions = this.#versions(box);
    const places = this.#held(box).versions.map(([writer]) => writer);
    const place = ([writer]) => (places.includes(writer) ? places.indexOf(writer) : places.length);
    const texts = distinct(versions.sort((one, other) => place(one) - place(other)));
    return texts.length > 1 ? texts : [];
  }

  // Typing replaces only the text that the box showed.
  type(box, text) {
    const shown = this.text(box);
    this.#write(box, text, this.#versions(box).filter(([, , old]) => old === shown));
  }

  choose(box, text) {
    this.#write(box, text, this.#versions(box));
  }

  #write(box, text, replaced) {
    const seen = Object.fromEntries(replaced.map(([writer, count]) => [writer, count]));
    // An unsent write that this one replaces may never arrive, so this one also names what that one saw.
    const earlier = this.#unsentIn(box).filter(({ writer, count }) => writer === this.writer || count <= seen[writer]);
    const write = { box, text, writer: this.writer, count: ++this.count, saw: newest(seen, ...earlier.map(({ saw }) => saw)) };
    const key = this.#keyOf(write);
    this.unsent.set(key, write);
    try {
      this.storage.setItem(key, JSON.stringify(write));
    } catch {
      this.unstored.add(key);
    }
    for (const old of earlier) this.#forget(this.#keyOf(old), !this.unstored.has(key));
  }

  #keyOf({ writer, count }) {
    return `${this.prefix}/${writer}/${count}`;
  }

  #forget(key, inStorage = true) {
    this.unsent.delete(key);
    this.unstored.delete(key);
    if (inStorage) this.storage?.removeItem(key);
  }

  // Takes up what other tabs, open or closed, have not yet had confirmed.
  gather() {
    for (const key of Object.keys(this.storage ?? {})) {
      const stored = key.startsWith(`${this.prefix}/`) && !this.unsent.has(key) && this.storage.getItem(key);
      if (stored) this.unsent.set(key, JSON.parse(stored));
    }
    this.#prune();
  }

  // Forgets the writes that the server has taken in, and those that a later stored one stands for.
  #prune() {
    for (const [key, { box, writer, count }] of this.unsent) {
      const replaces = (later) => (later.writer === writer ? later.count > count : count <= later.saw[writer]);
      const successors = this.#unsentIn(box).filter(replaces);
      if (count <= this.#held(box).seen[writer]) this.#forget(key);
      else if (successors.length) this.#forget(key, successors.some((later) => !this.unstored.has(this.#keyOf(later))));
    }
  }

  // The boxes whose text has not reached the server.
  unsentBoxes() {
    return [...new Set([...this.unsent.values()].map(({ box }) => box))];
  }

  request() {
    let size = 0;
    const writes = [...this.unsent.values()].filter(({ text }, at) => (size += text.length) <= LARGEST_BATCH || !at);
    return { since: this.revision, writes };
  }

  // The body of a request, and what to call with its reply. That returns false if a later exchange has begun.
  exchange() {
    const turn = ++this.turn;
    const receive = ({ revision, parts }) => {
      if (turn !== this.turn) return false;
      this.revision = revision;
      Object.assign(this.parts, parts);
      this.#prune();
      return true;
    };
    return { body: this.request(), receive };
  }
}
