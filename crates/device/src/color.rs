//! The sRGB curve of IEC 61966-2-1.

pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((f64::from(encoded) + 0.055) / 1.055, 2.4) as f32 }
}

pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.0031308 { linear * 12.92 } else { (1.055 * libm::pow(linear.into(), 1.0 / 2.4) - 0.055) as f32 }
}
