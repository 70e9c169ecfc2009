// Asks for the server's API key, and keeps it for as long as the tab is open.

import { cancelButton, dialog, form } from "./dialog.js";
import { h } from "./dom.js";

const NAME = `inkledger key ${location.pathname}`;
let key = "";
let asking;
let declined = false;

// Once the prompt is cancelled, it stays away until the person does something new.
for (const action of ["pointerup", "click", "input", "drop", "paste"]) {
  addEventListener(action, () => (declined = false), { capture: true });
}

try {
  key = sessionStorage.getItem(NAME) ?? "";
} catch {
  // With site data blocked, the key is asked for again after a reload.
}

/** A header holds bytes, so the key goes as its UTF-8. */
export const authorization = () =>
  key && `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;

/** Resolves to whether a key was given. Requests that are refused together share one prompt. */
export async function askForKey() {
  if (declined) return false;
  asking ??= dialog("This server needs a key", keyForm).finally(() => (asking = undefined));
  declined = !(await asking);
  return !declined;
}

function keyForm(close) {
  const input = h("input", { id: "key", type: "password", required: true, autocomplete: "off" });
  function keep() {
    key = input.value.trim();
    close(true);
    try {
      sessionStorage.setItem(NAME, key);
    } catch {
      // As above.
    }
  }
  return form(
    keep,
    h(
      "p.muted",
      "Ask whoever runs Inkledger for its API key. It is kept until you close this tab.",
    ),
    key && h("p.notice.bad", { role: "alert" }, "The server did not accept that key."),
    h("div.field", h("label", { htmlFor: "key" }, "API key"), input),
    h("div.actions", h("button.primary", "Continue"), cancelButton(close)),
  );
}
