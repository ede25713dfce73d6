// Errors over the last good picture, warnings on request, and passing notes.

import { div, element, fill, part } from "./dom.js";

/** @import { Diagnostic } from "../protocol.js" */

const NOTICE_MILLISECONDS = 8000;

/** @type {Diagnostic[]} */
let current = [];
let [showsWarnings, timer] = [false, 0];

/** @param {"live" | "broken" | "offline"} state @param {string} text */
export function showState(state, text) {
  document.body.dataset.state = state;
  if (part("state").textContent !== text) fill(part("state"), text);
}

/** @param {Diagnostic} diagnostic */
export function diagnosticView({ error, code, message, detail }) {
  const title = [element("strong", {}, code), message];
  return div(error ? "diagnostic error" : "diagnostic", ...title, detail && element("pre", {}, detail));
}

function update() {
  const errors = current.filter((own) => own.error);
  const warnings = current.filter((own) => !own.error);
  const shown = showsWarnings ? [...errors, ...warnings] : errors;
  fill(part("problems"), ...shown.map(diagnosticView));
  part("problems").hidden = shown.length === 0;
  fill(part("warnings"), `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`);
  part("warnings").hidden = warnings.length === 0;
  part("warnings").ariaPressed = String(showsWarnings);
}

/** @param {Diagnostic[]} diagnostics */
export function showDiagnostics(diagnostics) {
  const errors = diagnostics.filter((own) => own.error).length;
  if (errors === 0) showState("live", "Live");
  else showState("broken", `${errors} error${errors === 1 ? "" : "s"}`);
  // Filling it again would lose the reader's place.
  if (JSON.stringify(diagnostics) === JSON.stringify(current)) return;
  current = diagnostics;
  update();
}

/** @param {string} text */
export function notify(text) {
  fill(part("notice"), text);
  part("notice").hidden = false;
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, NOTICE_MILLISECONDS);
}

function dismiss() {
  part("notice").hidden = true;
}

/** A request that cannot be sent at all fails with a `TypeError`. @param {unknown} error */
export function reportFailure(error) {
  if (error instanceof TypeError && /fetch|network|load/i.test(error.message)) showState("offline", "Not connected");
  else notify(error instanceof Error ? error.message : String(error));
}

part("notice").onclick = dismiss;
part("warnings").onclick = () => {
  showsWarnings = !showsWarnings;
  update();
};
