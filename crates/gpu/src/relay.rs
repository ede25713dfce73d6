//! The vertex stage that hands what the host has shaded on to the rasteriser.

use std::fmt::Write;

use shadelab_cpu::Outline;
use shadelab_export::Location;
use shadelab_ir::{Interface, Interpolation, Kind};

pub struct Relay {
    /// The components of the fragment stage's inputs that a vertex holds, after its position and clip distances.
    pub inputs: Vec<Option<usize>>,
    /// The kind and the number of components of each part of a vertex.
    pub attributes: Vec<(Kind, usize)>,
    pub wgsl: String,
}

impl Relay {
    pub fn new(fragment: &Interface, varyings: &[Location], outline: &Outline) -> Self {
        let mut attributes = vec![(Kind::Float, 4)];
        attributes.resize(1 + outline.clip_distances, (Kind::Float, 1));
        let (mut enables, mut outputs) = ("", "@builtin(position) @invariant position: vec4f,".to_owned());
        let (mut inputs, mut values) = (Vec::new(), "a0,".to_owned());
        if let count @ 1.. = outline.clip_distances {
            enables = "enable clip_distances;";
            outputs += &format!("@builtin(clip_distances) distances: array<f32, {count}>,");
            values += &format!("array({}),", (1..=count).map(|place| format!("a{place},")).collect::<String>());
        }
        for varying in varyings {
            let &Location { location, kind, components, .. } = varying;
            let served = || fragment.inputs.iter().filter(|input| varying.serves(input));
            let input = |component| {
                served().filter_map(|own| own.components.clone().nth(component)).find(|&at| outline.varies[at])
            };
            inputs.extend((0..components).map(input));
            let sampling = if varying.centroid { "centroid" } else { "center" };
            let interpolation = match varying.interpolation {
                Interpolation::Perspective => format!("perspective, {sampling}"),
                Interpolation::NoPerspective => format!("linear, {sampling}"),
                Interpolation::Flat => "flat".into(),
            };
            outputs += &format!(
                "@location({location}) @interpolate({interpolation}) v{location}: {},",
                type_name(kind, components)
            );
            values += &format!("a{},", attributes.len());
            attributes.push((kind, components));
        }
        let mut wgsl = format!("{enables} struct Output {{ {outputs} }} @vertex fn vertex_main(");
        for (place, &(kind, components)) in attributes.iter().enumerate() {
            let _ = write!(wgsl, "@location({place}) a{place}: {},", type_name(kind, components));
        }
        wgsl += &format!(") -> Output {{ return Output({values}); }}");
        Self { inputs, attributes, wgsl }
    }
}

fn type_name(kind: Kind, components: usize) -> String {
    let scalar = match kind {
        Kind::Int => "i32",
        Kind::Uint => "u32",
        _ => "f32",
    };
    if components == 1 { scalar.into() } else { format!("vec{components}<{scalar}>") }
}
