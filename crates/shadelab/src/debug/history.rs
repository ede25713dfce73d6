//! Each draw that touched a pixel.

use shadelab_compiler::StageKind;
use shadelab_device::{Cull, Draw, Fate, Image, Pixels, Rect, RenderPass, RenderState, Surface};
use shadelab_ir::{Shape, SystemValue};
use shadelab_pipeline::{Failure, Purpose};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span};

use super::listen::{Ear, Identity, Invocation, Sites, Wanted};
use super::{Debugger, Detail, DrawInfo, Run, Value, with_draws, with_state};
use crate::{Picture, Renderer};

#[derive(Clone, Debug)]
pub struct PixelHistory {
    /// Counted from the top left.
    pub pixel: [u32; 2],
    /// As the finished picture has it.
    pub color: [u8; 4],
    pub draws: Vec<Touch>,
}

/// A draw that has a primitive over the pixel.
#[derive(Clone, Debug)]
pub struct Touch {
    pub draw: DrawInfo,
    pub before: PixelState,
    pub after: PixelState,
    /// Those that are culled come last.
    pub fragments: Vec<Fragment>,
}

/// What a pass's targets hold at a pixel, as a shader would read it. Depth is reversed: 1 is near.
#[derive(Clone, PartialEq, Debug)]
pub struct PixelState {
    pub colors: Vec<[f32; 4]>,
    pub depth: Option<f32>,
    pub stencil: Option<u8>,
}

/// One primitive at the pixel.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub fate: Fate,
    /// `SV_PrimitiveID`.
    pub primitive: u32,
    pub is_front: bool,
    /// A bit for each sample that it covers.
    pub samples: u32,
    pub depth: f32,
    /// By their semantics. What is culled or discarded has none.
    pub outputs: Vec<Value>,
    /// Those of its vertices, if they are asked for, and then its own. What is culled has none.
    pub runs: Vec<Run>,
}

impl Renderer<'_> {
    /// Draws the frame at `time`, and tells of each draw of the camera's that touched a pixel, counted from the top left.
    pub fn pixel_history(
        &mut self,
        time: f32,
        pixel @ [x, y]: [u32; 2],
        detail: Detail,
        diagnostics: &mut Diagnostics,
    ) -> Option<PixelHistory> {
        let [width, height] = self.pipeline.scene().size;
        if x >= width || y >= height {
            let message = format!("the picture is {width}x{height}, and has no pixel {x},{y}");
            return diagnostics.report(Err(Diagnostic::error(Code::InvalidValue, Span::NONE, message)));
        }
        self.debug(time, diagnostics, |mut debugger| {
            let mut draws = Vec::new();
            for (index, pass) in debugger.passes.clone().iter().enumerate() {
                if !matches!(pass.purpose, Purpose::RenderTexture | Purpose::ShadowMap) {
                    draws.extend(debugger.touches(index, [x, height - 1 - y], detail)?);
                }
            }
            Ok(PixelHistory { pixel, color: Picture(debugger.recording.finish()?).pixel(x, y), draws })
        })
    }
}

/// A pass, and a column and a row of its targets.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub pass: usize,
    pub at: [u32; 2],
}

impl Debugger<'_, '_> {
    fn touches(&mut self, pass: usize, at: [u32; 2], detail: Detail) -> Result<Vec<Touch>, Failure> {
        self.recording.run_to(pass)?;
        let (spot, passes, mut touches) = (Spot { pass, at }, self.passes.clone(), Vec::<Touch>::new());
        let (bound, mut earlier) = (&passes[pass].pass, Vec::new());
        for (index, [is_covered, is_culled]) in self.covering(spot)? {
            let before = match touches.last() {
                Some(last) => last.after.clone(),
                None => self.try_out(with_draws(bound, Vec::new()), |this, pass| {
                    this.device().render(pass)?;
                    Ok(this.state(pass, at))
                })?,
            };
            let mut touch =
                Touch { draw: self.info(pass, index), after: before.clone(), before, fragments: Vec::new() };
            let (traced, sites) = self.traced(pass, index)?;
            if is_covered {
                let (heard, after) = self.shade(spot, &earlier, &traced, &sites)?;
                for (fate, invocation) in heard {
                    let mut fragment = self.fragment(spot, index, fate, &invocation);
                    if detail.vertices {
                        fragment.runs = self.corners(spot, index, fragment.primitive, detail)?;
                    }
                    fragment.runs.push(invocation.run(&sites, self.sources, detail));
                    touch.fragments.push(fragment);
                }
                touch.after = after;
                earlier.push(bound.draws[index].clone());
            }
            if let Some(turned) = culled_part(&traced).filter(|_| is_culled) {
                let heard = self.shade(spot, &[], &turned, &sites)?.0;
                touch.fragments.extend(heard.iter().map(|(_, own)| self.fragment(spot, index, Fate::Culled, own)));
            }
            touches.push(touch);
        }
        Ok(touches)
    }

    /// The draws that have a primitive over a pixel, with whether they have one that is drawn and one that is culled.
    pub(super) fn covering(&mut self, Spot { pass, at }: Spot) -> Result<Vec<(usize, [bool; 2])>, Failure> {
        let bound = &self.passes[pass].pass;
        let both = bound.draws.iter().flat_map(|draw| {
            [draw.clone(), culled_part(draw).unwrap_or_else(|| Draw { instances: 0, ..draw.clone() })]
        });
        let trial = with_draws(bound, both.map(|draw| confined(draw, at)).collect());
        let counts = self.try_out(trial, |this, pass| Ok(this.inspector().trace(pass, None)?))?;
        let covers = counts.as_chunks().0.iter().map(|pair: &[_; 2]| pair.map(|counts| counts.pixels > 0));
        Ok(covers.enumerate().filter(|(_, covers)| covers.contains(&true)).collect())
    }

    /// Draws one pixel of some draws and then of one that traces. Gives that one's fragments, and what it leaves.
    pub(super) fn shade(
        &mut self,
        Spot { pass, at }: Spot,
        earlier: &[Draw],
        traced: &Draw,
        sites: &std::sync::Arc<Sites>,
    ) -> Result<(Vec<(Fate, Invocation)>, PixelState), Failure> {
        let draws = earlier.iter().chain([traced]).map(|draw| confined(draw.clone(), at)).collect();
        self.try_out(with_draws(&self.passes[pass].pass, draws), |this, pass| {
            let ear = Ear::new(sites, Wanted::Pixel(at));
            this.inspector().trace(pass, Some(ear.clone()))?;
            let heard = ear.take();
            Ok((heard.fates.into_iter().zip(heard.invocations).collect(), this.state(pass, at)))
        })
    }

    /// What one draw's programs tell of the invocations that are wanted.
    pub(super) fn listen(
        &mut self,
        pass: usize,
        draw: usize,
        scissor: Option<Rect>,
        wanted: Wanted,
    ) -> Result<(Vec<Invocation>, std::sync::Arc<Sites>), Failure> {
        let (traced, sites) = self.traced(pass, draw)?;
        let (ear, traced) = (Ear::new(&sites, wanted), Draw { scissor: scissor.or(traced.scissor), ..traced });
        let trial = with_draws(&self.passes[pass].pass, vec![traced]);
        self.try_out(trial, |this, pass| Ok(this.inspector().trace(pass, Some(ear.clone()))?))?;
        Ok((ear.take().invocations, sites))
    }

    /// The vertex program's runs for one of a mesh's primitives. A patch is taken to be one of those.
    fn corners(&mut self, spot: Spot, draw: usize, primitive: u32, detail: Detail) -> Result<Vec<Run>, Failure> {
        let Draw { mesh, topology, indices, .. } = self.passes[spot.pass].pass.draws[draw].clone();
        let all = &self.inspector().mesh(mesh).indices[indices.map_or(0, |range| range.start as usize)..];
        let corners = all.chunks(topology.vertices()).nth(primitive as usize).unwrap_or_default().to_vec();
        let (heard, sites) = self.listen(spot.pass, draw, Some(NO_PIXEL), Wanted::Vertices(corners.clone()))?;
        let found =
            corners.iter().filter_map(|&vertex| heard.iter().find(|own| own.identity == Identity::Vertex(vertex)));
        Ok(found.map(|invocation| invocation.run(&sites, self.sources, detail)).collect())
    }

    pub(super) fn fragment(&self, spot: Spot, draw: usize, fate: Fate, invocation: &Invocation) -> Fragment {
        let Identity::Pixel { depth, samples, primitive, is_front, .. } = invocation.identity else {
            unreachable!("a pixel is shaded by the fragment stage");
        };
        let stage = self.passes[spot.pass].draws[draw].stages[StageKind::Fragment as usize].as_ref();
        let put_out = stage.zip(invocation.last.as_ref()).filter(|_| !matches!(fate, Fate::Culled | Fate::Discarded));
        let targets = self.passes[spot.pass].pass.colors.len() as u32;
        let outputs = put_out.into_iter().flat_map(|(stage, last)| {
            stage.interface.outputs.iter().filter_map(|output| {
                let name = match output.semantic.system_value(true)? {
                    SystemValue::Target(index) => (index < targets).then(|| format!("SV_Target{index}"))?,
                    SystemValue::Depth => "SV_Depth".into(),
                    _ => "SV_Coverage".into(),
                };
                let words = last.words[output.components.clone()].to_vec();
                Some(Value { name, kind: output.kind, shape: Shape::of(words.len()), words })
            })
        });
        Fragment { fate, primitive, is_front, samples, depth, outputs: outputs.collect(), runs: Vec::new() }
    }

    fn state(&mut self, pass: &RenderPass, [x, row]: [u32; 2]) -> PixelState {
        let place = |width: u32| row as usize * width as usize + x as usize;
        let mut texel = |surface| {
            let ([width, _], texels) = self.texels(surface);
            (texels[place(width)], width)
        };
        let colors = pass.colors.iter().map(|color| texel(color.surface).0).collect();
        let depth = pass.depth.map(|depth| (depth.surface, texel(depth.surface)));
        let stencil = depth.map(|(surface, (_, width))| self.inspector().read_stencil(surface)[place(width)]);
        PixelState { colors, depth: depth.map(|(_, (texel, _))| texel[0]), stencil }
    }

    /// A surface's size and texels.
    pub(super) fn texels(&mut self, surface: Surface) -> ([u32; 2], Vec<[f32; 4]>) {
        let Image { size, pixels: Pixels::Floats(texels) } = self.device().read(surface) else {
            unreachable!("a surface is read as floats");
        };
        (size, texels)
    }
}

/// A scissor that leaves only the stages before the rasteriser to run.
pub(super) const NO_PIXEL: Rect = Rect { origin: [0; 2], size: [0; 2] };

fn confined(draw: Draw, at: [u32; 2]) -> Draw {
    let holds = |rect: Rect| {
        (0..2).all(|axis| at[axis].checked_sub(rect.origin[axis]).is_some_and(|own| own < rect.size[axis]))
    };
    let scissor = if draw.scissor.is_none_or(holds) { Rect { origin: at, size: [1; 2] } } else { NO_PIXEL };
    Draw { scissor: Some(scissor), ..draw }
}

/// A draw of just the triangles that one culls, which leaves no mark.
fn culled_part(draw: &Draw) -> Option<Draw> {
    let cull = match draw.state.cull {
        Cull::None => return None,
        Cull::Front => Cull::Back,
        Cull::Back => Cull::Front,
    };
    Some(with_state(draw.clone(), |state| {
        (state.cull, state.depth.write, state.stencil) = (cull, false, RenderState::default().stencil);
        state.targets.iter_mut().for_each(|target| target.write_mask = [false; 4]);
    }))
}
