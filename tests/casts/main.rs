//! Ray casts, posing on demand, and members that leave. The expectations are model-labelled.

mod crowds;
mod frames;
mod leaving;
#[path = "../support/mod.rs"]
mod support;
mod unseen;

use blockrig::glam::DVec3;
use blockrig::{
    Crowd, EquipmentSlot, Frame, Geometry, Member, Mount, Pack, Registry, Rig, RuntimeAnimation,
    Source, query,
};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value as Json, json};
use support::{clips, controllers, dressed, render_controllers};

struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    /// Between `-reach` and `reach`.
    fn within(&mut self, reach: f64) -> f64 {
        (f64::from(self.0.next_u32()) / f64::from(u32::MAX) * 2.0 - 1.0) * reach
    }

    fn point(&mut self, reach: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.within(reach)))
    }
}

/// A body, a head and an arm, which has a turned cube and a flat one.
fn model(identifier: &str, height: f32) -> Json {
    json!({"description": {"identifier": identifier}, "bones": [
        {"name": "body", "pivot": [0, 8, 0], "cubes": [{"origin": [-4, 0, -2], "size": [8, height, 4]}]},
        {"name": "head", "parent": "body", "pivot": [0, height, 0],
         "cubes": [{"origin": [-4, height, -4], "size": [8, 8, 8], "inflate": 0.5}]},
        {"name": "arm", "parent": "body", "pivot": [4, 14, 0], "cubes": [
            {"origin": [4, 2, -2], "size": [4, 12, 4], "pivot": [9, 0, 0], "rotation": [10, 20, 30]},
            {"origin": [8, 2, 0], "size": [20, 12, 0]},
        ]},
    ]})
}

fn models(all: &[Json]) -> Json {
    json!({"format_version": "1.16.0", "minecraft:geometry": all})
}

fn skin(height: f32) -> Geometry {
    let file = models(&[model("geometry.skin", height)]).to_string();
    Geometry::parse(&Source::new("skin.json", file)).unwrap()
}

/// An entity that swings, fades, grows with `health`, flies off with `variant`, is drawn twice when
/// saddled, and can hold `test:wand`. `key` is a part of a keyframe of each.
fn pack(registry: &Registry<f32>, key: &str) -> Pack {
    let entity = json!({
        "geometry": {"default": "geometry.tall", "baby": "geometry.short"},
        "sound_effects": {"a": "a"},
        "render_controllers": ["body", {"wool": "q.is_saddled"}],
        "scripts": {
            "pre_animation": ["v.luck = math.random(0, 1);"],
            "scale": "q.health", "scaleY": "1 + q.is_angry",
            "animate": ["gait", "fly"],
        },
    });
    let swing = json!({"0": 0, "0.2": [70, "q.lean * 20 + q.delta_time * 99", key], "0.4": 0});
    let clips = clips(json!({
        "swing": {"loop": true, "sound_effects": {"0.1": {"effect": "a"}}, "bones": {"arm": {"rotation": swing}}},
        "nod": {"loop": true, "bones": {"head": {"rotation": ["q.state_time * 90", "v.luck * 50", key]}}},
        "fly": {"loop": true, "bones": {
            "head": {"position": ["q.variant", 0, "-q.variant / 2"]},
            "body": {"rotation": [0, "q.life_time * 80", 5], "scale": [1, 1, "1 + q.mark_variant"]},
        }},
    }));
    let gait = controllers(json!({"gait": {"states": {
        "default": {"animations": ["nod"], "blend_transition": 0.2, "transitions": [{"walk": "q.is_moving"}]},
        "walk": {"animations": ["swing"], "blend_transition": 0.2, "transitions": [{"default": "!q.is_moving"}]},
    }}}));
    let render = render_controllers(json!({
        "body": {"geometry": "q.is_baby ? Geometry.baby : Geometry.default", "part_visibility": [{"arm": "!q.is_sheared"}]},
        "wool": {"geometry": "Geometry.default", "part_visibility": [{"head": false}]},
    }));
    let wand = json!({"minecraft:attachable": {"description": {
        "identifier": "test:wand", "geometry": {"default": "geometry.short"},
        "scripts": {"pre_animation": ["v.luck = (v.luck ?? 0) + 0.1;"], "animate": ["nod", "swing"]},
    }}});
    let shapes = models(&[model("geometry.tall", 24.0), model("geometry.short", 9.0)]);
    let others = [clips, gait, render, ("models/y.json", shapes), ("attachables/wand.json", wand)];
    Pack::builder().queries(registry).load(support::files(entity, &others))
}

/// That entity, with a tail and clips for layers.
fn dressed_rig(registry: &Registry<f32>, key: &str) -> Rig {
    dressed::rig(&dressed::pack(&pack(registry, key), registry), "test:x", [Mount::on("body")])
}

/// The same with neither, so that its keyframes are as pure as `key`.
fn plain_rig(registry: &Registry<f32>, key: &str) -> Rig {
    pack(registry, key).rig("test:x").unwrap()
}

/// Adds a member with some of all that can be laid over one.
fn spawn(crowd: &mut Crowd, rig: &Rig, dice: &mut Dice) -> Member {
    let member = crowd.spawn(rig);
    let mut mob = crowd.member_mut(member).unwrap();
    mob.set(query::HEALTH, 1.0).unwrap();
    if dice.below(3) == 0 {
        mob.set_skin("default", &skin(dice.pick(&[4.0, 30.0, 90.0]))).unwrap();
    }
    if dice.below(3) == 0 {
        mob.force_equip(EquipmentSlot::MainHand, "test:wand").unwrap();
    }
    if dice.below(4) == 0 {
        mob.play_animation(&RuntimeAnimation::new("swing")).unwrap();
    }
    if let Some(head) = rig.bone("head").ok().filter(|_| dice.below(4) == 0) {
        mob.edits_mut().add(head, blockrig::Channel::Rotation, [0.0, 0.0, 40.0].into()).unwrap();
    }
    member
}

/// Changes the inputs that only turn, choose and hide things.
fn steer(crowd: &mut Crowd, dice: &mut Dice) {
    let flags =
        [query::IS_MOVING, query::IS_BABY, query::IS_SADDLED, query::IS_SHEARED, query::IS_ANGRY];
    for flag in flags {
        let column = Vec::from_iter((0..crowd.column_len()).map(|_| f32::from(dice.below(3) == 0)));
        crowd.set_column(flag, &column).unwrap();
    }
}

fn update(crowd: &mut Crowd, registry: &Registry<f32>) {
    crowd.update_by(0.05, registry, |_| Some(&1.5)).unwrap();
}

/// The bits of the matrices of all that a frame shows.
fn matrices(frame: Frame<'_>) -> Vec<Vec<u32>> {
    let bits = |it: blockrig::Drawable<'_>| {
        it.matrices().iter().flat_map(|matrix| matrix.to_cols_array().map(f32::to_bits)).collect()
    };
    frame.drawables().map(bits).collect()
}

/// All else that it tells.
fn describe(frame: Frame<'_>) -> String {
    let of = |it: Frame<'_>| format!("{it:?} {:?}", Vec::from_iter(it.variables()));
    frame.equipment().map(|(_, held)| held).chain([frame]).map(of).collect()
}
