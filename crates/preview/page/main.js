// Ties the panels to the server: draws when something changes, and waits for files to be saved.

import { button, press } from "./controls.js";
import { drag, element, fill, part } from "./dom.js";
import { choice, showFrame, stepDraws } from "./frame.js";
import { chosenMaterial, showMaterial } from "./material.js";
import { notify, reportFailure, showDiagnostics, showState } from "./messages.js";
import { pickPixel, refreshPixel } from "./pixel.js";
import { showScene, turnLight } from "./scene.js";
import { ask, events, nextVersion, oneAtATime, put } from "./server.js";
import { isPlaying, play, setTime, tick } from "./time.js";
import { chooseSize, chosenSize, hooks, resetView, showPicture } from "./viewport.js";

/** @import { Answers, Reply } from "../protocol.js" */

const PANELS = ["Material", "Scene", "Frame", "Pixel"];
/** A pixel's history is slower than a frame, so it waits until the picture has been still for this long. */
const STILL_MILLISECONDS = 150;
const RETRY_MILLISECONDS = 1000;

let [hasDrawn, isDescribed, stillTimer, nextFrame] = [false, false, 0, 0];
/** What the panels were last filled from. Filling them again takes the focus from a field. */
let described = "";

/** The showing of the picture that was asked for last. The server draws the next one meanwhile. */
let showing = Promise.resolve();

const draw = oneAtATime(async () => {
  tick();
  const { reply } = await (part("frame").hidden ? put("frame") : put("buffer", choice));
  await showing;
  showing = reply.then(show).catch(reportFailure);
}, reportFailure);

/** @param {Reply<Answers["frame"]> | Reply<Answers["buffer"]>} reply */
function show({ answer, diagnostics, picture, milliseconds }) {
  showDiagnostics(diagnostics);
  if (!answer) return;
  if ("draws" in answer) {
    showFrame(answer);
    if (answer.view) showPicture(picture, answer.view.size);
  } else {
    showPicture(picture, answer.size);
    fill(part("timing"), `${answer.size.join(" × ")} · ${milliseconds.toFixed(0)} ms`);
    if (!hasDrawn && answer.animated) play(true);
    hasDrawn = true;
  }
  clearTimeout(stillTimer);
  stillTimer = window.setTimeout(refreshPixel, STILL_MILLISECONDS);
  cancelAnimationFrame(nextFrame);
  if (isPlaying()) nextFrame = requestAnimationFrame(draw);
}

/** If the input has errors, the panels stay as they are. */
async function describe() {
  const { answer } = await ask("description", { material: chosenMaterial });
  if (!answer) return chooseSize(chosenSize ?? "fit");
  if (!isDescribed) {
    isDescribed = true;
    setTime(answer.time);
    chooseSize(answer.size?.join("x") ?? "fit");
  }
  // A picture may have been saved, so thumbnails are fetched again.
  const hasPictures = answer.material?.properties.some((own) => own.control === "texture" && own.picture);
  if (JSON.stringify(answer) === described && !hasPictures) return;
  described = JSON.stringify(answer);
  document.title = `${answer.name} · shadelab`;
  fill(part("name"), answer.name);
  part("save-material").toggleAttribute("disabled", !answer.material);
  part("save-scene").toggleAttribute("disabled", !answer.has_scene_file);
  hooks.pitch = answer.pitch;
  showScene(answer);
  showMaterial(answer);
}

const refresh = oneAtATime(async () => {
  // The picture comes first, and the server answers in turn.
  if (isDescribed) await draw();
  await describe();
  if (!hasDrawn) draw();
}, reportFailure);

async function watch() {
  let known = -1;
  for (;;) {
    // No count is this high, so the first answer comes at once.
    const version = await nextVersion(known < 0 ? 2 ** 32 - 1 : known).catch(() => -1);
    if (version < 0) {
      showState("offline", "Not connected");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    } else if (version !== known) {
      refresh();
    }
    known = version;
  }
}

/** @param {"material-file" | "scene-file"} kind */
async function download(kind) {
  const { answer } = await ask(kind, { material: chosenMaterial });
  if (!answer) return notify("There is nothing to download until the errors are mended.");
  const link = element("a", { href: URL.createObjectURL(new Blob([answer.text])), download: answer.name });
  link.click();
  URL.revokeObjectURL(link.href);
  if (answer.notes.length > 0) notify(answer.notes.join("\n").replaceAll("`", ""));
}

const tabs = PANELS.map((name) => button(name, () => open(name)));

/** @param {string} name */
function open(name) {
  const showedBuffer = !part("frame").hidden;
  press(tabs, tabs[PANELS.indexOf(name)]);
  for (const panel of PANELS) part(panel.toLowerCase()).hidden = panel !== name;
  if (name === "Frame") play(false);
  if (showedBuffer !== (name === "Frame")) draw();
  refreshPixel();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || (event.target instanceof Element && event.target.matches("input, select")))
    return;
  const steps = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (steps && !part("frame").hidden) stepDraws(steps);
  else if (event.key === " " && event.target === document.body) play(!isPlaying());
  else if (event.key === "f") resetView();
  else return;
  event.preventDefault();
});

part("divider").onpointerdown = (event) => {
  let width = part("tabs").offsetWidth;
  drag(event, (x) => {
    width -= x;
    document.body.style.setProperty("--panel-width", `${width}px`);
  });
};

hooks.turnLight = turnLight;
hooks.pick = (pixel) => {
  pickPixel(pixel);
  open("Pixel");
};
events.addEventListener("change", draw);
events.addEventListener("describe", refresh);
part("save-material").onclick = () => download("material-file").catch(reportFailure);
part("save-scene").onclick = () => download("scene-file").catch(reportFailure);
fill(part("tabs"), ...tabs);
open("Material");
watch();
