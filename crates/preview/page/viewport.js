// The picture: its size on the page, and what the pointer does to it.

import { chip, clamp, drag, fill, part } from "./dom.js";
import { adjustments, changed, restingOrbit } from "./server.js";

/** @import { Pair } from "../protocol.js" */

/** A picture that fits the window has no more pixels than this, since the processor draws each one. */
const MOST_PIXELS = 1600 * 1000;
const DEGREES_PER_PIXEL = 0.4;
const STEEPEST = 89;
const RESIZE_MILLISECONDS = 120;

const [viewport, picture] = [part("viewport"), part("picture")];
const canvas = /** @type {HTMLCanvasElement} */ (picture.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** `fit`, or such as `800x600`. @type {string | undefined} */
export let chosenSize;
/** @type {ImageData | undefined} */
let shown;
let resizeTimer = 0;

/** What the viewport needs of the rest of the page. */
export const hooks = {
  /** How far down the scene's own camera looks, in degrees. */
  pitch: 0,
  /** @type {(pixel: Pair) => void} */
  pick: () => {},
  /** @type {(rightwards: number, upwards: number) => void} */
  turnLight: () => {},
};

/** @param {string} size */
export function chooseSize(size) {
  chosenSize = size;
  const room = [viewport.clientWidth, viewport.clientHeight];
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (viewport.clientWidth * viewport.clientHeight)));
  const sides =
    size === "fit" ? room.map((side) => Math.max(1, Math.round(side * scale))) : size.split("x").map(Number);
  if (String(sides) === String(adjustments.setting.size)) return;
  adjustments.setting.size = /** @type {Pair} */ (sides);
  changed();
}

export function resetView() {
  adjustments.orbit = restingOrbit();
  changed();
}

/** @param {Uint8ClampedArray<ArrayBuffer>} bytes @param {Pair} size */
export function showPicture(bytes, [width, height]) {
  shown = new ImageData(bytes, width, height);
  if (canvas.width !== width || canvas.height !== height) {
    [canvas.width, canvas.height] = [width, height];
    layOut();
  }
  context.putImageData(shown, 0, 0);
}

/** A small picture is enlarged by a whole number, so that its pixels stay square. */
function layOut() {
  const room = Math.min(viewport.clientWidth / canvas.width, viewport.clientHeight / canvas.height);
  const scale = room < 1 || chosenSize === "fit" ? room : Math.floor(room);
  [picture.style.width, picture.style.height] = [`${canvas.width * scale}px`, `${canvas.height * scale}px`];
  canvas.classList.toggle("enlarged", scale >= 2);
}

/** @param {Pair | undefined} pixel */
export function mark(pixel) {
  const marker = part("marker");
  marker.hidden = !pixel;
  const [width, height] = adjustments.setting.size ?? [1, 1];
  if (!pixel) return;
  marker.style.left = `${(100 * (pixel[0] + 0.5)) / width}%`;
  marker.style.top = `${(100 * (pixel[1] + 0.5)) / height}%`;
}

/** @param {MouseEvent} event @returns {Pair | undefined} */
function pixelUnder(event) {
  const box = canvas.getBoundingClientRect();
  const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  return x >= 0 && x < 1 && y >= 0 && y < 1 ? [Math.floor(x * canvas.width), Math.floor(y * canvas.height)] : undefined;
}

/** @param {Event} event */
const isOnPicture = (event) => event.target === canvas || event.target === viewport;

viewport.onpointerdown = (event) => {
  if (!isOnPicture(event)) return;
  const pixel = pixelUnder(event);
  /** @param {number} x @param {number} y */
  const move = (x, y) => {
    const { orbit } = adjustments;
    viewport.classList.add("dragging");
    if (event.button === 2 || event.ctrlKey) return hooks.turnLight(x * DEGREES_PER_PIXEL, -y * DEGREES_PER_PIXEL);
    if (event.button === 1 || event.shiftKey) {
      const pace = 2 ** -orbit.zoom / picture.clientHeight;
      orbit.pan = [orbit.pan[0] - x * pace, orbit.pan[1] + y * pace];
    } else {
      orbit.yaw += x * DEGREES_PER_PIXEL;
      orbit.pitch = clamp(orbit.pitch + y * DEGREES_PER_PIXEL, -STEEPEST - hooks.pitch, STEEPEST - hooks.pitch);
    }
    changed();
  };
  drag(event, move, (hasMoved) => {
    viewport.classList.remove("dragging");
    const isWhole = String([canvas.width, canvas.height]) === String(adjustments.setting.size);
    if (!hasMoved && event.button === 0 && pixel && isWhole) hooks.pick(pixel);
  });
};

viewport.onpointermove = (event) => {
  const pixel = event.buttons === 0 && isOnPicture(event) ? pixelUnder(event) : undefined;
  if (!pixel || !shown) return fill(part("hover"));
  const first = 4 * (pixel[1] * shown.width + pixel[0]);
  const color = [...shown.data.subarray(first, first + 3)];
  fill(part("hover"), `${pixel.join(", ")}\u2003`, chip(color), color.join(" "));
};

viewport.onpointerleave = () => fill(part("hover"));
viewport.oncontextmenu = (event) => !isOnPicture(event);

/** @param {WheelEvent} event */
function zoom(event) {
  if (!isOnPicture(event)) return;
  event.preventDefault();
  adjustments.orbit.zoom = clamp(adjustments.orbit.zoom - clamp(event.deltaY, -120, 120) / 600, -8, 8);
  changed();
}

viewport.addEventListener("wheel", zoom, { passive: false });

new ResizeObserver(() => {
  layOut();
  clearTimeout(resizeTimer);
  resizeTimer = window.setTimeout(() => chosenSize && chooseSize(chosenSize), RESIZE_MILLISECONDS);
}).observe(viewport);
