//! The crowd of `mobs`, told only where each mob is.

use std::time::Duration;

use anyhow::{Result, ensure};
use blockrig::{Crowd, Member, Motion, Rig, query};
use blockrig_bench::skeleton::DT;
use blockrig_bench::timing::{race, time};

use super::mobs::{Behaviour, CrowdMobs, FRAMES_A_PASS, INPUTS, Input, MOBS, WARM_UP_FRAMES, rigs};
use crate::Bench;
use crate::key::Key;
use crate::report::Row;

/// The frames in a tick. The mobs begin on different ones, so every batch has a tick in every frame.
const STAGGER: u32 = 3;

/// The inputs that no motion gives.
fn other_inputs() -> impl Iterator<Item = Input> + Clone {
    let others = [query::HAS_TARGET, query::IS_ANGRY, query::IS_BABY];
    INPUTS.into_iter().filter(move |(query, _)| others.contains(query))
}

/// A straight path, at the pace from which the game derives the walk cycle of `mobs`.
fn motion(mob: &Behaviour) -> Motion {
    let yaw = mob.temperament * 360.0;
    let (sin, cos) = f64::from(yaw).to_radians().sin_cos();
    let blocks = f64::from(mob.seconds_walked()) * f64::from(5.0 * mob.pace());
    Motion::at([-sin * blocks, 64.0, cos * blocks])
        .with_yaw(yaw)
        .with_head_yaw(yaw + mob.head_yaw())
        .with_pitch(mob.pitch())
        .with_in_water(mob.is_in_water())
        .with_on_ground(!mob.is_in_water())
}

struct MovingMobs {
    crowd: Crowd,
    frame: u32,
}

impl MovingMobs {
    fn new(rigs: &[Rig]) -> Result<Self> {
        let mut crowd = Crowd::new();
        let members: Vec<_> = rigs.iter().cycle().take(MOBS).map(|rig| crowd.spawn(rig)).collect();
        for frame in 0..STAGGER {
            for (&member, _) in members.iter().zip(0..).filter(|(_, mob)| mob % STAGGER <= frame) {
                let motion = motion(&Behaviour::of(member.index(), frame));
                crowd.member_mut(member)?.set_motion(motion)?;
            }
            crowd.update(DT)?;
        }
        let mut mobs = Self { crowd, frame: STAGGER };
        mobs.play(WARM_UP_FRAMES)?;
        Ok(mobs)
    }

    /// As in `mobs`, writing the inputs is timed and computing them is not.
    fn play(&mut self, frames: u32) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for _ in 0..frames {
            let inputs = |members: &[Member]| {
                let mobs = members.iter().map(|member| Behaviour::of(member.index(), self.frame));
                let mobs = Vec::from_iter(mobs);
                let column =
                    |(query, value): Input| (query, Vec::from_iter(mobs.iter().map(value)));
                (
                    Vec::from_iter(mobs.iter().map(motion)),
                    Vec::from_iter(other_inputs().map(column)),
                )
            };
            let inputs =
                Vec::from_iter(self.crowd.herds().iter().map(|herd| inputs(herd.members())));
            total += time(|| {
                for (mut herd, (motions, columns)) in self.crowd.herds_mut().zip(&inputs) {
                    herd.set_motions(motions)?;
                    columns
                        .iter()
                        .try_for_each(|(query, values)| herd.set_column(*query, values))?;
                }
                Ok(self.crowd.update(DT)?)
            })?;
            self.frame += 1;
        }
        Ok(total)
    }

    /// Fails unless nearly all the mobs that read their walk's speed have the one that `mobs` supplies.
    /// The others have just started or stopped.
    fn check(&self) -> Result<()> {
        let gaps = self.crowd.frames().filter_map(|(member, frame)| {
            let derived = frame.get("query.modified_move_speed")?.to_number();
            Some((derived - Behaviour::of(member.index(), self.frame).speed()).abs())
        });
        let gaps = Vec::from_iter(gaps);
        let near = gaps.iter().filter(|&&gap| gap < 0.05).count();
        ensure!(3 * near >= 2 * gaps.len(), "only {near} of {} mobs walk as supplied", gaps.len());
        Ok(())
    }
}

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    let rigs = rigs(pack)?;
    // Rigs of their own, so that the supplied mobs have none of the names that motion adds.
    let own = rigs.iter().map(|rig| pack.rig_builder(rig.identifier())?.build());
    let mut moving = MovingMobs::new(&own.collect::<Result<Vec<_>, _>>()?)?;
    let mut supplied = CrowdMobs::new(&rigs, MOBS)?;
    moving.check()?;
    let [moving, supplied] = race(
        MOBS * FRAMES_A_PASS as usize,
        [&mut || moving.play(FRAMES_A_PASS), &mut || supplied.play(FRAMES_A_PASS, Crowd::update)],
    )?;
    report.add(Key::MotionVsSupplied, Row::cost("ns/mob", moving, ("supplied", supplied)));
    Ok(())
}
