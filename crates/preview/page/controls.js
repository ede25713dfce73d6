// Fields, sliders and switches. Each is given its value, and tells of each new one.

import { clamp, div, drag, element, rounded, span } from "./dom.js";

/** @import { Range } from "../protocol.js" */
/** @import { Child } from "./dom.js" */

/** The largest number that a shader can hold. */
const LARGEST = 3.4e38;

/** @param {string} label @param {number} value @param {(value: number) => void} set */
export function numberField(label, value, set, integer = false) {
  const field = element("input", { type: "text", inputMode: "decimal", ariaLabel: label, spellcheck: false });
  let current = value;
  /** @param {number} shown */
  const show = (shown) => {
    current = shown;
    field.value = String(rounded(shown));
  };
  const take = () => {
    const typed = Number(field.value.replace(",", "."));
    if (field.value.trim() === "" || !(Math.abs(typed) < LARGEST)) return;
    current = integer ? Math.round(typed) : typed;
    set(current);
  };
  field.oninput = take;
  field.onchange = () => show(current);
  field.onfocus = () => field.select();
  show(value);
  return Object.assign(field, { show, integer, read: () => current, write: set });
}

/**
 * As in Unity, dragging a number's label changes the number.
 * @param {HTMLElement} label @param {ReturnType<typeof numberField>} field
 */
export function scrubs(label, field) {
  label.classList.add("scrubs");
  label.onpointerdown = (event) => {
    if (field.matches(":disabled")) return;
    let value = field.read();
    const pace = field.integer ? 0.1 : 0.01 * Math.max(1, Math.sqrt(Math.abs(value)));
    drag(event, (x) => {
      value += x * pace;
      field.show(Number(value.toFixed(field.integer ? 0 : 2)));
      field.write(field.read());
    });
  };
  return label;
}

/** @param {string} label @param {string} letter @param {number} value @param {(value: number) => void} set */
function component(label, letter, value, set) {
  const field = numberField(`${label} ${letter}`, value, set);
  return div("component", scrubs(span("", letter), field), field);
}

/** @param {string} label @param {number[]} values @param {(values: number[]) => void} set */
export function vectorFields(label, values, set) {
  let current = values;
  const fields = values.map((value, axis) =>
    component(label, "XYZW".charAt(axis), value, (typed) => {
      current = current.with(axis, typed);
      set(current);
    }),
  );
  return div("fields", ...fields);
}

/**
 * With a power, the knob moves evenly along that root of the value. An open one takes typed values past its ends.
 * @param {string} label @param {number} value @param {Range & { open?: boolean }} range
 * @param {(value: number) => void} set
 */
export function slider(label, value, { min, max, power = 1, integer = false, open = false }, set) {
  /** @param {number} base @param {number} exponent */
  const raised = (base, exponent) => Math.sign(base) * Math.abs(base) ** exponent;
  const [low, high] = [Math.min(min, max), Math.max(min, max)];
  const [start, end] = [raised(low, 1 / power), raised(high, 1 / power)];
  const step = integer ? "1" : "any";
  const knob = element("input", { type: "range", min: String(start), max: String(end), step, ariaLabel: label });
  /** @param {number} shown */
  const place = (shown) => {
    knob.valueAsNumber = raised(shown, 1 / power);
    knob.style.setProperty("--filled", `${(100 * (knob.valueAsNumber - start)) / (end - start || 1)}%`);
  };
  /** @param {number} typed */
  const take = (typed) => {
    const taken = open ? typed : clamp(typed, low, high);
    field.addEventListener("change", () => field.show(taken), { once: true });
    place(taken);
    set(taken);
  };
  const field = numberField(`${label} value`, value, take, integer);
  /** @param {number} shown */
  const show = (shown) => {
    place(shown);
    field.show(shown);
  };
  // A narrow range far from 0 needs more digits to tell its values apart.
  const digits = clamp(3 + Math.round(Math.log10(Math.max(-low, high) / (high - low || 1))), 3, 7);
  knob.oninput = () => {
    const exact = raised(knob.valueAsNumber, power);
    show(clamp(integer ? Math.round(exact) : Number(exact.toPrecision(digits)), low, high));
    set(field.read());
  };
  place(value);
  return Object.assign(div("slider", knob, field), { show });
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} set */
export function checkbox(label, checked, set) {
  const box = element("input", { type: "checkbox", checked, ariaLabel: label });
  box.onchange = () => set(box.checked);
  return box;
}

/**
 * A value that is none of the options is shown as it is.
 * @template T @param {string} label @param {[string, T][]} options @param {T} value @param {(value: T) => void} set
 */
export function menu(label, options, value, set) {
  /** @type {[string, T][]} */
  const all = options.some(([, own]) => own === value) ? options : [...options, [String(value), value]];
  const list = element("select", { ariaLabel: label }, ...all.map(([text]) => element("option", {}, text)));
  list.selectedIndex = all.findIndex(([, own]) => own === value);
  list.onchange = () => set(/** @type {[string, T]} */ (all[list.selectedIndex])[1]);
  return list;
}

/** @param {string} text @param {() => void} onclick @param {Partial<HTMLButtonElement>} properties */
export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);

/** @param {Iterable<Element>} buttons @param {Element | undefined} pressed */
export function press(buttons, pressed) {
  for (const own of buttons) own.ariaPressed = String(own === pressed);
}

/** @template T @param {string} label @param {[string, T][]} options @param {T} value @param {(value: T) => void} set */
export function segments(label, options, value, set) {
  const buttons = options.map(([text, own], index) =>
    button(text, () => {
      press(buttons, buttons[index]);
      set(own);
    }),
  );
  press(buttons, buttons[options.findIndex(([, own]) => own === value)]);
  return element("fieldset", { className: "segments", ariaLabel: label }, ...buttons);
}

/**
 * Three numbers or, with alpha, four. An HDR colour is a plain one times a power of two, which has a line of its own.
 * @param {string} label @param {number[]} value @param {(value: number[]) => void} set @returns {Child[]}
 */
export function colorFields(label, value, set, isHdr = false) {
  let intensity = isHdr ? Math.log2(Math.max(1, ...value.slice(0, 3))) : 0;
  let [base, alpha] = [value.slice(0, 3).map((channel) => channel / 2 ** intensity), value.slice(3)];
  const digits = base.map((channel) => (256 + Math.round(255 * clamp(channel, 0, 1))).toString(16).slice(1));
  const picker = element("input", { type: "color", value: `#${digits.join("")}`, ariaLabel: label });
  const well = div("well", picker);
  const showAlpha = () => well.style.setProperty("--alpha", `${100 * (alpha[0] ?? 1)}%`);
  const send = () => {
    showAlpha();
    set([...base.map((channel) => rounded(channel * 2 ** intensity)), ...alpha]);
  };
  picker.oninput = () => {
    base = [1, 3, 5].map((start) => Number.parseInt(picker.value.slice(start, start + 2), 16) / 255);
    send();
  };
  showAlpha();
  const alphaFields = alpha.map((own) =>
    component(label, "A", own, (typed) => {
      alpha = [typed];
      send();
    }),
  );
  const stops = slider(`${label} intensity`, Number(intensity.toFixed(2)), { min: -4, max: 8, open: true }, (typed) => {
    intensity = clamp(typed, -100, 100);
    send();
  });
  return [div("color", well, ...alphaFields), isHdr && span("label minor", "Intensity"), isHdr && stops];
}

/**
 * A line of a panel, which is marked while it differs from the input, and can be set back. `build` is run again then.
 * @param {string} label
 * @param {{ isChanged: () => boolean, reset: () => void }} state
 * @param {(touched: () => void) => Child[]} build
 */
export function row(label, { isChanged, reset }, build, className = "") {
  const line = element("fieldset", { className: `row ${className}` });
  const touched = () => void line.classList.toggle("changed", isChanged());
  const undo = () => {
    reset();
    rebuild();
  };
  const rebuild = () => {
    const back = button("↺", undo, { className: "reset", title: "Reset", ariaLabel: `Reset ${label}` });
    line.replaceChildren(...[...build(touched), back].flatMap((child) => child || []));
    touched();
  };
  rebuild();
  return Object.assign(line, { rebuild });
}
