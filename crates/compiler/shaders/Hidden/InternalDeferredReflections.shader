// Adds what the surfaces in the G-buffer mirror of one reflection probe, or of the default reflection.
// The deferred path is never drawn in stereo.
// shadelab: allow-file(missing-stereo)
Shader "Hidden/Internal-DeferredReflections" {
    SubShader {
        Pass {
            ZTest Always ZWrite Off Cull Off
            Blend One One

            CGPROGRAM
            #pragma vertex vert_deferred
            #pragma fragment addReflection
            #pragma target 3.0
            #pragma multi_compile _ UNITY_HDR_ON
            #include "shadelab/builtin/DeferredPass.cginc"

            // The low and high corner of each probe in view, strongest first, with its blend distance.
            float4 _ProbeBoxes[128];
            // Which of them this draw is for, and how many there are. The default reflection comes after them all.
            int2 _ProbeRank;

            float coverage(int probe, float3 at) {
                float4 low = _ProbeBoxes[2 * probe], high = _ProbeBoxes[2 * probe + 1];
                return saturate(1 - length(max(max(low.xyz - at, at - high.xyz), 0)) / max(low.w, 1e-6));
            }

            float share(float3 at) {
                float left = _ProbeRank.x < _ProbeRank.y ? coverage(_ProbeRank.x, at) : 1;
                for (int stronger = 0; stronger < _ProbeRank.x; stronger++) left *= 1 - coverage(stronger, at);
                return left;
            }

            half4 addReflection(unity_v2f_deferred pixel) : SV_Target {
                Lit lit = withSurface(locatePixel(pixel));
                lit.lamp.dir = lit.surface.normalWorld; // it is black, but must point somewhere
                Unity_GlossyEnvironmentData lookup = UnityGlossyEnvironmentSetup(
                    lit.surface.smoothness, lit.toEye, lit.surface.normalWorld, lit.surface.specularColor);
                lookup.reflUVW = BoxProjectedCubemapDirection(lookup.reflUVW, lit.positionWS,
                    unity_SpecCube0_ProbePosition, unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax);
                half3 seen = Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), unity_SpecCube0_HDR, lookup);
                return encodeLight(half4(shade(lit, seen * lit.surface.occlusion * share(lit.positionWS)).rgb, 0));
            }
            ENDCG
        }
    }
}
