// The marking screen and the screen of doubtful boxes: the running total, places on the page, and moving about.

const all = (selector) => [...document.querySelectorAll(selector)];
const items = () => all(".items input[type=checkbox]");
const idOf = (item) => item.value.split(":")[0];

// The server works the points out for itself, by the same rule.
function showTotal() {
  const form = document.getElementById("decision");
  if (!form?.elements.points) return;
  const points = items().filter((item) => item.checked).map((item) => Number(item.dataset.points));
  const most = Number(form.dataset.most);
  const start = Math.min(...points) < 0 && Math.max(...points) <= 0 ? most : 0;
  const total = Math.min(Math.max(points.reduce((sum, each) => sum + each, start), 0), most);
  document.getElementById("total").value = form.elements.points.value || (points.length ? Math.round(100 * total) / 100 : "–");
}

// The page's policy forbids styles in its HTML, so places come as data.
function place(element, shares) {
  shares.forEach((share, at) => (element.style[["left", "top", "width", "height"][at]] = `${100 * share}%`));
}

export function prepare() {
  for (const element of all("[data-area]")) place(element, element.dataset.area.split(" "));
  showTotal();
  const work = document.querySelector(".work");
  const answer = work?.querySelector(".answer.this");
  if (answer) work.scrollTop += answer.getBoundingClientRect().top - work.getBoundingClientRect().top - 120;
  work?.focus({ preventScroll: true });
  document.querySelector(".boxes .unread input")?.focus();
}

// Writing an item or a comment brings the same script again: what was chosen so far, and the view, stay.
export function carryOver(next, url, isSameWork) {
  const script = (main) => main.querySelector(".panes")?.dataset.script;
  if (!isSameWork || !script(next) || script(next) !== script(document)) return () => {};
  const chosen = new Set([...items().filter((item) => item.checked).map(idOf), url.searchParams.get("added")]);
  const typed = all("input[form=decision]:not([type=checkbox])").map((box) => box.value);
  const writers = document.querySelector("[name=writers]")?.checked;
  const scrolled = all(".panes > *").map((pane) => pane.scrollTop);
  return () => {
    for (const item of items()) item.checked = chosen.has(idOf(item));
    all("input[form=decision]:not([type=checkbox])").forEach((box, at) => (box.value = typed[at] ?? ""));
    for (const box of all("[name=writers]")) box.checked = writers ?? true;
    all(".panes > *").forEach((pane, at) => (pane.scrollTop = scrolled[at]));
    showTotal();
  };
}

// Full, half or no points take the place of the items that carry points.
export function beforeSending(button) {
  if (button?.name === "quick") for (const item of items()) item.checked &&= !Number(item.dataset.points);
}

addEventListener("input", ({ target }) => {
  if (target.matches(".items input[type=checkbox]") && Number(target.dataset.points)) target.form.elements.points.value = "";
  if (target.closest(".boxes")) target.classList.toggle("mended", target.value !== target.defaultValue);
  showTotal();
});

function startTyping({ target }) {
  const box = target.open && target.querySelector("[name=text]");
  if (!box) return;
  box.focus();
  box.select();
}
addEventListener("toggle", startTyping, true);

// Most wrong readings are wrong in one digit. A click picks the character under it, so that one key replaces it.
addEventListener("click", ({ target: box, offsetX, detail }) => {
  if (!box.matches(".boxes input:not([type=checkbox])") || !detail) return;
  if (detail > 1) return box.select();
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = getComputedStyle(box).font;
  const width = ruler.measureText(box.value).width;
  const at = Math.floor(((offsetX - box.clientWidth / 2) / width + 0.5) * box.value.length);
  if (at >= 0 && at < box.value.length) box.setSelectionRange(at, at + 1);
  else box.select();
});

addEventListener("click", ({ target }) => target.closest("#enlarge") && document.body.classList.toggle("enlarged"));

// A loose sheet has no marks by which a scan could be put upright.
addEventListener("click", ({ target }) => target.matches(".turn") && target.nextElementSibling.classList.toggle("turned"));

// Shift with an item's digit gives every other item that earns points, for work with one thing missing.
addEventListener("keydown", (event) => {
  const missing = event.shiftKey && items().find((item) => `Digit${item.dataset.key}` === event.code);
  // On some keyboards a digit itself needs Shift.
  if (!missing || missing.disabled || /\d/.test(event.key) || event.target.matches("input:not([type=checkbox])")) return;
  event.preventDefault();
  for (const item of items()) if (item.dataset.points > 0) item.checked = item !== missing;
  missing.form.elements.points.value = "";
  showTotal();
});

addEventListener("click", (event) => {
  const form = document.getElementById("new-pin");
  if (!form || !event.target.matches(".sheet img")) return;
  const sheet = event.target.parentElement;
  const shares = [event.offsetX / event.target.clientWidth, event.offsetY / event.target.clientHeight];
  [form.elements.digest.value, form.elements.across.value, form.elements.down.value] = [sheet.dataset.digest, ...shares];
  sheet.append(form);
  place(form, shares);
  form.classList.toggle("leftward", shares[0] > 0.6);
  form.hidden = false;
  form.elements.text.focus();
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Escape" && target.closest("#new-pin")) target.form.hidden = true;
  if (key === "Escape") target.closest(".panes details")?.removeAttribute("open");
  if (key !== "Enter" || !target.matches(".boxes input:not([type=checkbox])")) return;
  // Enter settles one box, and never the whole screen.
  event.preventDefault();
  if (event.repeat) return;
  const blank = target.closest("li").querySelector("[name=blank]");
  if (blank) blank.checked = !target.value.trim();
  const unread = all(".boxes .unread").find((card) => !card.querySelector("input").value && !card.querySelector(":checked"));
  if (unread) unread.querySelector("input").focus();
  else target.blur();
});
