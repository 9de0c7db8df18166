//! What a sampler, a clip player and a lone controller share.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics};
use glam::Affine3;
use molang::{Lanes, Slot, State};

use super::sample::Sample;
use crate::clip::Clip;
use crate::effect::Effect;
use crate::geometry::Geometry;
use crate::link::{Library, Linker, SkeletonId};
use crate::play::{Fired, UpdateContext, elapsed};
use crate::pose::{Pose, Scratch};

/// The lane of a lone entity.
pub(super) const LANE: Lanes = Lanes::first(1);

/// One skeleton, its Molang state and its latest pose.
#[derive(Clone, Debug)]
pub struct SingleEntity {
    library: Arc<Library>,
    diagnostics: Arc<Diagnostics>,
    /// Its Molang state.
    pub state: State,
    life_time_slot: Slot,
    /// `None` before it first advances.
    life_time: Option<f32>,
    scratch: Scratch,
    fired: Vec<Fired>,
    pose: Pose,
    matrices: Vec<Affine3>,
}

impl SingleEntity {
    /// At rest, on the linker's first skeleton.
    pub fn new(mut linker: Linker) -> Result<Self, Diagnostic> {
        let life_time_slot = linker.slot("query.life_time")?;
        let (library, diagnostics) = linker.finish();
        let pose = library.rest_pose(SkeletonId::FIRST);
        Ok(Self {
            state: library.state().clone(),
            matrices: library.skeleton(SkeletonId::FIRST).model_matrices(&pose),
            library: Arc::new(library),
            diagnostics: Arc::new(diagnostics),
            life_time_slot,
            life_time: None,
            scratch: Scratch::default(),
            fired: Vec::new(),
            pose,
        })
    }

    /// What linking found.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Makes room for so many fades within one another, so that no update allocates.
    pub fn reserve(&mut self, nested_fades: usize) {
        self.scratch.reserve(&self.library, nested_fades);
    }

    /// An update by its own clock. No time passes in the first, or for a `dt` that is negative or
    /// not finite.
    #[inline]
    pub fn advance(&mut self, dt: f32, play: impl FnOnce(&mut UpdateContext<'_>, &mut Pose)) {
        let [dt] = elapsed(&[self.life_time.map_or(0.0, |_| dt)]);
        let life_time = (self.life_time.unwrap_or(0.0) + dt).min(f32::MAX);
        self.life_time = Some(life_time);
        self.update(life_time, dt, play);
    }

    /// One update, in which `play` stacks clips on the rest pose.
    #[inline]
    pub(super) fn update(
        &mut self,
        life_time: f32,
        dt: f32,
        play: impl FnOnce(&mut UpdateContext<'_>, &mut Pose),
    ) {
        self.state.write_own_column(self.life_time_slot, &[life_time]);
        self.pose.reset(self.library.skeleton(SkeletonId::FIRST));
        self.fired.clear();
        let mut context =
            UpdateContext::new(&self.library, &mut self.state, &mut self.scratch, &mut self.fired)
                .with_dt([dt]);
        play(&mut context, &mut self.pose);
        context.matrices(SkeletonId::FIRST, &self.pose, LANE, &mut self.matrices);
    }

    /// The effects of the last update, in firing order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> + Clone {
        self.fired.iter().map(|fired| &self.library.effects()[fired.effect.index()])
    }

    /// The pose of the last update.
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
