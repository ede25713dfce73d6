//! A light, and what a shader knows of it.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4, vec3};
use shadelab_device::Wrap;
use shadelab_scene::{ColorSpace, LightKind, Projection, Quality, Shadows, TextureValue};
use shadelab_source::sym;

use crate::bounds::{Bounds, Frustum};
use crate::color::to_working_space;
use crate::context::Context;
use crate::keywords::Keywords;
use crate::tables::{FALLOFF, SPOT_COOKIE, unfaded_falloff};
use crate::textures::Texture;
use crate::values::Values;
use crate::view::View;
use crate::world::Renderable;

/// How much red, green and blue count towards a light's brightness.
const LUMINANCE: Vec3 = vec3(0.3, 0.59, 0.11);

pub struct Light {
    /// With no better shadows than the quality settings allow.
    pub settings: shadelab_scene::Light,
    /// Times the intensity, in the working space.
    pub color: Vec4,
    /// The keyword of its kind.
    pub keyword: Keywords,
    /// What a pass that draws it gets, but for shadows.
    pub values: Arc<Values>,
    cone: Option<Frustum>,
}

impl Light {
    pub fn new(own: &shadelab_scene::Light, quality: &Quality, context: &mut Context) -> Self {
        let shadows = if own.shadow_strength > 0.0 { own.shadows.min(quality.shadows) } else { Shadows::None };
        let color = match quality.linear_intensity {
            true => Vec4::from(to_working_space(own.color, context.space)) * own.intensity,
            false => to_working_space(own.color.map(|channel| channel * own.intensity), context.space).into(),
        };
        let cookie = own.cookie.as_ref().map(|cookie| {
            // A directional light's cookie tiles the world, and a spot's must not.
            let wrap = cookie.value.wrap.or((own.kind != LightKind::Directional).then_some([Wrap::Clamp; 3]));
            context.textures.value(&TextureValue { wrap, ..cookie.value.clone() }, cookie.span, "white", false)
        });
        let falloff = Texture::named(FALLOFF.into());
        let (keyword, first_texture) = match (own.kind, cookie) {
            (LightKind::Directional, None) => (Keywords::DIRECTIONAL, Texture::named(sym!("white"))),
            (LightKind::Directional, Some(cookie)) => (Keywords::DIRECTIONAL_COOKIE, cookie),
            (LightKind::Point, None) => (Keywords::POINT, falloff),
            (LightKind::Point, Some(cookie)) => (Keywords::POINT_COOKIE, cookie),
            (LightKind::Spot, _) => (Keywords::SPOT, cookie.unwrap_or(Texture::named(SPOT_COOKIE.into()))),
        };
        let settings = shadelab_scene::Light { shadows, ..own.clone() };
        let mut light = Self { settings, color, keyword, values: Arc::default(), cone: None };
        let mut values = Values::default();
        values
            .set_vector(sym!("_LightColor0"), color)
            .set_vector(sym!("_WorldSpaceLightPos0"), light.place())
            .set_vector(sym!("_LightPositionRange"), light.position().extend(1.0 / own.range))
            .set_matrix(sym!("unity_WorldToLight"), light.to_light())
            .set_texture(sym!("_LightTexture0"), first_texture)
            .set_texture(sym!("_LightTextureB0"), falloff);
        light.values = Arc::new(values);
        light.cone = (own.kind == LightKind::Spot).then(|| light.spot_view(0.0, 1).frustum());
        light
    }

    pub fn is_directional(&self) -> bool {
        self.settings.kind == LightKind::Directional
    }

    pub fn position(&self) -> Vec3 {
        self.settings.transform.position
    }

    /// The way that it shines.
    pub fn forward(&self) -> Vec3 {
        self.settings.transform.rotation * Vec3::Z
    }

    /// The direction towards it with a w of 0, or its position with a w of 1.
    pub fn place(&self) -> Vec4 {
        if self.is_directional() { (-self.forward()).extend(0.0) } else { self.position().extend(1.0) }
    }

    fn to_world(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.settings.transform.rotation, self.position())
    }

    /// Half the width of a spot's cone, one unit from its tip.
    fn spread(&self) -> f32 {
        libm::tanf(self.settings.spot_angle.to_radians() / 2.0)
    }

    /// From the world to where the falloff and the cookie are read.
    pub fn to_light(&self) -> Mat4 {
        let mut shape = Mat4::from_scale(Vec3::splat(1.0 / self.settings.range));
        match self.settings.kind {
            LightKind::Directional => {
                shape = Mat4::from_translation(vec3(0.5, 0.5, 0.0))
                    * Mat4::from_scale(vec3(1.0, 1.0, 0.0) / self.settings.cookie_size);
            }
            LightKind::Point => {}
            LightKind::Spot => (shape.z_axis.w, shape.w_axis.w) = (2.0 * self.spread() / self.settings.range, 0.0),
        }
        shape * self.to_world().inverse()
    }

    /// Along a spot's cone.
    pub fn spot_view(&self, near: f32, side: u32) -> View {
        let (lens, far) = (Projection::Perspective { fov: self.settings.spot_angle }, self.settings.range);
        View {
            camera_to_world: self.to_world(),
            lens,
            aspect: 1.0,
            near,
            far,
            size: [side; 2],
            is_flipped: true,
            eye_separation: None,
        }
    }

    /// The box round all that it lights. A directional light has none.
    pub fn bounds(&self) -> Option<Bounds> {
        let range = self.settings.range;
        let half_width = range * self.spread().min(1.0);
        match self.settings.kind {
            LightKind::Directional => None,
            LightKind::Point => Some(Bounds { centre: self.position(), extent: Vec3::splat(range) }),
            LightKind::Spot => {
                let (low, high) = (vec3(-half_width, -half_width, 0.0), vec3(half_width, half_width, range));
                Some(Bounds::between(low, high).transformed(self.to_world()))
            }
        }
    }

    pub fn reaches(&self, renderable: &Renderable) -> bool {
        self.settings.layers.contains(renderable.visibility.layer)
            && (self.is_directional() || renderable.bounds.distance(self.position()) < self.settings.range)
            && self.cone.is_none_or(|cone| cone.touches(renderable.bounds))
    }

    /// How much of it is left at a point, by the falloff of vertex lights.
    pub fn falloff(&self, point: Vec3) -> f32 {
        let squared = self.position().distance_squared(point) / self.settings.range.powi(2);
        if self.is_directional() { 1.0 } else { unfaded_falloff(squared) }
    }

    /// The `k` of that falloff, 1 / (1 + k d^2).
    pub fn quadratic_falloff(&self) -> f32 {
        if self.is_directional() { 0.0 } else { 25.0 / self.settings.range.powi(2) }
    }

    /// What lights are ranked by.
    pub fn brightness(&self, point: Vec3) -> f32 {
        Vec4::from(self.settings.color).truncate().dot(LUMINANCE) * self.settings.intensity * self.falloff(point)
    }

    /// Its colour at a point in linear light, which is what harmonics hold in either colour space.
    pub fn linear_color(&self, point: Vec3, space: ColorSpace) -> Vec3 {
        let color = self.color * self.falloff(point);
        match space {
            ColorSpace::Linear => color.truncate(),
            ColorSpace::Gamma => Vec4::from(to_working_space(color.into(), ColorSpace::Linear)).truncate(),
        }
    }
}
