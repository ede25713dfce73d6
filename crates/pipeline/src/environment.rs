//! What surrounds a scene: ambient light, the default reflection and fog. The sky's harmonics are filled in by the bake.

use std::f32::consts::LN_2;

use glam::{Vec3, Vec4};
use shadelab_scene::{Ambient, ColorSpace, Fog, FogMode};
use shadelab_source::sym;

use crate::color::to_working_space;
use crate::harmonics::Harmonics;
use crate::keywords::Keywords;
use crate::textures::Texture;
use crate::values::Values;

#[derive(Clone)]
pub struct Environment {
    pub harmonics: Harmonics,
    /// A cube whose mips are ever rougher. `None` is black.
    pub reflection: Option<Texture>,
    /// For the sky, the equator and the ground, in the working space.
    ambient: [Vec4; 3],
    fog: Option<Fog>,
}

impl Environment {
    pub fn new(own: &shadelab_scene::Environment, reflection: Option<Texture>, space: ColorSpace) -> Self {
        let colors = match own.ambient.value {
            // The first of these counts when there is no sky.
            Ambient::Skybox => Ambient::DEFAULT_GRADIENT,
            Ambient::Flat(color) => [color; 3],
            Ambient::Gradient { sky, equator, ground } => [sky, equator, ground],
        };
        let convert =
            |space| colors.map(|[red, green, blue]| Vec4::from(to_working_space([red, green, blue, 1.0], space)));
        let [sky, equator, ground] = convert(ColorSpace::Linear).map(Vec4::truncate);
        let harmonics = match own.ambient.value {
            Ambient::Gradient { .. } => {
                let mut harmonics = Harmonics::flat(equator);
                harmonics.add_light(Vec3::Y, sky - equator);
                harmonics.add_light(Vec3::NEG_Y, ground - equator);
                harmonics
            }
            _ => Harmonics::flat(sky),
        };
        let fog = own.fog.as_ref().map(|fog| Fog { color: to_working_space(fog.value.color, space), ..fog.value });
        Self { harmonics, reflection, ambient: convert(space), fog }
    }

    /// Takes over the light and the reflection of one with the same sky.
    pub fn keep_baked(&mut self, baked: &Self) {
        (self.harmonics, self.reflection) = (baked.harmonics, baked.reflection);
    }

    pub fn keywords(&self) -> Keywords {
        self.fog.map_or(Keywords::NONE, |fog| match fog.mode {
            FogMode::Linear => Keywords::FOG_LINEAR,
            FogMode::Exp => Keywords::FOG_EXP,
            FogMode::Exp2 => Keywords::FOG_EXP2,
        })
    }

    /// An object's own probes and harmonics go in a layer over these.
    pub fn set(&self, values: &mut Values) {
        let ([sky, equator, ground], reflection) =
            (self.ambient, self.reflection.unwrap_or(Texture::named(sym!("black"))));
        self.harmonics.set(values);
        values
            .set_vector(sym!("unity_AmbientSky"), sky)
            .set_vector(sym!("unity_AmbientEquator"), equator)
            .set_vector(sym!("unity_AmbientGround"), ground)
            .set_vector(sym!("glstate_lightmodel_ambient"), sky / 2.0)
            .set_texture(sym!("unity_SpecCube0"), reflection)
            .set_texture(sym!("unity_SpecCube1"), reflection)
            // The first cube has all the weight.
            .set_vector(sym!("unity_SpecCube0_BoxMin"), Vec4::W);
        if let Some(Fog { color, start, end, density, .. }) = self.fog {
            let slope = if end == start { 0.0 } else { 1.0 / (end - start) };
            values
                .set_vector(sym!("unity_FogColor"), color)
                .set_vector(sym!("unity_FogParams"), [density / LN_2.sqrt(), density / LN_2, -slope, end * slope]);
        }
    }
}
