//! The CPU device, driven through the device interface with plain HLSL and float targets.

mod arithmetic;
mod generated;
mod generator;
mod geometry;
mod multisampling;
mod passes;
mod raster;
mod rig;
mod sampling;
mod targets;
mod tessellation;

use std::sync::Arc;

use shadelab_cpu::{CpuDevice, CpuOptions, Executor};
use shadelab_device::*;
use shadelab_ir::{Interface, Stage};
use shadelab_source::{Diagnostic, Diagnostics, Span};

const EXECUTORS: [Executor; 4] = [Executor::Jit, Executor::JitAvx2, Executor::Interpreter, Executor::Baseline];

const VERTEX: &str = "
    struct V { float4 pos : SV_POSITION; float4 data : TEXCOORD0; };
    V vert(float4 position : POSITION, float4 data : TEXCOORD0) { V o = { position, data }; return o; }";

/// A clip-space position, and `TEXCOORD0`.
type Vertex = [[f32; 4]; 2];

fn mesh(vertices: &[Vertex]) -> Arc<Mesh> {
    let column = |index: usize| vertices.iter().map(|vertex| vertex[index]).collect();
    let attributes = vec![(Attribute::Position, column(0)), (Attribute::TexCoord(0), column(1))];
    Arc::new(Mesh { attributes, indices: (0..vertices.len() as u32).collect() })
}

/// One pass, with draws that share a fragment function `frag`.
#[derive(Clone)]
struct Setup {
    source: String,
    size: [u32; 2],
    format: Format,
    clear: [f32; 4],
    draws: Vec<(RenderState, Vec<Vertex>)>,
    /// The words of each uniform, whatever its name.
    uniform: Vec<f32>,
    texture: Option<Texture>,
    sampler: Sampler,
}

/// A triangle that covers the target, with `data.xy` running from 0 to 1 across it.
fn cover(depth: f32) -> Vec<Vertex> {
    [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]
        .map(|[u, v]| [[u * 2.0 - 1.0, 1.0 - v * 2.0, depth, 1.0], [u, v, 0.0, 0.0]])
        .to_vec()
}

impl Setup {
    fn new(size: [u32; 2], declarations: &str, body: &str) -> Self {
        Self {
            source: rig::shading(declarations, body),
            size,
            format: Format::Rgba32Float,
            clear: [0.0; 4],
            draws: vec![(RenderState::default(), cover(0.5))],
            uniform: Vec::new(),
            texture: None,
            sampler: Sampler::default(),
        }
    }

    fn draw_with(&self, options: CpuOptions) -> Result<Vec<[f32; 4]>, Diagnostic> {
        let mut diagnostics = Diagnostics::default();
        let module = shadelab_hlsl::compile(&shadelab_hlsl::lex(&self.source, Span::NONE), &mut diagnostics);
        let module = Arc::new(module.unwrap_or_else(|| panic!("{diagnostics:#?}\n{}", self.source)));
        let [vertex, fragment] = ["vert", "frag"].map(|name| {
            let entry = module.entry_point(name.into()).unwrap();
            Stage { interface: Interface::of(&module, entry).unwrap(), module: module.clone(), entry }
        });
        let mut device = CpuDevice::new(options);
        let (program, bindings) = device
            .create_program(Stages::new(&vertex, &fragment), &mut diagnostics)
            .unwrap_or_else(|| panic!("{diagnostics:#?}"));
        let texture = self.texture.as_ref().map(|texture| device.create_texture(texture));
        let draws = self.draws.iter().map(|(state, vertices)| {
            let mesh = device.create_mesh(mesh(vertices));
            Draw {
                uniforms: bindings.uniforms.iter().flat_map(|_| &self.uniform).map(|number| number.to_bits()).collect(),
                textures: bindings.textures.iter().map(|_| texture.unwrap()).collect(),
                samplers: vec![self.sampler; bindings.samplers.len()],
                ..Draw::new(program, mesh, Arc::new(state.clone()))
            }
        });
        let draws = draws.collect();
        let [target, depth] =
            [Format::Rgba32Float, Format::Depth].map(|format| device.create_target(Target::new(self.size, format)));
        let color =
            ColorAttachment { blend_format: Some(self.format), ..ColorAttachment::new(target, Some(self.clear)) };
        device.render(&RenderPass::new(vec![color], Some(DepthAttachment::new(depth, Some(0.0))), draws))?;
        let Pixels::Floats(pixels) = device.read(target.into()).pixels else { panic!("a target is read as floats") };
        Ok(pixels)
    }

    /// The pixels, on whose bits every executor agrees.
    fn draw(&self) -> Vec<[f32; 4]> {
        let [first, others @ ..] =
            EXECUTORS.map(|executor| self.draw_with(CpuOptions { executor, optimize: true }).unwrap());
        others.iter().for_each(|other| assert_same_bits(&first, other, &self.source));
        first
    }
}

#[track_caller]
fn assert_same_bits(got: &[[f32; 4]], expected: &[[f32; 4]], context: &str) {
    let bits = |pixel: &[f32; 4]| pixel.map(|channel| if channel.is_nan() { f32::NAN } else { channel }.to_bits());
    assert_eq!(got.len(), expected.len());
    if let Some(at) = (0..got.len()).find(|&at| bits(&got[at]) != bits(&expected[at])) {
        panic!("pixel {at} is {:?} and not {:?}\n{context}", got[at], expected[at]);
    }
}

#[track_caller]
fn assert_close(got: &[f32], expected: &[f32], tolerance: f32) {
    let close =
        got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| a == b || (a - b).abs() <= tolerance);
    assert!(close, "{got:?} is not {expected:?}");
}

fn reds(pixels: &[[f32; 4]]) -> Vec<f32> {
    pixels.iter().map(|pixel| pixel[0]).collect()
}
