//! Equipment, runtime animations, skins, pose edits and emitters. The expectations are model-labelled.

mod direct;
mod emitters;
mod equipment;
mod random_runs;
mod runtime;
mod skins;
#[path = "../support/mod.rs"]
mod support;
mod timeless;
#[cfg(feature = "image")]
mod vanilla;

use blockrig::anim::Loader;
use blockrig::{Files, Geometry, Pack, Rig, Source};
use serde_json::{Value as Json, json};

fn attachable(identifier: &str, description: Json) -> Json {
    let mut whole = json!({"identifier": identifier, "geometry": {"default": "geometry.small"}});
    whole.as_object_mut().unwrap().extend(description.as_object().unwrap().clone());
    json!({"minecraft:attachable": {"description": whole}})
}

/// A holder that walks, glows while it is angry, and can wear `test:hat` and hold `test:torch`.
fn files() -> Files {
    let swing = json!({"0": [0, 0, 0], "0.5": [40, "this + 5", 0], "1": [0, 0, 0]});
    let clips = json!({
        "animation.walk": {"loop": true, "bones": {
            "arm": {"rotation": swing, "position": [0, "q.get_default_bone_pivot('arm', 1) - this", 0]},
            "tail": {"rotation": [0, "q.life_time * 10", 0]},
        }},
        "animation.nod": {"animation_length": 1, "bones": {"head": {"rotation": {"0": [0, 0, 0], "1": [20, 0, 0]}}},
            "particle_effects": {"0.5": {"effect": "puff", "pre_effect_script": "v.tint.r = v.size; v.word = 'Hi';"}}},
        "animation.flicker": {"loop": true, "bones": {"flame": {
            "scale": "1 + math.random(0, 0.1) + (c.owning_entity->v.size) + (q.get_equipped_item_name == 'torch')",
        }}},
    });
    let controllers = json!({
        "controller.animation.mood": {"states": {
            "default": {"transitions": [{"angry": "q.has_target"}], "blend_transition": 0.2},
            "angry": {"animations": ["glow"], "particle_effects": [{"effect": "steam"}], "blend_transition": 0.2,
                "transitions": [{"default": "!q.has_target"}]},
        }},
        "controller.animation.glow": {"states": {"default": {"particle_effects": [{"effect": "spark"}]}}},
    });
    let torch = json!({"format_version": "1.16.0", "minecraft:geometry": [
        {"description": {"identifier": "geometry.torch"}, "bones": [
            {"name": "stick", "pivot": [0, 24, 0], "binding": "c.item_slot == 'main_hand' ? 'arm' : 'fin'"},
            {"name": "flame", "parent": "stick", "pivot": [0, 30, 0]},
        ]},
    ]});
    let holder = json!({
        "enable_attachables": true,
        "animations": {"walk": "animation.walk", "nod": "animation.nod",
            "mood": "controller.animation.mood", "glow": "controller.animation.glow"},
        "scripts": {"variables": {"variable.size": "public"}, "pre_animation": "v.hair = 1;", "animate": ["walk", "mood"]},
        "particle_effects": {"puff": "a:puff", "steam": "a:steam", "spark": "a:spark"},
        "render_controllers": [{"controller.render.x": "!q.is_invisible"}],
    });
    let torch_scripts = json!({
        "geometry": {"default": "geometry.torch"},
        "animations": {"flicker": "animation.flicker", "glow": "controller.animation.glow"},
        "scripts": {"animate": ["flicker", "glow"]},
        "particle_effects": {"spark": "a:torch_spark"},
    });
    support::files(
        holder,
        &[
            ("manifest.json", json!({"header": {"min_engine_version": [1, 21, 0]}})),
            support::clips(clips),
            support::controllers(controllers),
            support::render_controllers(json!({"controller.render.x": {
                "geometry": "geometry.default", "textures": ["texture.default"],
                "part_visibility": [{"h*": "v.hair"}],
            }})),
            ("models/torch.json", torch),
            (
                "attachables/hat.json",
                attachable("test:hat", json!({"scripts": {"parent_setup": "v.hair = 0;"}})),
            ),
            ("attachables/torch.json", attachable("test:torch", torch_scripts)),
        ],
    )
}

fn rig() -> Rig {
    Pack::from_files(files()).rig("test:x").unwrap()
}

/// A skin whose bones are in another order, with a higher arm and a `tail` and a `horn` of its own.
fn skin_json(identifier: &str) -> Json {
    json!({"format_version": "1.12.0", "minecraft:geometry": [
        {"description": {"identifier": identifier}, "bones": [
            {"name": "body", "pivot": [0, 9, 0]},
            {"name": "tail", "parent": "body", "pivot": [0, 9, 4]},
            {"name": "ARM", "parent": "body", "pivot": [5, 20, 0], "rotation": [0, 15, 0], "locators": {"hand": [5, 9, 0]}},
            {"name": "head", "parent": "body", "pivot": [0, 22, 0]},
            {"name": "horn", "parent": "head", "pivot": [0, 28, 0]},
        ]},
    ]})
}

fn skin() -> Geometry {
    let source = Source::new("skin.geo.json", skin_json("geometry.skin").to_string());
    Loader::new().geometry(&source).unwrap()
}
