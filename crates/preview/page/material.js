// The material inspector. The server has chosen each property's control.

import { button, checkbox, colorFields, menu, numberField, row, scrubs, slider, vectorFields } from "./controls.js";
import { div, element, fill, part, span } from "./dom.js";
import { reportFailure } from "./messages.js";
import { adjustments, ask, changed, dictionary, redescribe, sendPicture } from "./server.js";

/** @import { Description, Material, MaterialEdit, NumberProperty, Property, TextureProperty } from "../protocol.js" */
/** @import { Child } from "./dom.js" */

/** The file names of the pictures that have been dropped, by their numbers. @type {Map<number, string>} */
const droppedNames = new Map();

export let chosenMaterial = "";

/** @param {Description} description */
export function showMaterial({ materials, material }) {
  if (!material) return fill(part("material"), element("p", { className: "muted" }, "There is no material to edit."));
  chosenMaterial = material.name;
  adjustments.materials[material.name] ??= { numbers: dictionary(), textures: dictionary(), keywords: dictionary() };
  const edit = /** @type {MaterialEdit} */ (adjustments.materials[material.name]);
  /** @param {string} name */
  const choose = (name) => {
    chosenMaterial = name;
    redescribe();
  };
  const chooser = menu(
    "Material",
    materials.map((name) => [name, name]),
    material.name,
    choose,
  );
  const note = `Its editor, ${material.custom_editor}, runs only in Unity. These are the plain controls.`;
  const lines = material.properties.flatMap((property) => {
    const line = property.control === "texture" ? textureRow(material, property, edit) : numberRow(property, edit);
    line.disabled = property.read_only;
    return [...property.decorators.map(decorator), line];
  });
  fill(
    part("material"),
    materials.length > 1 && div("row", span("label", "Material"), chooser),
    element("h2", {}, material.shader),
    material.custom_editor && element("p", { className: "muted" }, note),
    ...lines,
    lines.length === 0 && element("p", { className: "muted" }, "This shader has no properties to edit."),
    material.keywords.length > 0 && element("h2", { className: "ruled" }, "Keywords"),
    ...material.keywords.map((keyword) => keywordRow(keyword, edit)),
    element("h2", { className: "ruled" }, "Advanced"),
    queueRow(material, edit),
  );
}

/** @param {Property["decorators"][number]} own */
function decorator(own) {
  if ("header" in own) return element("h2", {}, own.header);
  const gap = div("space");
  gap.style.height = `${own.space}px`;
  return gap;
}

/** @param {Property} property @param {Child[]} more */
function label(property, ...more) {
  const isTexture = property.control === "texture";
  const badges = [
    "hdr" in property && property.hdr && "HDR",
    property.gamma && "Gamma",
    isTexture && property.normal && "Normal",
    isTexture && property.dimension !== "2D" && property.dimension,
    property.read_only && "Read only",
  ];
  const title = [...property.attributes, property.name].join(" ");
  const text = [property.label || property.name, ...badges.map((own) => own && span("badge", own))];
  return element("span", { className: "label", title }, ...text, ...more);
}

/** Whether some edits have a name, and the way to drop it. @param {Record<string, unknown>} edits @param {string} name */
function entry(edits, name) {
  const reset = () => {
    delete edits[name];
    changed();
  };
  return { isChanged: () => name in edits, reset };
}

/** @param {NumberProperty} property @param {MaterialEdit} edit */
function numberRow(property, edit) {
  const name = property.label || property.name;
  if (edit.numbers[property.name]?.length !== property.value.length) delete edit.numbers[property.name];
  return row(name, entry(edit.numbers, property.name), (touched) => {
    const [values, text] = [edit.numbers[property.name] ?? property.value, label(property)];
    /** @param {number[]} all */
    const setAll = (all) => {
      edit.numbers[property.name] = all;
      touched();
      changed();
    };
    const [value = 0] = values;
    /** @param {number} own */
    const set = (own) => setAll([own]);
    switch (property.control) {
      case "slider":
        return [text, slider(name, value, property, set)];
      case "toggle":
        return [text, checkbox(name, value !== 0, (isOn) => set(Number(isOn)))];
      case "enum":
        return [
          text,
          menu(
            name,
            property.options.map((own) => [own.label, own.value]),
            value,
            set,
          ),
        ];
      case "color":
        return [text, ...colorFields(name, values, setAll, property.hdr)];
      case "vector":
        return [text, vectorFields(name, values, setAll)];
      default: {
        const field = numberField(name, value, set, property.integer);
        return [scrubs(text, field), field];
      }
    }
  });
}

/** @param {Material} material @param {TextureProperty} property @param {MaterialEdit} edit */
function textureRow(material, property, edit) {
  const name = property.label || property.name;
  /** @param {MaterialEdit["textures"][string]} change */
  const set = (change) => {
    edit.textures[property.name] = { ...edit.textures[property.name], ...change };
    changed();
  };
  /** @param {File | undefined} file */
  const take = async (file) => {
    const picture = file ? await sendPicture(file) : 0;
    if (file) droppedNames.set(picture, file.name);
    set({ picture });
    line.rebuild();
  };
  /** @param {() => void} touched */
  const build = (touched) => {
    const own = edit.textures[property.name] ?? {};
    const picture = own.picture === undefined ? property.picture : droppedNames.get(own.picture);
    /** @param {"tiling" | "offset"} key @param {string} text */
    const pair = (key, text) => {
      const fields = vectorFields(`${name} ${key}`, own[key] ?? property[key], (values) => {
        set({ [key]: values });
        touched();
      });
      return property.has_tiling && div("tiling", span("minor", text), fields);
    };
    const chooser = element("input", { type: "file", hidden: true, ariaLabel: `${name} file` });
    chooser.onchange = () => chooser.files?.[0] && take(chooser.files[0]).catch(reportFailure);
    const hint = {
      className: "well",
      title: "Drop a picture here, or click to choose one",
      ariaLabel: `${name} picture`,
    };
    const well = button(picture ? "" : property.default || "none", () => chooser.click(), hint);
    if (picture) showThumbnail(well, material, property).catch(reportFailure);
    const clear = picture && button("×", () => take(undefined), { className: "clear", ariaLabel: `Clear ${name}` });
    const about = [
      label(property, picture && span("file", picture)),
      pair("tiling", "Tiling"),
      pair("offset", "Offset"),
    ];
    return [div("about", ...about), div(property.has_tiling ? "slot large" : "slot", well, clear, chooser)];
  };
  const line = row(name, entry(edit.textures, property.name), build, "texture");
  if (property.read_only) return line;
  line.ondragover = () => line.classList.add("dropping");
  line.ondragleave = () => line.classList.remove("dropping");
  line.ondrop = (event) => {
    line.classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (file) take(file).catch(reportFailure);
  };
  return line;
}

/** @param {HTMLElement} well @param {Material} material @param {TextureProperty} property */
async function showThumbnail(well, material, property) {
  const { answer, picture } = await ask("thumbnail", { material: material.name, property: property.name });
  if (!answer) return fill(well, "set");
  const image = element("img", { alt: "", src: URL.createObjectURL(new Blob([picture], { type: "image/png" })) });
  image.onload = () => URL.revokeObjectURL(image.src);
  fill(well, image);
}

/** @param {Material["keywords"][number]} keyword @param {MaterialEdit} edit */
function keywordRow({ name, enabled }, edit) {
  /** @param {() => void} touched */
  const build = (touched) => [
    span("label mono", name),
    checkbox(name, edit.keywords[name] ?? enabled, (isOn) => {
      if (isOn === enabled) delete edit.keywords[name];
      else edit.keywords[name] = isOn;
      touched();
      changed();
    }),
  ];
  return row(name, entry(edit.keywords, name), build, "wide");
}

/** @param {Material} material @param {MaterialEdit} edit */
function queueRow(material, edit) {
  /** @param {number | undefined} queue */
  const set = (queue) => {
    edit.queue = queue === undefined ? undefined : Math.min(Math.max(queue, -1), 5000);
    changed();
  };
  const state = { isChanged: () => edit.queue !== undefined, reset: () => set(undefined) };
  return row("Render Queue", state, (touched) => {
    /** @param {number} queue */
    const take = (queue) => {
      set(queue);
      touched();
    };
    return [span("label", "Render Queue"), numberField("Render Queue", edit.queue ?? material.queue, take, true)];
  });
}

// A picture that misses its slot must not take the page's place.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.preventDefault());
