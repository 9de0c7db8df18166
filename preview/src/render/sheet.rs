//! Many pictures side by side, each with its label.

use std::fmt;
use std::io::{self, Write};

use blockrig::Diagnostic;
use blockrig::codes::BAD_ARGUMENT;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::picture::{Picture, write_png};
use super::view::View;

const MAX_PIXELS: usize = 1 << 26;

const WEIGHT: FontWeight = FontWeight::Regular;
const HEIGHT: RasterHeight = RasterHeight::Size16;
const LETTER_WIDTH: usize = get_raster_width(WEIGHT, HEIGHT);
const LINE_HEIGHT: usize = HEIGHT.val();
const LABEL_HEIGHT: usize = 2 * LINE_HEIGHT + 6;

const PAPER: u8 = 255;
const INK: u8 = 24;

/// A grid of labelled pictures of one size.
pub struct ContactSheet {
    side: usize,
    columns: usize,
    cells: usize,
    filled: usize,
    pixels: Vec<[u8; 4]>,
}

impl ContactSheet {
    /// An empty sheet, about as wide as high, for so many pictures that are drawn with `view`.
    ///
    /// # Errors
    /// If the view is [invalid](View::check), or there are no pictures, or too many for their size.
    pub fn new(pictures: usize, view: &View) -> Result<Self, Diagnostic> {
        view.check()?;
        let side = view.size as usize;
        let cell = side * (side + LABEL_HEIGHT);
        if !(1..=MAX_PIXELS / cell).contains(&pictures) {
            let most = MAX_PIXELS / cell;
            let message =
                format!("a sheet holds from 1 to {most} pictures of {side} pixels, not {pictures}");
            return Err(Diagnostic::new(BAD_ARGUMENT, message));
        }
        let columns = (pictures - 1).isqrt() + 1;
        let pixels = vec![[PAPER; 4]; columns * pictures.div_ceil(columns) * cell];
        Ok(Self { side, columns, cells: pictures, filled: 0, pixels })
    }

    /// Fills the next cell, row by row. With no picture it has only its label.
    ///
    /// # Errors
    /// If the sheet is full, or the picture is of another size.
    pub fn add(&mut self, label: &str, picture: Option<&Picture>) -> Result<(), Diagnostic> {
        let (side, width) = (self.side, self.width() as usize);
        if self.filled == self.cells
            || picture.is_some_and(|picture| picture.width() as usize != side)
        {
            return Err(Diagnostic::new(BAD_ARGUMENT, "the sheet has no cell for this picture"));
        }
        let (row, column) = (self.filled / self.columns, self.filled % self.columns);
        let corner = row * (side + LABEL_HEIGHT) * width + column * side;
        self.filled += 1;
        for (y, line) in
            picture.into_iter().flat_map(|picture| picture.pixels().chunks(side)).enumerate()
        {
            self.pixels[corner + y * width..][..side].copy_from_slice(line);
        }
        for (index, line) in lines(label, side.saturating_sub(4) / LETTER_WIDTH).iter().enumerate()
        {
            let indent = (side - line.len() * LETTER_WIDTH) / 2;
            self.write(line, corner + (side + index * LINE_HEIGHT) * width + indent);
        }
        Ok(())
    }

    fn write(&mut self, text: &[char], corner: usize) {
        let width = self.width() as usize;
        let raster = |letter| get_raster(letter, WEIGHT, HEIGHT);
        for (index, glyph) in
            text.iter().filter_map(|&letter| raster(letter).or(raster('?'))).enumerate()
        {
            for (y, row) in glyph.rows().enumerate() {
                let target = &mut self.pixels[corner + y * width + index * LETTER_WIDTH..];
                for (pixel, &cover) in target.iter_mut().zip(row) {
                    let grey = PAPER - (u16::from(PAPER - INK) * u16::from(cover) / 255) as u8;
                    *pixel = [grey, grey, grey, u8::MAX];
                }
            }
        }
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        (self.columns * self.side) as u32
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width()
    }

    /// Its pixels, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        write_png(&self.pixels, self.width(), out)
    }
}

/// A label as two lines of at most `room` letters. It breaks after its namespace if that helps, and
/// loses its start if it must, since identifiers differ most at their ends.
fn lines(label: &str, room: usize) -> [Vec<char>; 2] {
    let mut letters = Vec::from_iter(label.chars());
    letters.drain(..letters.len().saturating_sub(2 * room));
    let after_colon = letters.iter().position(|&letter| letter == ':').map(|colon| colon + 1);
    let helps = |&at: &usize| letters.len() > room && at <= room && letters.len() - at <= room;
    let second = letters.split_off(after_colon.filter(helps).unwrap_or(room.min(letters.len())));
    [letters, second]
}

impl fmt::Debug for ContactSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContactSheet").field("cells", &self.cells).finish_non_exhaustive()
    }
}
