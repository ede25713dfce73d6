//! Decoding picture files.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageFormat, ImageReader};
use shadelab_device::MAX_SIZE;
use shadelab_source::{Code, Diagnostic, FileSystem, Span, read_error_code};

use crate::psd;

fn refuse(code: Code, path: &Path, asked_at: Span, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(code, asked_at, format!("cannot load `{}`: {why}", path.display()))
}

/// The bytes of a file that Git LFS may have left a pointer in place of.
pub fn read_asset(files: &dyn FileSystem, path: &Path, asked_at: Span) -> Result<Vec<u8>, Diagnostic> {
    let bytes = files.read(path).map_err(|error| refuse(read_error_code(&error), path, asked_at, error))?;
    if bytes.starts_with(b"version https://git-lfs") {
        let error = refuse(Code::UnreadableFile, path, asked_at, "it is a Git LFS pointer and not the file itself");
        return Err(error.hint("`git lfs pull` fetches the file"));
    }
    Ok(bytes)
}

/// The content decides the format, except for TGA, which has no signature.
fn reader<'a>(bytes: &'a [u8], path: &Path) -> Result<ImageReader<Cursor<&'a [u8]>>, String> {
    let named = ImageFormat::from_path(path).ok().filter(|format| *format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(named);
    let format = format.ok_or("it is not a picture in a format that is read")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(16 * u64::from(MAX_SIZE).pow(2));
    reader.limits(limits);
    Ok(reader)
}

/// Reads only the header.
pub fn picture_size(bytes: &[u8], path: &Path, asked_at: Span) -> Result<[u32; 2], Diagnostic> {
    let size = match psd::size(bytes) {
        Some(size) => Ok(size),
        None => reader(bytes, path)
            .and_then(|reader| Ok(reader.into_dimensions().map_err(|error| error.to_string())?.into())),
    };
    let size @ [width, height] = size.map_err(|why| refuse(Code::UnreadableFile, path, asked_at, why))?;
    if size.iter().any(|side| !(1..=MAX_SIZE).contains(side)) {
        let why = format!("it is {width}x{height}, and a side may be 1 to {MAX_SIZE}");
        return Err(refuse(Code::LimitExceeded, path, asked_at, why));
    }
    Ok(size)
}

/// A PNG, JPEG, TGA, TIFF, BMP, GIF, PSD, EXR or Radiance HDR file.
pub fn decode_picture(bytes: &[u8], path: &Path, asked_at: Span) -> Result<DynamicImage, Diagnostic> {
    picture_size(bytes, path, asked_at)?;
    let picture = match psd::size(bytes) {
        Some(size) => psd::decode(bytes, size).map(Into::into).map_err(String::from),
        None => reader(declare_tiff_alpha(bytes).as_deref().unwrap_or(bytes), path)
            .and_then(|reader| reader.decode().map_err(|error| error.to_string())),
    };
    picture.map_err(|why| refuse(Code::UnreadableFile, path, asked_at, why))
}

/// Photoshop saves a TIFF's alpha channel as an extra sample of no stated meaning. Unity takes that for alpha, and the
/// decoder garbles the picture over it, so this gives a copy that says what it is.
fn declare_tiff_alpha(bytes: &[u8]) -> Option<Vec<u8>> {
    const EXTRA_SAMPLES: usize = 338;
    const STRAIGHT_ALPHA: u8 = 2;
    let is_big_endian = bytes.starts_with(b"MM\0*");
    let number = |at: usize, size: usize| {
        let digits = bytes.get(at..)?.get(..size)?;
        let digit = |place: usize| usize::from(digits[if is_big_endian { place } else { size - 1 - place }]);
        Some((0..size).fold(0, |number, place| number << 8 | digit(place)))
    };
    let directory = number(4, 4).filter(|_| is_big_endian || bytes.starts_with(b"II*\0"))?;
    // An entry is a tag, a type, a count and a value.
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + 12 * index);
    let is_unstated =
        |&at: &usize| [number(at, 2), number(at + 4, 4), number(at + 8, 2)] == [EXTRA_SAMPLES, 1, 0].map(Some);
    let entry = entries.find(is_unstated)?;
    let mut declared = bytes.to_vec();
    declared[entry + 8 + usize::from(is_big_endian)] = STRAIGHT_ALPHA;
    Some(declared)
}
