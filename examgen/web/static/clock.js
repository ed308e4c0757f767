// Counts down the server's count of seconds, so a wrong clock on this device does no harm.

import "./page.js";

const WARNING_SECONDS = 300;
const LONGEST_COUNTDOWN = 86400;

export class Countdown {
  constructor(element, remaining, atZero = () => {}) {
    Object.assign(this, { element, atZero });
    this.set(remaining);
    setInterval(() => this.#tick(), 250);
  }

  // `remaining` is null where there is no limit.
  set(remaining) {
    this.deadline = remaining === null ? Infinity : Date.now() + 1000 * remaining;
    this.wasOver = this.milliseconds <= 0;
    this.#tick();
  }

  get milliseconds() {
    return this.deadline - Date.now();
  }

  #tick() {
    const seconds = Math.max(0, Math.ceil(this.milliseconds / 1000));
    this.element.hidden = seconds >= LONGEST_COUNTDOWN;
    this.element.classList.toggle("soon", seconds <= WARNING_SECONDS);
    if (!this.element.hidden) this.element.textContent = new Date(1000 * seconds).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
    if (!seconds && !this.wasOver) {
      this.wasOver = true;
      this.atZero();
    }
  }
}

for (const element of document.querySelectorAll("[data-remaining]")) new Countdown(element, Number(element.dataset.remaining));
