// One colour, which changes with time.
Shader "Speed/Flat"
{
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float4 vertex : POSITION) : SV_POSITION { return UnityObjectToClipPos(vertex); }
            fixed4 frag() : SV_Target { return fixed4(0.5 + 0.4 * _SinTime.w, 0.3, 0.2, 1); }
            ENDCG
        }
    }
}
