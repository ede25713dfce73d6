// The maps of a tiled floor, which repeat without a seam. It also made the pictures in `examples/textures`.
Shader "Examples/Textures/Tiles"
{
    Properties
    {
        [KeywordEnum(Albedo, Normal, Masks, Height)] _Map ("Map", Float) = 0
    }

    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma multi_compile_local _MAP_ALBEDO _MAP_NORMAL _MAP_MASKS _MAP_HEIGHT
            #include "UnityCG.cginc"

            static const float TILES = 4;

            float height(float2 uv)
            {
                float2 fromCentre = abs(frac(uv * TILES) - 0.5);
                return smoothstep(0.13, 0.07, length(max(fromCentre - 0.36, 0)));
            }

            fixed4 frag(v2f_img i) : SV_Target
            {
                float2 tile = floor(i.uv * TILES);
                float chance = frac(tile.x * 0.618 + tile.y * 0.414 + tile.x * tile.y * 0.273);
                float glaze = smoothstep(0.1, 0.3, height(i.uv));
                #if defined(_MAP_NORMAL)
                const float2 e = float2(0.002, 0);
                float2 slope = float2(height(i.uv + e.xy) - height(i.uv - e.xy), height(i.uv + e.yx) - height(i.uv - e.yx));
                return fixed4(normalize(float3(-slope, 0.5)) * 0.5 + 0.5, 1);
                #elif defined(_MAP_HEIGHT)
                return height(i.uv) * (0.4 + 0.6 * chance);
                #elif defined(_MAP_MASKS)
                return fixed4(glaze * (chance > 0.75), lerp(0.4, 1, glaze), lerp(0.1, 1, glaze), 1);
                #else
                float3 color = chance > 0.75 ? float3(0.95, 0.76, 0.42) : lerp(float3(0.1, 0.42, 0.55), float3(0.55, 0.82, 0.8), chance);
                return fixed4(lerp(float3(0.42, 0.39, 0.36), color, glaze), 1);
                #endif
            }
            ENDCG
        }
    }
}
