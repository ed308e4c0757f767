// Uploads a student's working as soon as it is chosen. The files stay chosen if it fails, and a busy server is asked again.

import { failureOf, setText } from "./page.js";
import "./sitting.js";

const form = document.getElementById("upload");
const say = (text) => setText(document.getElementById("uploading"), text);

async function upload() {
  const body = new FormData(form);
  if (body.getAll("files").reduce((sum, file) => sum + file.size, 0) > 1e6 * form.dataset.most) return say(form.dataset.tooLarge);
  say(form.dataset.sending);
  const response = await fetch(location.href, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => null);
  if (response?.ok) {
    form.reset();
    return location.reload();
  }
  const reply = await response?.json().catch(() => null);
  if (response?.status !== 503 || !reply) return say(failureOf(reply, form.dataset.unreachable));
  await new Promise((resolve) => setTimeout(resolve, 1000 + 3000 * Math.random()));
  return upload();
}

// While a chosen file has not arrived, "All saved" would be untrue.
const isUnsent = () => form?.elements.files.files.length > 0;
addEventListener("beforeunload", (event) => isUnsent() && event.preventDefault());
form?.elements.files.addEventListener("change", () => {
  document.getElementById("saving").hidden = isUnsent();
  if (isUnsent()) form.requestSubmit();
});

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.inert = true;
  await upload();
  form.inert = false;
});
