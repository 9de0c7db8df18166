//! The host's calls that lay something over an entity's own animation.

use std::sync::Arc;

use bedrock_anim::geometry::Geometry;
use bedrock_controller::RuntimeAnimation;
use bedrock_json::Diagnostic;

use super::batch::EntityBatch;
use super::batch::poses::Posed;
use super::batch::skin::{Skin, skin_for};
use crate::rig::Compiled;

/// The calls, for a type whose `parts` gives its rig, batch and lane.
macro_rules! overlay_inputs {
    () => {
        /// Plays any clip of its pack on top of its own entries, as `/playanimation` does. The clip's
        /// clocks read 0 in the next update.
        ///
        /// It fails, changing nothing, if there is no such clip, the stop expression does not compile, or
        /// a field is out of range. Any number of calls leaves its memory bounded.
        pub fn play_animation(
            &mut self,
            animation: &$crate::RuntimeAnimation,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.play_animation(rig, lane, animation)
        }

        /// Shows a geometry in place of one of its own, by a short name such as `default`. Clips find
        /// its bones by name, and skip those that it lacks. Nothing is compiled again, and all else
        /// plays on. Until the next update, its draws have no matrices.
        ///
        /// It fails, changing nothing, if the entity has no geometry of that name.
        pub fn set_skin(
            &mut self,
            name: &str,
            geometry: &$crate::Geometry,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_skin(rig, lane, name, Some(geometry))
        }

        /// Shows its own geometry of that name again. It fails as [`set_skin`](Self::set_skin) does.
        pub fn clear_skin(&mut self, name: &str) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_skin(rig, lane, name, None)
        }

        /// Its layers, which lie on top of its own entries and runtime animations. It has none until
        /// some are added.
        pub fn layers_mut(&mut self) -> &mut $crate::layers::LayerStack {
            let (rig, batch, lane) = self.parts();
            batch.overlay(rig, lane).layers(rig)
        }

        /// What the host sets or adds to on its bones, after its layers and before its matrices.
        /// [`Rig::bone`](crate::Rig::bone) finds a bone.
        pub fn edits_mut(&mut self) -> &mut $crate::PoseEdits {
            let (rig, batch, lane) = self.parts();
            &mut batch.overlay(rig, lane).edits
        }

        /// Itself as what an [`Animator`](crate::animator::Animator) drives, whose values for bones
        /// replace what is beneath or add to it, by `mode`.
        pub fn as_target(&mut self, mode: $crate::BlendMode) -> $crate::EntityTarget<'_> {
            let (rig, batch, lane) = self.parts();
            $crate::EntityTarget::new(rig, batch, lane, mode)
        }
    };
}
pub(crate) use overlay_inputs;

impl<const N: usize> EntityBatch<N> {
    pub fn play_animation(
        &mut self,
        rig: &Compiled,
        lane: usize,
        animation: &RuntimeAnimation,
    ) -> Result<(), Diagnostic> {
        let overlay = self.overlay(rig, lane);
        let runtime = &mut overlay.players.runtime;
        rig.with_runtime_scope(|scope| runtime.play(animation, scope))?;
        for skin in &overlay.skins {
            runtime.clips().for_each(|clip| skin.linked.skeleton.bind(clip));
        }
        Ok(())
    }

    pub fn set_skin(
        &mut self,
        rig: &Compiled,
        lane: usize,
        name: &str,
        geometry: Option<&Geometry>,
    ) -> Result<(), Diagnostic> {
        let (resource, _) = rig.geometry_named(name)?;
        let skins = self.overlays[lane].as_ref().map_or(&[][..], |overlay| &overlay.skins);
        let present = skin_for(skins, resource).map(|(_, skin)| skin.linked.skeleton.geometry());
        if present.map_or(geometry.is_none(), |own| geometry.is_some_and(|new| own.is_same(new))) {
            return Ok(());
        }
        let linked = geometry.map(|geometry| rig.link_skin(name, geometry)).transpose()?;
        let overlay = self.overlay(rig, lane);
        overlay.skins.retain(|skin| skin.linked.resource != resource);
        overlay.skins.reserve_exact(linked.iter().len());
        overlay.skins.extend(linked.map(|linked| Skin {
            posed: Posed::at_rest(rig, &linked.skeleton),
            linked: Arc::new(linked),
            is_chosen: false,
            is_posed: false,
        }));
        overlay.bind_skins(rig);
        for attachment in &mut overlay.players.attachments {
            attachment.find_skipped_mounts(&overlay.skins);
        }
        let has_skins = !overlay.skins.is_empty();
        self.skinned.set(lane, has_skins);
        Ok(())
    }
}
