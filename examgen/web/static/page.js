// What every page does.

const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));

document.querySelector("[data-back]")?.addEventListener("click", () => history.back());

// Looks again at least every minute, in case the teacher moves the time, and not all at the same instant.
const wait = document.querySelector("[data-reload-after]")?.dataset.reloadAfter;
async function reloadWhenReachable() {
  try {
    if ((await fetch(location.href, { method: "HEAD" })).ok) return location.reload();
  } catch {}
  setTimeout(reloadWhenReachable, 5000);
}
if (wait) setTimeout(reloadWhenReachable, 1000 * (Math.min(wait, 60) + 2 * Math.random()));

// A browser may refuse storage; the page then works without it.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`examgen/${key}`)) ?? {};
  } catch {
    return {};
  }
}

export function remember(key, value) {
  try {
    if (Object.keys(value).length) localStorage.setItem(`examgen/${key}`, JSON.stringify(value));
    else localStorage.removeItem(`examgen/${key}`);
  } catch {}
}

export function call(url, body) {
  const headers = { Accept: "application/json" };
  return fetch(url, { method: body ? "POST" : "GET", body, headers, signal: AbortSignal.timeout?.(10000) });
}
