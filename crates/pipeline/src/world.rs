//! A scene once it is loaded: what cameras see. An object with several submeshes is a renderable for each.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec4};
use rustc_hash::FxHashMap;
use shadelab_device::{MeshId, Wrap};
use shadelab_scene::{Camera, Instance, MeshSource, Object, Quality, Scene, SortingGroup, Submesh, Visibility};
use shadelab_source::{Span, Spanned, sym};

use crate::bounds::Bounds;
use crate::commands::Call;
use crate::context::Context;
use crate::environment::Environment;
use crate::keywords::Keywords;
use crate::light::Light;
use crate::material::Material;
use crate::reflections::Reflections;
use crate::screen::project;
use crate::shader::Pass;
use crate::sky::Sky;
use crate::support::unsupported;
use crate::tables::set_tables;
use crate::textures::Texture;
use crate::values::Values;

/// The last queue that is opaque.
const LAST_OPAQUE_QUEUE: i32 = 2500;
/// A frame stands for this much time.
pub const DELTA_TIME: f32 = 1.0 / 60.0;

pub struct World {
    pub renderables: Vec<Renderable>,
    pub lights: Vec<Light>,
    pub environment: Environment,
    pub sky: Option<Sky>,
    /// Those that cameras have of their own, each with its material.
    pub camera_skies: Vec<(shadelab_scene::Material, Sky)>,
    pub reflections: Reflections,
    pub quality: Quality,
    pub pixel_light_count: usize,
}

#[derive(Clone)]
pub struct Renderable {
    /// Its place among the scene's objects.
    pub object: usize,
    pub span: Span,
    pub mesh: MeshId,
    pub indices: Range<u32>,
    pub material: Arc<Material>,
    pub queue: i32,
    pub to_world: Mat4,
    /// In the world.
    pub bounds: Bounds,
    pub visibility: Visibility,
    pub sorting_order: i32,
    pub sorting_group: Option<SortingGroup>,
    /// The top layer of each of its draws: its matrices, and anything else of its own, such as a lightmap or probes.
    pub values: Arc<Values>,
    /// For each of its draws.
    pub keywords: Keywords,
    /// Whether it is a projector's picture on an object.
    pub is_projected: bool,
}

/// A mesh on the device.
struct Model {
    submeshes: Vec<(MeshId, Range<u32>)>,
    bounds: Bounds,
}

impl Model {
    /// `None` after an error, and for a mesh with no submesh.
    fn load(source: &Spanned<MeshSource>, context: &mut Context) -> Option<Self> {
        if let MeshSource::File(_) = source.value {
            return context.diagnostics.report(Err(unsupported(source.span, "a mesh file that has not been loaded")));
        }
        let parts = source.value.submeshes();
        let bounds =
            parts.iter().map(Submesh::bounds).map(|[low, high]| Bounds::between(low, high)).reduce(Bounds::union)?;
        let mut ids = FxHashMap::default();
        let upload = |Submesh { mesh, indices }: &Submesh| {
            (*ids.entry(Arc::as_ptr(mesh)).or_insert_with(|| context.device.create_mesh(mesh.clone())), indices.clone())
        };
        Some(Self { bounds, submeshes: parts.iter().map(upload).collect() })
    }

    /// The renderables of an object, or of one of its instances.
    fn place(
        &self,
        index: usize,
        object: &Object,
        instance: Option<&Instance>,
        reflections: &Reflections,
        context: &mut Context,
    ) -> Vec<Renderable> {
        let to_world = instance.map_or(object.to_world, |instance| object.to_world * instance.to_object);
        let own_bounds = object.bounds.map_or(self.bounds, |[low, high]| Bounds::between(low, high));
        let (bounds, mut values) = (own_bounds.transformed(to_world), object_values(to_world));
        reflections.set(&mut values, bounds, object.reflection_probes);
        if let Some(Spanned { value: lightmap, span }) = &object.lightmap {
            let mut texture = context.textures.value(&lightmap.texture, *span, "black", false);
            texture.sampler.wrap = lightmap.texture.wrap.unwrap_or([Wrap::Clamp; 3]);
            values.set_texture(sym!("unity_Lightmap"), texture).set_vector(sym!("unity_LightmapST"), texture.tiling);
        }
        let values = Arc::new(values);
        let part = |(own, (mesh, indices)): (&shadelab_scene::Material, &(MeshId, Range<u32>))| {
            let mut own = Cow::Borrowed(own);
            if let Some(instance) = instance {
                own.to_mut().properties.extend_from_slice(&instance.properties);
            }
            let material = context.material(&own, object.span)?;
            Some(Renderable {
                object: index,
                span: object.span,
                mesh: *mesh,
                indices: indices.clone(),
                queue: material.queue,
                material,
                to_world,
                bounds,
                visibility: object.visibility,
                sorting_order: object.sorting_order,
                sorting_group: object.sorting_group,
                values: values.clone(),
                keywords: Keywords::LIGHTMAP_ON.when(object.lightmap.is_some())
                    | Keywords::INSTANCING_ON.when(instance.is_some()),
                is_projected: false,
            })
        };
        // Materials that are left over draw the last submesh again.
        let submeshes = self.submeshes.iter().chain(self.submeshes.last().into_iter().cycle());
        object.materials.iter().zip(submeshes).filter_map(part).collect()
    }
}

impl World {
    /// What has an error is left out.
    pub fn load(scene: &Scene, context: &mut Context) -> Self {
        let (mut models, mut renderables) = (FxHashMap::default(), Vec::new());
        context.preload(scene);
        let reflections = Reflections::load(scene, context);
        for (index, object) in scene.objects.iter().enumerate() {
            let model = models.entry(&object.mesh.value).or_insert_with(|| Model::load(&object.mesh, context));
            let Some(model) = model else { continue };
            let itself = object.instances.is_empty().then_some(None);
            for instance in object.instances.iter().map(Some).chain(itself) {
                renderables.extend(model.place(index, object, instance, &reflections, context));
            }
        }
        let projected: Vec<_> = scene.projectors.iter().flat_map(|own| project(own, &renderables, context)).collect();
        renderables.extend(projected);
        let lights: Vec<_> =
            scene.lights.iter().map(|light| Light::new(&light.value, &scene.quality, context)).collect();
        let camera_sky = |own: &Spanned<shadelab_scene::Material>| {
            Some((own.value.clone(), Sky::new(context.material(&own.value, own.span)?, &lights, context)))
        };
        Self {
            renderables,
            camera_skies: scene.cameras().flat_map(|camera| &camera.skybox).filter_map(camera_sky).collect(),
            sky: Sky::load(scene, &lights, context),
            lights,
            environment: Environment::new(&scene.environment, reflections.default_texture(), context.space),
            reflections,
            quality: scene.quality,
            pixel_light_count: scene.pixel_light_count as usize,
        }
    }

    pub fn sky_of(&self, camera: &Camera) -> Option<&Sky> {
        let Some(own) = &camera.skybox else { return self.sky.as_ref() };
        self.camera_skies.iter().find(|(material, _)| *material == own.value).map(|(_, sky)| sky)
    }
}

impl Renderable {
    pub fn is_opaque(&self) -> bool {
        self.queue <= LAST_OPAQUE_QUEUE
    }

    pub fn is_lightmapped(&self) -> bool {
        self.keywords.intersects(Keywords::LIGHTMAP_ON)
    }

    /// Every draw of an object is made here. `None` if its material turns the pass off.
    pub fn call(&self, context: &mut Context, pass: &Arc<Pass>, keywords: Keywords) -> Option<Call> {
        // A lightmap holds the light that these would add.
        let baked = (Keywords::LIGHTPROBE_SH | Keywords::VERTEXLIGHT_ON).when(self.is_lightmapped());
        let keywords = keywords.without(baked) | self.keywords;
        let technique = self.material.enables(pass).then(|| context.technique(&self.material, pass, keywords))??;
        let call = Call::new(technique, self.mesh).with([&self.values]);
        Some(Call {
            indices: Some(self.indices.clone()),
            is_mirrored: is_mirrored(self.to_world),
            object: Some(self.object),
            ..call
        })
    }
}

fn is_mirrored(to_world: Mat4) -> bool {
    to_world.determinant() < 0.0
}

pub fn object_values(to_world: Mat4) -> Values {
    let mut values = Values::default();
    // A scale of zero has no inverse.
    let to_object = Some(to_world.inverse()).filter(Mat4::is_finite).unwrap_or(Mat4::ZERO);
    values
        .set_matrix(sym!("unity_ObjectToWorld"), to_world)
        .set_matrix(sym!("unity_WorldToObject"), to_object)
        .set_vector(sym!("unity_WorldTransformParams"), Vec4::W * if is_mirrored(to_world) { -1.0 } else { 1.0 });
    values
}

/// The bottom layer of every draw, `time` seconds after the start.
pub fn frame_values(time: f32) -> Values {
    let (mut values, phases) = (Values::default(), [8.0, 4.0, 2.0, 1.0].map(|slowness| time / slowness));
    set_tables(&mut values);
    values
        .set_vector(sym!("_Time"), [time / 20.0, time, time * 2.0, time * 3.0])
        .set_vector(sym!("_SinTime"), phases.map(libm::sinf))
        .set_vector(sym!("_CosTime"), phases.map(libm::cosf))
        .set_vector(sym!("unity_DeltaTime"), [DELTA_TIME, 1.0 / DELTA_TIME, DELTA_TIME, 1.0 / DELTA_TIME])
        .set_vector(sym!("unity_LODFade"), [1.0, 1.0, 0.0, 0.0])
        .set_vector(sym!("unity_ProbesOcclusion"), Vec4::ONE)
        // A light takes its baked shadow from one channel of that. With none picked, it would be wholly in shadow.
        .set_vector(sym!("unity_OcclusionMaskSelector"), Vec4::X)
        // With no light, the main light is black and points somewhere.
        .set_vector(sym!("_WorldSpaceLightPos0"), Vec4::Z)
        .set_texture(sym!("_ShadowMapTexture"), Texture::named(sym!("white")))
        // Neither objects nor cameras move.
        .set_texture(sym!("_CameraMotionVectorsTexture"), Texture::named(sym!("black")));
    values
}
