// Ties a paper's boxes to a Saver: what is typed goes to it, and what it holds is shown.

import { enterMovesOn, isTick, onChange, partOf } from "./boxes.js";
import { setText } from "./page.js";

export class Paper {
  constructor(form, saver, words, changed) {
    Object.assign(this, { form, saver, words, changed });
    this.controls = new Map(); // by box; the radio buttons of a part make one box
    for (const control of form.querySelectorAll("[data-box]")) {
      this.controls.set(control.dataset.box, [...(this.controls.get(control.dataset.box) ?? []), control]);
    }
    // By box: its text when it was last shown. A difference is the student's, even one typed before this script came.
    this.shown = new Map([...this.controls.keys()].map((box) => [box, this.#read(box, true)]));
    this.#take([...this.controls.keys()]);
    onChange(form, (part, control) => {
      this.#take(this.#boxesOf(part));
      changed();
      if (control.value.length === control.maxLength) setText(document.getElementById(`read-${part}`), words.full);
    });
    enterMovesOn(form, "form", () => form.querySelector("[name=check]").focus());
  }

  #boxesOf(part) {
    return [...this.controls.keys()].filter((box) => box.split("/")[0] === part);
  }

  #read(box, asServed = false) {
    const controls = this.controls.get(box);
    const [first] = controls;
    if (isTick(first)) return controls.find((one) => (asServed ? one.defaultChecked : one.checked))?.value ?? "";
    if (!asServed) return first.value;
    return first.options ? ([...first.options].find((option) => option.defaultSelected)?.value ?? "") : first.defaultValue;
  }

  #take(boxes) {
    for (const box of boxes) {
      const text = this.#read(box);
      if (text !== this.shown.get(box)) this.saver.type(box, text.toWellFormed?.() ?? text);
      this.shown.set(box, text);
    }
  }

  // Whether every one of these boxes is on the page.
  has(boxes) {
    return boxes.every((box) => this.controls.has(box));
  }

  show(isOpen) {
    this.form.querySelector("fieldset").disabled = !isOpen;
    const conflicts = new Map();
    for (const [box, controls] of this.controls) {
      // Once the paper is shut, it shows what counts.
      const text = isOpen ? this.saver.text(box) : this.saver.counting(box);
      if (text !== this.shown.get(box)) {
        for (const control of controls) Object.assign(control, isTick(control) ? { checked: control.value === text } : { value: text });
        this.shown.set(box, this.#read(box));
      }
      const rivals = this.saver.rivals(box);
      controls[0].classList.toggle("disputed", rivals.length > 0);
      if (rivals.length) conflicts.set(partOf(controls[0]), [...(conflicts.get(partOf(controls[0])) ?? []), [box, rivals]]);
    }
    const [disputed] = conflicts.keys();
    const pointer = document.getElementById("disputes");
    pointer.hidden = !(isOpen && disputed);
    if (disputed) pointer.firstChild.href = `#part-${disputed}`;
    for (const holder of this.form.querySelectorAll(".conflicts")) {
      const own = conflicts.get(partOf(holder)) ?? [];
      const state = JSON.stringify(own.length ? [isOpen, own] : null);
      if (holder.dataset.state !== state) holder.replaceChildren(...own.map(([box, texts]) => this.#conflict(box, texts, isOpen)));
      holder.dataset.state = state;
    }
  }

  #conflict(box, texts, isOpen) {
    const controls = this.controls.get(box);
    const make = (tag, className, ...children) => {
      const element = Object.assign(document.createElement(tag), { className });
      element.append(...children);
      return element;
    };
    const button = (label, text) => {
      const element = Object.assign(make("button", "small", label), { type: "button", hidden: !isOpen });
      element.addEventListener("click", () => {
        this.saver.choose(box, text);
        this.changed();
        controls[0].focus();
      });
      return element;
    };
    const caption = (text) => controls.find((one) => isTick(one) && one.value === text)?.labels[0].textContent.trim() ?? text;
    const rows = texts.map((text) => make("div", "row", make("span", "typed grows", caption(text)), button(this.words.keep, text)));
    const both = texts.join("\n\n");
    if (controls[0].tagName === "TEXTAREA" && both.length <= controls[0].maxLength) rows.push(button(this.words.both, both));
    const heading = make("p", "", make("strong", "", this.nameOf(box)), " ", this.words[isOpen ? "conflict" : "ended"]);
    return make("div", "notice warning conflict", heading, ...rows);
  }

  nameOf(box) {
    const label = box.includes("/") && this.controls.get(box)?.[0].getAttribute("aria-label");
    return label || box.split("/")[0];
  }
}
