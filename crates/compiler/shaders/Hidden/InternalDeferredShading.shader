// Adds one light to the surfaces in the G-buffer. The second pass decodes the sum for a camera without HDR.
// The deferred path is never drawn in stereo.
// shadelab: allow-file(missing-stereo)
Shader "Hidden/Internal-DeferredShading" {
    SubShader {
        ZTest Always ZWrite Off Cull Off

        Pass {
            Blend One One

            CGPROGRAM
            #pragma vertex vert_deferred
            #pragma fragment addLight
            #pragma target 3.0
            #pragma multi_compile_lightpass
            #pragma multi_compile _ UNITY_HDR_ON
            #include "shadelab/builtin/DeferredPass.cginc"

            half4 addLight(unity_v2f_deferred pixel) : SV_Target {
                Lit lit = locatePixel(pixel);
                // Most of the rectangle round a light is out of its reach.
                half4 light = half4(0, 0, 0, 1);
                [branch] if (any(lit.lamp.color)) light = shade(withSurface(lit), 0);
                return encodeLight(light);
            }
            ENDCG
        }

        Pass {
            CGPROGRAM
            #pragma vertex spread
            #pragma fragment decode
            #include "shadelab/builtin/ScreenPass.cginc"

            sampler2D _LightBuffer;

            half4 decode(Spread pixel) : SV_Target { return -log2(tex2D(_LightBuffer, pixel.uv)); }
            ENDCG
        }
    }
}
