//! One entity that plays a rig.

use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_query_api::Registry;
use molang::Lanes;
use molang::time::Seconds;

use super::batch::EntityBatch;
use super::batch::poses::OwnPoses;
use super::frame::Frame;
use super::host::{QuerySource, RegistryHost, Role, check_registry};
use super::inputs::inputs;

use super::update::{Poser, UpdateInputs, check_dt};
use super::workspace::with_single_scratch;
use crate::rig::Compiled;
use crate::{Rig, Snapshot};

/// One entity: its clocks, controller states, variables and last pose. It borrows nothing, so it can
/// live in an ECS, and a clone plays on exactly as the original would.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) rig: Rig,
    pub(crate) batch: EntityBatch<1>,
    pub(crate) poses: OwnPoses,
}

impl Rig {
    /// A new instance, with seed 0. Its first update is frame 0.
    pub fn spawn(&self) -> Instance {
        Instance::new(self)
    }
}

impl Instance {
    pub(crate) fn new(rig: &Rig) -> Self {
        Self { rig: rig.clone(), batch: EntityBatch::initial(&rig.0), poses: OwnPoses::new(&rig.0) }
    }

    /// The rig that it plays.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// All that it is doing, to [`restore`](Self::restore) here, on another rig or in a crowd.
    pub fn save(&self) -> Snapshot {
        self.batch.save(&self.rig.0, 0)
    }

    /// Starts afresh on another rig, as when its pack has been reloaded. It keeps its layers, with
    /// what they play, its dyes and its attachments' bearer. Queries and the seed must be set again. To keep
    /// everything, [`restore`](Self::restore) a [`Snapshot`] in a new instance of that rig.
    ///
    /// It gives a diagnostic for each clip of a layer that the new rig lacks.
    pub fn switch_rig(&mut self, rig: &Rig) -> Diagnostics {
        let old = std::mem::replace(self, Self::new(rig));
        self.batch.dyes = old.batch.dyes;
        let [Some(overlay)] = old.batch.overlays else { return Diagnostics::new() };
        *self.bearer_mut() = overlay.players.bearer;
        match overlay.players.layers {
            Some(layers) => self.layers_mut().restore(&layers.save()),
            None => Diagnostics::new(),
        }
    }

    /// Lets `dt` seconds pass, and gives the new frame. The first update is at time 0, whatever its
    /// `dt`. A warm update allocates nothing.
    ///
    /// It fails, changing nothing, if `dt` is negative or not finite.
    #[inline]
    pub fn update(&mut self, dt: impl Into<Seconds>) -> Result<Frame<'_>, Diagnostic> {
        self.step(dt.into(), &())?;
        Ok(self.frame())
    }

    /// As [`update`](Self::update), with the registry's functions answering custom queries from `state`.
    ///
    /// It also fails if the pack was not loaded with this registry.
    pub fn update_with<S>(
        &mut self,
        dt: impl Into<Seconds>,
        registry: &Registry<S>,
        state: &S,
    ) -> Result<Frame<'_>, Diagnostic> {
        check_registry(registry, &self.rig.0)?;
        self.step(dt.into(), &RegistryHost { registry, state_of: |_| Some(state) })?;
        Ok(self.frame())
    }

    fn step(&mut self, dt: Seconds, queries: &dyn QuerySource) -> Result<(), Diagnostic> {
        check_dt(dt)?;
        let inputs = UpdateInputs {
            rig: &self.rig.0,
            role: Role::Entity,
            dt,
            lanes: Lanes::first(1),
            queries,
            members: &[],
        };
        with_single_scratch(|scratch| self.batch.update(inputs, scratch, &mut self.poses));
        Ok(())
    }

    /// Gives the last frame, with the matrices that it lacks if the entity was [unseen](Self::set_seen):
    /// its own, and those of its skins, attachments and equipment. They hold until the next update.
    ///
    /// It moves no clock, fires nothing and changes no later update. The pose is the one that the last
    /// update would have given if the entity had been seen in it, with two exceptions. Keyframes read
    /// the inputs as they are now. Those that assign variables or draw random numbers have run in that
    /// update, and run once more on a copy of the entity, which is allocated for the purpose.
    pub fn pose(&mut self) -> Frame<'_> {
        self.pose_by(&())
    }

    /// As [`pose`](Self::pose), with the registry's functions answering custom queries from `state`.
    ///
    /// It fails if the pack was not loaded with this registry.
    pub fn pose_with<S>(
        &mut self,
        registry: &Registry<S>,
        state: &S,
    ) -> Result<Frame<'_>, Diagnostic> {
        check_registry(registry, &self.rig.0)?;
        Ok(self.pose_by(&RegistryHost { registry, state_of: |_| Some(state) }))
    }

    fn pose_by(&mut self, queries: &dyn QuerySource) -> Frame<'_> {
        if self.frame().is_unposed() {
            Poser::new(&self.rig).pose((&mut self.batch, 0), (queries, None), &mut self.poses);
        }
        self.frame()
    }

    /// What the last update gave. Before the first there are no draws.
    #[inline]
    pub fn frame(&self) -> Frame<'_> {
        Frame::new(&self.rig.0, &self.batch, &self.poses, 0)
    }

    #[inline]
    fn parts(&mut self) -> (&Compiled, &mut EntityBatch<1>, usize) {
        (&self.rig.0, &mut self.batch, 0)
    }

    inputs!();
}
