//! Ray casts over a whole crowd.

use std::fmt;

use bedrock_anim::hit::{Hit, Placement, Ray};
use bedrock_json::{Diagnostic, quoted};
use bedrock_query_api::Registry;

use super::spheres::Sphere;
use super::{Crowd, Herd, Member, check_length};
use crate::play::host::{QuerySource, RegistryHost};
use crate::{Frame, codes};

/// A ray cast over a crowd, which one of the `nearest` calls carries out. Its result is that of
/// trying every [hit box](Frame::hit_boxes) of every member, and of equally near members the one
/// with the lowest [`index`](Member::index) is hit.
///
/// Unseen members are [posed](Crowd::pose) as the ray gets to them. A [`margin`](Self::margin) keeps
/// that to the few that it comes near.
///
/// ```
/// use blockrig::{Crowd, Placement, Ray, demo};
///
/// let (rig, mut crowd) = (demo::pack().rig(demo::ENTITY)?, Crowd::new());
/// let [archer, near, _far] = [(); 3].map(|()| crowd.spawn(&rig));
/// let places = [0.0, 10.0, 20.0].map(|x| Placement::at([x, 64.0, 0.0]));
/// crowd.update(0.05)?;
///
/// let arrow = Ray::between([0.0, 65.2, 0.0], [30.0, 65.2, 0.0])?;
/// let (member, hit) = crowd.cast(arrow).skip(&[archer]).nearest_at(&places)?.unwrap();
/// assert_eq!(member, near);
/// println!("hit its {} at {}", hit.bone().name(), hit.point());
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[must_use = "nothing is cast until one of the `nearest` calls"]
pub struct Cast<'a, S = ()> {
    crowd: &'a mut Crowd,
    ray: Ray,
    skipped: &'a [Member],
    margin: f64,
    queries: Option<(&'a Registry<S>, StateOf<'a, S>)>,
}

type StateOf<'a, S> = &'a dyn Fn(Member) -> Option<&'a S>;

/// A member whose sphere the ray meets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// None of its boxes is nearer.
    distance: f64,
    member: Member,
    placement: Placement,
}

impl Crowd {
    /// Begins a ray cast over the members as the last update left them. One that has not been
    /// updated since it was spawned, restored or moved to another rig has no draws, and so no boxes.
    ///
    /// It changes no later update. Once warm it allocates nothing, unless it poses an unseen member
    /// that has layers, structs or strings of its own, such as the names of its items. Those are copied.
    pub fn cast(&mut self, ray: Ray) -> Cast<'_> {
        Cast { crowd: self, ray, skipped: &[], margin: f64::INFINITY, queries: None }
    }
}

impl<'a, S> Cast<'a, S> {
    /// Lets the ray pass through these members, such as the shooter.
    pub fn skip(self, members: &'a [Member]) -> Self {
        Self { skipped: members, ..self }
    }

    /// Promises that no clip, layer or edit moves or scales a box of an unseen member more than so
    /// many blocks beyond where turning its bones could take it. The margin grows with the member's
    /// scale and size. Unseen members that the ray stays further from are then not posed.
    ///
    /// With no margin, every unseen member is posed, since a clip can move a bone anywhere.
    pub fn margin(self, blocks: f64) -> Self {
        Self { margin: blocks, ..self }
    }

    /// Has the registry's functions answer the custom queries in the keyframes of the members that
    /// it poses, as in [`Crowd::update_by`].
    pub fn queries<T>(
        self,
        registry: &'a Registry<T>,
        state_of: &'a dyn Fn(Member) -> Option<&'a T>,
    ) -> Cast<'a, T> {
        let Self { crowd, ray, skipped, margin, .. } = self;
        Cast { crowd, ray, skipped, margin, queries: Some((registry, state_of)) }
    }

    /// The nearest hit, with each member [where its motion puts it](Frame::placement), at size 1.
    ///
    /// It fails as [`nearest_by`](Self::nearest_by) does, or if a member has boxes and no motion.
    pub fn nearest(self) -> Result<Option<(Member, Hit)>, Diagnostic> {
        let skipped = self.skipped;
        self.run(|member, herd, row| match herd.frame(row).placement() {
            None if !skipped.contains(&member) => Err(no_motion(member, herd)),
            placement => Ok(placement),
        })
    }

    /// The nearest hit, with each member at `placements[member.index()]`. This is the fastest.
    ///
    /// It fails as [`nearest_by`](Self::nearest_by) does, or unless there are
    /// [`column_len`](Crowd::column_len) placements.
    pub fn nearest_at(self, placements: &[Placement]) -> Result<Option<(Member, Hit)>, Diagnostic> {
        check_length("placements", placements.len(), self.crowd.column_len())?;
        self.run(|member, _, _| Ok(Some(placements[member.index()])))
    }

    /// The nearest hit, with each member where a function puts it. That is called once for each
    /// member that has boxes, and `None` skips it.
    ///
    /// It fails if the placement of a member that is not skipped is not [valid](Placement::is_valid),
    /// if the margin is negative or no number, or if a rig was not loaded with the registry.
    pub fn nearest_by(
        self,
        mut placement_of: impl FnMut(Member, Frame<'_>) -> Option<Placement>,
    ) -> Result<Option<(Member, Hit)>, Diagnostic> {
        self.run(|member, herd, row| Ok(placement_of(member, herd.frame(row))))
    }

    fn run(
        mut self,
        mut place: impl FnMut(Member, &Herd, usize) -> Result<Option<Placement>, Diagnostic>,
    ) -> Result<Option<(Member, Hit)>, Diagnostic> {
        if self.margin.is_nan() || self.margin < 0.0 {
            let message = format!("a margin must be 0 or more, but is {}", self.margin);
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message));
        }
        self.find_candidates(&mut place)?;
        let Some((registry, state_of)) = self.queries else { return self.try_candidates(&()) };
        self.crowd.check_registry(registry)?;
        let state_of = |member: Option<Member>| state_of(member?);
        self.try_candidates(&RegistryHost { registry, state_of })
    }

    fn find_candidates(
        &mut self,
        place: &mut impl FnMut(Member, &Herd, usize) -> Result<Option<Placement>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let Crowd { herds, candidates, slots, .. } = &mut *self.crowd;
        candidates.clear();
        candidates.reserve(slots.len());
        for herd in herds {
            let mut spheres = std::mem::take(&mut herd.spheres);
            let rows = herd.members.iter().zip(spheres.rows_mut(herd.members.len())).enumerate();
            for (row, (&member, sphere)) in rows {
                let sphere = sphere.get_or_insert_with(|| Sphere::of(herd.frame(row)));
                let Some(radius) = sphere.radius(self.margin) else { continue };
                let Some(placement) = place(member, herd, row)? else { continue };
                if !placement.is_valid() && !self.skipped.contains(&member) {
                    herd.frame(row).check_placement(placement).map_err(blame(member))?;
                }
                let radius = radius * f64::from(placement.size());
                if let Some(distance) = self.ray.approach(placement.position(), radius)
                    && !self.skipped.contains(&member)
                {
                    candidates.push(Candidate { distance, member, placement });
                }
            }
            herd.spheres = spheres;
        }
        Ok(())
    }

    /// Goes from near to far, and stops at the first that cannot beat the hit so far.
    fn try_candidates(
        self,
        queries: &dyn QuerySource,
    ) -> Result<Option<(Member, Hit)>, Diagnostic> {
        let Crowd { herds, candidates, slots, .. } = self.crowd;
        candidates.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut nearest: Option<(Member, Hit)> = None;
        for &Candidate { distance, member, placement } in &*candidates {
            let best = nearest.as_ref().map(|(member, hit)| (hit.distance(), member.index()));
            if best.is_some_and(|(best, _)| best < distance) {
                break;
            }
            let slot = slots[member.index()];
            let frame = herds[slot.herd as usize].pose_row(slot.row as usize, queries);
            if let Some(hit) = frame.raycast(self.ray, placement)?
                && best.is_none_or(|best| (hit.distance(), member.index()) < best)
            {
                nearest = Some((member, hit));
            }
        }
        Ok(nearest)
    }
}

fn blame(member: Member) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| error.with_hint(format!("it is the member at index {}", member.index()))
}

#[cold]
fn no_motion(member: Member, herd: &Herd) -> Diagnostic {
    let (name, index) = (quoted(herd.rig.identifier()), member.index());
    let message = format!("{name}, the member at index {index}, has no motion to place it by");
    Diagnostic::new(codes::BAD_ARGUMENT, message)
        .with_hint("give it a motion, or give the places with `nearest_at` or `nearest_by`")
}

impl<S> fmt::Debug for Cast<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cast")
            .field("ray", &self.ray)
            .field("skipped", &self.skipped)
            .field("margin", &self.margin)
            .finish_non_exhaustive()
    }
}
