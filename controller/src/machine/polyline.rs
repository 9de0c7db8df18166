//! Curves of straight pieces: fades, and the remapping of state variables.

use bedrock_anim::internal::{seconds, time_hint};
use bedrock_json::{Diagnostic, Node, quoted};

use crate::codes;

/// Linear between its points, and flat beyond the first and the last.
#[derive(Clone, Debug)]
pub(super) struct Polyline(Box<[[f32; 2]]>);

impl Polyline {
    pub fn line(from: [f32; 2], to: [f32; 2]) -> Self {
        Self([from, to].into())
    }

    /// From `{"x": y}`. `None` if there is no point.
    pub fn read(node: Node<'_>) -> Result<Option<Self>, Diagnostic> {
        let points = node.object()?.map(|point| {
            let x = seconds(point.name).ok_or_else(|| {
                let error = point.key.diagnostic(
                    codes::BAD_CURVE,
                    format!("{} is not a number", quoted(point.name)),
                );
                error.with_hint(time_hint(point.name))
            });
            Ok([x?, point.value.f32()?])
        });
        let mut points = points.collect::<Result<Vec<_>, Diagnostic>>()?;
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Ok((!points.is_empty()).then(|| Self(points.into())))
    }

    /// The same with `start` in front, unless it already begins at or before that.
    pub fn starting_at(self, start: [f32; 2]) -> Self {
        if self.0.first().is_some_and(|first| first[0] <= start[0]) {
            return self;
        }
        Self([start].into_iter().chain(self.0).collect())
    }

    /// The same, with every `x` multiplied by a factor that is not negative.
    pub fn stretched(mut self, factor: f32) -> Self {
        self.0.iter_mut().for_each(|[x, _]| *x = molang::internal::finite(*x * factor));
        self
    }

    /// The `x` of the last point.
    #[inline]
    pub fn end(&self) -> f32 {
        self.0.last().map_or(0.0, |point| point[0])
    }

    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        let (before, after) = self.0.split_at(self.0.partition_point(|point| point[0] <= x));
        match (before.last(), after.first()) {
            (Some([x0, y0]), Some([x1, y1])) => {
                molang::internal::finite(y0 + (y1 - y0) * ((x - x0) / (x1 - x0)))
            }
            (Some([_, y]), None) | (None, Some([_, y])) => *y,
            (None, None) => 0.0,
        }
    }
}
