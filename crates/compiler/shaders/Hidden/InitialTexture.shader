// What a Custom Render Texture starts as: a texture times a colour.
Shader "Hidden/shadelab/InitialTexture" {
    Properties {
        _InitialTexture ("Texture", 2D) = "white" {}
        _InitialColor ("Tint", Color) = (1, 1, 1, 1)
    }
    SubShader {
        Cull Off
        ZWrite Off
        ZTest Always
        Pass {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment shade
            #include "UnityCG.cginc"

            sampler2D _InitialTexture;
            float4 _InitialColor;

            float4 shade(v2f_img pixel) : SV_Target { return tex2D(_InitialTexture, pixel.uv) * _InitialColor; }
            ENDCG
        }
    }
}
