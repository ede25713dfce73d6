use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, Rgba32FImage, RgbaImage};
use shadelab_device::srgb_to_linear;
use shadelab_pipeline::Frame;

const FITS: &str = "the size fits the pixels, and memory can be written to";

/// A frame as a screen shows it: 8-bit sRGB with alpha, counted from the top left.
///
/// Where a method takes `alpha`, the result is opaque without it, as on a screen.
#[derive(Clone, Copy)]
pub struct Picture<'a>(pub(crate) Frame<'a>);

impl<'a> Picture<'a> {
    pub fn size(self) -> [u32; 2] {
        self.0.size
    }

    pub fn rows(self) -> impl Iterator<Item = &'a [[u8; 4]]> {
        self.0.pixels.chunks(self.0.size[0] as usize).rev()
    }

    /// Panics outside the picture.
    pub fn pixel(self, x: u32, y: u32) -> [u8; 4] {
        self.rows().nth(y as usize).expect("the row is inside the picture")[x as usize]
    }

    /// RGB, or RGBA.
    pub fn to_bytes(self, alpha: bool) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.0.pixels.len() * 4);
        for row in self.rows() {
            match alpha {
                true => bytes.extend_from_slice(row.as_flattened()),
                false => {
                    let start = bytes.len();
                    bytes.resize(start + 3 * row.len(), 0);
                    for (to, &[red, green, blue, _]) in bytes[start..].as_chunks_mut().0.iter_mut().zip(row) {
                        *to = [red, green, blue];
                    }
                }
            }
        }
        bytes
    }

    pub fn to_image(self, alpha: bool) -> RgbaImage {
        let mut image = RgbaImage::from_raw(self.0.size[0], self.0.size[1], self.to_bytes(true)).expect(FITS);
        image.pixels_mut().filter(|_| !alpha).for_each(|pixel| pixel[3] = u8::MAX);
        image
    }

    pub fn to_png(self, alpha: bool) -> Vec<u8> {
        encode_png(&self.to_bytes(alpha), self.0.size, alpha)
    }

    /// In linear light. It has more than the screen's range and precision if the scene asks for floats.
    pub fn to_exr(self, alpha: bool) -> Vec<u8> {
        let [width, height] = self.0.size;
        let image = DynamicImage::from(Rgba32FImage::from_fn(width, height, |x, y| {
            let at = (height - 1 - y) as usize * width as usize + x as usize;
            let [red, green, blue, alpha] = self.0.pixels[at].map(|byte| f32::from(byte) / 255.0);
            let decoded = || [srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha];
            self.0.floats.map_or_else(decoded, |floats| floats[at]).into()
        }));
        let mut exr = Cursor::new(Vec::new());
        if alpha { image } else { image.into_rgb32f().into() }.write_to(&mut exr, ImageFormat::OpenExr).expect(FITS);
        exr.into_inner()
    }
}

pub(crate) fn encode_png(bytes: &[u8], [width, height]: [u32; 2], alpha: bool) -> Vec<u8> {
    let (mut png, color) = (Vec::new(), if alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 });
    // Better compression would take longer than all the rest of a render.
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive);
    encoder.write_image(bytes, width, height, color).expect(FITS);
    png
}
