//! Lights, reflection probes, projectors and a scene's render settings.

use glam::{Mat3, Vec3, vec3};
use shadelab_device::{linear_to_srgb, srgb_to_linear};
use shadelab_scene::{
    Ambient, Camera, Environment, Fog, FogMode, Layers, Light, LightKind, Projector, Reflection, ReflectionProbe,
    RenderMode, Scene, Shadows, Skybox, Transform,
};
use shadelab_shaderlab::TextureKind as Shape;
use shadelab_source::Spanned;

use super::camera::{clear, layers, lens};
use super::graph::Entry;
use super::hierarchy::{Component, Hierarchy};
use crate::node::Node;
use crate::settings::{Settings, shadow_resolution, shadows};
use crate::{Importer, built_in};

/// A reflection probe's mode in which it shows a texture of the author's.
const CUSTOM_PROBE: i64 = 2;

impl Importer<'_> {
    pub(super) fn add_lighting(&mut self, hierarchy: &Hierarchy, settings: &Settings, scene: &mut Scene) {
        let render = hierarchy.settings("RenderSettings");
        let sun = render.and_then(|render| hierarchy.graph.follow(render, &render.fields["m_Sun"]));
        if let Some(render) = render {
            scene.environment = self.environment(render);
        }
        for component in hierarchy.components().filter(Component::is_running) {
            let span = component.entry.span;
            match component.class() {
                "Light" => {
                    let light = self
                        .light(component, settings)
                        .map(|light| Light { is_sun: sun == Some(component.index), ..light });
                    scene.lights.extend(light.map(|value| Spanned { value, span }));
                }
                "ReflectionProbe" => scene.reflection_probes.push(Spanned { value: self.probe(component), span }),
                "Projector" => scene.projectors.extend(self.projector(component).map(|value| Spanned { value, span })),
                _ => {}
            }
        }
    }

    fn environment(&mut self, settings: &Entry) -> Environment {
        let (fields, span, default) = (&*settings.fields, settings.span, Environment::default());
        let rgb = |color: &Node| Vec3::from_slice(&color.color([0.0; 4])).to_array();
        let skybox = match fields["m_SkyboxMaterial"].reference() {
            None => Skybox::None,
            Some(sky) if sky.id == built_in::DEFAULT_SKYBOX && sky.is_built_in() => Skybox::Default,
            Some(_) => self.material(&fields["m_SkyboxMaterial"]).map_or(Skybox::None, Skybox::Material),
        };
        // Unity 4 had one colour and no mode.
        let sky = rgb(fields["m_AmbientSkyColor"].or(&fields["m_AmbientLight"]));
        let ambient = match fields["m_AmbientMode"].integer() {
            Some(0 | 4) if skybox != Skybox::None => Ambient::Skybox,
            Some(1) => Ambient::Gradient {
                sky,
                equator: rgb(&fields["m_AmbientEquatorColor"]),
                ground: rgb(&fields["m_AmbientGroundColor"]),
            },
            _ => Ambient::Flat(sky),
        };
        let reflection = match fields["m_DefaultReflectionMode"].is_on() {
            true => self
                .texture_of_shape(&fields["m_CustomReflection"], Shape::Cube)
                .map_or(Reflection::None, Reflection::Cube),
            false if skybox == Skybox::None => Reflection::None,
            false => Reflection::Skybox,
        };
        let usual = Fog::default();
        let fog = Fog {
            mode: fields["m_FogMode"].pick(&[FogMode::Exp2, FogMode::Linear, FogMode::Exp]).unwrap_or(usual.mode),
            color: fields["m_FogColor"].color(usual.color),
            start: fields["m_LinearFogStart"].number().unwrap_or(usual.start),
            end: fields["m_LinearFogEnd"].number().unwrap_or(usual.end),
            density: fields["m_FogDensity"].number().unwrap_or(usual.density),
        };
        Environment {
            skybox: Spanned { value: skybox, span },
            ambient: Spanned { value: ambient, span },
            ambient_intensity: fields["m_AmbientIntensity"].number().unwrap_or(1.0).max(0.0),
            reflection: Spanned { value: reflection, span },
            reflection_intensity: fields["m_ReflectionIntensity"].number().unwrap_or(1.0).max(0.0),
            reflection_resolution: resolution(&fields["m_DefaultReflectionResolution"])
                .unwrap_or(default.reflection_resolution),
            fog: fields["m_Fog"].is_on().then_some(Spanned { value: fog, span }),
        }
    }

    /// `None` for an area light, which exists only in lightmaps.
    fn light(&mut self, light: Component, settings: &Settings) -> Option<Light> {
        let (fields, default) = (light.fields, Light::default());
        let (shadow, modes) =
            (&fields["m_Shadows"], [RenderMode::Auto, RenderMode::Important, RenderMode::NotImportant]);
        let mut color = fields["m_Color"].color([1.0; 4]);
        if settings.uses_color_temperature
            && settings.quality.linear_intensity
            && fields["m_UseColorTemperature"].is_on()
        {
            let glow = black_body(fields["m_ColorTemperature"].number().unwrap_or(6570.0)).to_array();
            color
                .iter_mut()
                .zip(glow)
                .for_each(|(channel, glow)| *channel = linear_to_srgb(srgb_to_linear(*channel) * glow));
        }
        let kind = light_kind(fields)?;
        let is_soft =
            fields["m_Cookie"].reference().is_some_and(|own| own.is_built_in() && own.id == built_in::SOFT_COOKIE);
        let cookie = match kind {
            LightKind::Spot if is_soft => None,
            LightKind::Point => self.texture_of_shape(&fields["m_Cookie"], Shape::Cube),
            _ => self.texture_of_shape(&fields["m_Cookie"], Shape::Flat),
        };
        Some(Light {
            kind,
            transform: light.place.unscaled(),
            color,
            intensity: fields["m_Intensity"].number().unwrap_or(1.0).max(0.0),
            range: fields["m_Range"].number().unwrap_or(default.range).max(1e-4),
            spot_angle: fields["m_SpotAngle"].number().unwrap_or(default.spot_angle).clamp(1.0, 179.0),
            shadows: shadows(&shadow["m_Type"]).unwrap_or(Shadows::None),
            shadow_strength: shadow["m_Strength"].number().unwrap_or(1.0).clamp(0.0, 1.0),
            shadow_bias: shadow["m_Bias"].number().unwrap_or(default.shadow_bias),
            shadow_normal_bias: shadow["m_NormalBias"].number().unwrap_or(default.shadow_normal_bias),
            shadow_near_plane: shadow["m_NearPlane"].number().unwrap_or(default.shadow_near_plane).max(1e-3),
            shadow_resolution: shadow_resolution(&shadow["m_Resolution"]),
            cookie: cookie.map(|value| Spanned { value, span: light.entry.span }),
            cookie_size: fields["m_CookieSize"].number().unwrap_or(default.cookie_size).max(1e-4),
            render_mode: fields["m_RenderMode"].pick(&modes).unwrap_or(RenderMode::Auto),
            layers: layers(&fields["m_CullingMask"]).unwrap_or(Layers::ALL),
            ..default
        })
    }

    /// A baked probe is drawn afresh, since only Unity can tell which file its bake is in.
    fn probe(&mut self, probe: Component) -> ReflectionProbe {
        let (fields, default) = (probe.fields, ReflectionProbe::default());
        let (_, near, far) = lens(&Node::Null, [&Node::Null, &Node::Null, &fields["m_NearClip"], &fields["m_FarClip"]]);
        let is_custom = fields["m_Mode"].integer() == Some(CUSTOM_PROBE);
        ReflectionProbe {
            camera: Camera {
                transform: Transform { position: probe.place.unscaled().position, ..Transform::default() },
                near,
                far,
                hdr: !fields["m_HDR"].is_off(),
                clear: clear(fields),
                background: fields["m_BackGroundColor"].color(default.camera.background),
                layers: layers(&fields["m_CullingMask"]).unwrap_or(Layers::ALL),
                shadow_distance: fields["m_ShadowDistance"].number().map(|distance| distance.max(0.0)),
                ..default.camera
            },
            size: fields["m_BoxSize"].vec3(default.size).abs(),
            offset: fields["m_BoxOffset"].vec3(Vec3::ZERO),
            box_projection: fields["m_BoxProjection"].is_on(),
            blend_distance: fields["m_BlendDistance"].number().unwrap_or(default.blend_distance).max(0.0),
            importance: fields["m_Importance"].integer().map_or(1, |importance| importance as i32),
            intensity: fields["m_IntensityMultiplier"].number().unwrap_or(1.0).max(0.0),
            cube: is_custom.then(|| self.texture_of_shape(&fields["m_CustomBakedTexture"], Shape::Cube)).flatten(),
            resolution: resolution(&fields["m_Resolution"]).unwrap_or(default.resolution),
        }
    }

    fn projector(&mut self, projector: Component) -> Option<Projector> {
        let fields = projector.fields;
        let keys = ["m_OrthographicSize", "m_FieldOfView", "m_NearClipPlane", "m_FarClipPlane"];
        let (projection, near, far) = lens(&fields["m_Orthographic"], keys.map(|key| &fields[key]));
        Some(Projector {
            transform: projector.place.unscaled(),
            projection,
            aspect: fields["m_AspectRatio"].number().filter(|&aspect| aspect > 0.0).unwrap_or(1.0),
            near,
            far,
            ignored_layers: layers(&fields["m_IgnoreLayers"]).unwrap_or(Layers::NONE),
            material: fields["m_Material"].reference().and_then(|_| self.material(&fields["m_Material"]))?,
        })
    }
}

pub fn light_kind(fields: &Node) -> Option<LightKind> {
    fields["m_Type"].pick(&[LightKind::Spot, LightKind::Directional, LightKind::Point])
}

fn resolution(side: &Node) -> Option<u32> {
    side.integer().map(|side| (side.clamp(16, 2048) as u32).next_power_of_two())
}

/// The linear colour of a temperature in kelvin, with 1 as its largest channel. The locus is Krystek's (1985).
fn black_body(kelvin: f32) -> Vec3 {
    let t = kelvin.clamp(1000.0, 20000.0);
    let u = (0.860_117_8 + 1.541_182_5e-4 * t + 1.286_412e-7 * t * t) / (1.0 + 8.424_202e-4 * t + 7.081_452e-7 * t * t);
    let v =
        (0.317_398_7 + 4.228_062_5e-5 * t + 4.204_817e-8 * t * t) / (1.0 - 2.897_418_2e-5 * t + 1.614_560_5e-7 * t * t);
    let xyz_to_rgb =
        Mat3::from_cols(vec3(3.2406, -0.9689, 0.0557), vec3(-1.5372, 1.8758, -0.204), vec3(-0.4986, 0.0415, 1.057));
    let rgb = (xyz_to_rgb * vec3(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v)).max(Vec3::ZERO);
    rgb / rgb.max_element()
}
