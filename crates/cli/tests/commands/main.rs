//! The commands, run as a user runs them.

mod check;
mod debug;
mod export;
mod gpu;
#[cfg(unix)]
mod leaks;
#[cfg(target_os = "linux")]
mod limits;
mod outputs;
mod render;
mod stage;
mod test;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use image::{DynamicImage, GenericImageView, RgbImage};
use tempfile::TempDir;

/// Shows `_Color` times `_Tex`, with green from `GREEN` and blue from the time.
const SHADER: &str = r#"Shader "Plain" {
    Properties { _Color ("Colour", Color) = (1, 0, 0, 0.2) _Tex ("Texture", 2D) = "white" {} }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile _ GREEN
        float4 _Color;
        sampler2D _Tex;
        float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
        float4 frag() : SV_Target {
            float4 color = _Color * tex2D(_Tex, 0);
            #ifdef GREEN
            color.g = GREEN;
            #endif
            return color + float4(0, 0, _Time.y, 0);
        }
        ENDCG
    } }
}
"#;

/// A current folder that holds `plain.shader`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap()).with("plain.shader", SHADER)
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn with_picture(self, name: &str, color: [u8; 3]) -> Self {
        RgbImage::from_pixel(1, 1, color.into()).save(self.0.path().join(name)).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Gives what was printed on standard output and on standard error.
    #[track_caller]
    fn run(&self, arguments: &str, input: &str, status: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE").args(arguments.split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{}", printed.concat());
        printed
    }

    /// Gives what was printed as errors.
    #[track_caller]
    fn render(&self, arguments: &str, status: i32) -> String {
        let [_, errors] = self.run(&format!("render {arguments}"), "", status);
        errors
    }

    #[track_caller]
    fn picture(&self, arguments: &str) -> DynamicImage {
        assert_eq!(self.render(&format!("{arguments} -o out.png"), 0), "");
        image::load_from_memory(&self.read("out.png")).unwrap()
    }

    #[track_caller]
    fn centre(&self, arguments: &str) -> [u8; 4] {
        self.picture(&format!("{arguments} --size 9x9")).get_pixel(4, 4).0
    }
}

#[test]
fn a_shell_gets_completions_for_every_command() {
    let [script, _] = Folder::new().run("completions bash", "", 0);
    assert!(script.contains("--unity-includes") && script.contains("--junit"));
}
