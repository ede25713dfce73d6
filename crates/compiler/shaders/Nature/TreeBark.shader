// The bark of a Tree Creator tree.
Shader "Nature/Tree Creator Bark" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _BumpMap ("Normal map", 2D) = "bump" {}
        _GlossMap ("Gloss, in alpha", 2D) = "black" {}
        [PowerSlider(5)] _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.078125
        _SpecColor ("Highlight colour", Color) = (0.5, 0.5, 0.5, 1)
        [HideInInspector] _TreeInstanceColor ("One tree's tint", Vector) = (1, 1, 1, 1)
        [HideInInspector] _TreeInstanceScale ("One tree's scale", Vector) = (1, 1, 1, 1)
        [HideInInspector] _SquashAmount ("Depth that is kept", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "TreeBark" "IgnoreProjector" = "True" }
        LOD 200
        CGPROGRAM
        #pragma surface describe BlinnPhong vertex:TreeVertBark addshadow nolightmap
        #include "shadelab/builtin/TreeSurface.cginc"
        ENDCG
    }
    Fallback "Diffuse"
}
