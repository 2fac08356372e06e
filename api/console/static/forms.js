// Notes and cancels are sent without leaving the page, and what was typed is kept until it is stored.
import { parse, problemOn, refresh, userOf } from "./refresh.js";

const fieldOf = (form) => form.querySelector("textarea, input[name=reason]");
const nameOf = (form) => `${userOf(document)} ${form.dataset.draft}`;
const draftOf = (form) => JSON.parse(sessionStorage.getItem(nameOf(form)));

// Each text has its own idempotency key, so sending it twice stores it once.
function keepDraft(form) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(nameOf(form), JSON.stringify({ text: fieldOf(form).value, key }));
}

function restoreDrafts() {
  for (const form of document.querySelectorAll("form[data-draft]")) {
    const text = draftOf(form)?.text;
    if (!text || fieldOf(form).value) continue;
    fieldOf(form).value = text;
    form.closest("details").open = true;
  }
}

async function send(form) {
  if (draftOf(form)?.text !== fieldOf(form).value) keepDraft(form);
  const body = new URLSearchParams([...new FormData(form), ["key", draftOf(form).key]]);
  const headers = { Prefer: "return=minimal" };
  const response = await fetch(form.action, { method: "POST", body, headers }).catch(() => null);
  if (!response) return "The server did not answer. Send it again: it will not be stored twice.";
  if (response.redirected) return "You are signed out. Load the page again to sign in. What you have typed is kept.";
  if (!response.ok) return problemOn(await parse(response), response);
  sessionStorage.removeItem(nameOf(form));
  form.reset();
  form.closest("details").open = false;
  await refresh();
  return "";
}

export function sendFormsInPlace() {
  document.addEventListener("input", ({ target: { form } }) => form?.dataset.draft && keepDraft(form));
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.dataset.draft) return;
    event.preventDefault();
    const [button, alert] = [form.querySelector("button"), form.querySelector("[role=alert]")];
    const lock = (isLocked) => (button.disabled = fieldOf(form).readOnly = isLocked);
    lock(true);
    alert.textContent = await send(form).finally(() => lock(false));
    alert.hidden = !alert.textContent;
  });
  document.addEventListener("refreshed", restoreDrafts);
  restoreDrafts();
}
