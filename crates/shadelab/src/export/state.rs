//! A pass's render state in the manifest, in WebGPU's words.

use serde_json::{Map, Value, json};
use shadelab_device::{Blend, BlendFactor, RenderState, StencilFace};
use shadelab_export::{Conventions, Layout};
use shadelab_pipeline::DescribedPass;
use shadelab_shaderlab::{Command, Faces, Scalar, StencilKey};

use crate::json::{number, spell};

pub fn describe(pass: &DescribedPass, layout: &Layout, conventions: Conventions) -> Value {
    let RenderState { cull, mut depth, stencil, targets, alpha_to_coverage } = pass.state;
    // The pipeline has resolved it for reversed Z.
    if conventions == Conventions::OpenGl {
        (depth.slope_bias, depth.constant_bias) = (-depth.slope_bias, -depth.constant_bias);
        depth.compare = depth.compare.reversed();
    }
    let count = layout.targets.iter().map(|target| target.location as usize + 1).fold(1, usize::max);
    let targets = targets[..count].iter().map(|target| {
        json!({
            "blend": target.blend.map(|[color, alpha]| json!({ "color": blend(color), "alpha": blend(alpha) })),
            "write_mask": String::from_iter("rgba".chars().zip(target.write_mask).filter(|own| own.1).map(|own| own.0)),
        })
    });
    json!({
        "cull": spell(cull),
        "depth": {
            "compare": spell(depth.compare),
            "write": depth.write,
            "clip": depth.clip,
            "slope_bias": number(depth.slope_bias),
            "constant_bias": number(depth.constant_bias),
        },
        "stencil": {
            "reference": stencil.reference,
            "read_mask": stencil.read_mask,
            "write_mask": stencil.write_mask,
            "front": face(stencil.front),
            "back": face(stencil.back),
        },
        "targets": Vec::from_iter(targets),
        "alpha_to_coverage": alpha_to_coverage,
        "driven_by": drivers(pass, count),
    })
}

fn blend(blend: Blend) -> Value {
    let factor = |factor| match factor {
        BlendFactor::SrcAlphaSaturate => "src-alpha-saturated".to_owned(),
        _ => spell(factor).replace("-color", ""),
    };
    json!({ "source": factor(blend.source), "destination": factor(blend.destination), "operation": spell(blend.op) })
}

fn face(face: StencilFace) -> Value {
    json!({ "compare": spell(face.compare), "pass": spell(face.pass), "fail": spell(face.fail), "depth_fail": spell(face.depth_fail) })
}

/// The path of each part of the state that a `[_Property]` sets, with that property.
fn drivers(pass: &DescribedPass, targets: usize) -> Map<String, Value> {
    let mut drivers = Map::new();
    for command in &pass.syntax.settings.commands {
        if let Command::Stencil(_) = command.value {
            drivers.retain(|path: &String, _| !path.starts_with("stencil."));
        }
        for (path, scalar) in settings(&command.value, targets) {
            match scalar {
                Scalar::Property(name) => drivers.insert(path, json!(*name)),
                Scalar::Number(_) => drivers.shift_remove(&path),
            };
        }
    }
    drivers
}

fn settings(command: &Command, targets: usize) -> Vec<(String, Scalar)> {
    let under = |prefixes: Vec<String>, parts: &[(&str, Scalar)]| {
        prefixes
            .iter()
            .flat_map(|prefix| parts.iter().map(move |(path, own)| (format!("{prefix}{path}"), *own)))
            .collect::<Vec<_>>()
    };
    let plain = |path, own| under(vec![String::new()], &[(path, own)]);
    let each = |target: Option<u8>| {
        let chosen = (0..targets).filter(|&index| target.is_none_or(|own| usize::from(own) == index));
        chosen.map(|index| format!("targets.{index}.")).collect()
    };
    let sides = |faces| {
        let sides = [(Faces::Back, "stencil.front."), (Faces::Front, "stencil.back.")].into_iter();
        sides.filter(|(other, _)| faces != *other).map(|(_, side)| side.to_owned()).collect()
    };
    match *command {
        Command::Cull(own) => plain("cull", own),
        Command::ZTest(own) => plain("depth.compare", own),
        Command::ZWrite(own) => plain("depth.write", own),
        Command::ZClip(own) => plain("depth.clip", own),
        Command::Offset { factor, units } => {
            [plain("depth.slope_bias", factor), plain("depth.constant_bias", units)].concat()
        }
        Command::AlphaToMask(own) => plain("alpha_to_coverage", own),
        Command::ColorMask { target, mask } => under(each(target), &[("write_mask", mask)]),
        Command::BlendOp { target, color, alpha } => {
            under(each(target), &[("blend.color.operation", color), ("blend.alpha.operation", alpha)])
        }
        Command::Blend { target, color, alpha } => {
            let color = [("blend.color.source", color[0]), ("blend.color.destination", color[1])];
            under(
                each(target),
                &[color, [("blend.alpha.source", alpha[0]), ("blend.alpha.destination", alpha[1])]].concat(),
            )
        }
        Command::Stencil(ref entries) => Vec::from_iter(entries.iter().flat_map(|&(key, own)| match key {
            StencilKey::Ref => plain("stencil.reference", own),
            StencilKey::ReadMask => plain("stencil.read_mask", own),
            StencilKey::WriteMask => plain("stencil.write_mask", own),
            StencilKey::Comp(faces) => under(sides(faces), &[("compare", own)]),
            StencilKey::Pass(faces) => under(sides(faces), &[("pass", own)]),
            StencilKey::Fail(faces) => under(sides(faces), &[("fail", own)]),
            StencilKey::ZFail(faces) => under(sides(faces), &[("depth_fail", own)]),
        })),
        _ => Vec::new(),
    }
}
