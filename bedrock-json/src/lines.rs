//! From byte offsets to lines and columns.

/// The bytes between two running counts of characters.
const BLOCK: usize = 256;

/// Finds a line by binary search, and a column without walking its line, which in a minified file
/// is the whole file.
pub(crate) struct LineIndex {
    line_starts: Vec<u32>,
    characters_before_block: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(at, _)| at as u32 + 1));
        let mut characters_before_block = vec![0];
        characters_before_block.extend(text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
            *total += count_characters(block) as u32;
            Some(*total)
        }));
        Self { line_starts, characters_before_block }
    }

    /// The line of an offset, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset)
    }

    /// The column of an offset, from 1, in characters.
    pub fn column(&self, text: &str, offset: usize) -> usize {
        let line_start = self.line_starts[self.line(offset) - 1] as usize;
        self.characters_before(text, offset) - self.characters_before(text, line_start) + 1
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.characters_before_block[block] as usize
            + count_characters(&text.as_bytes()[block * BLOCK..offset])
    }
}

fn count_characters(utf8: &[u8]) -> usize {
    let continues_character = |byte: u8| byte & 0xc0 == 0x80;
    utf8.iter().filter(|&&byte| !continues_character(byte)).count()
}
