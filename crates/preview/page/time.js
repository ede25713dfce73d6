// The clock.

import { button, slider } from "./controls.js";
import { fill, part, span } from "./dom.js";
import { adjustments, changed } from "./server.js";

/** The slider's length. Later times can be typed, and are reached by playing. */
const SECONDS = 20;

/** The time at which the scene's would have been 0, while it plays. @type {number | undefined} */
let start;

const toggle = button("", () => play(start === undefined), { title: "Space" });
const scrubber = slider("Time", 0, { min: 0, max: SECONDS, open: true }, (time) => {
  play(false);
  adjustments.time = time;
  changed();
});

export const isPlaying = () => start !== undefined;

/** @param {boolean} isOn */
export function play(isOn) {
  start = isOn ? performance.now() - 1000 * (adjustments.time ?? 0) : undefined;
  fill(toggle, isOn ? "Pause" : "Play");
  if (isOn) changed();
}

/** @param {number} time */
export function setTime(time) {
  adjustments.time = time;
  scrubber.show(Number(time.toFixed(2)));
}

/** Moves on to the present, if it is playing. */
export function tick() {
  if (start !== undefined) setTime(Number(((performance.now() - start) / 1000).toFixed(3)));
}

toggle.style.width = "58px";
play(false);
fill(part("timeline"), toggle, span("muted", "Time"), scrubber);
