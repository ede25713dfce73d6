//! Whether two pictures look alike.
//!
//! The eye sees a small change over a large area, such as that of a light, and not a pixel that has crossed an edge,
//! which is how devices differ. So the difference in brightness and colour is blurred at three sizes, and at each it
//! may be as large as the tolerance, plus what a pixel or two of the nearby edges would make.

use image::imageops::blur;
use image::{Rgb, RgbImage, Rgba, Rgba32FImage};

/// The blurs' standard deviations, in pixels.
const SIZES: [f32; 3] = [1.0, 3.0, 9.0];
/// Times the blurred contrast and over the blur's size, this is about what two pixels that cross an edge make.
const MASKING: f32 = 1.2;
/// A pixel that is off by more is not just rounded otherwise.
const STARK: f32 = 0.125;
/// The share of pixels that may be starkly off and still hide in edges. More would be another fine pattern.
const MAX_STARK_SHARE: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Strictness {
    /// How far a channel may be off, where 1 is its whole range. At 0 the pictures must be equal.
    pub tolerance: f32,
    /// The share of pixels that may differ visibly.
    pub outliers: f32,
}

pub struct Comparison {
    /// The share of pixels that differ visibly.
    pub share: f32,
    /// The one of those that is furthest off.
    pub worst: [u32; 2],
    /// The first picture, dimmed, with what differs visibly from red to yellow and what differs otherwise in blue.
    pub map: RgbImage,
}

/// Brightness and two differences of colour, as BT.709 has them, each from 0 to 1. None changes more than a channel.
fn opponents(picture: &RgbImage) -> Rgba32FImage {
    Rgba32FImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue] = picture[(x, y)].0.map(|byte| f32::from(byte) / 255.0);
        let luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        Rgba([luma, 0.5 + (blue - luma) / 1.8556, 0.5 + (red - luma) / 1.5748, 1.0])
    })
}

fn distance(a: &Rgba<f32>, b: &Rgba<f32>) -> f32 {
    (0..3).map(|channel| (a[channel] - b[channel]).abs()).fold(0.0, f32::max)
}

/// Whether each pixel differs visibly.
fn visible(pictures: [&RgbImage; 2], tolerance: f32) -> Vec<bool> {
    let [old, new] = pictures.map(opponents);
    let [soft_old, soft_new] = [&old, &new].map(|picture| blur(picture, SIZES[0]));
    // The difference about a middle of one half, and the contrast that both pictures have.
    let signal = Rgba32FImage::from_fn(old.width(), old.height(), |x, y| {
        let at = (x, y);
        let [luma, blue, red] = [0, 1, 2].map(|channel| 0.5 + (new[at][channel] - old[at][channel]) / 2.0);
        Rgba([luma, blue, red, distance(&old[at], &soft_old[at]).min(distance(&new[at], &soft_new[at]))])
    });
    let mut visible = vec![false; signal.pixels().len()];
    for size in SIZES {
        for (visible, pixel) in visible.iter_mut().zip(blur(&signal, size).pixels()) {
            *visible |= 2.0 * distance(pixel, &Rgba([0.5; 4])) > tolerance + pixel[3] * MASKING / size;
        }
    }
    visible
}

/// `None` if they look alike. They must have one size.
pub fn compare(old: &RgbImage, new: &RgbImage, Strictness { tolerance, outliers }: Strictness) -> Option<Comparison> {
    let error = |(a, b): (&Rgb<u8>, &Rgb<u8>)| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0);
    let errors: Vec<_> = old.pixels().zip(new.pixels()).map(|pair| f32::from(error(pair)) / 255.0).collect();
    let share_of = |count: usize| count as f32 / errors.len() as f32;
    if errors.iter().all(|&error| error <= tolerance) {
        return None;
    }
    let is_stark = |error: f32| error > STARK.max(tolerance);
    let are_many_stark = share_of(errors.iter().filter(|&&error| is_stark(error)).count()) > MAX_STARK_SHARE;
    let mut seen = if tolerance > 0.0 { visible([old, new], tolerance) } else { vec![true; errors.len()] };
    // A blur spreads a change to pixels that have none.
    seen.iter_mut()
        .zip(&errors)
        .for_each(|(seen, &error)| *seen = (*seen && error > tolerance) || (are_many_stark && is_stark(error)));
    let share = share_of(seen.iter().filter(|&&seen| seen).count());
    let worst = (0..errors.len()).filter(|&at| seen[at]).max_by(|&a, &b| errors[a].total_cmp(&errors[b]))? as u32;
    let map = || {
        RgbImage::from_fn(old.width(), old.height(), |x, y| {
            let (at, gray) = ((y * old.width() + x) as usize, old[(x, y)][1] / 4);
            Rgb(match (seen[at], errors[at] > tolerance) {
                (true, _) => [255, (errors[at] * 4.0 * 255.0) as u8, 0],
                (_, true) => [gray, gray + 40, 190],
                _ => [gray; 3],
            })
        })
    };
    (share > outliers).then(|| Comparison { share, worst: [worst % old.width(), worst / old.width()], map: map() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: Strictness = Strictness { tolerance: 0.01, outliers: 0.0 };

    fn gray(shade: impl Fn(u32, u32) -> u8) -> RgbImage {
        RgbImage::from_fn(48, 48, |x, y| Rgb([shade(x, y); 3]))
    }

    fn with(mut picture: RgbImage, at: (u32, u32), shade: u8) -> RgbImage {
        picture[at] = Rgb([shade; 3]);
        picture
    }

    fn edge() -> RgbImage {
        gray(|x, y| if 2 * x > y + 20 { 230 } else { 20 })
    }

    #[test]
    fn rounding_and_a_pixel_across_an_edge_are_not_seen() {
        assert!(compare(&gray(|x, _| 100 + x as u8), &gray(|x, _| 102 + x as u8), USUAL).is_none());
        assert!(compare(&gray(|_, _| 100), &gray(|x, y| 97 + 6 * ((x + y) % 2) as u8), USUAL).is_none());
        let crossed = with(with(edge(), (20, 20), 230), (26, 30), 20);
        assert!(compare(&edge(), &crossed, USUAL).is_none());
        assert!(compare(&edge(), &crossed, Strictness { tolerance: 0.0, ..USUAL }).is_some());
    }

    #[test]
    fn a_slight_change_over_an_area_is_seen_even_on_a_texture() {
        assert_eq!(compare(&gray(|_, _| 100), &gray(|_, _| 103), USUAL).unwrap().share, 1.0);
        let stripes = |base: u8| gray(move |x, _| base + 40 * (x / 3 % 2) as u8);
        assert!(compare(&stripes(100), &stripes(106), USUAL).is_some());
        let tinted = RgbImage::from_pixel(48, 48, Rgb([100, 100, 108]));
        assert!(compare(&gray(|_, _| 100), &tinted, USUAL).is_some());
    }

    #[test]
    fn a_moved_edge_a_speck_and_another_dither_are_seen() {
        assert!(compare(&edge(), &gray(|x, y| if 2 * x > y + 22 { 230 } else { 20 }), USUAL).is_some());
        let speck = with(edge(), (5, 40), 230);
        assert_eq!(compare(&edge(), &speck, USUAL).unwrap().worst, [5, 40]);
        assert!(compare(&edge(), &speck, Strictness { outliers: 0.001, ..USUAL }).is_none());
        let dither = |phase| gray(move |x, y| 255 * ((x + y + phase) % 2) as u8);
        assert!(compare(&dither(0), &dither(1), USUAL).is_some());
    }

    #[test]
    fn pictures_may_be_smaller_than_the_blurs() {
        for (width, height) in [(1, 1), (2, 1), (1, 40), (3, 3)] {
            let [old, new] = [100, 110].map(|shade| RgbImage::from_pixel(width, height, Rgb([shade; 3])));
            assert_eq!(compare(&old, &new, USUAL).unwrap().share, 1.0);
        }
    }
}
