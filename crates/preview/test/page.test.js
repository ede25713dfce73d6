// Uses the page in headless Chromium, as a shader's author would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { FLAGS, include, png, preview, SHADER, shadelab } from "./fixture.js";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) ?? "chromium",
});
after(() => browser.close());

const ORANGE = [255, 102, 0];
const PATIENCE_MILLISECONDS = 30_000;

/** Waits until something is as expected. @template T @param {() => Promise<T>} read @param {T} expected */
async function becomes(read, expected) {
  const end = Date.now() + PATIENCE_MILLISECONDS;
  while (Date.now() < end && !isDeepStrictEqual(await read(), expected)) await sleep(20);
  assert.deepEqual(await read(), expected);
}

/** @param {Parameters<typeof preview>} settings */
async function open(...settings) {
  const [served, page] = [await preview(...settings), await browser.newPage()];
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  settings[0].after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(served.url.href);
  /** The picture's own pixel, or nothing before there is a picture. */
  const pixel = (x = 48, y = 32) =>
    page
      .locator("canvas")
      .evaluate(
        (/** @type {HTMLCanvasElement} */ canvas, at) =>
          canvas.width > 0 ? [...(canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data ?? [])].slice(0, 3) : [],
        { x, y },
      );
  /** @param {number[]} color */
  const shows = (color) => becomes(pixel, color);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  return { ...served, page, pixel, shows, press };
}

test("the picture follows saves, and stays while the shader is broken", async (context) => {
  const files = { "texture.png": png([255, 255, 255]) };
  const { page, folder, save, shows } = await open(context, files, ["--set", "_MainTex=texture.png"]);
  await shows(ORANGE);
  save("flat.shader", SHADER.replace("(1, 0.4, 0, 1)", "(0, 0.4, 1, 1)"));
  await shows([0, 102, 255]);
  // Many editors write a new file, and then put it in the old one's place.
  save("draft", include("color.bgra"));
  renameSync(join(folder, "draft"), join(folder, "shade.cginc"));
  await shows(ORANGE);
  save("texture.png", png([255, 0, 255]));
  await shows([255, 0, 0]);

  save("shade.cginc", include("colour"));
  await page.getByRole("alert").getByText("shade.cginc:2:12").waitFor();
  assert.equal(await page.getByRole("status").innerText(), "1 error");
  await shows([255, 0, 0]);
  save("shade.cginc", '#include "later.cginc"');
  await page.getByRole("alert").getByText("include-not-found").waitFor();
  save("later.cginc", include("color.gbra"));
  await shows([0, 255, 0]);
  await page.getByRole("alert").waitFor({ state: "hidden" });
});

test("a shader that is broken from the start is shown once it is mended", async (context) => {
  const { page, save, shows } = await open(context, { "flat.shader": "Shader {" });
  await page.getByRole("alert").getByText("shaderlab-syntax").first().waitFor();
  save("flat.shader", SHADER);
  await shows(ORANGE);
  await page.getByRole("slider", { name: "Level" }).waitFor();
});

test("stepping before there are draws leaves the frame view working", async (context) => {
  const { page, save, press } = await open(context, { "flat.shader": "Shader {" });
  await page.getByRole("alert").getByText("shaderlab-syntax").first().waitFor();
  await press("Frame");
  await page.keyboard.press("ArrowDown");
  save("flat.shader", SHADER);
  await page.getByRole("region", { name: "Frame" }).getByRole("button", { name: /Flat/ }).last().waitFor();
});

test("the inspector's controls change the picture, and outlast a save", async (context) => {
  const { page, save, shows, press } = await open(context);
  await page.getByRole("heading", { name: "Test/<b>Flat</b>" }).waitFor();
  await page.getByRole("heading", { name: "Surface" }).waitFor();
  assert.equal(await page.getByText("Secret").count(), 0);
  // The slider's power is 2.
  await page.getByRole("slider", { name: "Level" }).fill("0.8");
  await shows([163, 65, 0]);
  await page.getByRole("checkbox", { name: "Add blue" }).check();
  await shows([163, 65, 255]);
  save("shade.cginc", include("color * 2"));
  await shows([255, 131, 255]);
  await page.getByRole("checkbox", { name: "INVERT" }).check();
  await shows([0, 124, 0]);
  await press("Reset Add blue");
  await page.getByLabel("Colour", { exact: true }).fill("#0000ff");
  await shows([255, 255, 0]);
});

test("a dropped picture fills its slot, and the downloads give the same picture", async (context) => {
  const metas = { "flat.shader.meta": `fileFormatVersion: 2\nguid: ${"1".repeat(32)}\n` };
  const { page, folder, save, shows, press, pixel } = await open(context, metas);
  await shows(ORANGE);
  await page.getByRole("checkbox", { name: "Add blue" }).check();
  await page.getByLabel("Level value").fill("0.6");
  /** Draws what a button downloads. @param {string} name @param {string[]} flags */
  const rendered = async (name, flags) => {
    const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    execFileSync(shadelab, ["render", download.suggestedFilename(), "-o", "out.png", ...flags], { cwd: folder });
    const { data, width } = PNG.sync.read(readFileSync(join(folder, "out.png")));
    return (x = 48, y = 32) => [...data.subarray(4 * (y * width + x)).subarray(0, 3)];
  };
  assert.deepEqual((await rendered("Download .mat", FLAGS))(), [153, 61, 255]);

  const picture = png([0, 255, 255]);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "cyan.png"));
      return transfer;
    },
    [...picture],
  );
  await page.getByRole("button", { name: "Texture picture" }).dispatchEvent("drop", { dataTransfer });
  await shows([0, 61, 255]);
  await page.getByRole("button", { name: "Texture picture" }).locator("img").waitFor();

  // From above, the top of the picture is no longer sky.
  const sky = await pixel(2, 2);
  await page.locator("canvas").hover();
  await page.mouse.down();
  await page.mouse.move(500, 500);
  await page.mouse.up();
  await becomes(async () => isDeepStrictEqual(await pixel(2, 2), sky), false);
  save("cyan.png", picture);
  const scene = await rendered("Download scene", []);
  assert.deepEqual(scene(), [0, 61, 255]);
  const isFloor = await pixel(2, 2).then((floor) =>
    floor.every((level, at) => Math.abs(level - (scene(2, 2)[at] ?? 0)) < 16),
  );
  assert.ok(isFloor, "the scene file has the camera where it was moved");
});

test("a click tells how a pixel came about", async (context) => {
  const { page, save, shows, press } = await open(context);
  await shows(ORANGE);
  await page.locator("canvas").click();
  const panel = page.getByRole("region", { name: "Pixel" });
  await panel.getByText("RGBA 255 102 0 255").waitFor();
  await panel.getByText("color = (1, 0.4, 0, 1)").waitFor();
  assert.deepEqual([...new Set(await panel.locator(".fate").allInnerTexts())], ["written", "depth"]);
  await panel.locator("summary", { hasText: /^shade\(\)/ }).click();
  await panel.getByText("result = (1, 0.4, 0, 1)").nth(1).waitFor();

  save("shade.cginc", include("sqrt(color - 0.5)"));
  await panel.getByText("color = (0.70711, NaN, NaN, 0.70711)").waitFor();
  await press("Find NaN");
  await panel.getByText("shade.cginc:2:12").waitFor();
});

test("the frame view steps through draws and buffers", async (context) => {
  const lit = SHADER.replace(/}$/, 'Fallback "VertexLit" }');
  const { page, shows, press, pixel } = await open(context, { "flat.shader": lit });
  await shows(ORANGE);
  const sky = await pixel(2, 2);
  await press("Frame");
  const panel = page.getByRole("region", { name: "Frame" });
  await panel.getByRole("heading", { name: "shadow map" }).waitFor();
  await panel.getByRole("button", { name: /Flat/ }).last().click();
  // The sky has not been drawn yet, so the camera's blue shows.
  await becomes(() => pixel(2, 2), [49, 77, 121]);
  await press("Stencil");
  await panel.locator("dd", { hasText: /0\s+7/ }).waitFor();
  await becomes(() => pixel(2, 2), [0, 0, 0]);
  await press("Material");
  await becomes(() => pixel(2, 2), sky);
});
