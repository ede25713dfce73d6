//! What a pipeline draws with: the device, the caches, and the commands that have been recorded.
//!
//! Recording compiles nothing. [`Context::submit`] compiles all the new variants of what is recorded at once, decodes
//! the new textures meanwhile, and then binds and runs the commands in order.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_compiler::Compiler;
use shadelab_device::{Device, Draw, MeshId, RenderPass, Surface, Target, TextureId};
use shadelab_scene::{ColorSpace, Scene, ShaderSource, Skybox};
use shadelab_source::{Code, Diagnostic, Diagnostics, Span, Spanned, Symbol};

use crate::blit;
use crate::commands::{Batch, Call, Command, Technique};
use crate::keywords::Keywords;
use crate::material::{Material, plain_values};
use crate::programs::{Linked, Programs};
use crate::screen::stereo::EYES;
use crate::shader::{Pass, Shaders, Work};
use crate::sky;
use crate::state::render_state;
use crate::textures::{RenderTarget, Textures};
use crate::values::{Scope, Values};

const CALLS_PER_TASK: usize = 64;
/// Objects, passes and lights multiply.
const MAX_CALLS: usize = 1_000_000;

pub struct Context<'a> {
    pub compiler: &'a Compiler,
    pub device: Box<dyn Device>,
    pub space: ColorSpace,
    pub shaders: Shaders<'a>,
    pub textures: Textures,
    /// All that has been found so far. After an error here, nothing more is drawn.
    pub diagnostics: Diagnostics,
    pub commands: Vec<Command>,
    /// While it is there, what is submitted is kept here and not run.
    pub held: Option<Vec<Command>>,
    /// What is the same for all of a frame, such as the time.
    pub frame: Values,
    /// From (0, 0) to (1, 1), for passes that cover their target.
    pub quad: MeshId,
    /// The same in clip space, as the Post Processing package has it.
    pub triangle: MeshId,
    /// Whether the draws that are recorded now are for both eyes.
    pub is_stereo: bool,
    globals: Values,
    keywords: Vec<Symbol>,
    max_lod: Option<i32>,
    pub programs: Programs,
    /// By the addresses of the material and the pass, which the technique keeps alive.
    techniques: FxHashMap<(usize, usize, Keywords), Option<Arc<Technique>>>,
    built_in: FxHashMap<&'static str, Option<Arc<Material>>>,
    /// The materials whose stray names have not been looked for yet.
    unchecked: Vec<Arc<Material>>,
    /// How many draws have been made ready since the last were submitted.
    calls: usize,
    spare_targets: Vec<RenderTarget>,
    lent_targets: Vec<RenderTarget>,
}

impl<'a> Context<'a> {
    pub fn new(scene: &Scene, compiler: &'a Compiler, mut device: Box<dyn Device>) -> Self {
        let space = scene.color_space.unwrap_or(ColorSpace::Linear);
        let mut textures = Textures::new(space, scene.quality.anisotropy);
        Self {
            compiler,
            quad: device.create_mesh(Arc::new(blit::quad())),
            triangle: device.create_mesh(Arc::new(blit::triangle())),
            device,
            space,
            shaders: Shaders::new(compiler, scene.quality.soft_vegetation),
            globals: plain_values(&scene.globals, &mut textures),
            textures,
            diagnostics: Diagnostics::default(),
            commands: Vec::new(),
            held: None,
            frame: Values::default(),
            is_stereo: false,
            keywords: scene.keywords.clone(),
            max_lod: scene.max_lod,
            programs: Programs::default(),
            techniques: FxHashMap::default(),
            built_in: FxHashMap::default(),
            unchecked: Vec::new(),
            calls: 0,
            spare_targets: Vec::new(),
            lent_targets: Vec::new(),
        }
    }

    /// Gets ready to load another scene of the same colour space and quality. What has been compiled stays.
    pub fn renew(&mut self, scene: &Scene) {
        self.globals = plain_values(&scene.globals, &mut self.textures);
        (self.keywords, self.max_lod) = (scene.keywords.clone(), scene.max_lod);
        self.take_commands();
        self.techniques.clear();
        self.unchecked.clear();
        self.built_in.retain(|_, material| material.is_some());
        self.shaders.forget_failures();
        self.programs.forget_failures();
    }

    /// Loads the shaders of a scene's objects and sky side by side, ahead of their materials.
    pub fn preload(&mut self, scene: &Scene) {
        let default_sky = shadelab_scene::Material::named(sky::PROCEDURAL);
        let sky = match &scene.environment.skybox.value {
            Skybox::Default => Some((&default_sky, Span::NONE)),
            Skybox::Material(own) => Some((own, scene.environment.skybox.span)),
            Skybox::None => None,
        };
        let objects = scene.objects.iter().flat_map(|object| object.materials.iter().map(|own| (own, object.span)));
        let wanted =
            objects.chain(sky).map(|(own, user)| (&own.shader.value, place(own, user), own.max_lod.or(self.max_lod)));
        self.shaders.preload(wanted, &mut self.diagnostics);
    }

    /// `user` is where an error belongs if nobody wrote the shader's name.
    pub fn material(&mut self, own: &shadelab_scene::Material, user: Span) -> Option<Arc<Material>> {
        let syntax = self.shaders.parse(&own.shader.value, place(own, user), &mut self.diagnostics)?;
        let shader = self.shaders.select(&syntax, own.max_lod.or(self.max_lod), &mut self.diagnostics)?;
        let material = Arc::new(Material::new(shader, own, self.space, &mut self.textures, &mut self.diagnostics));
        self.unchecked.extend((!material.strays.is_empty()).then(|| material.clone()));
        Some(material)
    }

    /// One of the built-in shaders, with its defaults.
    pub fn built_in(&mut self, name: &'static str) -> Option<Arc<Material>> {
        if !self.built_in.contains_key(name) {
            let shader = Spanned { value: ShaderSource::Named(name.into()), span: Span::NONE };
            let material = self.material(&shader.into(), Span::NONE);
            self.built_in.insert(name, material);
        }
        self.built_in[name].clone()
    }

    /// `None` for a GrabPass, and after an error. The pass may be another shader's than the material's.
    pub fn technique(
        &mut self,
        material: &Arc<Material>,
        pass: &Arc<Pass>,
        keywords: Keywords,
    ) -> Option<Arc<Technique>> {
        let Work::Draw(program) = &pass.work else { return None };
        self.calls += 1;
        if self.calls > MAX_CALLS {
            let message = || format!("with this pass, one camera makes more than {MAX_CALLS} draws");
            let error = || Diagnostic::error(Code::LimitExceeded, pass.syntax.span, message());
            self.diagnostics.extend((self.calls == MAX_CALLS + 1).then(error));
            return None;
        }
        let keywords = (keywords | Keywords::STEREO_INSTANCING_ON.when(self.is_stereo)) & pass.keywords;
        let make = || {
            let scope = Scope::from_iter([&material.values, &self.globals]);
            let state = Arc::new(self.diagnostics.report(render_state(&pass.syntax.settings.commands, &scope))?);
            let global: Vec<_> = keywords.names().chain(self.keywords.iter().copied()).collect();
            let variant = program.variant(&material.keywords, &global, self.space == ColorSpace::Gamma);
            let variant = self.programs.request(program, variant, &material.shader.syntax.properties);
            Some(Arc::new(Technique { material: material.clone(), pass: pass.clone(), variant, state }))
        };
        let key = (Arc::as_ptr(material).addr(), Arc::as_ptr(pass).addr(), keywords);
        self.techniques.entry(key).or_insert_with(make).clone()
    }

    /// A target that lasts as long as its owner keeps it.
    pub fn create_target(&mut self, target: Target) -> RenderTarget {
        let created = RenderTarget { id: self.device.create_target(target), target };
        self.textures.eye_targets.extend(created.resident().is_array.then_some(created.id));
        created
    }

    pub fn release_target(&mut self, target: RenderTarget) {
        self.textures.eye_targets.retain(|&id| id != target.id);
        self.device.release_texture(target.id);
    }

    pub fn release_spares(&mut self) {
        std::mem::take(&mut self.spare_targets).into_iter().for_each(|spare| self.release_target(spare));
    }

    /// A target that holds anything at first, and lasts until the enclosing [`Self::with_temporaries`] ends.
    pub fn temporary(&mut self, target: Target) -> RenderTarget {
        let spare = self.spare_targets.iter().position(|spare| spare.target == target);
        let lent = spare.map(|index| self.spare_targets.remove(index)).unwrap_or_else(|| self.create_target(target));
        self.lent_targets.push(lent);
        lent
    }

    /// Commands run in order, so those that are recorded later can use the same temporary targets again.
    pub fn with_temporaries<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.lent_targets.len();
        let result = work(self);
        self.spare_targets.splice(..0, self.lent_targets.drain(earlier..));
        result
    }

    pub fn record(&mut self, batch: Batch) {
        self.commands.push(Command::Draw(batch));
    }

    pub fn copy(&mut self, from: impl Into<Surface>, to: impl Into<Surface>) {
        self.commands.push(Command::Copy { from: from.into(), to: to.into() });
    }

    /// Compiles the variants and decodes the textures that have been asked for.
    pub fn prepare(&mut self) {
        let (found, decoded) = rayon::join(
            || self.programs.compile(self.compiler, &*self.device),
            || self.textures.decode(&*self.compiler.files),
        );
        self.textures.upload(decoded, &mut *self.device, &mut self.diagnostics);
        self.diagnostics.extend(found);
    }

    /// The first of some prepared commands' draws that reads a texture.
    pub fn reader<'c>(&self, commands: &'c [Command], texture: Symbol) -> Option<&'c Call> {
        let mut calls = commands.iter().flat_map(|command| match command {
            Command::Draw(batch) => &batch.calls[..],
            Command::Copy { .. } => &[],
        });
        calls
            .find(|call| self.programs.get(call.technique.variant).is_some_and(|own| own.layout.reads_texture(texture)))
    }

    /// Whether any program that has been prepared reads a variable.
    pub fn is_read(&self, name: Symbol) -> bool {
        self.programs.all().any(|linked| linked.layout.reads(name))
    }

    /// How many layers of a surface's target a pass or copy covers.
    fn eyes(&self, surface: Surface) -> u32 {
        if self.textures.eye_targets.contains(&surface.target) { EYES } else { 1 }
    }

    /// Takes back what has been recorded.
    pub fn take_commands(&mut self) -> Vec<Command> {
        self.calls = 0;
        std::mem::take(&mut self.commands)
    }

    /// Runs what has been recorded.
    pub fn submit(&mut self) -> Result<(), Failure> {
        self.prepare();
        let commands = self.take_commands();
        if self.diagnostics.has_errors() {
            return Err(None);
        }
        if let Some(held) = &mut self.held {
            held.extend(commands);
            return Ok(());
        }
        self.run(&commands)
    }

    pub fn run(&mut self, commands: &[Command]) -> Result<(), Failure> {
        for command in commands {
            match command {
                Command::Draw(batch) => {
                    let pass = self.bind(batch)?;
                    self.device.render(&pass)?;
                }
                &Command::Copy { from, to } => {
                    for eye in 0..self.eyes(to) {
                        self.device.copy(from.further(eye), to.further(eye));
                    }
                }
            }
        }
        Ok(())
    }

    /// A prepared batch as the device takes it.
    pub fn bind(&mut self, batch: &Batch) -> Result<RenderPass, Failure> {
        let first = batch.colors.first().map(|color| color.surface).or(batch.depth.map(|depth| depth.surface));
        let eyes = first.map_or(1, |surface| self.eyes(surface));
        let missing = Mutex::new(Vec::new());
        let named = |named| {
            self.textures.named(named).unwrap_or_else(|| {
                missing.lock().expect("pushing does not panic").push(named);
                TextureId(0)
            })
        };
        let bind = |call: &Call| {
            let Technique { material, variant, .. } = &*call.technique;
            let Linked { program, layout, .. } = self.programs.get(*variant).ok_or(None)?;
            let (own, shared) = (call.values.iter().map(Arc::as_ref), batch.values.iter().map(Arc::as_ref));
            let scope: Scope = own
                .chain([&material.values, &self.globals])
                .chain(shared)
                .chain([&self.frame, &material.unset])
                .collect();
            Ok(Draw {
                indices: call.indices.clone(),
                instances: call.instances * eyes,
                // Unity's fronts are clockwise. A flipped projection turns them round, and so does a mirroring scale.
                clockwise_is_front: batch.is_flipped == call.is_mirrored,
                viewport: call.viewport,
                scissor: call.scissor,
                uniforms: layout.uniforms(&scope, &self.textures),
                textures: layout.textures(&scope, &self.textures, named)?,
                samplers: layout.samplers(&scope)?,
                ..Draw::new(*program, call.mesh, call.state.clone())
            })
        };
        let draws: Vec<Result<_, Failure>> = batch.calls.par_iter().with_min_len(CALLS_PER_TASK).map(bind).collect();
        // Binding only reads, so that it can run on all threads. It starts again once what it missed is there.
        let missing = missing.into_inner().expect("pushing does not panic");
        if !missing.is_empty() {
            missing.into_iter().for_each(|named| self.textures.create_named(named, &mut *self.device));
            return self.bind(batch);
        }
        let draws = draws.into_iter().collect::<Result<_, _>>()?;
        Ok(RenderPass { layers: batch.layers * eyes, ..RenderPass::new(batch.colors.clone(), batch.depth, draws) })
    }

    /// Warns of a value that is set for a name that nothing drawn with its material has, which is nearly always a slip.
    pub fn check_names(&mut self) {
        if self.unchecked.is_empty() {
            return;
        }
        let mut drawn: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for technique in self.techniques.values().flatten() {
            drawn.entry(Arc::as_ptr(&technique.material)).or_default().extend(self.programs.get(technique.variant));
        }
        for material in std::mem::take(&mut self.unchecked) {
            let Some(variants) = drawn.get(&Arc::as_ptr(&material)) else { continue };
            let syntax = &material.shader.syntax;
            let variables = variants.iter().flat_map(|linked| linked.variables());
            let known = syntax.properties.iter().map(|property| property.name).chain(variables);
            for stray in material.strays.iter().filter(|stray| !known.clone().any(|name| name == stray.value)) {
                let message = format!("`{}` has no property or variable `{}`", syntax.name, stray.value);
                let warning = Diagnostic::warning(Code::UnknownProperty, stray.span, message);
                self.diagnostics.push(warning.suggest(&stray.value, known.clone().map(Symbol::as_str)));
            }
        }
    }
}

fn place(material: &shadelab_scene::Material, user: Span) -> Span {
    if material.shader.span == Span::NONE { user } else { material.shader.span }
}

/// Why a frame was not drawn: an error of this frame's own, or `None` for one that [`Context::diagnostics`] has.
pub type Failure = Option<Diagnostic>;
