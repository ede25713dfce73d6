use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, RgbaImage};
use shadelab::{Backend, Diagnostics, GpuOptions, MemoryFiles, Options, Overrides, Session, Style};

pub type Pixel = [u8; 4];

pub const BLACK: Pixel = [0, 0, 0, 255];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];
pub const WHITE: Pixel = [255; 4];

/// A pass whose fragment function is `body`. It has `uv`, `pixel` (`SV_POSITION`) and `_Color`.
pub fn pass_with(state: &str, declarations: &str, body: &str) -> String {
    format!(
        "Pass {{ {state}\nCGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#include \"UnityCG.cginc\"
        float4 _Color;\n{declarations}
        void vert(float4 v : POSITION, inout float2 uv : TEXCOORD0, out float4 pixel : SV_POSITION) {{
            pixel = UnityObjectToClipPos(v);
        }}
        float4 frag(float2 uv : TEXCOORD0, float4 pixel : SV_POSITION) : SV_Target {{ {body} }}
        ENDCG }}\n"
    )
}

/// Whether a pixel's colour is within `slack` steps of what a shader gives in gamma space.
#[track_caller]
pub fn assert_rgb(pixel: Pixel, expected: [f32; 3], slack: f32) {
    let is_near = |(&got, expected): (&u8, f32)| (f32::from(got) - expected * 255.0).abs() <= slack;
    assert!(pixel.iter().zip(expected).all(is_near), "{pixel:?}, not {:?}", expected.map(|each| each * 255.0));
}

pub fn on_gpu() -> Options {
    Options { backend: Backend::Gpu(GpuOptions::default()), ..Options::default() }
}

/// The pixels that `draw` gives on the CPU, once it has given the same on the GPU to 40 dB. Direct3D leaves some
/// rounding to the device.
#[track_caller]
pub fn on_both_devices(draw: impl Fn(Options) -> Vec<Pixel>) -> Vec<Pixel> {
    let (cpu, gpu) = (draw(Options::default()), draw(on_gpu()));
    assert!(
        decibels(&cpu, &gpu, 0..3).min(decibels(&cpu, &gpu, 3..4)) >= 40.0,
        "the GPU differs, first in {:?}",
        cpu.iter().zip(&gpu).find(|(a, b)| a != b)
    );
    cpu
}

/// The peak signal-to-noise ratio of some channels of two pictures.
pub fn decibels(a: &[Pixel], b: &[Pixel], channels: std::ops::Range<usize>) -> f64 {
    let steps = a.iter().zip(b).flat_map(|(a, b)| channels.clone().map(|channel| a[channel].abs_diff(b[channel])));
    let squares = steps.map(|step| f64::from(step).powi(2));
    10.0 * (255.0 * 255.0 * (channels.len() * a.len()) as f64 / squares.sum::<f64>()).log10()
}

/// A pass that draws `_Color`.
pub fn pass(state: &str) -> String {
    pass_with(state, "", "return _Color;")
}

/// A scene and its files. Unless a test says otherwise it is in gamma space, where a byte is 255 times what the
/// shader gives, and has 2x2 pixels that a quad fills, seen from 10 away.
#[derive(Clone)]
pub struct Setup {
    top: toml::Table,
    camera: toml::Table,
    objects: String,
    files: Vec<(String, Vec<u8>)>,
    input: String,
    overrides: Overrides,
}

impl Setup {
    pub fn new() -> Self {
        let empty = Self {
            top: toml::Table::new(),
            camera: toml::Table::new(),
            objects: String::new(),
            files: vec![],
            input: "scene.toml".into(),
            overrides: Overrides::default(),
        };
        empty
            .top("size = [2, 2]\ncolor_space = 'gamma'")
            .camera("position = [0, 0, -10]\northographic_size = 0.5\nbackground = [0, 0, 0, 1]")
    }

    /// Sets keys at the top of the scene file.
    pub fn top(mut self, keys: &str) -> Self {
        self.top.extend(keys.parse::<toml::Table>().unwrap());
        self
    }

    /// Opens one of the files, as the command line would with some flags.
    pub fn opening(self, input: &str, overrides: Overrides) -> Self {
        Self { input: input.into(), overrides, ..self }
    }

    pub fn camera(mut self, keys: &str) -> Self {
        if keys.contains("fov") {
            self.camera.remove("orthographic_size");
        }
        self.camera.extend(keys.parse::<toml::Table>().unwrap());
        self
    }

    pub fn file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.into(), content.into()));
        self
    }

    /// `pixels` has the top row first.
    pub fn png(self, path: &str, width: u32, pixels: &[Pixel]) -> Self {
        let mut bytes = Cursor::new(Vec::new());
        let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
        image.write_to(&mut bytes, ImageFormat::Png).unwrap();
        self.file(path, bytes.into_inner())
    }

    pub fn object(mut self, keys: &str) -> Self {
        self.objects += &format!("[[object]]\n{keys}\n");
        self
    }

    /// White, shadowless and shining along +Z, unless the keys say otherwise.
    pub fn light(mut self, keys: &str) -> Self {
        let mut light: toml::Table = "color = [1, 1, 1]\nshadows = 'none'\nrotation = [0, 0, 0]".parse().unwrap();
        if keys.contains("look_at") {
            light.remove("rotation");
        }
        light.extend(keys.parse::<toml::Table>().unwrap());
        let keys: String = light.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        self.objects += &format!("[[light]]\n{keys}");
        self
    }

    /// With no sky and no ambient light.
    pub fn dark() -> Self {
        Self::new().top("environment = { skybox = 'none', reflection = 'none', ambient = [0, 0, 0] }")
    }

    /// A quad with a shader of its own, whose text follows the name.
    pub fn quad_with(self, shader: &str, keys: &str) -> Self {
        let name = format!("{}.shader", self.files.len());
        self.file(&name, format!("Shader \"{name}\" {{ {shader} }}"))
            .object(&format!("mesh = 'quad'\nshader = '{name}'\n{keys}"))
    }

    /// A quad of one colour, at a distance behind the origin.
    pub fn quad(self, subshader: &str, color: [f32; 4], z: f32) -> Self {
        let keys = format!("position = [0, 0, {z}]\nproperties._Color = {color:?}");
        self.quad_with(&format!("SubShader {{ {subshader} }}"), &keys)
    }

    /// A quad that shows an expression.
    pub fn showing(self, properties: &str, declarations: &str, expression: &str, keys: &str) -> Self {
        let pass = pass_with("", declarations, &format!("return {expression};"));
        self.quad_with(&format!("Properties {{ {properties} }} SubShader {{ {pass} }}"), keys)
    }

    /// The pixels from the top left, or else the diagnostics as a terminal shows them.
    pub fn draw_with(&self, options: Options) -> Result<Vec<Pixel>, String> {
        let (pixels, diagnostics) = self.run(options);
        pixels.ok_or(diagnostics)
    }

    /// The diagnostics of a picture that is drawn.
    #[track_caller]
    pub fn warnings(&self) -> String {
        let (pixels, diagnostics) = self.run(Options::default());
        assert!(pixels.is_some(), "{diagnostics}");
        assert_eq!(self.run(on_gpu()).1, diagnostics);
        diagnostics
    }

    /// With the files, of which the scene is `scene.toml`.
    pub fn session(&self, options: Options) -> Session {
        let mut top = self.top.clone();
        top.insert("camera".into(), self.camera.clone().into());
        let files = MemoryFiles::default().with("scene.toml", format!("{top}\n{}", self.objects));
        let files = self.files.iter().fold(files, |files, (path, content)| files.with(path, content.clone()));
        Session::new(Arc::new(files), options).expect("the tests need a GPU driver, which `./test` installs")
    }

    fn run(&self, options: Options) -> (Option<Vec<Pixel>>, String) {
        let (session, mut diagnostics) = (self.session(options), Diagnostics::default());
        let pixels = session.open(self.input.as_ref(), &self.overrides, &mut diagnostics).and_then(|scene| {
            let mut renderer = session.renderer(&scene, &mut diagnostics)?;
            Some(renderer.draw(scene.time, &mut diagnostics)?.rows().flatten().copied().collect())
        });
        (pixels, diagnostics.iter().map(|each| each.render(session.sources(), Style::Plain)).collect())
    }

    #[track_caller]
    pub fn pixels(&self) -> Vec<Pixel> {
        on_both_devices(|options| self.draw_with(options).unwrap_or_else(|errors| panic!("{errors}")))
    }

    /// The colour that all the pixels have.
    #[track_caller]
    pub fn color(&self) -> Pixel {
        let pixels = self.pixels();
        assert!(pixels.iter().all(|pixel| *pixel == pixels[0]), "the pixels differ: {pixels:?}");
        pixels[0]
    }

    #[track_caller]
    pub fn error(&self) -> String {
        let error = self.draw_with(Options::default()).expect_err("it is refused");
        assert_eq!(self.draw_with(on_gpu()).as_ref(), Err(&error));
        error
    }
}
