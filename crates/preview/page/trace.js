// One run of a program: its lines of source, with their values, inside calls and loops.

import { chip, div, element, rounded, span } from "./dom.js";

/** @import { Component, Place, Run, Step, Value } from "../protocol.js" */
/** @import { Child } from "./dom.js" */

/** What a value is called if it is in no variable. @type {Record<string, string>} */
const UNNAMED = { return: "result", if: "condition", switch: "selector", clip: "clip", "not-finite": "not finite" };

/** The folds that the reader has opened or closed, by their titles and those round them. @type {Map<string, boolean>} */
const choices = new Map();
/** The titles round the folds that are being made. */
let outerTitles = "";

/**
 * What is inside is made when it is first opened, since a loop can have thousands of steps. It stays as the reader left
 * it when the pixel or the shader changes.
 * @param {Child[]} summary @param {boolean} open @param {() => Child[]} content
 */
export function fold(summary, open, content, className = "") {
  const title = element("summary", {}, ...summary);
  const key = `${outerTitles}/${title.textContent}`;
  const made = element("details", { className, open: choices.get(key) ?? open }, title);
  const build = () => {
    if (!made.open || made.children.length > 1) return;
    const outer = outerTitles;
    outerTitles = key;
    made.append(div("", ...content()));
    outerTitles = outer;
  };
  title.onclick = () => void choices.set(key, !made.open);
  made.ontoggle = build;
  build();
  return made;
}

/** @param {Component[]} components */
export function spell(components) {
  const words = components.map((own) => (typeof own === "number" ? rounded(own) : own)).join(", ");
  return components.length === 1 ? words : `(${words})`;
}

/** Three or four floats from 0 to 1 get a colour. The exact digits are in the tooltip. @param {Value} value */
export function valueView({ name, type, value }, unnamed = "") {
  const isColor = /^(float|half)[34]$/.test(type) && value.every((own) => Number(own) >= 0 && Number(own) <= 1);
  const className = value.some((own) => typeof own === "string") ? "value odd" : "value";
  const text = [span("name", /^[^.[]/.test(name) ? name : unnamed + name), ` = ${spell(value)}`];
  const swatch = isColor && chip(value.map((own) => 255 * Number(own)));
  return element("div", { className, title: `${type}(${value.join(", ")})` }, ...text, swatch);
}

/** @param {Place | null | undefined} place */
const fileName = (place) => place?.file.split(/[\\/]/).at(-1) ?? "";

/** A line is shown once for all its steps in a row. @param {Step[]} steps @returns {Child[]} */
function stepViews(steps) {
  let above = "";
  return steps.flatMap((step) => {
    const { action, place, values, steps: inner = [] } = step;
    const here = `${place?.file}:${place?.line}`;
    const code = element("div", { className: "code", title: here }, span("number", String(place?.line)), place?.text);
    const line = place && here !== above && action !== "pass" && code;
    above = here;
    switch (action) {
      case "call": {
        const title = [`${step.function}()`, span("badge", fileName(inner[0]?.place))];
        const results = values.map((value) => valueView(value, `${step.function}()`));
        return [line, inner.length > 0 && fold(title, false, () => stepViews(inner)), ...results];
      }
      case "loop": {
        const passes = inner.filter((own) => own.action === "pass").length;
        return [line, fold([`${passes} pass${passes === 1 ? "" : "es"}`], passes <= 8, () => stepViews(inner))];
      }
      case "pass": {
        const counter = values.map((own) => `: ${own.name} = ${spell(own.value)}`).join("");
        return [fold([`pass ${step.pass}${counter}`], step.pass === 1, () => stepViews(inner), "pass")];
      }
      case "discard":
        return [line, div("value", "discarded")];
      default:
        return [line, ...values.map((value) => valueView(value, UNNAMED[action]))];
    }
  });
}

/** @param {Run} run */
export function runView({ stage, vertex, uniforms, steps, cut }) {
  const content = () => [
    uniforms.length > 0 && fold(["uniforms"], false, () => uniforms.map((value) => valueView(value))),
    ...stepViews(steps),
    cut && div("muted", "It goes on for longer than is kept."),
  ];
  const title = [vertex === null ? `${stage} program` : `vertex ${vertex}`, span("badge", fileName(steps[0]?.place))];
  return steps.length > 0 && div("trace", fold(title, vertex === null, content));
}
