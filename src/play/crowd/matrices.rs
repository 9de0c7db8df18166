//! A herd's matrices for one geometry.

use bedrock_anim::glam::Affine3;

/// All of a geometry's bones for each row in turn.
///
/// An entity may have hundreds of geometries and draw one. So there is no memory until some member
/// draws this one, and the rows of those that do not are never written, which leaves their pages unused.
#[derive(Clone, Debug)]
pub(super) struct MatrixRows {
    /// It has room for a power of two of rows.
    matrices: Vec<Affine3>,
    bones: usize,
    is_in_use: bool,
}

impl MatrixRows {
    /// One that has no memory, and takes none until it is [put to use](Self::put_to_use).
    pub fn new(bones: usize) -> Self {
        Self { matrices: Vec::new(), bones, is_in_use: false }
    }

    /// Gives it room for `rows`, and for any that are [reserved](Self::reserve) later.
    pub fn put_to_use(&mut self, rows: usize) {
        if !std::mem::replace(&mut self.is_in_use, true) {
            self.reserve(rows, std::iter::empty());
        }
    }

    /// Makes room for `rows` if it is in use. Only the `posed` ones are sure to keep their matrices.
    pub fn reserve(&mut self, rows: usize, posed: impl Iterator<Item = usize>) {
        if self.is_in_use && rows * self.bones > self.matrices.len() {
            let larger = bytemuck::zeroed_vec(rows.next_power_of_two() * self.bones);
            let old = std::mem::replace(&mut self.matrices, larger);
            for row in posed {
                let own = &old[row * self.bones..][..self.bones];
                self.row_mut(row).copy_from_slice(own);
            }
        }
    }

    /// The first `count` rows.
    pub fn rows(&self, count: usize) -> &[Affine3] {
        &self.matrices[..count * self.bones]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Affine3] {
        &self.matrices[row * self.bones..][..self.bones]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [Affine3] {
        &mut self.matrices[row * self.bones..][..self.bones]
    }

    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.matrices.copy_within(from * self.bones..(from + 1) * self.bones, to * self.bones);
    }

    /// All that it has room for, which is nothing unless it is in use.
    #[inline]
    pub fn all_mut(&mut self) -> &mut [Affine3] {
        &mut self.matrices
    }
}
