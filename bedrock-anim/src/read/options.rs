//! What the host says about how files are read.

use std::sync::Arc;

use bedrock_json::Diagnostics;
use molang::Environment;

use super::platform::Platform;
use super::reader::{Inspector, Reader, Timelines};
use crate::easing::Easings;

/// The host's options, which every file of every kind is read with.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// What Molang is parsed in.
    pub environment: Environment,
    /// The host's easings, beside the built-in ones.
    pub easings: Easings,
    /// What timelines are, unless a file says otherwise.
    pub timelines: Timelines,
    /// What the files were made for.
    pub platform: Platform,
    /// Is shown each expression.
    pub inspector: Option<Arc<dyn Inspector>>,
}

impl ReadOptions {
    /// A reader with these options that reports to `diagnostics`.
    pub fn reader<'a>(&'a self, diagnostics: &'a mut Diagnostics) -> Reader<'a> {
        Reader {
            easings: Some(&self.easings),
            timelines: self.timelines,
            inspector: self.inspector.as_deref(),
            ..Reader::new(&self.environment, diagnostics)
        }
        .with_platform(self.platform)
    }
}
