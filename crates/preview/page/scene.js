// The toolbar and the scene panel: mesh, path, light and picture.

import { button, checkbox, colorFields, menu, row, segments, slider } from "./controls.js";
import { clamp, element, fill, part, span } from "./dom.js";
import { adjustments, changed, redescribe } from "./server.js";
import { chooseSize, chosenSize, resetView } from "./viewport.js";

/** @import { Description, Light } from "../protocol.js" */
/** @import { Child } from "./dom.js" */

const MESHES = ["sphere", "cube", "cylinder", "capsule", "plane", "quad"];
const SIZES = ["256x256", "512x512", "800x600", "1280x720", "1920x1080"];

/** The input's own light. @type {Light | null} */
let ownLight = null;
let showDirection = () => {};

/** @param {string[]} words @returns {[string, string][]} */
const options = (words) => words.map((word) => [word.charAt(0).toUpperCase() + word.slice(1), word]);

/** @param {Description} description */
export function showScene(description) {
  const { setting } = adjustments;
  /** @param {Partial<typeof setting>} change */
  const reopen = (change) => {
    Object.assign(setting, change);
    redescribe();
  };
  const meshes = options(description.has_model ? ["model", ...MESHES] : MESHES);
  /** @param {string} mesh */
  const chooseMesh = (mesh) => reopen({ mesh: mesh === "model" ? undefined : mesh });
  /** @param {string} path */
  const choosePath = (path) => {
    adjustments.path = path;
    changed();
  };
  fill(
    part("toolbar"),
    description.mesh && segments("Mesh", meshes, description.mesh, chooseMesh),
    span("gap"),
    segments("Path", options(["forward", "deferred", "vertex"]), adjustments.path ?? description.path, choosePath),
    button("Reset view", resetView, { title: "F" }),
  );

  /** @param {string} text @param {Child} control */
  const plain = (text, control) => element("div", { className: "row" }, span("label", text), control);
  const sizes = new Set([...SIZES, description.size?.join("x") ?? "512x512"]);
  /** @type {[string, string][]} */
  const sizeOptions = [...sizes].map((size) => [size.replace("x", " × "), size]);
  /** @type {[string, number][]} */
  const samples = [1, 2, 4, 8].map((count) => [count === 1 ? "Off" : `${count}×`, count]);
  /** @param {number} msaa */
  const chooseSamples = (msaa) => {
    adjustments.msaa = msaa;
    changed();
  };
  const spaces = options(["linear", "gamma"]);
  /** @param {boolean} isOn */
  const chooseDemo = (isOn) => reopen({ demo_textures: isOn });
  ownLight = description.light;
  fill(
    part("scene"),
    element("h2", {}, "Light"),
    ...(ownLight ? lightRows(ownLight) : [element("p", { className: "muted" }, "This scene has no light.")]),
    element("h2", { className: "ruled" }, "Picture"),
    plain("Size", menu("Size", [["Fit the window", "fit"], ...sizeOptions], chosenSize ?? "fit", chooseSize)),
    plain("MSAA", segments("MSAA", samples, adjustments.msaa ?? description.msaa, chooseSamples)),
    plain(
      "Colour space",
      segments("Colour space", spaces, description.color_space, (color_space) => reopen({ color_space })),
    ),
    description.demo_textures !== null &&
      plain("Demo textures", checkbox("Demo textures", setting.demo_textures ?? description.demo_textures, chooseDemo)),
  );
}

/** @param {Light} own */
function lightRows(own) {
  /**
   * @template {keyof Light} Key
   * @param {string} text @param {Key} key
   * @param {(value: Light[Key], set: (value: Light[Key]) => void) => Child[]} controls
   */
  const line = (text, key, controls) => {
    const { light } = adjustments;
    const reset = () => {
      delete light[key];
      changed();
    };
    return row(text, { isChanged: () => key in light, reset }, (touched) => [
      span("label", text),
      ...controls({ ...own, ...light }[key], (value) => {
        light[key] = value;
        touched();
        changed();
      }),
    ]);
  };
  const direction = line("Elevation", "rotation", ([elevation, bearing], set) => {
    const now = () => adjustments.light.rotation ?? own.rotation;
    return [
      slider("Elevation", elevation, { min: -90, max: 90 }, (value) => set([value, now()[1]])),
      span("label", "Bearing"),
      slider("Bearing", bearing, { min: -180, max: 180 }, (value) => set([now()[0], value])),
    ];
  });
  showDirection = direction.rebuild;
  return [
    direction,
    line("Colour", "color", (value, set) => colorFields("Light colour", value, set)),
    line("Intensity", "intensity", (value, set) => [slider("Intensity", value, { min: 0, max: 4, open: true }, set)]),
    line("Shadows", "shadows", (value, set) => [segments("Shadows", options(["none", "hard", "soft"]), value, set)]),
  ];
}

/** Moves the light by some degrees. @param {number} rightwards @param {number} upwards */
export function turnLight(rightwards, upwards) {
  if (!ownLight) return;
  const [elevation, bearing] = adjustments.light.rotation ?? ownLight.rotation;
  const turned = ((((bearing - rightwards + 180) % 360) + 360) % 360) - 180;
  adjustments.light.rotation = [Number(clamp(elevation + upwards, -90, 90).toFixed(1)), Number(turned.toFixed(1))];
  showDirection();
  changed();
}
