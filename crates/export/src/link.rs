//! Gives locations to what enters the vertex stage, passes to the fragment stage, and leaves it.

use shadelab_ir::{Kind, Stage, SystemValue, Varying};
use shadelab_source::{Diagnostic, Diagnostics};

use crate::Options;
use crate::layout::Location;
use crate::packing::stored_kind;
use crate::survey::Survey;

/// Inputs that repeat a semantic share a location.
fn number<'a>(inputs: impl Iterator<Item = (&'a Varying, usize)>) -> Vec<Location> {
    let mut locations: Vec<Location> = Vec::new();
    for (input, components) in inputs {
        match locations.iter_mut().find(|own| own.serves(input)) {
            Some(shared) => shared.components = shared.components.max(components),
            None => locations.push(Location::new(input, locations.len() as u32, components)),
        }
    }
    locations
}

impl Location {
    fn new(varying: &Varying, location: u32, components: usize) -> Self {
        let &Varying { name, semantic, interpolation, centroid, .. } = varying;
        Self { name, semantic, location, kind: stored_kind(varying.kind), components, interpolation, centroid }
    }

    pub fn serves(&self, input: &Varying) -> bool {
        self.semantic == input.semantic && self.kind == stored_kind(input.kind)
    }
}

pub fn attributes(vertex: &Survey) -> Vec<Location> {
    let is_attribute =
        |input: &&Varying| matches!(input.semantic.system_value(false), None | Some(SystemValue::Position));
    number(vertex.used_inputs().filter(is_attribute).map(|input| (input, input.components.len())))
}

pub fn varyings(vertex: Option<&Stage>, fragment: &Survey, warnings: &mut Diagnostics) -> Vec<Location> {
    number(fragment.used_inputs().filter_map(|input| {
        let (meaning, wanted) = (input.semantic.system_value(false), input.components.len());
        let written = match (meaning, vertex) {
            (Some(SystemValue::Position | SystemValue::FrontFace { .. }), _) => return None,
            (Some(SystemValue::Coverage | SystemValue::SampleIndex), None) => return None,
            (_, None) => Some(wanted),
            (_, Some(stage)) => {
                let output = stage.interface.outputs.iter().find(|output| output.semantic == input.semantic);
                output.map(|output| output.components.len())
            }
        };
        warnings.extend((meaning.is_none() && written.is_none()).then(|| input.unwritten()));
        Some((input, written?.min(wanted)))
    }))
}

pub fn targets(fragment: &Survey, options: &Options) -> Vec<Location> {
    let target = |output: &Varying| match output.semantic.system_value(true)? {
        SystemValue::Target(index) if options.for_device => {
            Some(Location { kind: Kind::Float, ..Location::new(output, index, 4) })
        }
        SystemValue::Target(index) => Some(Location::new(output, index, 4)),
        _ => None,
    };
    fragment.stage.interface.outputs.iter().filter_map(target).collect()
}

/// The components of a vertex stage's outputs that the rasteriser or the fragment stage takes.
pub fn kept_outputs(vertex: &Stage, varyings: &[Location]) -> Result<Vec<usize>, Diagnostic> {
    vertex.position()?;
    let is_kept = |output: &&Varying| {
        output.semantic.system_value(false).is_some() || varyings.iter().any(|own| own.semantic == output.semantic)
    };
    Ok(vertex.interface.outputs.iter().filter(is_kept).flat_map(|output| output.components.clone()).collect())
}
