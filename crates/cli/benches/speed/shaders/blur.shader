// An image effect: sixteen taps on a spiral, whose size changes with time.
Shader "Speed/Blur"
{
    Properties { _MainTex ("Picture", 2D) = "white" {} }
    SubShader
    {
        Pass
        {
            ZTest Always ZWrite Off Cull Off

            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"
            sampler2D _MainTex;
            float4 _MainTex_TexelSize;

            fixed4 frag(v2f_img i) : SV_Target
            {
                half4 sum = 0;
                for (int k = 0; k < 16; k++)
                {
                    float2 offset = sqrt(k + 0.5) * float2(cos(2.4 * k), sin(2.4 * k));
                    sum += tex2D(_MainTex, i.uv + offset * (2 + _SinTime.w) * _MainTex_TexelSize.xy);
                }
                return sum / 16;
            }
            ENDCG
        }
    }
}
