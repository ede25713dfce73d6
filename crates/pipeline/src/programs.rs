//! The variants that draws have asked for. Asking is cheap; all that are new are then compiled together.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_compiler::{Compiler, Program, StageKind, Translator, Variant};
use shadelab_device::{Device, ProgramId, Stages};
use shadelab_ir::Stage;
use shadelab_shaderlab::{CodeBlock, Property};
use shadelab_source::{Diagnostics, Symbol};

use crate::bind::Layout;
use crate::instancing;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct VariantId(usize);

/// A variant on the device.
pub struct Linked {
    pub program: ProgramId,
    pub layout: Layout,
    pub variant: Variant,
    /// In the order of [`StageKind::ALL`].
    pub stages: [Option<Stage>; 5],
}

impl Linked {
    /// The names of all its global variables, used or not.
    pub fn variables(&self) -> impl Iterator<Item = Symbol> + Clone {
        let modules = self.stages.iter().flatten().map(|stage| &stage.module);
        modules.flat_map(|module| module.variables.iter().map(|(_, variable)| variable.declared.name))
    }
}

#[derive(Default)]
pub struct Programs {
    ids: FxHashMap<(CodeBlock, Variant), VariantId>,
    /// `None` for one with an error.
    linked: Vec<Option<Linked>>,
    /// Those whose ids come after the linked ones.
    waiting: Vec<(Program, Variant, Vec<Symbol>)>,
}

impl Programs {
    pub fn request(&mut self, program: &Program, variant: Variant, properties: &[Property]) -> VariantId {
        *self.ids.entry((program.block(), variant)).or_insert_with_key(|(_, variant)| {
            self.waiting.push((program.clone(), variant.clone(), properties.iter().map(|own| own.name).collect()));
            VariantId(self.linked.len() + self.waiting.len() - 1)
        })
    }

    /// Compiles and links all that wait, in parallel.
    pub fn compile(&mut self, compiler: &Compiler, device: &dyn Device) -> Diagnostics {
        let build = |(program, variant, settings): (Program, Variant, Vec<Symbol>)| {
            let mut diagnostics = Diagnostics::default();
            (link(&program, &variant, &settings, compiler, device, &mut diagnostics), diagnostics)
        };
        let built: Vec<_> = std::mem::take(&mut self.waiting).into_par_iter().with_max_len(1).map(build).collect();
        let mut all = Diagnostics::default();
        for (linked, diagnostics) in built {
            self.linked.push(linked);
            all.extend(diagnostics);
        }
        all
    }

    /// Links stages that no shader has, such as a debugger's. None may be waiting.
    pub fn add(
        &mut self,
        stages: [Option<Stage>; 5],
        device: &dyn Device,
        diagnostics: &mut Diagnostics,
    ) -> Option<VariantId> {
        self.linked.push(Some(link_stages(stages, &Variant::default(), &[], device, diagnostics)?));
        Some(VariantId(self.linked.len() - 1))
    }

    /// So that their errors are found again.
    pub fn forget_failures(&mut self) {
        self.ids.retain(|_, id| !matches!(self.linked.get(id.0), Some(None)));
    }

    pub fn count(&self) -> usize {
        self.linked.len()
    }

    pub fn all(&self) -> impl Iterator<Item = &Linked> {
        self.linked.iter().flatten()
    }

    /// `None` while it waits, or if it has an error.
    pub fn get(&self, id: VariantId) -> Option<&Linked> {
        self.linked.get(id.0)?.as_ref()
    }
}

fn link(
    program: &Program,
    variant: &Variant,
    settings: &[Symbol],
    compiler: &Compiler,
    device: &dyn Device,
    diagnostics: &mut Diagnostics,
) -> Option<Linked> {
    // One half of tessellation needs the other.
    let tessellates = program.stages().any(|kind| matches!(kind, StageKind::Hull | StageKind::Domain));
    let is_needed = |kind| match kind {
        StageKind::Hull | StageKind::Domain => tessellates,
        _ => program.stages().any(|own| own == kind),
    };
    let mut translator = Translator::new(compiler, program);
    let stages = StageKind::ALL.map(|kind| is_needed(kind).then(|| translator.compile(variant, kind, diagnostics))?);
    link_stages(stages, variant, settings, device, diagnostics)
}

fn link_stages(
    stages: [Option<Stage>; 5],
    variant: &Variant,
    settings: &[Symbol],
    device: &dyn Device,
    diagnostics: &mut Diagnostics,
) -> Option<Linked> {
    let [Some(vertex), hull, domain, geometry, Some(fragment)] = stages.each_ref().map(Option::as_ref) else {
        return None;
    };
    if diagnostics.has_errors() {
        return None;
    }
    let tessellation = hull.zip(domain).map(Into::into);
    let (program, mut bindings) =
        device.create_program(Stages { vertex, tessellation, geometry, fragment, settings }, diagnostics)?;
    let members = |uniform| stages.iter().flatten().find_map(|stage| instancing::members(uniform, &stage.module));
    bindings.uniforms = bindings.uniforms.iter().flat_map(|own| members(own).unwrap_or_else(|| vec![*own])).collect();
    let layout = Layout::new(bindings, &Vec::from_iter(stages.iter().flatten().map(|stage| &*stage.module)));
    Some(Linked { program, layout, variant: variant.clone(), stages })
}
