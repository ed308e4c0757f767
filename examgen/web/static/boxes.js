// The answer boxes of a form. All the boxes of a part go by its id.

import { call } from "./page.js";

export const isTick = (box) => box.type === "checkbox" || box.type === "radio";
const boxesOf = (form, part) => [...form.querySelectorAll(`[name="${part}"]`)];

export const partOf = (element) => element.closest("[data-part]")?.dataset.part;
export const partsOf = (form) => [...form.querySelectorAll("[data-part]")].map(partOf);

export function valuesOf(form, part) {
  return boxesOf(form, part).filter((box) => !isTick(box) || box.checked).map((box) => box.value);
}

export function fill(form, part, values) {
  boxesOf(form, part).forEach((box, index) => {
    if (isTick(box)) box.checked = values.includes(box.value);
    else box.value = values[index] ?? "";
  });
}

// The form's own hidden fields, and these parts.
export function bodyOf(form, parts) {
  const body = new URLSearchParams();
  for (const hidden of form.querySelectorAll(":scope > [type=hidden]")) body.append(hidden.name, hidden.value);
  for (const part of parts) for (const value of valuesOf(form, part)) body.append(part, value);
  return body;
}

export function showReading(part, { status, text, html }) {
  const content = html ? { innerHTML: html } : { textContent: text }; // typeset by the server from its own parse
  Object.assign(document.getElementById(`read-${part}`), { className: `reading ${status}`, ...content });
}

export function onChange(form, listener) {
  form.addEventListener("input", ({ target }) => {
    const part = partOf(target);
    if (!part) return;
    if (target.type === "checkbox" && target.checked) {
      // "None of them" excludes the others.
      for (const box of boxesOf(form, part)) if (box !== target && [box, target].some((one) => one.value === "{}")) box.checked = false;
    }
    listener(part, target);
  });
}

// For forms that do not save as they go.
export function readWhileTyping(form) {
  const timers = {};
  onChange(form, (part) => {
    clearTimeout(timers[part]);
    const timer = (timers[part] = setTimeout(async () => {
      const response = await call(form.dataset.read, bodyOf(form, [part])).catch(() => null);
      const reading = response?.ok ? (await response.json()).read[part] : { status: "", text: "" };
      if (timers[part] === timer) showReading(part, reading);
    }, 250));
  });
}

// Enter goes to the next box within `scope`; after the last, `atEnd` is called.
export function enterMovesOn(form, scope, atEnd) {
  form.addEventListener("keydown", (event) => {
    const box = event.target;
    if (event.key !== "Enter" || event.isComposing || box.tagName !== "INPUT") return;
    event.preventDefault();
    const boxes = [...box.closest(scope).querySelectorAll("input:not([type=hidden]), select, textarea")];
    const later = boxes.slice(boxes.indexOf(box) + 1).filter((other) => !isTick(box) || other.name !== box.name);
    const next = later.find((other) => other.type !== "radio" || other.checked);
    if (next) next.focus();
    else atEnd();
  });
}
