// Parallax occlusion: each read of the height map decides whether there is another.
Shader "Speed/Parallax"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _ParallaxMap ("Height", 2D) = "white" {}
    }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"
            sampler2D _MainTex, _ParallaxMap;
            float4 _MainTex_ST;

            static const int STEPS = 24;

            struct v2f
            {
                float4 pos : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 toEye : TEXCOORD1;
            };

            v2f vert(appdata_tan v)
            {
                TANGENT_SPACE_ROTATION;
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex) + 0.1 * _Time.x;
                o.toEye = mul(rotation, ObjSpaceViewDir(v.vertex));
                return o;
            }

            fixed4 frag(v2f i) : SV_Target
            {
                float3 toEye = normalize(i.toEye);
                float2 uv = i.uv, stride = toEye.xy / (toEye.z + 0.4) * 0.05 / STEPS, dx = ddx(uv), dy = ddy(uv);
                float level = 1;
                [loop] for (int k = 0; k < STEPS && tex2Dgrad(_ParallaxMap, uv, dx, dy).g < level; k++)
                {
                    uv -= stride;
                    level -= 1.0 / STEPS;
                }
                return tex2Dgrad(_MainTex, uv, dx, dy) * (0.3 + 0.7 * level);
            }
            ENDCG
        }
    }
}
