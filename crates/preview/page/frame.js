// The frame panel: the draws in order, and the buffers as each leaves them.

import { button, press, segments, slider } from "./controls.js";
import { chip, clamp, div, element, fill, part, rounded, span } from "./dom.js";
import { changed } from "./server.js";

/** @import { Answers, BufferView, Draw } from "../protocol.js" */

/** Past the end of any frame, which means its last draw. */
const LAST = 2 ** 31;

/** The draw and the buffer to show. */
export const choice = { draw: LAST, name: "" };

const [stepper, tools, list] = [div("tools"), div("tools"), div("draws")];
const facts = element("dl", { className: "facts" });
/** @type {HTMLButtonElement[]} */
let entries = [];
/** @type {ReturnType<typeof slider> | undefined} */
let knob;
let listed = "";

/** @param {number} draw */
function choose(draw) {
  if (entries.length === 0) return;
  choice.draw = clamp(draw, 0, entries.length - 1);
  knob?.show(choice.draw);
  changed();
}

/** @param {number} steps */
export const stepDraws = (steps) => choose(Math.min(choice.draw, entries.length - 1) + steps);

/** @param {Draw} draw */
export const drawTitle = (draw) => [span("number", String(draw.number)), span("title", draw.shader)];

/** @param {Answers["buffer"]} answer */
export function showFrame({ draws, view }) {
  const draw = view && draws[view.draw];
  if (!draw) return fill(part("frame"), element("p", { className: "muted" }, "Nothing is drawn."));
  if (!list.isConnected) fill(part("frame"), stepper, tools, list, facts);
  // The slider may be being dragged, so it stays for as long as the draws do.
  if (JSON.stringify(draws) !== listed) {
    listed = JSON.stringify(draws);
    knob = slider("Draw", view.draw, { min: 0, max: draws.length - 1, integer: true }, choose);
    fill(stepper, knob);
    showList(draws);
  }
  press(entries, entries[view.draw]);
  entries[view.draw]?.scrollIntoView({ block: "nearest" });
  /** @param {string} name */
  const chooseBuffer = (name) => {
    choice.name = name;
    changed();
  };
  const buffers = segments(
    "Buffer",
    view.buffers.map((name) => [name, name]),
    view.shown,
    chooseBuffer,
  );
  buffers.classList.add("wraps");
  const hadFocus = tools.contains(document.activeElement);
  fill(tools, buffers);
  if (hadFocus) buffers.querySelectorAll("button")[view.buffers.indexOf(view.shown)]?.focus();
  showFacts(draw, view);
}

/** @param {Draw[]} draws */
function showList(draws) {
  entries = [];
  list.replaceChildren();
  for (const draw of draws) {
    const entry = button("", () => choose(draw.number));
    fill(entry, ...drawTitle(draw), span("gap"), span("muted", draw.pass));
    if (draw.purpose !== draws[draw.number - 1]?.purpose) list.append(element("h2", {}, draw.purpose));
    list.append(entry);
    entries.push(entry);
  }
}

/** @param {Draw} draw @param {BufferView} view */
function showFacts(draw, view) {
  const legend = view.legend.map(([value, color]) => span("", chip(color), `${rounded(value)}\u2003`));
  /** @type {[string, (Node | string)[]][]} */
  const all = [
    ["Target", [view.full_size.join(" × ")]],
    [view.shown, legend],
    ["Object", draw.object === null ? [] : [String(draw.object)]],
    ["Pass", draw.place ? [`${draw.place.file.split(/[\\/]/).at(-1)}:${draw.place.line}`] : []],
    ["State", [draw.state.join(" · ")]],
    ["Keywords", draw.keywords.map((keyword) => span("mono", `${keyword} `))],
  ];
  const known = all.filter(([, content]) => content.length > 0);
  fill(facts, ...known.flatMap(([name, content]) => [element("dt", {}, name), element("dd", {}, ...content)]));
}
