//! A crowd of all the pack's entities, with inputs that differ and change.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use blockrig::{Crowd, Instance, Member, Pack, Query, Rig, query};
use blockrig_bench::skeleton::{BONES, DT, INSTANCES, Skeleton};
use blockrig_bench::timing::{race, time};

use crate::key::Key;
use crate::report::{Row, figure};
use crate::{Bench, three};

pub const MOBS: usize = 10_000;
/// A pass is several frames, so that the best one is not just a quiet one.
pub const FRAMES_A_PASS: u32 = 6;
/// Long enough for most mobs to have changed state, and be out of step.
pub const WARM_UP_FRAMES: u32 = 60;

/// What a mob does: it walks and rests, turns its head, and now and then fights or swims.
pub struct Behaviour {
    /// Its own clock, which is out of step with the others'.
    seconds: f32,
    /// From 0 to 1, and fixed.
    pub temperament: f32,
}

pub type Input = (Query, fn(&Behaviour) -> f32);

pub const INPUTS: [Input; 11] = [
    (query::MODIFIED_DISTANCE_MOVED, |mob| mob.seconds * 4.0),
    (query::MODIFIED_MOVE_SPEED, Behaviour::speed),
    (query::GROUND_SPEED, |mob| mob.speed() * 4.0),
    (query::IS_MOVING, |mob| (mob.speed() > 0.0).into()),
    (query::TARGET_X_ROTATION, Behaviour::pitch),
    (query::TARGET_Y_ROTATION, Behaviour::head_yaw),
    (query::HAS_TARGET, |mob| (mob.cycle(11.0) < 0.2).into()),
    (query::IS_ANGRY, |mob| (mob.cycle(11.0) < 0.2).into()),
    (query::IS_IN_WATER, |mob| mob.is_in_water().into()),
    (query::IS_ON_GROUND, |mob| (!mob.is_in_water()).into()),
    (query::IS_BABY, |mob| (mob.temperament < 0.1).into()),
];

impl Behaviour {
    pub fn of(mob: usize, frame: u32) -> Self {
        let scatter = |odd: u32| ((mob as u32).wrapping_mul(odd) >> 8) as f32 / (1 << 24) as f32;
        Self {
            seconds: scatter(0x9e37_79b9) * 60.0 + frame as f32 * DT,
            temperament: scatter(0x85eb_ca6b),
        }
    }

    fn cycle(&self, period: f32) -> f32 {
        (self.seconds / period).fract()
    }

    pub fn speed(&self) -> f32 {
        if self.cycle(5.0) < 0.6 { self.pace() } else { 0.0 }
    }

    /// Its speed while it walks.
    pub fn pace(&self) -> f32 {
        0.3 + self.temperament / 2.0
    }

    pub fn seconds_walked(&self) -> f32 {
        3.0 * (self.seconds / 5.0).floor() + 5.0 * self.cycle(5.0).min(0.6)
    }

    pub fn pitch(&self) -> f32 {
        self.cycle(3.1) * 40.0 - 20.0
    }

    /// From the way that its body faces.
    pub fn head_yaw(&self) -> f32 {
        self.cycle(4.3) * 120.0 - 60.0
    }

    pub fn is_in_water(&self) -> bool {
        self.cycle(17.0) < 0.1
    }
}

/// Mob `i` has rig `i % rigs.len()`, and seed `i`.
pub struct CrowdMobs {
    pub crowd: Crowd,
    members: Vec<Member>,
    frame: u32,
}

impl CrowdMobs {
    pub fn new(rigs: &[Rig], count: usize) -> Result<Self> {
        let mut crowd = Crowd::new();
        let members = rigs.iter().cycle().take(count).map(|rig| crowd.spawn(rig)).collect();
        let mut mobs = Self { crowd, members, frame: 0 };
        mobs.play(WARM_UP_FRAMES, Crowd::update)?;
        Ok(mobs)
    }

    /// Plays some frames. Computing the inputs is the host's work and is not timed, but writing them is.
    pub fn play(
        &mut self,
        frames: u32,
        update: impl Fn(&mut Crowd, f32) -> Result<(), blockrig::Diagnostic>,
    ) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for _ in 0..frames {
            let column = |members: &[Member], (_, value): Input| -> Vec<f32> {
                members
                    .iter()
                    .map(|member| value(&Behaviour::of(member.index(), self.frame)))
                    .collect()
            };
            let columns: Vec<_> = self
                .crowd
                .herds()
                .iter()
                .map(|herd| INPUTS.map(|input| column(herd.members(), input)))
                .collect();
            total += time(|| {
                for (mut herd, columns) in self.crowd.herds_mut().zip(&columns) {
                    INPUTS
                        .iter()
                        .zip(columns)
                        .try_for_each(|((query, _), values)| herd.set_column(*query, values))?;
                }
                Ok(update(&mut self.crowd, DT)?)
            })?;
            self.frame += 1;
        }
        Ok(total)
    }

    /// The nanoseconds a mob if other work has filled the caches, as a busy machine's or a game's does.
    fn time_with_cold_caches(&mut self) -> Result<f64> {
        let mut filler = vec![0_u8; 128 << 20];
        let mut pass = || {
            black_box(&mut filler).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
            self.play(1, Crowd::update)
        };
        Ok(race(MOBS, [&mut pass])?[0])
    }

    fn posed_bones(&self) -> usize {
        self.crowd
            .buffers()
            .map(|buffer| buffer.posed_rows().count() * buffer.geometry().bones().len())
            .sum()
    }
}

/// The same mobs, as instances.
struct InstanceMobs {
    instances: Vec<Instance>,
    frame: u32,
}

impl InstanceMobs {
    fn new(rigs: &[Rig], count: usize) -> Result<Self> {
        let mut instances: Vec<_> = rigs.iter().cycle().take(count).map(Rig::spawn).collect();
        instances.iter_mut().zip(0..).for_each(|(instance, seed)| instance.set_seed(seed));
        let mut mobs = Self { instances, frame: 0 };
        mobs.play(WARM_UP_FRAMES)?;
        Ok(mobs)
    }

    fn play(&mut self, frames: u32) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for _ in 0..frames {
            let row =
                |mob| INPUTS.map(|(query, value)| (query, value(&Behaviour::of(mob, self.frame))));
            let rows: Vec<_> = (0..self.instances.len()).map(row).collect();
            total += time(|| {
                for (instance, row) in self.instances.iter_mut().zip(&rows) {
                    row.iter().try_for_each(|&(query, value)| instance.set(query, value))?;
                    instance.update(DT)?;
                }
                Ok(())
            })?;
            self.frame += 1;
        }
        Ok(total)
    }
}

pub fn rigs(pack: &Pack) -> Result<Vec<Rig>> {
    let rigs = pack
        .entities()
        .map(|entity| pack.rig(entity.identifier()))
        .collect::<Result<Vec<_>, _>>()?;
    ensure!(!rigs.is_empty(), "the pack has no entity to make a crowd of");
    Ok(rigs)
}

pub fn run(Bench { pack, peers, report }: &mut Bench) -> Result<()> {
    let rigs = rigs(pack)?;
    let (mut batched, mut single) = (CrowdMobs::new(&rigs, MOBS)?, InstanceMobs::new(&rigs, MOBS)?);
    for (&member, instance) in batched.members.iter().zip(&single.instances) {
        let is_same =
            batched.crowd.frame(member)?.matrix_arrays() == instance.frame().matrix_arrays();
        ensure!(is_same, "{} is posed differently in a crowd", instance.rig().identifier());
    }
    let bones = batched.posed_bones() as f64 / MOBS as f64;
    let updates = MOBS * FRAMES_A_PASS as usize;
    report.note(format!(
        "mobs: {} rigs, {bones:.1} posed bones a mob, the same matrices alone and in a crowd",
        rigs.len()
    ));

    if report.wants(Key::MobsVsThree) || report.wants(Key::MobSingleVsThree) {
        three::load(&Skeleton::default(), peers)?;
        let [ours, alone, three] = race(
            1,
            [
                &mut || batched.play(FRAMES_A_PASS, Crowd::update),
                &mut || single.play(FRAMES_A_PASS),
                &mut || peers.time(three::PASS),
            ],
        )?;
        let [ours, alone] = [ours, alone].map(|pass| pass / updates as f64);
        let three = three / (INSTANCES * BONES) as f64;
        for (key, time) in [(Key::MobsVsThree, ours), (Key::MobSingleVsThree, alone)] {
            report.add(key, Row::speedup("ns/bone", time / bones, ("three", three)));
        }
        report.add(Key::CrowdVsSingle, Row::speedup("ns/mob", ours, ("instances", alone)));
        let cold = figure(batched.time_with_cold_caches()?);
        report.note(format!("mobs: {cold} ns/mob with the caches emptied before each frame"));
    } else if report.wants(Key::CrowdVsSingle) {
        // This key has no peer, so by itself it runs without Node.js.
        let [ours, alone] = race(
            updates,
            [&mut || batched.play(FRAMES_A_PASS, Crowd::update), &mut || {
                single.play(FRAMES_A_PASS)
            }],
        )?;
        report.add(Key::CrowdVsSingle, Row::speedup("ns/mob", ours, ("instances", alone)));
    }

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    if report.wants(Key::TwoThreads) {
        let mut twin = CrowdMobs::new(&rigs, MOBS)?;
        let [one, two] = race(
            updates,
            [&mut || batched.play(FRAMES_A_PASS, Crowd::update), &mut || {
                pool.install(|| twin.play(FRAMES_A_PASS, Crowd::par_update))
            }],
        )?;
        report.add(Key::TwoThreads, Row::speedup("ns/mob", two, ("one thread", one)));
    }

    if report.wants(Key::Scale10x) {
        let mut large = CrowdMobs::new(&rigs, 10 * MOBS)?;
        let [small, tenfold] = race(
            updates,
            [&mut || batched.play(FRAMES_A_PASS, Crowd::update), &mut || {
                Ok(large.play(FRAMES_A_PASS, Crowd::update)? / 10)
            }],
        )?;
        report.add(Key::Scale10x, Row::cost("ns/mob", tenfold, ("at 10,000", small)));
        let [threaded] = race(
            10 * updates,
            [&mut || pool.install(|| large.play(FRAMES_A_PASS, Crowd::par_update))],
        )?;
        let [one, two] = [tenfold, threaded].map(|nanoseconds| figure(1e9 / 60.0 / nanoseconds));
        report.note(format!(
            "mobs: at the pace of 100,000, a 60 Hz frame fits {one} on one thread and {two} on two"
        ));
    }
    Ok(())
}
