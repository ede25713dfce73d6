use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, RwLock, RwLockWriteGuard};

/// How much of the address space inputs may fill. The rest is kept for the text that shadelab has or generates.
const MAX_INPUT_END: usize = 3584 << 20;

/// A stretch of text, as offsets into the one address space that a [`SourceMap`] lays all its files out in.
///
/// Text that a macro produced has the span of the macro's use, which is where its author must look, and
/// `macro_text` says where that text is spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// An offset inside a `#define`, or 0.
    pub macro_text: u32,
}

impl Span {
    /// No place: for text that nobody wrote, such as a command-line flag.
    pub const NONE: Self = Self::new(0, 0);

    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end, macro_text: 0 }
    }

    /// From the start of this span to the end of `last`, if that comes later.
    pub fn to(self, last: Self) -> Self {
        Self { end: self.end.max(last.end), ..self }
    }

    /// Where its text is spelled in a `#define`, or [`Self::NONE`] if no macro produced it.
    pub fn in_macro(self) -> Self {
        Self::new(self.macro_text, self.macro_text)
    }

    /// The empty span just after this one.
    pub fn after(self) -> Self {
        Self { start: self.end, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// Whether it is part of shadelab and not the author's.
    pub builtin: bool,
    /// For generated text, what it was generated from. Otherwise [`Span::NONE`].
    pub origin: Span,
    base: u32,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.base + range.start as u32, self.base + range.end as u32)
    }

    /// The bytes of `text` that a span starting in this file covers.
    pub fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..((span.end - self.base) as usize).min(self.text.len())
    }

    /// The line that holds a byte, counted from 1, and where that line starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, starts[line - 1] as usize)
    }
}

/// Where a span starts. Lines and columns count from 1, columns in characters.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Location {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
}

type Files = Vec<Arc<SourceFile>>;

/// Every file that has been read, shared between threads.
#[derive(Default)]
pub struct SourceMap {
    files: RwLock<Files>,
}

impl SourceMap {
    pub fn add(&self, path: impl Into<PathBuf>, text: String, builtin: bool) -> Arc<SourceFile> {
        Self::insert(&mut self.writing(), path.into(), text, builtin, Span::NONE)
    }

    /// The same for text that has been read, of which there may be too much.
    pub fn add_input(&self, path: impl Into<PathBuf>, text: String, builtin: bool) -> io::Result<Arc<SourceFile>> {
        let mut files = self.writing();
        if Self::end(&files) as usize + text.len() > MAX_INPUT_END {
            let why = format!("with it, this run has read more than {} MiB of text", MAX_INPUT_END >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
        }
        Ok(Self::insert(&mut files, path.into(), text, builtin, Span::NONE))
    }

    /// Adds text that shadelab wrote for what the author has at `origin`.
    pub fn add_generated(&self, text: String, origin: Span) -> Arc<SourceFile> {
        Self::insert(&mut self.writing(), "<generated>".into(), text, true, origin)
    }

    fn writing(&self) -> RwLockWriteGuard<'_, Files> {
        self.files.write().expect("no thread panics while adding a file")
    }

    fn end(files: &Files) -> u32 {
        files.last().map_or(0, |last| last.base + last.text.len() as u32)
    }

    fn insert(files: &mut Files, path: PathBuf, text: String, builtin: bool, origin: Span) -> Arc<SourceFile> {
        // The gap of one keeps a file's end apart from the next one's start, and offset 0 for `Span::NONE`.
        let base = Self::end(files) + 1;
        let file = Arc::new(SourceFile { path, text, builtin, origin, base, line_starts: OnceLock::new() });
        files.push(file.clone());
        file
    }

    pub fn file(&self, span: Span) -> Option<Arc<SourceFile>> {
        let files = self.files.read().expect("no thread panics while adding a file");
        files[..files.partition_point(|file| file.base <= span.start)].last().cloned()
    }

    pub fn text(&self, span: Span) -> Option<String> {
        self.file(span).map(|file| file.text[file.range(span)].to_owned())
    }

    /// The name or number that a span starts with.
    pub fn word_at(&self, span: Span) -> Option<Span> {
        let file = self.file(span)?;
        let rest = &file.text[file.range(span).start..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        Some(Span::new(span.start, span.start + length as u32))
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.file(span)?;
        let offset = file.range(span).start;
        let (line, line_start) = file.line_of(offset);
        Some(Location { path: file.path.clone(), line, column: file.text[line_start..offset].chars().count() + 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_cannot_overflow_the_address_space() {
        let (path, text, line_starts) = Default::default();
        let last =
            SourceFile { path, text, builtin: false, origin: Span::NONE, base: MAX_INPUT_END as u32 - 4, line_starts };
        let sources = SourceMap { files: vec![Arc::new(last)].into() };
        assert_eq!(sources.add_input("a", "12345".into(), false).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        let file = sources.add_input("a", "1234".into(), false).unwrap();
        assert_eq!(sources.text(file.span(1..3)).unwrap(), "23");
    }
}
