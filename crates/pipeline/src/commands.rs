//! A frame as it is recorded: by name and by variant, before anything is compiled or bound.

use std::ops::Range;
use std::sync::Arc;

use shadelab_device::{ColorAttachment, DepthAttachment, MeshId, Rect, RenderState, Surface};
use smallvec::SmallVec;

use crate::material::Material;
use crate::programs::VariantId;
use crate::shader::Pass;
use crate::values::Values;

#[derive(Clone)]
pub enum Command {
    Draw(Batch),
    Copy { from: Surface, to: Surface },
}

/// What a pass is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Purpose {
    /// Any pass on the way to a render texture.
    RenderTexture,
    ShadowMap,
    DepthTexture,
    DepthNormals,
    /// Collects a directional light's shadows for each pixel of the camera.
    ScreenShadows,
    GBuffer,
    Picture,
    Effect,
}

/// Draws into one set of targets.
#[derive(Clone)]
pub struct Batch {
    pub purpose: Purpose,
    pub colors: Vec<ColorAttachment>,
    pub depth: Option<DepthAttachment>,
    /// How many layers of the targets are attached.
    pub layers: u32,
    /// Whether its projection turns the picture upside down, and so turns triangles round.
    pub is_flipped: bool,
    /// What all its draws share, such as the camera's values. An earlier layer hides a later one.
    pub values: Vec<Arc<Values>>,
    pub calls: Vec<Call>,
}

impl Batch {
    /// With no draws yet, to one layer, and flipped as every 2D render texture is.
    pub fn new(colors: Vec<ColorAttachment>, depth: Option<DepthAttachment>, values: Vec<Arc<Values>>) -> Self {
        Self { purpose: Purpose::Picture, colors, depth, layers: 1, is_flipped: true, values, calls: Vec::new() }
    }
}

/// A pass with all that its material and the engine's keywords decide.
#[derive(Clone)]
pub struct Technique {
    pub material: Arc<Material>,
    pub pass: Arc<Pass>,
    pub variant: VariantId,
    pub state: Arc<RenderState>,
}

/// One draw. A name is looked for in its own layers, the material, the scene's globals, the batch's layers and the
/// frame's, in that order.
#[derive(Clone)]
pub struct Call {
    pub technique: Arc<Technique>,
    pub state: Arc<RenderState>,
    pub mesh: MeshId,
    /// Those of the mesh's that it draws, if not all.
    pub indices: Option<Range<u32>>,
    pub instances: u32,
    pub is_mirrored: bool,
    pub viewport: Option<Rect>,
    pub scissor: Option<Rect>,
    /// Such as the object's values and the light's. An earlier layer hides a later one.
    pub values: SmallVec<[Arc<Values>; 4]>,
    /// Which of the scene's objects it draws.
    pub object: Option<usize>,
}

impl Call {
    pub fn new(technique: Arc<Technique>, mesh: MeshId) -> Self {
        Self {
            state: technique.state.clone(),
            technique,
            mesh,
            indices: None,
            instances: 1,
            is_mirrored: false,
            viewport: None,
            scissor: None,
            values: SmallVec::new(),
            object: None,
        }
    }

    /// Adds layers under those that it has.
    pub fn with<'a>(mut self, layers: impl IntoIterator<Item = &'a Arc<Values>>) -> Self {
        self.values.extend(layers.into_iter().cloned());
        self
    }

    /// Adds a layer over those that it has.
    pub fn with_top(mut self, layer: Values) -> Self {
        self.values.insert(0, Arc::new(layer));
        self
    }

    /// Overrides some of the pass's render state.
    pub fn with_state(mut self, change: impl FnOnce(&mut RenderState)) -> Self {
        change(Arc::make_mut(&mut self.state));
        self
    }
}
