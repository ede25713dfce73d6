//! Where a blurred level of a reflection cube takes its samples.
//!
//! The blur is GGX's lobe seen head on (Karis, "Real Shading in Unreal Engine 4"). Few samples do, since each is taken
//! from the mip level whose texels are as large as its share of the lobe (Colbert and Krivanek, GPU Gems 3, chapter 20).

use std::f32::consts::PI;

/// The level that is wholly rough: `UNITY_SPECCUBE_LOD_STEPS`.
const ROUGHEST_LEVEL: f32 = 6.0;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The perceptual roughness p for which shaders read a level. They read level 6p(1.7 - 0.7p).
fn roughness(level: u32) -> f32 {
    let share = (level as f32 / ROUGHEST_LEVEL).min(1.0);
    (1.7 - (1.7 * 1.7 - 2.8 * share).sqrt()) / 1.4
}

/// Directions about +Z, each with the mip level to read from a source of that side. A sample's weight is its z.
pub fn taps(level: u32, side: u32, source_side: u32) -> Vec<[f32; 4]> {
    let own_level = libm::log2f(source_side as f32 / side as f32).max(0.0);
    // The large levels have narrow lobes, and the wide lobes have few texels.
    let count = match level {
        0 => return vec![[0.0, 0.0, 1.0, own_level]],
        1 => 6,
        2 => 24,
        3 => 32,
        _ => 64,
    };
    let alpha_squared = roughness(level).powi(2).powi(2);
    // The share of the microfacets that reflect to above the horizon.
    let useful = 1.0 / (1.0 + alpha_squared);
    let texel_angle = 4.0 * PI / (6 * source_side * source_side) as f32;
    let tap = |index: u32| {
        let share = (index as f32 + 0.5) / count as f32 * useful;
        let half_cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        let density = alpha_squared / (4.0 * PI * (half_cosine_squared * (alpha_squared - 1.0) + 1.0).powi(2));
        let mip = libm::log2f(useful / (count as f32 * density * texel_angle)) / 2.0;
        let z = 2.0 * half_cosine_squared - 1.0;
        let ((sine, cosine), radius) = (libm::sincosf(index as f32 * GOLDEN_ANGLE), (1.0 - z * z).sqrt());
        // A whole level is half the work of a blend of two.
        [radius * cosine, radius * sine, z, mip.max(0.0).round()]
    };
    (0..count).map(tap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_has_the_roughness_that_reads_it() {
        for level in 0..=6 {
            let p = roughness(level);
            assert!((6.0 * p * (1.7 - 0.7 * p) - level as f32).abs() < 1e-4);
        }
    }

    #[test]
    fn the_roughest_lobe_is_a_cosine() {
        // Weighted by the cosine, the mean cosine over a hemisphere is 2/3.
        let taps = taps(6, 2, 128);
        let mean = taps.iter().map(|tap| tap[2] * tap[2]).sum::<f32>() / taps.iter().map(|tap| tap[2]).sum::<f32>();
        assert!((mean - 2.0 / 3.0).abs() < 1e-3, "{mean}");
    }
}
