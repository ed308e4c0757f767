// Uploads a student's working. The files stay chosen if it fails, and a busy server is asked again.

import { failureOf, setText } from "./page.js";
import "./sitting.js";

const form = document.getElementById("upload");
const say = (text) => setText(document.getElementById("uploading"), text);

async function upload() {
  const body = new FormData(form);
  if (body.getAll("files").reduce((sum, file) => sum + file.size, 0) > 1e6 * form.dataset.most) return say(form.dataset.tooLarge);
  say(form.dataset.sending);
  const response = await fetch(location.href, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => null);
  if (response?.ok) return location.reload();
  const reply = await response?.json().catch(() => null);
  if (response?.status !== 503 || !reply) return say(failureOf(reply, form.dataset.unreachable));
  await new Promise((resolve) => setTimeout(resolve, 1000 + 3000 * Math.random()));
  return upload();
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.querySelector("button").disabled = true;
  await upload();
  form.querySelector("button").disabled = false;
});
