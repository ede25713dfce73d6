// Wrapped Lambert with a highlight, a shadow, and two things to sweep: keywords and a pulse in time.
Shader "Tests/Lighting"
{
    Properties
    {
        _Color ("Colour", Color) = (0.8, 0.5, 0.3, 1)
        [Toggle(_RIM)] _Rim ("Rim light", Float) = 1
        [KeywordEnum(Smooth, Banded)] _Ramp ("Ramp", Float) = 0
    }
    SubShader
    {
        Pass
        {
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdbase
            #pragma shader_feature_local _RIM
            #pragma shader_feature_local _RAMP_SMOOTH _RAMP_BANDED
            #include "Lighting.cginc"
            #include "AutoLight.cginc"

            float4 _Color;

            struct Varyings
            {
                float4 pos : SV_POSITION;
                float3 normal : NORMAL;
                float3 view : TEXCOORD0;
                SHADOW_COORDS(1)
            };

            Varyings vert(appdata_base v)
            {
                Varyings o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.view = WorldSpaceViewDir(v.vertex);
                TRANSFER_SHADOW(o)
                return o;
            }

            float4 frag(Varyings i) : SV_Target
            {
                float3 normal = normalize(i.normal), view = normalize(i.view), light = _WorldSpaceLightPos0.xyz;
                float diffuse = saturate(dot(normal, light) * 0.8 + 0.2);
                #ifdef _RAMP_BANDED
                    diffuse = round(diffuse * 3) / 3;
                #endif
                float highlight = pow(saturate(dot(normal, normalize(light + view))), 40);
                float3 color = (_Color.rgb * diffuse + highlight * 0.4) * _LightColor0.rgb * SHADOW_ATTENUATION(i);
                #ifdef _RIM
                    color += pow(1 - saturate(dot(normal, view)), 3) * float3(0.1, 0.3, 0.6) * (1 + sin(_Time.y));
                #endif
                return float4(color + _Color.rgb * ShadeSH9(float4(normal, 1)), 1);
            }
            ENDCG
        }
    }
    Fallback "VertexLit"
}
