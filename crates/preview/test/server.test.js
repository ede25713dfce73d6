// Whom the server answers, and with what.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { preview } from "./fixture.js";

/**
 * The status of a request that is sent as it is written.
 * @param {URL} url @param {string} path @param {Record<string, string>} headers @param {string} [body]
 */
async function status({ hostname, port }, path, headers = {}, body) {
  const sent = request({ hostname, port, path, headers, method: body === undefined ? "GET" : "POST" });
  const [response] = await once(sent.end(body), "response");
  response.resume();
  return response.statusCode;
}

test("it listens on the loopback address, and answers only its own page", async (context) => {
  const { url } = await preview(context);
  assert.equal(url.hostname, "127.0.0.1");
  assert.equal(await status(url, "/"), 200);
  assert.equal(await status(url, "/frame", { origin: url.origin }, "{}"), 200);
  assert.equal(await status(url, "/", { host: `localhost:${url.port}` }), 200);
  /** @type {Record<string, string>[]} */
  const strangers = [
    { host: `other.test:${url.port}` },
    { host: "localhost.other.test" },
    { origin: "http://other.test" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ];
  for (const headers of strangers) {
    assert.deepEqual([await status(url, "/main.js", headers), await status(url, "/frame", headers, "{}")], [403, 403]);
  }
});

test("no request names a file", async (context) => {
  const { url, folder } = await preview(context, { "secret.js": "secret" });
  for (const path of ["/flat.shader", "/secret.js", `/${folder}/secret.js`, "/../test/fixture.js", "/..%2fsecret.js"]) {
    assert.equal(await status(url, path), 404, path);
  }
  assert.equal(await status(url, "/frame", {}, '{ "setting": { "mesh": "model.obj" } }'), 400);
});

test("what makes no sense is refused, and the server carries on", async (context) => {
  const { url } = await preview(context);
  for (const body of [
    "",
    "{",
    '{ "msaa": 3 }',
    '{ "setting": { "size": [0, 1] } }',
    '{ "setting": { "size": [4097, 1] } }',
    '{ "time": 1e99 }',
    '{ "a": 1 }',
  ]) {
    assert.equal(await status(url, "/frame", {}, body), 400, body);
  }
  assert.equal(await status(url, "/picture?name=a.png", {}, "no picture"), 400);
  assert.equal(await status(url, "/pixel?x=-1&y=0", {}, "{}"), 400);
  assert.equal(await status(url, "/pixel?x=9999&y=0", {}, "{}"), 200);
  assert.equal(await status(url, "/frame", {}, "{}"), 200);
});
