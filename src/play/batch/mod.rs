//! The state of `N` entities of one rig.

pub(crate) mod attachment;
pub(crate) mod equipment;
mod overlay;
pub(crate) mod poses;
pub(crate) mod skin;

use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::EffectQueue;
use bedrock_controller::internal::Player;
use bedrock_material::Dyes;
use bedrock_query_api::{Clocks, MotionState};
use molang::internal::Columns;
use molang::{Lanes, State};

pub(crate) use self::overlay::{Overlay, Players};
use crate::rig::draw_plan::ResourceTables;
use crate::rig::draw_values::DrawValue;
use crate::rig::{Compiled, SkeletonId};

pub(crate) type Overlays<const N: usize> = [Option<Box<Overlay>>; N];

#[derive(Clone, Debug)]
pub(crate) struct EntityBatch<const N: usize> {
    pub state: State<N>,
    pub player: Player<N>,
    pub clocks: Clocks<N>,
    pub motion: MotionState<N>,
    /// The lanes that have had their first update.
    pub started: Lanes,
    /// The lanes that are not to be posed.
    pub unseen: Lanes,
    pub driven_time: [f32; N],
    pub dyes: [Dyes; N],
    pub overlays: Overlays<N>,
    /// The lanes that have an overlay, and those of them that have skins, or equipment.
    pub overlaid: Lanes,
    pub skinned: Lanes,
    pub equipped: Lanes,
    pub output: UpdateOutput<N>,
    /// While an update waits to be posed, the lanes for which it is the first.
    pub waiting: Option<Lanes>,
}

/// What the last update chose, apart from the poses.
#[derive(Clone, Debug)]
pub(crate) struct UpdateOutput<const N: usize> {
    pub values: Columns<N>,
    /// For each of the rig's draws, the lanes that it applies to.
    pub drawn: Box<[Lanes]>,
    /// For each skeleton, the lanes whose matrices were written.
    pub posed: Box<[Lanes]>,
    /// The lanes that draw nothing, and are posed only for what they hold.
    pub undrawn: Lanes,
    pub effects: EffectQueue,
}

impl<const N: usize> UpdateOutput<N> {
    #[inline]
    pub fn read(&self, value: DrawValue, lane: usize) -> f32 {
        value.or_column(|column| self.values[column][lane])
    }

    /// What a lane's scripts scale it by.
    #[inline]
    pub fn scale(&self, rig: &Compiled, lane: usize) -> Vec3 {
        rig.scale_from(|value| self.read(value, lane))
    }

    /// A lane's draws, as [`draws_in`] gives them.
    #[inline]
    pub fn draws(
        &self,
        rig: &Compiled,
        lane: usize,
    ) -> impl Iterator<Item = (usize, f32, SkeletonId)> {
        draws_in(rig, &self.drawn, lane, move |value| self.read(value, lane))
    }
}

/// For each draw of a lane whose geometry exists: its position among the rig's, the id of that
/// geometry, and its skeleton.
#[inline]
pub(crate) fn draws_in(
    rig: &Compiled,
    drawn: &[Lanes],
    lane: usize,
    read: impl Fn(DrawValue) -> f32 + Clone,
) -> impl Iterator<Item = (usize, f32, SkeletonId)> + Clone {
    let plans =
        rig.draws.iter().zip(drawn).enumerate().filter(move |(_, (_, lanes))| lanes.contains(lane));
    plans.filter_map(move |(position, (plan, _))| {
        let resource = read(plan.geometry);
        Some((position, resource, *ResourceTables::find(&rig.resources.skeletons, resource)?))
    })
}

impl EntityBatch<1> {
    /// An entity that has not played yet, wearing the rig's attachments.
    pub fn initial(rig: &Compiled) -> Self {
        let mut batch = Self::new(rig);
        if !rig.worn.is_empty() {
            batch.overlay(rig, 0);
        }
        batch
    }
}

impl<const N: usize> EntityBatch<N> {
    pub fn new(rig: &Compiled) -> Self {
        let output = UpdateOutput {
            values: Columns::new(rig.draws.last().map_or(0, |last| last.values.end())),
            drawn: vec![Lanes::NONE; rig.draws.len()].into(),
            posed: vec![Lanes::NONE; rig.skeleton_ids().len()].into(),
            undrawn: Lanes::NONE,
            effects: EffectQueue::new(N, &rig.library),
        };
        let (state, player) = (rig.state.fresh(), Player::new(&rig.playlist));
        Self {
            state,
            player,
            clocks: Clocks::default(),
            motion: MotionState::default(),
            started: Lanes::NONE,
            unseen: Lanes::NONE,
            driven_time: [0.0; N],
            dyes: [Dyes::default(); N],
            overlays: [const { None }; N],
            overlaid: Lanes::NONE,
            skinned: Lanes::NONE,
            equipped: Lanes::NONE,
            output,
            waiting: None,
        }
    }

    /// Copies a lane of another batch of the same rig, with the output of its last update.
    pub fn copy_lane<const M: usize>(
        &mut self,
        lane: usize,
        from: &EntityBatch<M>,
        from_lane: usize,
    ) {
        _ = self.state.entity_mut(lane).copy_from(from.state.entity(from_lane));
        self.player.copy_lane(lane, &from.player, from_lane);
        _ = self.clocks.copy_lane(lane, &from.clocks, from_lane);
        _ = self.motion.copy_lane(lane, &from.motion, from_lane);
        self.driven_time[lane] = from.driven_time[from_lane];
        self.dyes[lane] = from.dyes[from_lane];
        self.overlays[lane].clone_from(&from.overlays[from_lane]);
        let (own, other) = (&mut self.output, &from.output);
        own.values
            .iter_mut()
            .zip(&*other.values)
            .for_each(|(to, value)| to[lane] = value[from_lane]);
        let sets = own.drawn.iter_mut().chain(&mut own.posed).chain([
            &mut self.started,
            &mut self.unseen,
            &mut self.overlaid,
            &mut self.skinned,
            &mut self.equipped,
            &mut own.undrawn,
        ]);
        for (to, set) in sets.zip(other.drawn.iter().chain(&other.posed).chain([
            &from.started,
            &from.unseen,
            &from.overlaid,
            &from.skinned,
            &from.equipped,
            &other.undrawn,
        ])) {
            to.set(lane, set.contains(from_lane));
        }
        own.effects.copy_lane(lane, &other.effects, from_lane);
    }

    #[inline]
    pub fn is_posed(&self, skeleton: SkeletonId, lane: usize) -> bool {
        self.output.posed[skeleton.index()].contains(lane)
    }

    /// The lanes for which the last update queued an effect.
    pub fn firing(&self) -> Lanes {
        let own: Lanes =
            self.output.effects.fired().iter().map(|fired| usize::from(fired.lane)).collect();
        let has_fired = |&lane: &usize| {
            self.overlays[lane].as_ref().is_some_and(|overlay| {
                overlay.players.attachments.iter().any(|worn| worn.state.has_fired())
                    || overlay
                        .equipment
                        .attachables()
                        .any(|(_, each)| !each.batch.output.effects.fired().is_empty())
            })
        };
        own | self.overlaid.iter().filter(has_fired).collect()
    }

    /// A lane's overlay, made if need be.
    pub fn overlay(&mut self, rig: &Compiled, lane: usize) -> &mut Overlay {
        self.overlaid.set(lane, true);
        self.overlays[lane].get_or_insert_with(|| Box::new(Overlay::new(rig)))
    }
}
