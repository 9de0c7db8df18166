// TRANSITIONAL: use Runner::builder and Runner::molang_mut, and delete this file.
#![allow(missing_docs, clippy::new_ret_no_self)]

use bedrock_anim::{Sample, geometry::Geometry};
use bedrock_json::{Diagnostic, Diagnostics};

use super::Runner;
use crate::machine::{Animation, Controller};

#[doc(hidden)]
#[derive(Debug)]
pub struct OldRunner(Runner);

impl Runner {
    #[doc(hidden)]
    pub fn new(
        controller: &Controller,
        geometry: &Geometry,
        resolve: impl FnMut(&str) -> Option<Animation>,
    ) -> Result<OldRunner, Diagnostic> {
        Self::link(controller, geometry, molang::Compiler::new(), resolve).map(OldRunner)
    }
}

impl OldRunner {
    pub fn diagnostics(&self) -> &Diagnostics {
        self.0.diagnostics()
    }

    pub fn molang(&mut self) -> &mut molang::State {
        self.0.molang_mut()
    }

    pub fn update(&mut self, dt: f32) -> Sample<'_> {
        self.0.update(dt)
    }
}
