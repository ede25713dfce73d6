// The leaves of a Tree Creator tree, with the maps that its editor packs together.
Shader "Hidden/Nature/Tree Creator Leaves Optimized" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _BumpSpecMap ("Normals, and sharpness in red", 2D) = "bump" {}
        _TranslucencyMap ("Thinness in blue, gloss in alpha", 2D) = "white" {}
        _Cutoff ("Least alpha that shows", Range(0, 1)) = 0.3
        _TranslucencyColor ("Colour of light that comes through", Color) = (0.73, 0.85, 0.41, 1)
        _TranslucencyViewDependency ("How much that depends on the view", Range(0, 1)) = 0.7
        _ShadowStrength ("Darkness of shadows", Range(0, 1)) = 0.8
        _ShadowTex ("Shadows", 2D) = "white" {}
        _ShadowOffsetScale ("Scale of their shift", Float) = 1
        [HideInInspector] _TreeInstanceColor ("One tree's tint", Vector) = (1, 1, 1, 1)
        [HideInInspector] _TreeInstanceScale ("One tree's scale", Vector) = (1, 1, 1, 1)
        [HideInInspector] _SquashAmount ("Depth that is kept", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "TreeLeaf" "IgnoreProjector" = "True" }
        LOD 200
        CGPROGRAM
        #pragma surface describe TreeLeaf vertex:TreeVertLeaf alphatest:_Cutoff noforwardadd addshadow nolightmap
        #define LEAVES
        #define ATLAS
        #include "shadelab/builtin/TreeSurface.cginc"
        ENDCG
    }
}
