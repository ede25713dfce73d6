//! From colours as they are typed to those that shaders work with.

use shadelab_device::{Format, srgb_to_linear};
use shadelab_scene::ColorSpace;

/// A colour as typed in Unity's inspector, in the space that shaders work in.
pub fn to_working_space([red, green, blue, alpha]: [f32; 4], space: ColorSpace) -> [f32; 4] {
    // Above 1, Unity leaves the sRGB curve for a plain power.
    let decode = |channel: f32| if channel > 1.0 { libm::powf(channel, 2.2) } else { srgb_to_linear(channel) };
    if space == ColorSpace::Linear {
        [decode(red), decode(green), decode(blue), alpha]
    } else {
        [red, green, blue, alpha]
    }
}

/// The format that holds a colour as a screen does.
pub fn screen_format(space: ColorSpace) -> Format {
    if space == ColorSpace::Linear { Format::Rgba8Srgb } else { Format::Rgba8 }
}
