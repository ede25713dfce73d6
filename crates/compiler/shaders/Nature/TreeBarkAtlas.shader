// The bark of a Tree Creator tree, with the maps that its editor packs together.
Shader "Hidden/Nature/Tree Creator Bark Optimized" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _BumpSpecMap ("Normals, and sharpness in red", 2D) = "bump" {}
        _TranslucencyMap ("Thinness in blue, gloss in alpha", 2D) = "white" {}
        _Cutoff ("Least alpha that shows", Range(0, 1)) = 0.3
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
        #define ATLAS
        #include "shadelab/builtin/TreeSurface.cginc"
        ENDCG
    }
}
