//! A linked program, and which variant of it a draw gets.
//!
//! A material's switches and its one-texel textures are compiled in. What they turn off then needs no binding, which is
//! how a shader that declares 150 textures fits a GPU.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelab_cpu::Outline;
use shadelab_device::{Bindings, Draw, Filter, Sampler, Stages, Wrap};
use shadelab_export::{Known, Options};
use shadelab_ir::Stage;
use shadelab_source::{Span, Symbol};

use crate::textures::Textures;
use crate::variant::Variant;
use crate::{Fallible, Gpu};

/// How many variants a program gets for its settings. Further ones share a variant that tests them as it runs.
const MAX_VARIANTS: usize = 16;

pub struct Program {
    pub vertex: Stage,
    pub fragment: Stage,
    pub bindings: Bindings,
    pub outline: Outline,
    /// Where each uniform variable is among a draw's words.
    pub words: Vec<(Symbol, Range<usize>)>,
    /// Those that are compiled in.
    switches: Vec<(Symbol, Range<usize>)>,
    /// By all that [`Self::fill_key`] gives, the place of each among the device's.
    variants: FxHashMap<Vec<u32>, Fallible<usize>>,
    key: Vec<u32>,
}

/// What a variant depends on, beside the draw.
#[derive(Clone, Copy)]
struct Choice {
    is_relayed: bool,
    cuts_alpha: bool,
    folds: bool,
}

impl Program {
    pub fn new(stages: Stages, bindings: Bindings, outline: Outline) -> Self {
        let words = bindings.uniforms.iter().scan(0, |end, uniform| {
            let start = *end;
            *end += uniform.words();
            Some((uniform.binding.name, start..*end))
        });
        let words: Vec<_> = words.collect();
        let is_switch =
            |(name, own): &&(_, Range<_>)| stages.settings.contains(name) && outline.switches.contains(&own.start);
        let switches = words.iter().filter(is_switch).cloned().collect();
        let (vertex, fragment, (variants, key)) = (stages.vertex.clone(), stages.fragment.clone(), Default::default());
        Self { vertex, fragment, bindings, outline, words, switches, variants, key }
    }

    pub fn span(&self) -> Span {
        self.fragment.module.functions[self.fragment.entry].span
    }

    /// The place in `all` of the variant for a draw into a target with so many samples.
    pub fn variant(
        &mut self,
        gpu: &Gpu,
        draw: &Draw,
        samples: u32,
        textures: &Textures,
        all: &mut Vec<Variant>,
    ) -> Fallible<usize> {
        let is_relayed = self.outline.handles_primitives || draw.topology.vertices() > 3;
        let choice = Choice { is_relayed, cuts_alpha: draw.state.alpha_to_coverage && samples == 1, folds: true };
        self.fill_key(draw, textures, choice);
        if let Some(known) = self.variants.get(&self.key) {
            return known.clone();
        }
        let is_full = self.variants.len() >= MAX_VARIANTS;
        let mut get = |choice| {
            self.fill_key(draw, textures, choice);
            if !self.variants.contains_key(&self.key) {
                let options = Options {
                    known: self.known(draw, textures, choice),
                    for_device: true,
                    cuts_alpha: choice.cuts_alpha,
                    // Software drivers round a multiply-add twice, and their own `sin` is the closer one.
                    matches_hashes: !gpu.is_software(),
                    guarding: gpu.guarding(&self.outline),
                    ..Options::default()
                };
                let build = |is_relayed| {
                    gpu.checked(self.span(), || Variant::new(gpu, self, &draw.samplers, &options, is_relayed))
                };
                // The host can run a vertex stage that the GPU cannot.
                let built = build(is_relayed)
                    .or_else(|error| if is_relayed { Err(error) } else { build(true).map_err(|_| error) });
                let place = built.map(|variant| all.push(variant)).map(|()| all.len() - 1);
                self.variants.insert(self.key.clone(), place);
            }
            self.variants[&self.key].clone()
        };
        is_full.then(|| get(Choice { folds: false, ..choice })).filter(Result::is_ok).unwrap_or_else(|| get(choice))
    }

    /// Makes the key of all that tells variants apart.
    fn fill_key(&mut self, draw: &Draw, textures: &Textures, Choice { is_relayed, cuts_alpha, folds }: Choice) {
        let bits = |flags: [bool; 4]| u32::from_ne_bytes(flags.map(u8::from));
        self.key.clear();
        self.key.push(bits([is_relayed, cuts_alpha, folds, false]));
        self.key.extend(draw.samplers.iter().map(|sampler| {
            let [u, v, w] = mirrored_axes(sampler);
            bits([u, v, w, sampler.filter == Filter::Point])
        }));
        if folds {
            self.switches.iter().for_each(|(_, words)| self.key.extend(&draw.uniforms[words.clone()]));
            for color in draw.textures.iter().map(|&id| textures[id].color) {
                self.key.push(color.is_some().into());
                self.key.extend(color.into_iter().flatten().map(f32::to_bits));
            }
        }
    }

    fn known(&self, draw: &Draw, textures: &Textures, choice: Choice) -> Known {
        let samplers = self.bindings.samplers.iter().zip(&draw.samplers);
        let mirrors = samplers.map(|(binding, sampler)| (binding.name, mirrored_axes(sampler)));
        let mut known =
            Known { mirrors: mirrors.filter(|(_, axes)| axes.contains(&true)).collect(), ..Known::default() };
        if choice.folds {
            known
                .uniforms
                .extend(self.switches.iter().map(|(name, words)| (*name, draw.uniforms[words.clone()].to_vec())));
            let bound = self.bindings.textures.iter().zip(&draw.textures);
            known.colors.extend(bound.filter_map(|((binding, _), &id)| Some((binding.name, textures[id].color?))));
        }
        known
    }
}

/// Those on which the shader must mirror, since wgpu cannot mirror once.
fn mirrored_axes(sampler: &Sampler) -> [bool; 3] {
    sampler.wrap.map(|wrap| wrap == Wrap::MirrorOnce)
}
