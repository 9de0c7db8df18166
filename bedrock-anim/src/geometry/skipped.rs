//! One warning for all the broken polygons of a mesh.

use std::fmt::Display;

use bedrock_json::{Diagnostic, Node};

use crate::codes;

#[derive(Default)]
pub(crate) struct SkippedPolygons<'d> {
    /// The first, and what is wrong with it.
    first: Option<(Node<'d>, &'static str)>,
    count: usize,
}

impl<'d> SkippedPolygons<'d> {
    pub fn note<T>(&mut self, polygon: Node<'d>, read: Result<T, &'static str>) -> Option<T> {
        let fault = |fault| {
            self.first.get_or_insert((polygon, fault));
            self.count += 1;
        };
        read.map_err(fault).ok()
    }

    pub fn warning(self, owner: impl Display) -> Option<Diagnostic> {
        let (polygon, fault) = self.first?;
        let mut message = format!("a polygon of {owner} {fault}, and is skipped");
        if self.count > 1 {
            message += &format!(" with {} more", self.count - 1);
        }
        Some(polygon.diagnostic(codes::BAD_POLYGON, message))
    }
}
