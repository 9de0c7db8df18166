//! Saying what the names in a controller's states mean.

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostic, NameMap};
use molang::Compiler;

use super::Runner;
use super::run::Names;
use crate::machine::{Animation, Controller};

/// Collects what a [`Runner`] plays. Names ignore case, and of two with one name the later wins.
#[derive(Debug)]
#[must_use]
pub struct RunnerBuilder {
    controller: Controller,
    animations: NameMap<Animation>,
    aliases: NameMap<String>,
    geometry: Option<Geometry>,
    compiler: Compiler,
}

impl Runner {
    /// Begins a runner for a controller. With no clips, it still takes its transitions, runs its
    /// scripts and fires its effects.
    pub fn builder(controller: &Controller) -> RunnerBuilder {
        RunnerBuilder {
            controller: controller.clone(),
            animations: NameMap::new(),
            aliases: NameMap::new(),
            geometry: None,
            compiler: Compiler::new(),
        }
    }
}

impl RunnerBuilder {
    /// Lets states play these clips, by their full names.
    pub fn clips<'a>(mut self, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        let named = |clip: &'a Clip| (clip.name(), Animation::Clip(clip.clone()));
        self.animations.extend(clips.into_iter().map(named));
        self
    }

    /// Lets states play these controllers, by their full names.
    pub fn controllers<'a>(
        mut self,
        controllers: impl IntoIterator<Item = &'a Controller>,
    ) -> Self {
        let named = |each: &'a Controller| (each.name(), Animation::Controller(each.clone()));
        self.animations.extend(controllers.into_iter().map(named));
        self
    }

    /// Makes a short name stand for the full name of a clip or controller, as a client entity's
    /// `animations` table does.
    pub fn alias(mut self, short: &str, full: &str) -> Self {
        self.aliases.insert(short, full.to_owned());
        self
    }

    /// The geometry to move. Without one, each bone that the clips name is a root at the origin.
    pub fn geometry(self, geometry: &Geometry) -> Self {
        Self { geometry: Some(geometry.clone()), ..self }
    }

    /// Compiles the Molang with the host's own declarations.
    pub fn compiler(self, compiler: Compiler) -> Self {
        Self { compiler, ..self }
    }

    /// Compiles all that the controller can reach.
    ///
    /// # Errors
    /// If a controller plays itself, or a limit is passed. A name that does not resolve is only a
    /// warning, in [`Runner::diagnostics`].
    pub fn build(self) -> Result<Runner, Diagnostic> {
        let Self { controller, animations, aliases, geometry, compiler } = self;
        let bones = animations.values().flat_map(|animation| match animation {
            Animation::Clip(clip) => clip.bones(),
            Animation::Controller(_) => &[],
        });
        let names = bones.map(|bone| bone.name());
        let geometry = geometry.map_or_else(|| Geometry::from_bone_names(names), Ok)?;
        Runner::link(&controller, &geometry, compiler, Names { animations, aliases })
    }
}
