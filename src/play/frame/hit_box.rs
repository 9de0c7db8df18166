//! The space that a posed entity takes up, and what a ray hits there.

use bedrock_anim::geometry::BoneId;
use bedrock_anim::hit::{Body, Bounds, Hit, HitBox, Placement, Ray};
use bedrock_json::{Diagnostic, quoted};

use super::{Draw, Frame};
use crate::codes;

impl<'a> Frame<'a> {
    /// A box for each cube and mesh of each bone that shows in some draw, once however many draws
    /// share its geometry. There are none while it is [unposed](Self::is_unposed).
    ///
    /// A skin counts. Attachments do not, and each piece of [`equipment`](Self::equipment) has its own.
    pub fn hit_boxes(&self) -> impl Iterator<Item = HitBox<'a>> + use<'a> {
        self.bodies().flat_map(|(body, is_visible)| body.hit_boxes(is_visible))
    }

    /// The smallest box along its own axes that holds its hit boxes, in blocks from where it stands.
    /// It is `None` if it has none but those that are scaled to nothing.
    pub fn bounds(&self) -> Option<Bounds> {
        self.hit_boxes().filter_map(|hit_box| hit_box.bounds()).reduce(Bounds::union)
    }

    /// The nearest of its hit boxes that a ray meets, with the entity at a placement.
    /// [`Placement::IDENTITY`] is for a ray in the boxes' own space.
    ///
    /// It fails while it is [unposed](Self::is_unposed), or if the placement is not valid.
    pub fn raycast(&self, ray: Ray, placement: Placement) -> Result<Option<Hit>, Diagnostic> {
        self.check_placement(placement)?;
        if self.is_unposed() {
            let message = format!("{} has no pose to hit", quoted(self.identifier()));
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message)
                .with_hint("call `pose` first on an entity that is unseen"));
        }
        let hits = self.bodies().filter_map(|(body, shows)| body.raycast(ray, placement, shows));
        Ok(hits.min_by(|a, b| a.distance().total_cmp(&b.distance())))
    }

    /// Where its [motion](Self::motion) puts it, turned by its [`body_yaw`](Self::body_yaw), at size 1.
    #[inline]
    pub fn placement(&self) -> Option<Placement> {
        let motion = self.motion()?;
        Some(Placement::at(motion.position()).with_yaw(self.body_yaw().unwrap_or(motion.yaw())))
    }

    /// Whether it has draws that lack their matrices, as after an update in which it was unseen.
    /// [`Instance::pose`](crate::Instance::pose) and [`Crowd::pose`](crate::Crowd::pose) supply them.
    pub fn is_unposed(&self) -> bool {
        let lacks_matrices = |draw: Draw<'_>| draw.matrices().len() < draw.geometry().bones().len();
        match self.draws().map(lacks_matrices).reduce(|a, b| a || b) {
            Some(is_unposed) => is_unposed,
            None => self.equipment().any(|(_, held)| held.is_unposed()),
        }
    }

    pub(crate) fn check_placement(&self, placement: Placement) -> Result<(), Diagnostic> {
        if placement.is_valid() {
            return Ok(());
        }
        let message = format!(
            "the placement of {} must be finite, with a size that is not negative, but has position \
             {}, yaw {} and size {}",
            quoted(self.identifier()),
            placement.position(),
            placement.yaw(),
            placement.size(),
        );
        Err(Diagnostic::new(codes::BAD_ARGUMENT, message))
    }

    /// Each geometry that is drawn, once, with whether a bone shows in any draw of it.
    fn bodies(self) -> impl Iterator<Item = (Body<'a>, impl Fn(BoneId) -> bool)> {
        let scale = self.scale();
        self.draws().filter_map(move |draw| {
            let (geometry, matrices) = (draw.geometry(), draw.matrices());
            let alike = self.draws().filter(move |other| other.geometry().is_same(geometry));
            let is_first = std::ptr::eq(alike.clone().next()?.plan, draw.plan);
            let shows =
                move |bone| draw.is_visible(bone) || alike.clone().any(|it| it.is_visible(bone));
            is_first.then_some((Body::new(geometry, matrices).with_scale(scale), shows))
        })
    }
}
