// A preview of some files in a folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";

export const shadelab = process.env.SHADELAB ?? join(import.meta.dirname, "../../../target/debug/shadelab");

/** In gamma space, where a byte is 255 times what the shader gives. */
export const FLAGS = ["--color-space", "gamma", "--size", "96x64"];

/** Its colour is `_Color` times `_Level` times `_MainTex`, through `shade` of `shade.cginc`. */
export const SHADER = `Shader "Test/<b>Flat</b>" {
    Properties {
        [Header(Surface)] _Color ("Colour", Color) = (1, 0.4, 0, 1)
        [PowerSlider(2)] _Level ("Level", Range(0, 1)) = 1
        _MainTex ("Texture", 2D) = "white" {}
        [Space] [Toggle] _Blue ("Add blue", Float) = 0
        [HideInInspector] _Secret ("Secret", Float) = 0
    }
    SubShader { Pass {
        Stencil { Ref 7 Pass Replace }
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma shader_feature _BLUE_ON
        #pragma shader_feature INVERT
        #include "shade.cginc"
        float4 _Color;
        float _Level;
        sampler2D _MainTex;
        float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
        float4 frag() : SV_Target {
            float4 color = shade(_Color * tex2D(_MainTex, 0) * _Level);
            #ifdef _BLUE_ON
            color.b = 1;
            #endif
            #ifdef INVERT
            color = 1 - color;
            #endif
            return color;
        }
        ENDCG
    } }
}`;

/** @param {string} expression */
export const include = (expression) => `float4 shade(float4 color) {\n    return ${expression};\n}\n`;

/** A PNG of one pixel. @param {number[]} color */
export function png(color) {
  const picture = new PNG({ width: 1, height: 1 });
  picture.data.set([...color, 255]);
  return PNG.sync.write(picture);
}

/**
 * Starts a preview of `flat.shader`, which ends with the test.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string | Buffer>} files @param {string[]} flags
 */
export async function preview(context, files = {}, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), "shadelab-preview-"));
  /** @param {string} name @param {string | Buffer} content */
  const save = (name, content) => writeFileSync(join(folder, name), content);
  const all = { "flat.shader": SHADER, "shade.cginc": include("color"), ...files };
  for (const [name, content] of Object.entries(all)) save(name, content);
  const server = spawn(shadelab, ["preview", "flat.shader", "--port", "0", ...FLAGS, ...flags], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  context.after(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const [printed] = await Promise.race([once(server.stdout, "data"), once(server.stdout, "end")]);
  if (!printed) throw new Error("the preview ended before it gave its address");
  return { folder, save, url: new URL(/http\S+/.exec(String(printed))?.[0] ?? "") };
}
