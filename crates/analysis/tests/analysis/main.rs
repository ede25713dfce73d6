//! Questions about shaders, asked as an editor asks them. `$` marks the cursor.

mod completion;
mod navigation;
mod problems;
mod typing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelab_analysis::{Change, Place, Settings, Workspace};
use shadelab_source::MemoryFiles;

const SHADER: &str = "/project/a.shader";

/// A shader with one pass, whose program has `code`.
fn shader(code: &str) -> String {
    format!(
        "Shader \"A\" {{ Properties {{ _Tint (\"Tint *\", Color) = (1, 1, 1, 1) }} SubShader {{ Pass {{ CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#include \"UnityCG.cginc\"
struct Out {{ float4 pos : SV_POSITION; float2 uv : TEXCOORD0; }};
Out vert(appdata_base v) {{ return (Out)0; }}
{code}
ENDCG }} }} }}"
    )
}

/// The same, with the code in the fragment function.
fn fragment(before: &str, body: &str) -> String {
    shader(&format!("{before}\nfloat4 frag(Out i) : SV_Target {{\n{body}\nreturn 0;\n}}"))
}

fn workspace(files: &[(&str, &str)]) -> Workspace {
    let disk = files.iter().fold(MemoryFiles::default(), |disk, (path, text)| disk.with(path, text.replace('$', "")));
    let pool = rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build().unwrap();
    Workspace::new(Arc::new(disk), Arc::new(|_| Ok(Settings::default())), pool)
}

fn text(path: &str, text: &str) -> Change {
    Change::Text(path.into(), text.into())
}

/// Files on disk, of which the one with the cursor is open.
struct Editor {
    workspace: Workspace,
    path: PathBuf,
    offset: usize,
}

impl Editor {
    fn new(shader: &str) -> Self {
        Self::with(&[(SHADER, shader)])
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let (path, marked) = files.iter().find(|(_, text)| text.contains('$')).expect("there is a cursor");
        let mut workspace = workspace(files);
        workspace.apply(text(path, &marked.replace('$', "")));
        Self { workspace, path: path.into(), offset: marked.find('$').unwrap() }
    }
}

/// Its file's name, and its line with the place in brackets.
fn shown(Place { file, range }: &Place) -> String {
    let before = file.text[..range.start].rsplit('\n').next().unwrap().trim_start();
    let after = file.text[range.end..].lines().next().unwrap_or_default();
    let name = Path::new(file.path.file_name().unwrap()).display();
    format!("{name}: {before}«{}»{after}", &file.text[range.clone()])
}
