//! A camera's replacement shader and image effects.

use std::sync::Arc;

use shadelab_device::{ColorAttachment, Filter, Surface, Target};
use shadelab_scene::Camera;
use shadelab_shaderlab as shaderlab;
use shadelab_source::{Code, Diagnostic, Span, Symbol, sym};

use crate::blit::Blit;
use crate::context::Context;
use crate::material::Material;
use crate::shader::{Shader, Work};
use crate::textures::RenderTarget;
use crate::values::Values;

#[derive(Default)]
pub struct Filters {
    replacement: Option<Replacement>,
    /// Each with the one pass that it runs, if not all.
    effects: Vec<Blit>,
}

enum Replacement {
    All(Arc<Shader>),
    ByTag(Arc<shaderlab::Shader>, Symbol),
}

impl Filters {
    /// What has an error is left out.
    pub fn load(camera: &Camera, context: &mut Context) -> Self {
        let replacement = camera.replacement.as_ref().and_then(|own| match own.value.tag {
            None => {
                Some(Replacement::All(context.material(&own.value.shader.clone().into(), own.span)?.shader.clone()))
            }
            Some(tag) => {
                let syntax =
                    context.shaders.parse(&own.value.shader.value, own.value.shader.span, &mut context.diagnostics);
                Some(Replacement::ByTag(syntax?, tag))
            }
        });
        let effects = camera.effects.iter().filter_map(|own| {
            let material = context.material(&own.value.material, own.span)?;
            context.diagnostics.report(check_passes(&material, own.value.pass.as_slice(), own.span))?;
            let mesh = if own.value.triangle { context.triangle } else { context.quad };
            Some(Blit { material, pass: own.value.pass.map(|pass| pass as usize), mesh })
        });
        Self { effects: effects.collect(), replacement }
    }

    pub fn replaces(&self) -> bool {
        self.replacement.is_some()
    }

    /// Whose passes draw a material. `None` if the replacement shader has nothing for its tag.
    pub fn shader(&self, context: &mut Context, material: &Material) -> Option<Arc<Shader>> {
        match &self.replacement {
            None => Some(material.shader.clone()),
            Some(Replacement::All(shader)) => Some(shader.clone()),
            Some(Replacement::ByTag(syntax, tag)) => {
                context.shaders.replace(syntax, tag, material.tag(tag)?, &mut context.diagnostics)
            }
        }
    }

    /// Records the way from a camera's picture to its destination. `values` are the camera's.
    pub fn deliver(
        &self,
        context: &mut Context,
        mut picture: RenderTarget,
        destination: Surface,
        values: &[Arc<Values>],
    ) {
        let Some((last, earlier)) = self.effects.split_last() else {
            return context.copy(picture, destination);
        };
        // The Post Processing package's scripts set this, and its includes multiply coordinates by it.
        let mut package = Values::default();
        package.set_vector(sym!("_RenderViewportScaleFactor"), [1.0; 4]);
        let values = [values, &[Arc::new(package)]].concat();
        let blit = |context: &mut Context, effect, from: RenderTarget, to| {
            let target = ColorAttachment::new(to, Some([0.0; 4]));
            context.blit(effect, Some(from.texture(Filter::Bilinear)), target, values.clone());
        };
        let pair = [(); 2].map(|()| context.temporary(Target { samples: 1, ..picture.target }));
        for (effect, &next) in earlier.iter().zip(pair.iter().cycle()) {
            blit(context, effect, picture, next.into());
            picture = next;
        }
        blit(context, last, picture, destination);
    }
}

/// Whether a blit can run some passes of a material, or all if none is named.
pub fn check_passes(material: &Material, named: &[u32], span: Span) -> Result<(), Diagnostic> {
    let (passes, name) = (&material.shader.passes, &material.shader.syntax.name);
    if let Some(missing) = named.iter().find(|&&pass| pass as usize >= passes.len()) {
        let error = Diagnostic::error(Code::InvalidValue, span, format!("`{name}` has no pass {missing}"));
        return Err(error.hint(format!("it has {}, counted from 0", passes.len())));
    }
    let mut run = passes.iter().zip(0..).filter(|(_, number)| named.is_empty() || named.contains(number));
    match run.find(|(pass, _)| matches!(pass.work, Work::Grab(_))) {
        Some((grab, _)) => Err(Diagnostic::error(Code::Unsupported, grab.syntax.span, "a blit cannot run a GrabPass")
            .note(span, "the blit is here")
            .hint("its source is `_MainTex`")),
        None => Ok(()),
    }
}
