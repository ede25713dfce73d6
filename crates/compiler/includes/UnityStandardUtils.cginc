// From a material's maps to what the Standard model takes. `unreflected` is the share of light that enters a surface.
#ifndef UNITY_STANDARD_UTILS_INCLUDED
#define UNITY_STANDARD_UTILS_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"

half LerpOneTo(half goal, half share) { return goal * share + (1 - share); }
half3 LerpWhiteTo(half3 goal, half share) { return goal * share + (1 - share); }

// The metallic workflow. A metal reflects in its own colour and has no diffuse one.
half OneMinusReflectivityFromMetallic(half metalness) { return unity_ColorSpaceDielectricSpec.a * (1 - metalness); }

half3 DiffuseAndSpecularFromMetallic(half3 paint, half metalness, out half3 headOn, out half unreflected)
{
    unreflected = OneMinusReflectivityFromMetallic(metalness);
    headOn = lerp(unity_ColorSpaceDielectricSpec.rgb, paint, metalness);
    return unreflected * paint;
}

// The specular workflow. Low targets take red for the brightest channel, as it is in most metals.
half SpecularStrength(half3 headOn) { return SHADER_TARGET < 30 ? headOn.r : max(headOn.r, max(headOn.g, headOn.b)); }

half3 EnergyConservationBetweenDiffuseAndSpecular(half3 paint, half3 headOn, out half unreflected)
{
    unreflected = 1 - SpecularStrength(headOn);
#if UNITY_CONSERVE_ENERGY && UNITY_CONSERVE_ENERGY_MONOCHROME
    paint *= unreflected;
#elif UNITY_CONSERVE_ENERGY
    paint *= 1 - headOn;
#endif
    return paint;
}

// Glass: transparency thins the diffuse colour only, and what is reflected hides the background too.
half3 PreMultiplyAlpha(half3 matte, half opacity, half unreflected, out half coverage)
{
    coverage = opacity;
#ifdef _ALPHAPREMULTIPLY_ON
    matte *= opacity;
    if (SHADER_TARGET >= 30)
        coverage = LerpOneTo(opacity, unreflected);
#endif
    return matte;
}

// Normal maps. Below shader model 3 their strength is ignored.
half2 shadelab_StoredSlope(half2 stored, half strength)
{
    return (2 * stored - 1) * (SHADER_TARGET < 30 ? 1 : strength);
}

half3 UnpackScaleNormalDXT5nm(half4 texel, half strength)
{
    return shadelab_OnHemisphere(shadelab_StoredSlope(texel.ag, strength));
}

half3 UnpackScaleNormalRGorAG(half4 texel, half strength)
{
#if defined(UNITY_NO_DXT5nm)
    return half3(shadelab_StoredSlope(texel.rg, strength), 2 * texel.b - 1);
#elif defined(UNITY_ASTC_NORMALMAP_ENCODING)
    return shadelab_OnHemisphere(2 * texel.ag - 1) * half3(strength, strength, 1);
#else
    return shadelab_OnHemisphere(shadelab_StoredSlope(half2(texel.r * texel.a, texel.g), strength));
#endif
}
half3 UnpackScaleNormal(half4 texel, half strength) { return UnpackScaleNormalRGorAG(texel, strength); }

// The "whiteout" blend (Barre-Brisebois and Hill, "Blending in Detail", 2012).
half3 BlendNormals(half3 coarse, half3 fine) { return normalize(half3(coarse.xy + fine.xy, coarse.z * fine.z)); }

half2 ParallaxOffset1Step(half elevation, half amplitude, half3 toEyeTS)
{
    return ParallaxOffset(elevation, amplitude, toEyeTS);
}

// The rows are the tangent, the binormal and the normal.
half3x3 CreateTangentToWorldPerVertex(half3 normalWS, half3 tangentWS, half handedness)
{
    return half3x3(tangentWS, cross(normalWS, tangentWS) * (handedness * unity_WorldTransformParams.w), normalWS);
}

// Bumps with no tangent frame (Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010). `stepX` is how
// far the surface moves from one pixel to the next, and `riseX` how far the height does.
half3 CalculateSurfaceGradient(half3 unbumped, half3 stepX, half3 stepY, half riseX, half riseY)
{
    half3 acrossY = cross(stepY, unbumped);
    return (riseX * acrossY + riseY * cross(unbumped, stepX)) / dot(stepX, acrossY);
}

half3 PerturbNormal(half3 unbumped, half3 stepX, half3 stepY, half riseX, half riseY)
{
    return normalize(unbumped - CalculateSurfaceGradient(unbumped, stepX, stepY, riseX, riseY));
}

half3 CalculateSurfaceNormal(half3 place, half3 unbumped, half2 slope, half2 at)
{
    return PerturbNormal(unbumped, ddx(place), ddy(place), dot(slope, ddx(at)), dot(slope, ddy(at)));
}

// Ambient light is shared out: usually the quadratic harmonics at the vertices and the rest at the pixels, with the
// sum so far kept linear in between.
half3 ShadeSHPerVertex(half3 normalWS, half3 soFar)
{
#if UNITY_SAMPLE_FULL_SH_PER_PIXEL
    return soFar;
#elif SHADER_TARGET < 30 || UNITY_STANDARD_SIMPLE
    return soFar + max(ShadeSH9(half4(normalWS, 1)), 0);
#else
    return (IsGammaSpace() ? GammaToLinearSpace(soFar) : soFar) + SHEvalLinearL2(half4(normalWS, 1));
#endif
}

half3 ShadeSHPerPixel(half3 normalWS, half3 soFar, float3 positionWS)
{
#if UNITY_SAMPLE_FULL_SH_PER_PIXEL || !(SHADER_TARGET < 30 || UNITY_STANDARD_SIMPLE)
    half4 facing = half4(normalWS, 1);
    half3 lowOrders = SHEvalLinearL0L1(facing);
    #if UNITY_LIGHT_PROBE_PROXY_VOLUME
        if (unity_ProbeVolumeParams.x == 1)
            lowOrders = SHEvalLinearL0L1_SampleProbeVolume(facing, positionWS);
    #endif
    #if UNITY_SAMPLE_FULL_SH_PER_PIXEL
        soFar += max(lowOrders + SHEvalLinearL2(facing), 0);
    #else
        soFar = max(soFar + lowOrders, 0);
    #endif
    if (IsGammaSpace())
        soFar = LinearToGammaSpace(soFar);
#endif
    return soFar;
}

// Where a ray leaves a probe's box, as seen from the probe (Lagarde and Zanuttini, "Local Image-based Lighting with
// Parallax-corrected Cubemaps", 2012). The probe's w is positive if it has a box.
float3 BoxProjectedCubemapDirection(float3 along, float3 positionWS, float4 probe, float4 lowCorner, float4 highCorner)
{
    if (probe.w > 0)
    {
        along = normalize(along);
        float3 toWalls = ((along > 0 ? highCorner.xyz : lowCorner.xyz) - positionWS) / along;
        along = positionWS - probe.xyz + along * min(toWalls.x, min(toWalls.y, toWalls.z));
    }
    return along;
}

#endif
