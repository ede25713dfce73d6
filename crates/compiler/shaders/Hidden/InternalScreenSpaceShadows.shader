// Collects a directional light's cascades into a mask: how much of the light reaches the surface at each pixel.
Shader "Hidden/Internal-ScreenSpaceShadows" {
    SubShader {
        Pass {
            // It lies on the far plane, so that only pixels with a surface pass.
            ZTest Greater ZWrite Off Cull Off

            CGPROGRAM
            #pragma vertex spread
            #pragma fragment collect
            #pragma target 3.5
            #pragma multi_compile _ SHADOWS_SPLIT_SPHERES
            #pragma multi_compile _ SHADOWS_SOFT

            UNITY_DECLARE_SHADOWMAP(_ShadowMapTexture);
            float4 _ShadowMapTexture_TexelSize;
            #define SHADOWMAPSAMPLER_AND_TEXELSIZE_DEFINED
            #include "shadelab/builtin/ScreenPass.cginc"
            #include "UnityShadowLibrary.cginc"

            bool4 cascadesThatHold(float3 positionWS, float eyeDepth) {
            #ifdef SHADOWS_SPLIT_SPHERES
                float4 squared;
                for (int cascade = 0; cascade < 4; cascade++) {
                    float3 offset = positionWS - unity_ShadowSplitSpheres[cascade].xyz;
                    squared[cascade] = dot(offset, offset);
                }
                return squared < unity_ShadowSplitSqRadii;
            #else
                return eyeDepth >= _LightSplitsNear && eyeDepth < _LightSplitsFar;
            #endif
            }

            half4 collect(Spread pixel) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(pixel);
                float3 fromCamera = surfaceFromCamera(pixel.uv);
                float4 positionWS = mul(unity_CameraToWorld, float4(fromCamera, 1));
                bool4 holds = cascadesThatHold(positionWS.xyz, fromCamera.z);

                // The nearest cascade wins. Outside them all, a point is as near to the light as can be.
                float3 inMap = float3(0, 0, UNITY_NEAR_CLIP_VALUE);
                for (int cascade = 3; cascade >= 0; cascade--)
                    inMap = holds[cascade] ? mul(unity_WorldToShadow[cascade], positionWS).xyz : inMap;
                inMap.z = saturate(inMap.z);

            #ifdef SHADOWS_SOFT
                // Nothing can shade such a point, and the filter is sixteen reads.
                half reached = 1;
                if (inMap.z != UNITY_NEAR_CLIP_VALUE)
                    reached = UnitySampleShadowmap_PCF7x7(float4(inMap, 1), 0);
            #else
                half reached = UNITY_SAMPLE_SHADOW(_ShadowMapTexture, inMap);
            #endif
                return lerp(_LightShadowData.x, 1, reached);
            }
            ENDCG
        }
    }
}
