//! A pack with a knight, a torch that burns in its hand, dyed mail and a taller skin.

use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{Game, tga};

pub const GREY: [u8; 4] = [200, 200, 200, 255];
pub const RED: [u8; 4] = [200, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 200, 255];

/// A bone with a cube of one block, whose corner is at its pivot.
fn bone(name: &str, height: u32) -> Json {
    let cube = json!({"origin": [0, height, 0], "size": [16, 16, 16], "uv": [0, 0]});
    json!({"name": name, "pivot": [0, height, 0], "cubes": [cube]})
}

/// A file with a knight's geometry, whose hand is so many blocks up.
pub fn body(identifier: &str, blocks: u32) -> String {
    geometry(identifier, json!([bone("body", 0), bone("rightItem", 16 * blocks)]))
}

fn geometry(identifier: &str, bones: Json) -> String {
    let geometry = json!({"description": {"identifier": identifier}, "bones": bones});
    json!({"format_version": "1.16.0", "minecraft:geometry": [geometry]}).to_string()
}

pub fn entity(enables_attachables: bool) -> String {
    let description = json!({
        "identifier": "test:knight", "enable_attachables": enables_attachables,
        "geometry": {"default": "geometry.knight"}, "textures": {"default": "textures/grey"},
        "materials": {"default": "entity"},
        "scripts": {"pre_animation": [
            "v.updates = (v.updates ?? 0) + 1;",
            "v.item = q.get_equipped_item_name;",
        ]},
    });
    json!({"minecraft:client_entity": {"description": description}}).to_string()
}

fn attachable(name: &str, texture: &str, material: &str, mut description: Json) -> String {
    description["identifier"] = format!("test:{name}").into();
    description["geometry"] = json!({"default": format!("geometry.{name}")});
    description["textures"] = json!({"default": texture});
    description["materials"] = json!({"default": material});
    description["render_controllers"] = json!(["controller.render.item"]);
    json!({"minecraft:attachable": {"description": description}}).to_string()
}

fn files() -> [(&'static str, String); 10] {
    let mut stick = bone("stick", 24);
    stick["binding"] = "q.item_slot_to_bone_name(c.item_slot)".into();
    stick["locators"] = json!({"tip": [0, 40, 0]});
    let torch = json!({
        "animations": {"fire": "controller.animation.fire"}, "scripts": {"animate": ["fire"]},
        "particle_effects": {"flame": "test:flame"},
    });
    let flame = json!({"effect": "flame", "locator": "tip", "pre_effect_script": "v.Heat = 3;"});
    let fire =
        json!({"states": {"default": {"particle_effects": [flame], "on_entry": ["@s test:lit"]}}});
    let item = json!({
        "geometry": "geometry.default", "textures": ["texture.default"],
        "materials": [{"*": "material.default"}],
    });
    [
        ("manifest.json", "{}".into()),
        ("entity/knight.json", entity(true)),
        ("attachables/torch.json", attachable("torch", "textures/red", "entity_alphatest", torch)),
        ("attachables/mail.json", attachable("mail", "textures/grey", "sheep", json!({}))),
        ("models/knight.json", body("geometry.knight", 1)),
        ("models/tall.json", body("geometry.tall", 3)),
        ("models/torch.json", geometry("geometry.torch", json!([stick]))),
        ("models/mail.json", geometry("geometry.mail", json!([bone("body", 0)]))),
        (
            "animation_controllers/fire.json",
            json!({"animation_controllers": {"controller.animation.fire": fire}}).to_string(),
        ),
        (
            "render_controllers/item.json",
            json!({"render_controllers": {"controller.render.item": item}}).to_string(),
        ),
    ]
}

impl Game {
    /// With a knight that has had its first update.
    pub fn with_knight(mut self, extra: impl Bundle) -> (Self, Entity) {
        files().into_iter().for_each(|(path, text)| self.write(path, text));
        for (name, color) in [("grey", GREY), ("red", RED), ("blue", BLUE)] {
            self.write(&format!("textures/{name}.tga"), tga(&[color]));
        }
        let knight = self.spawn((Creature::new(self.load("manifest.json"), "test:knight"), extra));
        (self, knight)
    }
}
