//! Entities that aim with a layer and wear a tail.

use blockrig::attachments::Conditions;
use blockrig::layers::{BoneMask, Layer, LayerStack};
use blockrig::{BlendMode, Files, Mount, Pack, Registry, Rig};
use serde_json::json;

pub const TAIL: &str = "test:tail";

/// The host's state is one number, which `query.lean` reads.
pub fn registry() -> Registry<f32> {
    let mut registry = Registry::new();
    registry.register_number("lean", |&state, _| state).unwrap();
    registry
}

/// `base` with the tail, and the clips `aim`, `wave` and `jitter`. While its bearer moves, the tail
/// turns 10 degrees about X and 10 a tick about Y. Its `young` stage is shorter.
pub fn pack(base: &Pack, registry: &Registry<f32>) -> Pack {
    let geometry = |length: f32| {
        json!({"format_version": "1.12.0", "minecraft:geometry": [{
            "description": {"identifier": "geometry.tail"},
            "bones": [{"name": "stem"}, {"name": "tip", "parent": "stem", "pivot": [0, 0, length]}],
        }]})
    };
    let definition = json!({"geometry": "tail", "stages": {"young": {"geometry": "stub"}}, "animations": {
        "moving": {"animation": "tail#wag", "transition": 0},
        "hurt": {"animation": "tail#twitch"},
        "random_idle": [{"animation": "tail#twitch", "cooldown": 5}],
    }});
    let shaky = json!({"0": ["math.random(0, 9)", 0, 0], "0.3": [0, "q.lean + this", 0]});
    let tail_clips = json!({"animations": {
        "animation.tail.wag": {"loop": true, "bones": {"stem": {"rotation": {"0": [10, 0, 0], "0.5": [10, 100, 0]}}}},
        "animation.tail.twitch": {"bones": {"tip": {"rotation": shaky}}},
    }});
    let turn = json!({"rotation": [-40, 0, 0]});
    let clips = json!({"animations": {
        "aim": {"loop": true, "bones": {"head": turn, "body": turn}},
        "wave": {"sound_effects": {"0.1": {"effect": "swish"}}, "bones": {"head": {"scale": {"0": 1, "0.2": 2}}}},
        "jitter": {"loop": true, "timeline": {"0.1": "v.laps = (v.laps ?? 0) + 1;"},
            "bones": {"head": {"relative_to": {"rotation": "entity"}, "rotation": shaky}}},
    }});
    let files = [
        ("data/test/attachment/tail.json", definition),
        ("data/test/attachment/geo/tail.geo.json", geometry(8.0)),
        ("data/test/attachment/geo/stub.geo.json", geometry(3.0)),
        ("data/test/attachment/animations/tail.animation.json", tail_clips),
        ("animations/layers.json", clips),
    ];
    let files = Files::from_iter(files.map(|(path, json)| (path, json.to_string())));
    Pack::builder().base(base).queries(registry).load(files)
}

/// The entity with those clips, wearing the tail.
pub fn rig(pack: &Pack, entity: &str, mounts: impl IntoIterator<Item = Mount>) -> Rig {
    let tail = pack.attachment(TAIL, &Conditions::new()).unwrap();
    assert!(tail.diagnostics().is_empty(), "{}", tail.diagnostics());
    let clips = ["aim", "wave", "jitter"].map(|name| pack.clip(name).unwrap());
    pack.rig_builder(entity).unwrap().clips(clips).wear(&tail, mounts).build().unwrap()
}

/// Adds `aim`, which plays that clip on the head alone, and `extra`, which is additive and idle.
pub fn add_layers(layers: &mut LayerStack) {
    let aim = Layer::builder("aim").mask(BoneMask::only(["head"]));
    let extra = Layer::builder("extra").blend_mode(BlendMode::Additive).transition_length(2.0);
    layers.add([aim, extra].map(|layer| layer.build().unwrap())).unwrap();
    layers.layer_mut("aim").unwrap().play("aim").unwrap();
}

/// One of six things that a host might do with those layers.
pub fn steer(layers: &mut LayerStack, choice: usize) {
    let layer = layers.layer_mut(if choice % 6 < 3 { "aim" } else { "extra" }).unwrap();
    match choice % 6 {
        0 => layer.fade_weight(0.0, 3.0),
        1 => layer.fade_weight(0.8, 4.0),
        2 => layer.set_speed(1.5),
        3 => layer.play("wave"),
        4 => layer.play("jitter"),
        _ => return layer.stop(),
    }
    .unwrap();
}
