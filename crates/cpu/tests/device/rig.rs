//! A device for tests that need several passes, or more than two stages.

use std::path::Path;

use shadelab_compiler::{Compiler, CompilerOptions, StageKind};
use shadelab_shaderlab::PassKind;
use shadelab_source::MemoryFiles;

use crate::*;

pub struct Rig {
    pub device: CpuDevice,
    pub size: [u32; 2],
    /// All that the test has read.
    seen: Vec<[f32; 4]>,
}

/// Runs a test with each executor, on another number of threads each time. All must read the same bits.
pub fn on_every_device(size: [u32; 2], test: impl Fn(&mut Rig) + Sync) {
    let runs = EXECUTORS.into_iter().zip([3, 1, 2, 1]).map(|(executor, threads)| {
        let mut rig = Rig { device: CpuDevice::new(CpuOptions { executor, optimize: true }), size, seen: Vec::new() };
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| test(&mut rig));
        rig.seen
    });
    let seen: Vec<_> = runs.collect();
    seen[1..].iter().for_each(|other| assert_same_bits(&seen[0], other, "the devices differ"));
}

/// A program whose fragment function has this body.
pub fn shading(declarations: &str, body: &str) -> String {
    format!("{VERTEX}\n{declarations}\nfloat4 frag(V i) : SV_Target {{ {body} }}")
}

pub fn with_state(mut draw: Draw, change: impl FnOnce(&mut RenderState)) -> Draw {
    change(Arc::make_mut(&mut draw.state));
    draw
}

pub fn adding(draw: Draw) -> Draw {
    let add = Blend { source: BlendFactor::One, destination: BlendFactor::One, op: BlendOp::Add };
    with_state(draw, |state| state.targets[0].blend = Some([add; 2]))
}

impl Rig {
    /// A vertex at a place in pixels, whose `data.x` is `value`.
    pub fn at(&self, x: f32, y: f32, value: f32) -> Vertex {
        let [width, height] = self.size.map(|side| side as f32);
        [[x / width * 2.0 - 1.0, 1.0 - y / height * 2.0, 0.5, 1.0], [value, 0.0, 0.0, 0.0]]
    }

    pub fn target(&mut self, format: Format) -> TextureId {
        self.device.create_target(Target::new(self.size, format))
    }

    /// The source has `vert` and `frag`, and a pragma for any other stage. Each texture that it reads is `texture`.
    pub fn draw_reading(&mut self, source: &str, vertices: &[Vertex], texture: Option<(TextureId, Sampler)>) -> Draw {
        let pragmas = "#pragma target 5.0\n#pragma vertex vert\n#pragma fragment frag";
        let text = format!("Shader \"A\" {{ SubShader {{ Pass {{ HLSLPROGRAM\n{pragmas}\n{source}\nENDHLSL }} }} }}");
        let files = MemoryFiles::default().with("a.shader", text.as_str());
        let (compiler, found) =
            (Compiler::new(Arc::new(files), CompilerOptions::default()), &mut Diagnostics::default());
        let shader = compiler.load(Path::new("a.shader"), Span::NONE, found).unwrap();
        let pass = &shader.subshaders[0].passes[0];
        let PassKind::Program(block) = pass.kind else { panic!("the pass has a program") };
        let program = compiler.program(block, &pass.settings, found).unwrap();
        let mut compile = |kind| {
            program.pragmas.entry(kind)?;
            Some(
                compiler
                    .compile(&program, &program.variant(&[], &[], false), kind, found)
                    .unwrap_or_else(|| panic!("{found:#?}")),
            )
        };
        use StageKind::*;
        let [vertex, hull, domain, geometry, fragment] = [Vertex, Hull, Domain, Geometry, Fragment].map(&mut compile);
        let stages = Stages {
            tessellation: hull.as_ref().zip(domain.as_ref()).map(Into::into),
            geometry: geometry.as_ref(),
            ..Stages::new(vertex.as_ref().unwrap(), fragment.as_ref().unwrap())
        };
        let (program, bindings) = self.device.create_program(stages, found).unwrap_or_else(|| panic!("{found:#?}"));
        let mesh = self.device.create_mesh(mesh(vertices));
        Draw {
            textures: bindings.textures.iter().map(|_| texture.unwrap().0).collect(),
            samplers: bindings.samplers.iter().map(|_| texture.unwrap().1).collect(),
            ..Draw::new(program, mesh, Arc::default())
        }
    }

    pub fn draw(&mut self, source: &str, vertices: &[Vertex]) -> Draw {
        self.draw_reading(source, vertices, None)
    }

    /// Clears a surface to zero and draws.
    pub fn render(&mut self, surface: impl Into<Surface>, draws: Vec<Draw>) {
        self.device.render(&RenderPass::new(vec![ColorAttachment::new(surface, Some([0.0; 4]))], None, draws)).unwrap();
    }

    pub fn fill(&mut self, surface: impl Into<Surface>, color: &str) {
        let draw = self.draw(&shading("", &format!("return {color};")), &cover(0.5));
        self.render(surface, vec![draw]);
    }

    pub fn read(&mut self, surface: impl Into<Surface>) -> Vec<[f32; 4]> {
        let Pixels::Floats(pixels) = self.device.read(surface.into()).pixels else { panic!("these are floats") };
        self.seen.extend(&pixels);
        pixels
    }

    pub fn picture(&mut self, draws: Vec<Draw>) -> Vec<[f32; 4]> {
        let target = self.target(Format::Rgba32Float);
        self.render(target, draws);
        let pixels = self.read(target);
        self.device.release_texture(target);
        pixels
    }

    /// What an expression of the texture `map`, whose type is `ty`, gives at each pixel.
    pub fn sample(&mut self, texture: (TextureId, Sampler), ty: &str, expression: &str) -> Vec<[f32; 4]> {
        let declarations = format!("{ty} map; SamplerState plain; SamplerComparisonState comparing;");
        let draw =
            self.draw_reading(&shading(&declarations, &format!("return {expression};")), &cover(0.5), Some(texture));
        self.picture(vec![draw])
    }

    /// The reds, as a digit for each pixel and a word for each row.
    pub fn digits(&self, pixels: &[[f32; 4]]) -> String {
        let digit = |pixel: &[f32; 4]| if pixel[0] == 0.0 { ".".into() } else { pixel[0].round().to_string() };
        let rows = pixels.chunks(self.size[0] as usize).map(|row| row.iter().map(digit).collect::<String>());
        rows.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn expect(&mut self, draws: Vec<Draw>, expected: &str) {
        let pixels = self.picture(draws);
        assert_eq!(self.digits(&pixels), expected);
    }
}
