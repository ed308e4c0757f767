// What every page does.

import "./fit.js";

const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

// A screen reader repeats a live region whenever it is set, so an unchanged text is left alone.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showTimes() {
  for (const time of document.querySelectorAll("time")) setText(time, format.format(new Date(time.dateTime)));
}

// A browser may refuse storage; the page then works without it.
export const storage = (() => {
  try {
    return localStorage;
  } catch {
    return null;
  }
})();

export function recall(key) {
  return JSON.parse(storage?.getItem(`examgen/${key}`) ?? "{}");
}

export function remember(key, value) {
  try {
    if (Object.keys(value).length) storage.setItem(`examgen/${key}`, JSON.stringify(value));
    else storage.removeItem(`examgen/${key}`);
  } catch {}
}

// `body` is a form's fields, or else an object to send as JSON.
export function call(url, body) {
  const headers = { Accept: "application/json" };
  if (body && !(body instanceof URLSearchParams || body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  return fetch(url, { method: body ? "POST" : "GET", body, headers, signal: AbortSignal.timeout?.(10000) });
}

// The server explains its own refusals. Anything else, such as a proxy's page, means that it was not reached.
export const failureOf = (reply, unreachable) => reply?.error ?? unreachable;

showTimes();
document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
