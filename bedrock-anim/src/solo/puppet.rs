//! What sampling and playback share.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics};
use glam::Affine3;
use molang::{Lanes, Slot, State};

use super::sample::Sample;
use crate::clip::Clip;
use crate::geometry::Geometry;
use crate::link::{Library, Linker, SkeletonId};
use crate::play::{Fired, Stage};
use crate::pose::{Pose, Scratch};

/// The lane of a lone entity.
pub(super) const LANE: Lanes = Lanes::first(1);

/// One skeleton, its Molang state and its latest pose.
#[derive(Clone, Debug)]
pub(super) struct Puppet {
    library: Arc<Library>,
    pub diagnostics: Diagnostics,
    pub state: State,
    life_time: Slot,
    scratch: Scratch,
    pub fired: Vec<Fired>,
    pose: Pose,
    matrices: Vec<Affine3>,
}

impl Puppet {
    /// At rest, on the linker's first skeleton.
    pub fn new(mut linker: Linker) -> Result<Self, Diagnostic> {
        let life_time = linker.slot("query.life_time")?;
        let (library, diagnostics) = linker.finish();
        let pose = library.rest_pose(SkeletonId::FIRST);
        Ok(Self {
            state: library.state().clone(),
            matrices: library.skeleton(SkeletonId::FIRST).model_matrices(&pose),
            library: Arc::new(library),
            diagnostics,
            life_time,
            scratch: Scratch::default(),
            fired: Vec::new(),
            pose,
        })
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    /// One update, in which `play` stacks clips on the rest pose.
    #[inline]
    pub fn update(
        &mut self,
        life_time: f32,
        dt: f32,
        play: impl FnOnce(&mut Stage<'_>, &mut Pose),
    ) {
        self.state.write_column(self.life_time, &[life_time]);
        self.pose.reset(self.library.skeleton(SkeletonId::FIRST));
        self.fired.clear();
        let mut stage =
            Stage::new(&self.library, &mut self.state, &mut self.scratch, &mut self.fired)
                .with_dt([dt]);
        play(&mut stage, &mut self.pose);
        stage.matrices(SkeletonId::FIRST, &self.pose, LANE, &mut self.matrices);
    }

    pub fn sample(&self) -> Sample<'_> {
        Sample::new(self.library.skeleton(SkeletonId::FIRST), &self.pose, &self.matrices)
    }
}

/// A root at the origin for each bone that the clips name.
pub(super) fn bare_geometry<'c>(
    clips: impl Iterator<Item = &'c Clip>,
) -> Result<Geometry, Diagnostic> {
    Geometry::from_bone_names(clips.flat_map(Clip::bones).map(|bone| bone.name()))
}
