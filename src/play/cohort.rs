//! `N` entities of one rig, and their update.

use bedrock_anim::glam::Affine3;
use bedrock_anim::{Fired, Pose, Scratch, SkeletonId, Stage};
use bedrock_controller::Player;
use bedrock_json::Diagnostic;
use bedrock_query_api::Clocks;
use molang::State;
use molang::lanes::{Columns, Lanes};

use super::host::{Answers, RigHost};
use crate::render::{Looks, Reading};
use crate::rig::Compiled;
use crate::{Member, codes};

/// What all the Molang of one entity may spend in one update: four whole budgets.
const ALLOWANCE: u32 = 4 * molang::DEFAULT_BUDGET;

#[derive(Clone, Debug)]
pub(crate) struct Cohort<const N: usize> {
    pub state: State<N>,
    pub player: Player<N>,
    pub clocks: Clocks<N>,
    /// The lanes that have had their first update.
    started: Lanes,
    /// The lanes that are not to be posed.
    pub unseen: Lanes,
    driven_time: [f32; N],
    pub outcome: Outcome<N>,
}

/// What the last update chose, apart from the poses.
#[derive(Clone, Debug)]
pub(crate) struct Outcome<const N: usize> {
    pub readings: Columns<N>,
    /// For each of the rig's draws, the lanes that it applies to.
    pub drawn: Box<[Lanes]>,
    /// For each skeleton, the lanes whose matrices were written.
    pub posed: Box<[Lanes]>,
    pub fired: Vec<Fired>,
}

/// Where an update puts its poses and matrices.
pub(crate) trait Canvas<const N: usize> {
    /// The matrices are those of all the skeleton's bones for each lane in turn.
    fn surface(&mut self, skeleton: SkeletonId) -> (&mut Pose<N>, &mut [Affine3]);
}

/// One update's inputs.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub rig: &'a Compiled,
    pub dt: f32,
    pub lanes: Lanes,
    pub answers: &'a dyn Answers,
    /// Who is in each lane of a crowd; empty for a lone entity.
    pub members: &'a [Member],
}

pub(crate) fn check_dt(dt: f32) -> Result<(), Diagnostic> {
    if (0.0..f32::INFINITY).contains(&dt) {
        return Ok(());
    }
    Err(Diagnostic::new(
        codes::BAD_ARGUMENT,
        format!("`dt` must be finite and not negative, but is {dt}"),
    ))
}

impl<const N: usize> Cohort<N> {
    pub fn new(rig: &Compiled) -> Self {
        let outcome = Outcome {
            readings: Columns::new(rig.draws.last().map_or(0, |last| last.readings.end())),
            drawn: vec![Lanes::NONE; rig.draws.len()].into(),
            posed: vec![Lanes::NONE; rig.library.skeleton_ids().len()].into(),
            fired: Vec::with_capacity(N * rig.library.effects().len().min(16)),
        };
        let (state, player) = (rig.library.state().fresh(), Player::new(&rig.playlist));
        Self {
            state,
            player,
            clocks: Clocks::default(),
            started: Lanes::NONE,
            unseen: Lanes::NONE,
            driven_time: [0.0; N],
            outcome,
        }
    }

    /// Makes a lane as a lane of another cohort of the same rig, last outcome included.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Cohort<M>, from_lane: usize) {
        self.state.entity_mut(lane).copy_from(from.state.entity(from_lane));
        self.player.copy_lane(lane, &from.player, from_lane);
        self.clocks.copy_lane(lane, &from.clocks, from_lane);
        self.driven_time[lane] = from.driven_time[from_lane];
        let (own, other) = (&mut self.outcome, &from.outcome);
        own.readings
            .iter_mut()
            .zip(&*other.readings)
            .for_each(|(to, reading)| to[lane] = reading[from_lane]);
        let sets =
            own.drawn.iter_mut().chain(&mut own.posed).chain([&mut self.started, &mut self.unseen]);
        for (to, set) in
            sets.zip(other.drawn.iter().chain(&other.posed).chain([&from.started, &from.unseen]))
        {
            to.set(lane, set.contains(from_lane));
        }
        own.fired.retain(|fired| usize::from(fired.lane) != lane);
        let moved = other.fired.iter().filter(|fired| usize::from(fired.lane) == from_lane);
        own.fired.extend(moved.map(|fired| fired.in_lane(lane)));
    }

    /// The lanes for which the last update queued an effect.
    pub fn firing(&self) -> Lanes {
        self.outcome
            .fired
            .iter()
            .fold(Lanes::NONE, |lanes, fired| lanes | Lanes::only(fired.lane.into()))
    }

    pub fn update(
        &mut self,
        Tick { rig, dt, lanes, answers, members }: Tick<'_>,
        scratch: &mut Scratch<N>,
        canvas: &mut impl Canvas<N>,
    ) {
        let Outcome { readings, drawn, posed, fired } = &mut self.outcome;
        let starting = lanes - self.started;
        let mut dt = [dt; N];
        starting.assign(&mut dt, |_| 0.0);
        self.started |= starting;
        self.clocks.advance(&mut self.state, &rig.bindings, &dt);
        self.state.set_allowance(ALLOWANCE);
        fired.clear();
        scratch.reserve(&rig.library, rig.playlist.nested_fades());

        let host = RigHost { rig, answers, members, skeleton: SkeletonId::FIRST.into() };
        let stage = &mut Stage::new(&rig.library, &mut self.state, scratch, fired)
            .with_host(&host)
            .with_dt(dt);
        if starting.any() {
            stage.set_anim_time(&[0.0; N]);
            stage.cue(&rig.initialize, starting);
        }
        stage.set_anim_time(&self.driven_time);
        stage.cue(&rig.pre_animation, lanes);
        stage.set_anim_time(&[0.0; N]);
        rig.scale_readings.evaluate(lanes, stage, readings);
        choose_draws(rig, lanes, stage, readings, (drawn, posed));

        *stage.driven_time() = self.driven_time;
        self.player.advance(&rig.playlist, lanes, stage);
        self.driven_time = *stage.driven_time();

        // Keyframes that assign or draw random numbers must run even where nobody looks.
        let skipped = if rig.library.is_posing_pure() { self.unseen } else { Lanes::NONE };
        for (skeleton, chosen) in rig.library.skeleton_ids().zip(posed) {
            let lanes = *chosen - skipped;
            *chosen -= self.unseen;
            if lanes.any() {
                let (pose, matrices) = canvas.surface(skeleton);
                host.skeleton.set(skeleton);
                pose.reset(rig.library.skeleton(skeleton));
                self.player.pose(&rig.playlist, skeleton, lanes, stage, pose);
                stage.matrices(skeleton, pose, *chosen, matrices);
            }
        }
    }
}

/// Runs the render controllers, and notes which lanes each draw and each skeleton is chosen for.
#[inline]
fn choose_draws<const N: usize>(
    rig: &Compiled,
    lanes: Lanes,
    stage: &mut Stage<'_, N>,
    readings: &mut [[f32; N]],
    (drawn, chosen): (&mut [Lanes], &mut [Lanes]),
) {
    chosen.fill(Lanes::NONE);
    let mut undrawn = lanes;
    for (index, (plan, drawn)) in rig.draws.iter().zip(drawn).enumerate() {
        let holds = stage.evaluate(&plan.condition, lanes);
        let candidates = if index + 1 == rig.draws.len() { undrawn } else { lanes };
        let applies = candidates & Lanes::matching::<N>(|lane| holds[lane] != 0.0);
        (*drawn, undrawn) = (applies, undrawn - applies);
        if applies.is_empty() {
            continue;
        }
        plan.readings.evaluate(applies, stage, readings);
        match plan.geometry {
            Reading::Constant(id) => {
                Looks::find(&rig.looks.skeletons, id)
                    .inspect(|skeleton| chosen[skeleton.index()] |= applies);
            }
            Reading::Column(column) => {
                let ids = &readings[column as usize];
                for &(id, skeleton) in &rig.looks.skeletons {
                    chosen[skeleton.index()] |=
                        applies & Lanes::matching::<N>(|lane| ids[lane] == id);
                }
            }
        }
    }
}
