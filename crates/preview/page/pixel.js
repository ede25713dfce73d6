// The pixel panel: each draw that touched a pixel, its fate, and every value on the way.

import { button, checkbox } from "./controls.js";
import { chip, div, element, fill, part, span } from "./dom.js";
import { drawTitle } from "./frame.js";
import { diagnosticView, reportFailure } from "./messages.js";
import { adjustments, ask, oneAtATime } from "./server.js";
import { play } from "./time.js";
import { fold, runView, spell, valueView } from "./trace.js";
import { mark } from "./viewport.js";

/** @import { Answers, Fragment, Pair, PixelState, Touch } from "../protocol.js" */

/** @type {Pair | undefined} */
let pixel;
const detail = { vertices: false, library: false };
const [finding, history] = [div(""), div("", element("p", { className: "muted" }, "Click a pixel of the picture."))];

export const refreshPixel = oneAtATime(async () => {
  const [width, height] = adjustments.setting.size ?? [0, 0];
  if (pixel && (pixel[0] >= width || pixel[1] >= height)) pixel = undefined;
  mark(part("pixel").hidden ? undefined : pixel);
  if (!pixel || part("pixel").hidden) return;
  const { answer, diagnostics } = await ask("pixel", { x: pixel[0], y: pixel[1], ...detail });
  if (answer) showHistory(answer);
  else fill(history, ...diagnostics.filter((own) => own.error).map(diagnosticView));
}, reportFailure);

/** @param {Pair} picked */
export function pickPixel(picked) {
  pixel = picked;
  play(false);
  fill(finding);
  refreshPixel();
}

async function findNotFinite() {
  play(false);
  fill(finding, element("p", { className: "muted" }, "Looking…"));
  const { answer } = await ask("not-finite");
  if (answer?.pixel) pickPixel(answer.pixel);
  const nothing = element("p", { className: "muted" }, "No NaN or infinity arises in this frame.");
  fill(finding, answer && (answer.found ? diagnosticView(answer.found) : nothing));
}

/** @param {Answers["pixel"]} answer */
function showHistory({ pixel: at, color, draws }) {
  const about = div("", element("strong", {}, `Pixel ${at.join(", ")}`), div("muted", `RGBA ${color.join(" ")}`));
  /** @param {Fragment} fragment */
  const isTold = (fragment) => fragment.runs.some((run) => run.steps.length > 0);
  /** @param {Fragment} fragment */
  const shows = (fragment) => ["written", "blended", "clipped"].includes(fragment.fate);
  // The draw that is open at first is the earliest of the picture that has a say in it, and the author's if any is.
  const pictured = draws.filter((draw) => ["picture", "G-buffer", "image effect"].includes(draw.purpose));
  const telling = pictured.filter((draw) => draw.fragments.some(shows));
  const first = telling.find((draw) => draw.fragments.some(isTold)) ?? telling.at(-1);
  fill(history, div("tools", chip(color, "chip large"), about), ...draws.map((own) => touchView(own, own === first)));
}

/** @param {Touch} touch @param {boolean} open */
function touchView(touch, open) {
  const fates = new Set(touch.fragments.map((own) => own.fate));
  if (fates.size > 1) fates.delete("culled");
  const about = span("muted title", touch.purpose === "picture" ? touch.pass : touch.purpose);
  const summary = [...drawTitle(touch), about, span("gap"), ...[...fates].map((fate) => span(`fate ${fate}`, fate))];
  const content = () => [...touch.fragments.flatMap(fragmentViews), div("held", ...changes(touch.before, touch.after))];
  return fold(summary, open, content, "touch");
}

/** @param {Fragment} fragment */
function fragmentViews({ primitive, front, explanation, runs, outputs }) {
  const title = `Primitive ${primitive}, ${front ? "front" : "back"}: ${explanation.replaceAll("`", "")}`;
  return [div("fragment", title), ...runs.map(runView), div("held", ...outputs.map((output) => valueView(output)))];
}

/** @param {PixelState} before @param {PixelState} after */
function changes(before, after) {
  /** @param {PixelState} state */
  const held = ({ colors, depth, stencil }) => [
    ...colors.map((color, index) => [colors.length === 1 ? "colour" : `colour ${index}`, spell(color)]),
    ["depth", spell([depth ?? 0])],
    ["stencil", spell([stencil ?? 0])],
  ];
  const old = held(before);
  return held(after).map(([name, value], index) => {
    const earlier = old[index]?.[1];
    return value !== earlier && div("value", span("name", name), span("muted", ` ${earlier} → `), value);
  });
}

/** @param {"vertices" | "library"} key @param {string} text */
function option(key, text) {
  const box = checkbox(text, detail[key], (isOn) => {
    detail[key] = isOn;
    refreshPixel();
  });
  return element("label", { className: "check" }, box, text);
}

const search = button("Find NaN", () => findNotFinite().catch(reportFailure));
const tools = div("tools", option("vertices", "Vertices"), option("library", "Built-in code"), span("gap"), search);
fill(part("pixel"), tools, finding, history);
