//! A frame's draws, and the buffers as one of them leaves them.

use image::{Rgba, RgbaImage};
use shadelab_device::{Format, RenderPass, linear_to_srgb};
use shadelab_pipeline::{Failure, Purpose};
use shadelab_scene::ColorSpace;
use shadelab_source::Diagnostics;

use super::{Debugger, DrawInfo, with_draws};
use crate::Renderer;

/// A buffer that is larger than this and than the picture, as a shadow map is, is shown by every few texels.
const LARGEST_SIDE: u32 = 1024;
/// The colours and the alphas of Unity's G-buffer.
const G_BUFFER: [[&str; 2]; 4] =
    [["Albedo", "Occlusion"], ["Specular", "Smoothness"], ["Normal", "Normal alpha"], ["Emission", "Emission alpha"]];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Buffer {
    /// Of one of a pass's colour targets.
    Color(usize),
    Alpha(usize),
    Depth,
    Stencil,
}

pub struct FrameView {
    pub draws: Vec<DrawInfo>,
    /// `None` if nothing is drawn.
    pub view: Option<BufferView>,
}

pub struct BufferView {
    /// The number of the draw.
    pub draw: usize,
    /// Those that it has, with their names.
    pub buffers: Vec<(Buffer, &'static str)>,
    /// Which of them is shown.
    pub shown: usize,
    /// The buffer's own, which the image may be smaller than.
    pub size: [u32; 2],
    pub image: RgbaImage,
    /// What some colours of the image stand for, in a depth or a stencil.
    pub legend: Vec<(f32, [u8; 3])>,
}

impl Renderer<'_> {
    /// Draws the frame at `time`, lists its draws, and shows a buffer by its name as a draw leaves it. With no such
    /// draw that is the last one, and with no such buffer its first.
    pub fn frame_view(
        &mut self,
        time: f32,
        draw: usize,
        buffer: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<FrameView> {
        let scene = self.pipeline.scene();
        let (is_linear, largest) =
            (scene.color_space != Some(ColorSpace::Gamma), scene.size.into_iter().fold(LARGEST_SIDE, u32::max));
        self.debug(time, diagnostics, |mut debugger| {
            let passes = debugger.passes.clone();
            let places = passes
                .iter()
                .enumerate()
                .flat_map(|(index, pass)| (0..pass.draws.len()).map(move |draw| (index, draw)));
            let places: Vec<_> = places.collect();
            let draws = places.iter().map(|&(pass, draw)| debugger.info(pass, draw)).collect();
            let show = |&(index, draw): &(usize, usize)| {
                debugger.recording.run_to(index)?;
                let (pass, buffers) = (&passes[index].pass, buffers(passes[index].purpose, &passes[index].pass));
                let shown = buffers.iter().position(|(_, name)| *name == buffer).unwrap_or(0);
                debugger.try_out(with_draws(pass, pass.draws[..=draw].to_vec()), |debugger, pass| {
                    debugger.device().render(pass)?;
                    let (size @ [width, height], colors, legend) = debugger.colors(pass, buffers[shown].0, is_linear);
                    let step = width.max(height).div_ceil(largest);
                    let image = RgbaImage::from_fn(width.div_ceil(step), height.div_ceil(step), |x, y| {
                        let [red, green, blue] =
                            colors((height - 1 - y * step) as usize * width as usize + (x * step) as usize);
                        Rgba([red, green, blue, u8::MAX])
                    });
                    Ok::<_, Failure>(BufferView {
                        draw: debugger.info(index, draw).number,
                        buffers,
                        shown,
                        size,
                        image,
                        legend,
                    })
                })
            };
            let view = places.get(draw).or(places.last()).map(show).transpose()?;
            debugger.recording.finish()?;
            Ok(FrameView { draws, view })
        })
    }
}

fn buffers(purpose: Purpose, pass: &RenderPass) -> Vec<(Buffer, &'static str)> {
    let names = if purpose == Purpose::GBuffer { &G_BUFFER[..] } else { &[["Colour", "Alpha"]] };
    let colors = names.iter().take(pass.colors.len()).enumerate();
    let colors =
        colors.flat_map(|(index, &[color, alpha])| [(Buffer::Color(index), color), (Buffer::Alpha(index), alpha)]);
    let depth = pass.depth.into_iter().flat_map(|_| [(Buffer::Depth, "Depth"), (Buffer::Stencil, "Stencil")]);
    colors.filter(|(_, name)| !name.ends_with(" alpha")).chain(depth).collect()
}

/// Gives the colour of a texel, by its place.
type Colors = Box<dyn Fn(usize) -> [u8; 3]>;
/// Values, with the colours that show them.
type Legend = Vec<(f32, [u8; 3])>;

impl Debugger<'_, '_> {
    /// A buffer's size, colours and legend.
    fn colors(&mut self, pass: &RenderPass, buffer: Buffer, is_linear: bool) -> ([u32; 2], Colors, Legend) {
        let byte = |level: f32| (level * 255.0).round() as u8;
        let surface = match buffer {
            Buffer::Color(index) | Buffer::Alpha(index) => pass.colors[index].surface,
            Buffer::Depth | Buffer::Stencil => pass.depth.expect("only a pass's own buffers are offered").surface,
        };
        let (size, texels) = self.texels(surface);
        match buffer {
            Buffer::Color(_) => {
                // Other formats hold data, such as normals, and not light.
                let format = self.inspector().describe(surface.target).format;
                let is_light =
                    is_linear && matches!(format, Format::Rgba8Srgb | Format::Rgba16Float | Format::Rgba32Float);
                let encode = move |level| byte(if is_light { linear_to_srgb(level) } else { level });
                (size, Box::new(move |at| [0, 1, 2].map(|channel| encode(texels[at][channel]))), Vec::new())
            }
            Buffer::Alpha(_) => (size, Box::new(move |at| [byte(texels[at][3]); 3]), Vec::new()),
            Buffer::Depth => {
                // What has been drawn is spread over the greys, and what has not stays black.
                let drawn = texels.iter().map(|texel| texel[0]).filter(|&depth| depth > 0.0);
                let (far, near) = drawn.fold((1f32, 0f32), |(far, near), depth| (far.min(depth), near.max(depth)));
                let share = move |depth: f32| if near > far { (depth - far) / (near - far) } else { 1.0 };
                let grey = move |depth: f32| [if depth > 0.0 { byte(0.15 + 0.85 * share(depth)) } else { 0 }; 3];
                let mut legend = Vec::from_iter([0.0, far.min(near), near].map(|depth| (depth, grey(depth))));
                legend.dedup();
                (size, Box::new(move |at| grey(texels[at][0])), legend)
            }
            Buffer::Stencil => {
                let (stencil, mut is_there) = (self.inspector().read_stencil(surface), [false; 256]);
                stencil.iter().for_each(|&value| is_there[usize::from(value)] = true);
                let values = (0..=u8::MAX).filter(|&value| is_there[usize::from(value)]);
                (
                    size,
                    Box::new(move |at| stencil_color(stencil[at])),
                    values.map(|own| (own.into(), stencil_color(own))).collect(),
                )
            }
        }
    }
}

/// Zero is black. Each further value is a golden angle further round the hues, so that neighbours differ most.
fn stencil_color(value: u8) -> [u8; 3] {
    let hue = f32::from(value) * 2.399_963;
    [0.0, 2.094, 4.189].map(|phase: f32| if value == 0 { 0 } else { (150.0 + 100.0 * libm::cosf(hue - phase)) as u8 })
}
