//! No state that a file goes through while it is typed may cause a panic.

use std::path::Path;

use shadelab_analysis::{Depth, Watcher};

use crate::{SHADER, text, workspace};

const INCLUDE: &str = "#ifndef LIB // 色\r\n#define LIB\r\nfloat twice(float x) { return 2 * x; }\r\n#endif";
const WHOLE: &str = "\u{feff}Shader \"色/A\" { Properties { [Toggle(K)] _A (\"😀\", Range(0, 1)) = 0 } /* é */
HLSLINCLUDE
#include \"lib.hlsl\"
#define AT(a, b) a.b \\\r\n + 1
ENDHLSL
SubShader { Tags { \"Queue\" = \"Overlay\" } Pass { Cull [_A] HLSLPROGRAM
#pragma vertex v
#pragma fragment f
#pragma target 3.5
#pragma shader_feature K
struct S { float4 p : SV_POSITION; float m() { return p.x; } };
namespace n { cbuffer C { Texture2D<float> t; float _A; } }
S v() { S s = { 1, 2, 3, 4.e0 }; return s; }
float4 f(S s) : SV_Target { // é
#if defined(K)
  [loop] for (int i = 0; i < 2; i++) do { s.p[i] += n::t.Load(0); } while (false);
#else
  clip(s.m() > 0 ? AT(s, p.y) : twice('a'));
#endif
  return s.p; }
ENDHLSL } } Fallback \"Standard\" }";

/// `texts` gives the file and the cursor when so many bytes have been typed.
fn type_out(path: &str, whole: &str, texts: impl Fn(usize) -> String) {
    let files = [(SHADER, WHOLE), ("/project/lib.hlsl", INCLUDE)];
    let (mut workspace, mut watcher, file) = (workspace(&files), Watcher::new(workspace(&files)), Path::new(path));
    let mut last = Vec::new();
    for at in (0..=whole.len()).filter(|&at| whole.is_char_boundary(at)) {
        workspace.apply(text(path, &texts(at)));
        watcher.apply(text(path, &texts(at)));
        while watcher.due() == Some(Depth::Quick) {
            last = watcher.step().into_values().flatten().map(|problem| problem.message).collect();
        }
        workspace.complete(file, at);
        workspace.signatures(file, at);
        workspace.references(file, at, true);
        workspace.outline(file);
    }
    assert_eq!(last, [""; 0]);
}

#[test]
fn every_prefix_of_a_shader() {
    type_out(SHADER, WHOLE, |at| WHOLE[..at].to_owned());
}

#[test]
fn every_prefix_of_an_include() {
    type_out("/project/lib.hlsl", INCLUDE, |at| INCLUDE[..at].to_owned());
}

#[test]
fn every_prefix_of_each_line_with_the_rest_in_place() {
    type_out(SHADER, WHOLE, |at| {
        format!("{}{}", &WHOLE[..at], &WHOLE[WHOLE[at..].find('\n').map_or(WHOLE.len(), |end| at + end)..])
    });
}
