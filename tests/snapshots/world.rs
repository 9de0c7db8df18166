//! An entity with every front end, and all that a host can do to it.

use blockrig::anim::Easings;
use blockrig::animator::{Animator, Claims, Clip, Machine, Track};
use blockrig::attachments::{Conditions, Fact};
use blockrig::glam::vec3;
use blockrig::layers::{BoneMask, Layer, LayerStack};
use blockrig::{BlendMode, Easing, Files, Frame, Instance, Mount, Pack, Rig};

pub const FILES: &str = include_str!("../data/snapshot.pack");
pub const ACTIONS: usize = 49;

/// One process's load of the pack. No handle of one serves another.
pub struct World {
    pub pack: Pack,
    pub rig: Rig,
    pub is_wet: Fact,
    pub biome: Fact,
    pub squared: Easing,
}

impl World {
    pub fn new() -> Self {
        Self::of(FILES)
    }

    pub fn of(files: &str) -> Self {
        let mut easings = Easings::new();
        let squared = easings.register("squared", |progress, _| progress * progress);
        let files = files[1..].split("\n#").filter_map(|file| file.split_once('\n'));
        let files = files.map(|(path, text)| (path, text.to_owned()));
        let (server, client): (Vec<_>, _) = files.partition(|own| own.0.starts_with("entities/"));
        let base = Pack::from_files(Files::from_iter(server));
        let pack = Pack::builder().base(&base).easings(easings).load(Files::from_iter(client));
        let mut conditions = Conditions::new();
        let biome = conditions.add_fact();
        conditions.register("game:biome", move |_, _| {
            Ok(blockrig::attachments::Condition::new(move |own| own.text(biome).is_some()))
        });
        let is_wet = conditions.register_flag("game:wet");
        let tail = pack.attachment("test:tail", &conditions).unwrap();
        assert!(tail.diagnostics().is_empty(), "{}", tail.diagnostics());
        let builder = pack.rig_builder("test:mob").unwrap();
        let builder = builder.clips([pack.clip("animation.jitter").unwrap()]);
        let rig = builder.wear(&tail, [Mount::on("body"), Mount::on("head")]).build().unwrap();
        Self { pack, rig, is_wet, biome, squared }
    }

    pub fn spawn(&self) -> Instance {
        let mut mob = self.rig.spawn();
        add_layers(mob.layers_mut());
        mob
    }
}

fn add_layers(layers: &mut LayerStack) {
    let aim = Layer::builder("aim").mask(BoneMask::only(["head"])).transition_length(5.0);
    let extra = Layer::builder("extra").blend_mode(BlendMode::Additive).transition_length(2.0);
    let top = Layer::builder("top").mask(BoneMask::except(["head"]));
    layers.add([aim, extra, top].map(|layer| layer.build().unwrap())).unwrap();
    layers.set_bone_reset_time(6.0).unwrap();
}

/// An animator that turns the arm and sets a variable.
pub fn animator() -> (Animator, Claims) {
    let turn =
        Track::new("arm.rotation", [(0.0, vec3(0.0, 0.0, 0.0)), (3.0, vec3(0.0, 90.0, 0.0))]);
    let lean = Track::new("variable.lean", [(0.0, 0.0), (3.0, 30.0)]);
    let mut machine = Machine::builder();
    machine.state("turn", Clip::new("turn").with_track(turn).with_track(lean));
    (Animator::new(&machine.build().unwrap()), Claims::new())
}

/// Does one of [`ACTIONS`] things to an instance or a member. `frame` varies the numbers.
macro_rules! act {
    ($mob:expr, $world:expr, $action:expr, $frame:expr) => {{
        use blockrig::attachments::{self, BearerState, Mood};
        use blockrig::layers::PlayMode;
        use blockrig::molang::{EngineVersion, EntityId, Value};
        use blockrig::*;
        let (mob, world, action, x): (_, &World, usize, _) =
            (&mut $mob, $world, $action, $frame as f32 * 0.37);
        let (hand, arm) = (EquipmentSlot::MainHand, world.rig.bone("arm").unwrap());
        let layer = ["aim", "extra", "top"][$frame as usize % 3];
        let wave = RuntimeAnimation::new("wave").with_blend_out_time(0.3);
        let jitter = RuntimeAnimation::new("animation.jitter")
            .with_stop_expression("v.waited = (v.waited ?? 0) + 1; return v.waited > 9;")
            .with_version(EngineVersion::new(1, 20, 0));
        let sequence = [("wave", PlayMode::PlayOnce), ("idle", PlayMode::Loop)];
        match action {
            0 | 1 => mob.set(query::IS_SNEAKING, action == 0).unwrap(),
            2 => mob.set_named("q.position(1)", x).unwrap(),
            3 => mob.start_action("roar", 7.0),
            4 | 5 => {
                let motion = Motion::at([f64::from(x) * 0.3, 64.1, -0.1]).with_yaw(x * 50.0);
                mob.set_motion(motion.with_head_yaw(-x * 20.0).with_in_water(action == 5)).unwrap()
            }
            6 => mob.trigger(MotionEvent::Swing).unwrap(),
            7 => mob.trigger(MotionEvent::Hurt).unwrap(),
            8 => mob.trigger([MotionEvent::Teleport, MotionEvent::Death][x as usize % 2]).unwrap(),
            9 | 10 => mob.equip(hand, "test:wand").unwrap(),
            11 => mob.force_equip(EquipmentSlot::OffHand, "test:wand").unwrap(),
            12 => mob.unequip(hand),
            13 => {
                mob.equip(hand, "test:wand").unwrap();
                let mut item = mob.item_mut(hand).unwrap();
                item.set_variable("v.glow", x).unwrap();
                item.set_dyes(Dyes { first: [1, 2, 3, 4], second: [5, 6, 7, 8] });
            }
            14 => mob.set_first_person(x as usize % 2 == 0).unwrap(),
            15 => mob.set_skin("default", &world.pack.geometry("geometry.tall").unwrap()).unwrap(),
            16 => mob.set_skin("default", &world.pack.geometry("geometry.mob").unwrap()).unwrap(),
            17 => mob.clear_skin("default").unwrap(),
            18 => mob.play_animation(&wave).unwrap(),
            19 => mob.play_animation(&jitter.with_next_state("wave")).unwrap(),
            20 => {
                mob.play_animation(&wave.with_controller("main").with_next_state("busy")).unwrap()
            }
            21 => mob.edits_mut().add(arm, Channel::Position, glam::vec3(x, 1.0, -0.0)).unwrap(),
            22 => mob.edits_mut().set(arm, Channel::Scale, glam::Vec3::splat(1.5)).unwrap(),
            23..=31 => {
                let layer = mob.layers_mut().layer_mut(layer).unwrap();
                match action {
                    23 => layer.play("wave").unwrap(),
                    24 => layer.play("animation.jitter").unwrap(),
                    25 => layer.play_sequence(&sequence).unwrap(),
                    26 => layer.play_sequence(&[("wave", PlayMode::HoldOnLastFrame)]).unwrap(),
                    27 => layer.stop(),
                    28 => layer.fade_weight(0.4, 9.0).unwrap(),
                    29 => layer.set_speed(1.3).unwrap(),
                    30 => layer.set_easing(Some(world.squared.clone())),
                    _ => layer.set_easing(Easing::named("easeInOutSine")),
                }
            }
            32 => mob.bearer_mut().set_state(BearerState::Hurt, x as usize % 2 == 0),
            33 => mob.bearer_mut().set(world.is_wet, true),
            34 => {
                mob.bearer_mut().set_mood(Mood::Happy, x);
                mob.bearer_mut().set(world.biome, "taiga");
            }
            35 => mob.attachment_mut("test:tail").unwrap().set_stage(Some("young")).unwrap(),
            36 => mob.attachment_mut("test:tail").unwrap().set_easing(Some(world.squared.clone())),
            37 => {
                let mut tail = mob.attachment_mut("test:tail").unwrap();
                let tip = Geometry::from_bone_names(["stem", "tip"]).unwrap().bone_id("tip");
                let delta = tail.delta_mut(1, attachments::Motion::Physics).unwrap();
                delta.set(tip.unwrap(), Channel::Rotation, glam::vec3(x, 2.0, 3.0)).unwrap();
            }
            38..=40 => mob.set_seen(action != 38),
            41 => mob.set_transition_limit(TransitionLimit::One),
            42 => {
                let list = vec![x.into(), "Text".into(), EntityId::new(u64::MAX - 1).into()];
                mob.set_named("c.list", Value::Array(list)).unwrap();
                mob.set_named("q.is_item_equipped('off_hand')", 1.0).unwrap();
            }
            43 => mob.set_property_named("test:coat", "spotted").unwrap(),
            44..=47 => {
                let layer = mob.layers_mut().layer_mut(layer).unwrap();
                let stages = [
                    ("wave", PlayMode::RepeatXTimes.reversed()),
                    ("wave", PlayMode::PingPong.into()),
                ];
                match action {
                    44 => layer.set_reverse(!layer.is_reversed()),
                    45 => layer.set_start_offset(x % 3.0).unwrap(),
                    46 => layer.set_freeze_tick(x.floor() % 4.0).unwrap(),
                    _ => {
                        layer.set_repeat_count(2);
                        layer.play_sequence(&stages).unwrap();
                    }
                }
            }
            _ => mob.set_dyes(Dyes { first: [9; 4], second: [200; 4] }),
        }
    }};
}
pub(crate) use act;

/// All that a host can see of a frame. `Debug` tells any two numbers apart.
pub fn describe(frame: Frame<'_>) -> String {
    let drawn = frame.drawables().map(|own| (own.geometry().identifier(), own.matrices()));
    let effects = frame.effects().map(|effect| (effect.name(), effect.emitter()));
    let states = frame.states().map(|(_, state)| state.name());
    let layers = frame.layers().into_iter().flat_map(LayerStack::layers);
    let mut variables = Vec::from_iter(frame.variables().map(|(name, value)| match value {
        blockrig::molang::Value::Struct(mut members) => {
            members.sort_by(|a, b| a.0.cmp(&b.0));
            format!("{name} {members:?}")
        }
        other => format!("{name} {other:?}"),
    }));
    variables.sort();
    let held = frame.equipment().map(|(slot, own)| (slot, own.time(), own.dyes()));
    format!(
        "{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n{variables:?}",
        (frame.time(), frame.dyes(), frame.motion(), frame.body_yaw(), frame.get("q.action")),
        Vec::from_iter(drawn),
        Vec::from_iter(effects),
        Vec::from_iter(frame.stopped_emitters()),
        Vec::from_iter(states),
        Vec::from_iter(frame.runtime_states()),
        Vec::from_iter(layers.map(|layer| (layer.weight(), layer.time()))),
        Vec::from_iter(held),
        Vec::from_iter(frame.properties()),
    )
}
