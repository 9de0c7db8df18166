//! The solid texels of a picture, as few rectangles and edges.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, uvec2};

use crate::geometry::limits::MAX_TEXTURE_MESH_FACES;

/// A texel is solid if its alpha is above this.
const CLEAREST_SOLID: u8 = 140;

/// The shape that a picture gives a [`TextureMesh`](crate::geometry::TextureMesh). Making it reads
/// every texel, so keep it for all who use the picture. Clones share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    pub(super) size: UVec2,
    /// `None` if there would be more faces than a geometry may have.
    pub(super) patches: Option<Arc<[Patch]>>,
}

/// A rectangle of solid texels, of whose boxes one side shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    pub start: UVec2,
    pub end: UVec2,
    pub side: Side,
}

/// A side of a texel's box, as the picture is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

impl Silhouette {
    /// From the alpha of each texel, row by row from the top. A texel is solid if its alpha is above
    /// 140, and those that `alphas` lacks are clear.
    pub fn new(width: u32, height: u32, alphas: impl IntoIterator<Item = u8>) -> Self {
        let size = uvec2(width, height);
        let is_solid = alphas.into_iter().map(|alpha| alpha > CLEAREST_SOLID);
        Self { size, patches: trace(size, is_solid).map(Arc::from) }
    }
}

/// Runs of solid texels, from left to right.
type Runs = Vec<Range<u32>>;

fn trace(size: UVec2, is_solid: impl Iterator<Item = bool>) -> Option<Vec<Patch>> {
    let mut is_solid = is_solid.fuse().peekable();
    let (mut patches, mut above) = (Vec::new(), Runs::new());
    let mut columns = [Side::Front, Side::Back, Side::Left, Side::Right].map(Columns::new);
    for y in 0..=size.y {
        // One clear row after the last closes what is open.
        let is_past_end = y == size.y || size.x == 0 || is_solid.peek().is_none();
        let row = runs(is_solid.by_ref().take(if is_past_end { 0 } else { size.x as usize }))?;
        for (side, y, own, other) in
            [(Side::Top, y, &row, &above), (Side::Bottom, y.wrapping_sub(1), &above, &row)]
        {
            let patch =
                |x: Range<u32>| Patch { start: uvec2(x.start, y), end: uvec2(x.end, y + 1), side };
            patches.extend(uncovered(own, other).into_iter().map(patch));
        }
        columns.iter_mut().for_each(|columns| columns.extend(&row, y, &mut patches));
        if patches.len() > MAX_TEXTURE_MESH_FACES {
            return None;
        }
        if is_past_end {
            break;
        }
        above = row;
    }
    Some(patches)
}

/// `None` if the row alone passes the limit.
fn runs(row: impl Iterator<Item = bool>) -> Option<Runs> {
    let mut runs = Runs::new();
    for (_, x) in row.zip(0..).filter(|&(is_solid, _)| is_solid) {
        let is_full = runs.len() > MAX_TEXTURE_MESH_FACES;
        match runs.last_mut() {
            Some(run) if run.end == x => run.end += 1,
            _ if is_full => return None,
            _ => runs.push(x..x + 1),
        }
    }
    Some(runs)
}

/// The parts of a row's runs that have no solid texel next to them in the other row.
fn uncovered(own: &Runs, other: &Runs) -> Runs {
    let mut parts = Runs::new();
    for run in own {
        let mut start = run.start;
        let later = &other[other.partition_point(|cover| cover.end <= run.start)..];
        for cover in later.iter().take_while(|cover| cover.start < run.end) {
            parts.push(start..cover.start);
            start = cover.end;
        }
        parts.push(start..run.end);
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// The patches of one side that reach the last row, and that the next row may lengthen.
struct Columns {
    side: Side,
    /// Indices of patches, from left to right.
    open: Vec<usize>,
}

impl Columns {
    fn new(side: Side) -> Self {
        Self { side, open: Vec::new() }
    }

    fn extend(&mut self, row: &Runs, y: u32, patches: &mut Vec<Patch>) {
        let side = self.side;
        let lengthen_or_add = |run: &Range<u32>| {
            let x = match side {
                Side::Left => run.start..run.start + 1,
                Side::Right => run.end - 1..run.end,
                _ => run.clone(),
            };
            let span = |&at: &usize| (patches[at].start.x, patches[at].end.x);
            let found = self.open.binary_search_by_key(&(x.start, x.end), span);
            let at = found.map_or(patches.len(), |found| self.open[found]);
            let end = uvec2(x.end, y + 1);
            match patches.get_mut(at) {
                Some(patch) => patch.end = end,
                None => patches.push(Patch { start: uvec2(x.start, y), end, side }),
            }
            at
        };
        self.open = row.iter().map(lengthen_or_add).collect();
    }
}
