// A textured Lambert surface that sways, and its shadow with it.
Shader "Speed/Lambert"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        CGPROGRAM
        #pragma surface surf Lambert vertex:sway addshadow
        sampler2D _MainTex;
        fixed4 _Color;

        struct Input { float2 uv_MainTex; };

        void sway(inout appdata_full v) { v.vertex.x += 0.02 * _SinTime.w; }

        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb; }
        ENDCG
    }
}
