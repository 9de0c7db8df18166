//! One attachment on one bearer, with no pack around it.

use std::sync::Arc;

use bedrock_anim::Easings;
use bedrock_anim::Sample;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{SavedEntity, SingleEntity};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::time::Seconds;
use molang::{Compiler, Host, State};

use super::mount::Anchor;
use super::mounted::MountedAttachment;
use super::state::{AttachmentState, SavedAttachmentState};
use super::{Attachment, AttachmentMut, Bearer, Mount, Worn};

/// Plays one attachment on a bearer that something else poses, such as a [`Runner`](crate::Runner).
/// Clones share what was compiled.
///
/// It has a Molang state of its own. The crate's `attachment_player` example shows one in use.
#[derive(Clone, Debug)]
pub struct AttachmentPlayer {
    mounted: Arc<MountedAttachment>,
    entity: SingleEntity,
    state: AttachmentState,
    bearer: Bearer,
    /// The bearer's geometry in the last update, and each mount's anchor in it.
    anchors: Option<(Geometry, Vec<Option<Anchor>>)>,
    /// The mounts that are skipped on that geometry.
    skipped: Diagnostics,
}

/// All that an [`AttachmentPlayer`] is doing, with its bearer.
#[derive(Clone, Debug)]
pub struct SavedAttachmentPlayer {
    entity: SavedEntity,
    state: SavedAttachmentState,
    bearer: Bearer,
}

impl AttachmentPlayer {
    /// For an attachment at one or several mounts, which share one set of triggers and clocks.
    ///
    /// # Errors
    /// If the attachment has no geometry, if there is no mount or one is not finite, and if its
    /// Molang has more names than a [`Compiler`] can hold.
    pub fn new(
        attachment: &Attachment,
        mounts: impl IntoIterator<Item = Mount>,
    ) -> Result<Self, Diagnostic> {
        Self::with_compiler(attachment, mounts, Compiler::new())
    }

    /// As [`new`](Self::new), with the declarations of the host's own compiler.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_compiler(
        attachment: &Attachment,
        mounts: impl IntoIterator<Item = Mount>,
        compiler: Compiler,
    ) -> Result<Self, Diagnostic> {
        // The attachment has skeletons of its own, so the entity needs no bones.
        let (no_bones, mounts) = (Geometry::from_bone_names([""; 0])?, Vec::from_iter(mounts));
        let (entity, mounted) = SingleEntity::new(compiler, &no_bones, |linker| {
            MountedAttachment::link(attachment, mounts, linker)
        })?;
        Ok(Self {
            state: AttachmentState::new(&mounted).with_matrices(&mounted),
            mounted: Arc::new(mounted),
            entity,
            bearer: Bearer::default(),
            anchors: None,
            skipped: Diagnostics::new(),
        })
    }

    /// The states, mood and facts that its triggers read.
    pub fn bearer_mut(&mut self) -> &mut Bearer {
        &mut self.bearer
    }

    /// Its life stage, its easing and the host's own motion.
    pub fn attachment_mut(&mut self) -> AttachmentMut<'_> {
        self.state.controls(&self.mounted)
    }

    /// What it and its clones have met while playing, such as an unknown query or a limit on one
    /// update. Each also goes to `log`, once. After those come the mounts that its bearer has no bone for.
    pub fn warnings(&self) -> Diagnostics {
        self.entity.warnings().into_iter().chain(self.skipped.clone()).collect()
    }

    /// The Molang state, to read variables and warnings from.
    pub fn molang(&self) -> &State {
        &self.entity.state
    }

    /// The Molang state, to set queries and variables in.
    pub fn molang_mut(&mut self) -> &mut State {
        &mut self.entity.state
    }

    /// Restarts the random numbers of its idle pool, its conditions and its Molang.
    pub fn set_seed(&mut self, seed: u64) {
        self.state.set_seed(seed);
        self.entity.state.set_seed(seed);
    }

    /// Lets `dt` seconds pass, and places it on the bearer's pose. No time passes in the first
    /// update, or for a `dt` that is negative or not finite.
    ///
    /// # Errors
    /// If the bearer's geometry lacks the bone or locator of a [`Mount::on`]. Then nothing changes. One
    /// of [`Attachment::mounts`] is skipped instead, with a [warning](Self::warnings).
    pub fn update(&mut self, dt: impl Into<Seconds>, bearer: Sample<'_>) -> Result<(), Diagnostic> {
        self.step(dt.into(), bearer, &())
    }

    /// As [`update`](Self::update), with a host to answer the queries that are functions.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn update_with(
        &mut self,
        dt: impl Into<Seconds>,
        bearer: Sample<'_>,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        self.step(dt.into(), bearer, host)
    }

    fn step(&mut self, dt: Seconds, body: Sample<'_>, host: &dyn Host) -> Result<(), Diagnostic> {
        let Self { mounted, entity, state, bearer, anchors, skipped } = self;
        let (_, anchors) = match anchors {
            Some(known) if known.0.is_same(body.geometry()) => known,
            _ => {
                let found;
                (found, *skipped) = mounted.find_anchors([body.geometry()].into_iter())?;
                anchors.insert((body.geometry().clone(), found.concat()))
            }
        };
        entity.advance(dt, host, |context, _, _| {
            state.advance(mounted, bearer, context);
            state.pose(mounted, context);
            for (mount, anchor) in anchors.iter().enumerate() {
                state.set_skipped(mount, anchor.is_none());
                if let Some(anchor) = anchor.filter(|_| !state.is_hidden()) {
                    let anchor = anchor.matrix(body.skeleton(), body.matrices());
                    state.place(mounted, mount, anchor, context.scratch(), None);
                }
            }
        });
        Ok(())
    }

    /// All that it is doing, to [`restore`](Self::restore) here or in another player.
    pub fn save(&self) -> SavedAttachmentPlayer {
        SavedAttachmentPlayer {
            entity: self.entity.save(),
            state: self.state.save(&self.mounted),
            bearer: self.bearer.clone(),
        }
    }

    /// Goes on from a saved state in its next update. It gives a warning for each part of that which
    /// it lacks, and that part starts afresh.
    pub fn restore(&mut self, saved: &SavedAttachmentPlayer) -> Diagnostics {
        let mut losses = self.entity.restore(&saved.entity);
        losses.extend(self.state.restore(&self.mounted, &saved.state, &Easings::new()));
        self.bearer = saved.bearer.clone();
        losses
    }

    /// What the last update gave at each mount. Before the first there are no matrices.
    pub fn worn(&self) -> impl ExactSizeIterator<Item = Worn<'_>> {
        (0..self.mounted.mounts().len()).map(|mount| self.state.worn(&self.mounted, mount, None))
    }
}
