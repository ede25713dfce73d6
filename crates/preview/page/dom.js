// Text reaches the page only as text nodes and attributes, never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/** @param {string} className @param {Child[]} children */
export const div = (className, ...children) => element("div", { className }, ...children);

/** @param {string} className @param {Child[]} children */
export const span = (className, ...children) => element("span", { className }, ...children);

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** A small square of a colour. @param {number[]} bytes */
export function chip(bytes, className = "chip") {
  const made = span(className);
  made.style.background = `rgb(${bytes.slice(0, 3).join(" ")})`;
  return made;
}

/**
 * Follows the pointer until it is let go. `move` gets each step, in pixels, once it has left where it began.
 * @param {PointerEvent} start @param {(x: number, y: number) => void} move @param {(hasMoved: boolean) => void} [end]
 */
export function drag(start, move, end) {
  const target = /** @type {HTMLElement} */ (start.currentTarget);
  let [last, hasMoved] = [start, false];
  target.setPointerCapture(start.pointerId);
  const over = new AbortController();
  /** @param {PointerEvent} event */
  const step = (event) => {
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    hasMoved ||= Math.hypot(x, y) > 3;
    if (!hasMoved) return;
    last = event;
    move(x, y);
  };
  const finish = () => {
    over.abort();
    end?.(hasMoved);
  };
  target.addEventListener("pointermove", step, { signal: over.signal });
  target.addEventListener("lostpointercapture", finish, { signal: over.signal });
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** With five digits that count. @param {number} value */
export const rounded = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(5)));
