// What the user has adjusted, and the questions that are sent with it.

/** @import { Adjustments, Answers, Reply } from "../protocol.js" */

/** @returns {Adjustments["orbit"]} */
export const restingOrbit = () => ({ yaw: 0, pitch: 0, zoom: 0, pan: [0, 0] });

/** Names come from shaders, and may be such as `constructor`. */
export const dictionary = () => Object.create(null);

/** @type {Adjustments} */
export const adjustments = { setting: {}, orbit: restingOrbit(), light: {}, materials: dictionary() };

/** `change` when the picture must be drawn again, and `describe` when the panels must be filled again too. */
export const events = new EventTarget();

export const changed = () => void events.dispatchEvent(new Event("change"));

export const redescribe = () => void events.dispatchEvent(new Event("describe"));

/** @param {string} path @param {Record<string, string | number | boolean>} query @param {BodyInit} [body] */
async function request(path, query, body) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`${path}?${search}`, body === undefined ? {} : { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Ends when the server has its answer, and so is free for the next question. The answer is then still on its way.
 * @template {keyof Answers} Question
 * @param {Question} question @param {Record<string, string | number | boolean>} query
 * @returns {Promise<{ reply: Promise<Reply<Answers[Question]>> }>}
 */
export async function put(question, query = {}) {
  const response = await request(question, query, JSON.stringify(adjustments));
  const reply = response.arrayBuffer().then((bytes) => {
    const length = new DataView(bytes).getUint32(0, true);
    const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
    return { ...head, picture: new Uint8ClampedArray(bytes, 4 + length) };
  });
  return { reply };
}

/**
 * @template {keyof Answers} Question
 * @param {Question} question @param {Record<string, string | number | boolean>} query
 */
export async function ask(question, query = {}) {
  return (await put(question, query)).reply;
}

/** Gives the number that the server knows it by. @param {File} file */
export async function sendPicture(file) {
  return Number(await (await request("picture", { name: file.name }, file)).text());
}

/** How often the files have changed, once that is not `known` or a while has passed. @param {number} known */
export async function nextVersion(known) {
  return Number(await (await request("version", { known })).text());
}

/**
 * Work that is never under way twice. However often it is asked for meanwhile, it then runs once more.
 * @param {() => Promise<void>} work @param {(error: unknown) => void} fail
 */
export function oneAtATime(work, fail) {
  let [isWanted, isRunning] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(fail);
    }
    isRunning = false;
  };
}
