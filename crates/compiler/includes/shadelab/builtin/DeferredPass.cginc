// For the passes that light the G-buffer.

#include "UnityCG.cginc"
#include "UnityDeferredLibrary.cginc"
#include "UnityPBSLighting.cginc"
#include "UnityGBuffer.cginc"

sampler2D _CameraGBufferTexture0, _CameraGBufferTexture1, _CameraGBufferTexture2;

// A pixel's surface, and the light of the pass there.
struct Lit {
    UnityStandardData surface;
    float2 uv;
    float3 positionWS, toEye;
    UnityLight lamp;
};

// Where the pixel is, and what light comes there.
Lit locatePixel(unity_v2f_deferred pixel) {
    Lit lit = (Lit)0;
    float reached, away;
    UnityDeferredCalculateLightParams(pixel, lit.positionWS, lit.uv, lit.lamp.dir, reached, away);
    lit.lamp.color = reached * _LightColor.rgb;
    return lit;
}

Lit withSurface(Lit lit) {
    float4 at = float4(lit.uv, 0, 0);
    lit.toEye = normalize(_WorldSpaceCameraPos - lit.positionWS);
    lit.surface = UnityStandardDataFromGbuffer(
        tex2Dlod(_CameraGBufferTexture0, at), tex2Dlod(_CameraGBufferTexture1, at), tex2Dlod(_CameraGBufferTexture2, at));
    return lit;
}

// The Standard shader's answer to the lamp and to light that is mirrored.
half4 shade(Lit lit, half3 mirrored) {
    UnityIndirect around = (UnityIndirect)0;
    around.specular = mirrored;
    UnityStandardData surface = lit.surface;
    return UNITY_BRDF_PBS(surface.diffuseColor, surface.specularColor, 1 - SpecularStrength(surface.specularColor),
        surface.smoothness, surface.normalWorld, lit.toEye, lit.lamp, around);
}

// Without HDR the target holds 2^-light, and is multiplied.
half4 encodeLight(half4 light) {
#ifdef UNITY_HDR_ON
    return light;
#else
    return exp2(-light);
#endif
}
