//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use gen_lsp_types::{Position, Range};

/// Where the lines of a text start. A line ends in `\n`, `\r\n` or `\r`.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Self([0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect())
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.0.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_there = |c: char| {
            units += c.len_utf16();
            units > position.character as usize || c == '\n' || c == '\r'
        };
        text[start..].find(is_there).map_or(text.len(), |length| start + length)
    }

    fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.0.partition_point(|&start| start <= offset) - 1;
        Position { line: line as u32, character: units(&text[self.0[line]..offset]) }
    }

    pub fn range(&self, text: &str, range: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(text, range.start), end: self.position(text, range.end) }
    }
}

pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units_after_any_line_ending() {
        let text = "\u{feff}a\r\n色😀b\rc\n";
        let lines = Lines::new(text);
        for (letter, line, character) in [('a', 0, 1), ('b', 1, 3), ('c', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position { line, character });
            assert_eq!((lines.position(text, offset), lines.offset(text, position)), (position, offset));
        }
        let offset = |line, character| lines.offset(text, Position { line, character });
        assert_eq!(offset(0, 99), text.find('\r').unwrap());
        assert_eq!(offset(1, 2), text.find('😀').unwrap());
        assert_eq!([offset(3, 0), offset(99, 0)], [text.len(); 2]);
    }
}
