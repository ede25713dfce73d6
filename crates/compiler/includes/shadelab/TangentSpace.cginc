// Normal maps, parallax, and the frame that they are in.

// A normal map stores x and y; z follows from the length being 1.
half3 shadelab_OnHemisphere(half2 slope) { return half3(slope, sqrt(1 - saturate(dot(slope, slope)))); }
half3 shadelab_NormalFromXY(half2 stored, float strength) { return shadelab_OnHemisphere((2 * stored - 1) * strength); }

// x is in alpha (DXT5nm) or in red (BC5), and the other of the two is 1, so their product serves both.
fixed3 UnpackNormalDXT5nm(fixed4 texel) { return shadelab_NormalFromXY(texel.ag, 1); }
fixed3 UnpackNormalmapRGorAG(fixed4 texel) { return shadelab_NormalFromXY(half2(texel.r * texel.a, texel.g), 1); }
#ifdef UNITY_NO_DXT5nm
    fixed3 UnpackNormal(fixed4 texel) { return 2 * texel.rgb - 1; }
    fixed3 UnpackNormalWithScale(fixed4 texel, float strength) { return shadelab_NormalFromXY(texel.rg, strength); }
#else
    fixed3 UnpackNormal(fixed4 texel) { return UnpackNormalmapRGorAG(texel); }
    fixed3 UnpackNormalWithScale(fixed4 texel, float strength)
    {
        return shadelab_NormalFromXY(half2(texel.r * texel.a, texel.g), strength);
    }
#endif

// How far a height moves the texture under the eye. The 0.42 keeps that bounded at grazing angles.
float2 ParallaxOffset(half elevation, half amplitude, half3 toEyeTS)
{
    float3 toEye = normalize(toEyeTS);
    return (elevation - 0.5) * amplitude * (toEye.xy / (toEye.z + 0.42));
}

// Declares `binormal`, and `rotation`, which takes directions from object space to tangent space.
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)

// For code generated from surface shaders, whose varyings tSpace0..2 are the rows from tangent space to world space.
#define shadelab_TBN_ROW(from, n) fixed3 _unity_tbn_##n = from.tSpace##n.xyz
#define UNITY_EXTRACT_TBN_0(from) shadelab_TBN_ROW(from, 0)
#define UNITY_EXTRACT_TBN_1(from) shadelab_TBN_ROW(from, 1)
#define UNITY_EXTRACT_TBN_2(from) shadelab_TBN_ROW(from, 2)
#define UNITY_EXTRACT_TBN(from) shadelab_TBN_ROW(from, 0); shadelab_TBN_ROW(from, 1); shadelab_TBN_ROW(from, 2)

// When fog takes the binormal's column, the binormal is made again from the other two.
#define shadelab_TBN_COLUMN(from, c) fixed3(from.tSpace0.c, from.tSpace1.c, from.tSpace2.c)
#define shadelab_TBN_REMADE_ROW(n) \
    fixed3 _unity_tbn_##n = fixed3(_unity_tangent[n], _unity_binormal[n], _unity_normal[n])
#define UNITY_EXTRACT_TBN_T(from) fixed3 _unity_tangent = shadelab_TBN_COLUMN(from, x)
#define UNITY_EXTRACT_TBN_N(from) fixed3 _unity_normal = shadelab_TBN_COLUMN(from, z)
#define UNITY_EXTRACT_TBN_B(from) fixed3 _unity_binormal = cross(_unity_normal, _unity_tangent)
#define UNITY_CORRECT_TBN_B_SIGN(from) _unity_binormal *= from.tSpace1.y;
#define UNITY_RECONSTRUCT_TBN_0 shadelab_TBN_REMADE_ROW(0)
#define UNITY_RECONSTRUCT_TBN_1 shadelab_TBN_REMADE_ROW(1)
#define UNITY_RECONSTRUCT_TBN_2 shadelab_TBN_REMADE_ROW(2)
#define shadelab_REMAKE_TBN(from) \
    UNITY_EXTRACT_TBN_N(from); UNITY_EXTRACT_TBN_T(from); UNITY_EXTRACT_TBN_B(from); UNITY_CORRECT_TBN_B_SIGN(from) \
    shadelab_TBN_REMADE_ROW(0); shadelab_TBN_REMADE_ROW(1); shadelab_TBN_REMADE_ROW(2)
