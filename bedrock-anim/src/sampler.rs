//! Sampling clips at any time, with no clock and no events.

use bedrock_json::{Diagnostic, Diagnostics};
use glam::Affine3;
use molang::lanes::Lanes;
use molang::{Compiler, Slot, State};

use crate::clip::Clip;
use crate::geometry::Geometry;
use crate::link::{ClipId, Library, Linker, SkeletonId};
use crate::play::Stage;
use crate::pose::{BonePose, Pose, Scratch, Skeleton};

/// Stacks clips at a given time, as Blockbench's preview does. Nothing fires.
#[derive(Debug)]
pub struct Sampler {
    library: Library,
    clips: Vec<ClipId>,
    diagnostics: Diagnostics,
    life_time: Slot,
    state: State,
    scratch: Scratch,
    pose: Pose,
    matrices: Vec<Affine3>,
}

/// What a [`Sampler`] gives for one time.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    skeleton: &'a Skeleton,
    pose: &'a Pose,
    matrices: &'a [Affine3],
}

impl Sampler {
    /// For clips on a geometry, the first at the bottom of the stack.
    pub fn new<'c>(
        clips: impl IntoIterator<Item = &'c Clip>,
        geometry: &Geometry,
    ) -> Result<Self, Diagnostic> {
        Self::with_compiler(clips, geometry, Compiler::new())
    }

    /// For clips alone: each bone that they name is a root at the origin.
    pub fn without_geometry<'c>(
        clips: impl IntoIterator<Item = &'c Clip, IntoIter: Clone>,
    ) -> Result<Self, Diagnostic> {
        let clips = clips.into_iter();
        let geometry =
            Geometry::from_bone_names(clips.clone().flat_map(Clip::bones).map(|bone| bone.name()))?;
        Self::new(clips, &geometry)
    }

    /// As [`new`](Self::new), with the host's own declarations.
    pub fn with_compiler<'c>(
        clips: impl IntoIterator<Item = &'c Clip>,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<Self, Diagnostic> {
        let mut linker = Linker::new(compiler, std::slice::from_ref(geometry))?;
        let clips = clips.into_iter().map(|clip| linker.clip(clip)).collect::<Result<_, _>>()?;
        let life_time = linker.slot("query.life_time")?;
        let (library, diagnostics) = linker.finish();
        let (state, pose) = (library.state().clone(), library.rest_pose(SkeletonId::FIRST));
        let matrices = vec![Affine3::IDENTITY; geometry.bones().len()];
        Ok(Self {
            library,
            clips,
            diagnostics,
            life_time,
            state,
            scratch: Scratch::default(),
            pose,
            matrices,
        })
    }

    /// The warnings about these clips on this geometry.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The Molang state, to set queries and variables in.
    pub fn state(&mut self) -> &mut State {
        &mut self.state
    }

    /// The pose at a clip time, which `query.anim_time` and `query.life_time` read. It never wraps.
    pub fn sample(&mut self, time: f32) -> Sample<'_> {
        let (time, lanes, skeleton) =
            ([molang::math::finite(time)], Lanes::first(1), SkeletonId::FIRST);
        self.state.write_column(self.life_time, &time);
        self.pose.reset(self.library.skeleton(skeleton));
        let mut fired = Vec::new();
        let mut stage = Stage::new(&self.library, &mut self.state, &mut self.scratch, &mut fired)
            .with_dt([0.0]);
        for &clip in &self.clips {
            stage.apply(clip, skeleton, &time, &[1.0], lanes, &mut self.pose);
        }
        stage.matrices(skeleton, &self.pose, lanes, &mut self.matrices);
        Sample::new(self.library.skeleton(skeleton), &self.pose, &self.matrices)
    }
}

impl<'a> Sample<'a> {
    /// A view of a skeleton's pose and of its model matrices.
    pub fn new(skeleton: &'a Skeleton, pose: &'a Pose, matrices: &'a [Affine3]) -> Self {
        Self { skeleton, pose, matrices }
    }

    /// The skeleton that is posed.
    pub fn skeleton(&self) -> &'a Skeleton {
        self.skeleton
    }

    /// The geometry that is posed.
    pub fn geometry(&self) -> &'a Geometry {
        self.skeleton.geometry()
    }

    /// The deltas of all the bones.
    pub fn pose(&self) -> &'a Pose {
        self.pose
    }

    /// The model matrices, by [`BoneId::index`](crate::geometry::BoneId::index).
    pub fn matrices(&self) -> &'a [Affine3] {
        self.matrices
    }

    /// The deltas of a bone, by name.
    pub fn bone(&self, name: &str) -> Option<BonePose> {
        self.geometry().bone_id(name).map(|bone| self.pose.bone(bone))
    }

    /// The model matrix of a bone, by name.
    pub fn matrix(&self, name: &str) -> Option<Affine3> {
        self.matrices.get(self.geometry().bone_id(name)?.index()).copied()
    }

    /// Where a locator is and how it is turned, by name.
    pub fn locator(&self, name: &str) -> Option<Affine3> {
        self.geometry()
            .locator(name)
            .map(|locator| self.skeleton.locator_matrix(locator, self.matrices))
    }
}
