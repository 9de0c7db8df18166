//! Controller files in; states, poses, effects and diagnostics out.

mod fades;
mod hosts;
mod lanes;
mod limits;
mod nesting;
mod reading;
mod runner;
mod runtime;
mod saving;
mod states;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{BoundSkeleton, Library};
use bedrock_anim::{BonePose, Clip};
use bedrock_controller::internal::{Animation, Playlist};
use bedrock_controller::{Controller, Entry, Runner};
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Source};
use molang::Compiler;
use serde_json::{Value, json};

/// What most tests read is the arm's rotation about x.
const CLIPS: &str = r#"{"animations": {
    "ten": {"bones": {"arm": {"rotation": 10}}},
    "fifty": {"bones": {"arm": {"rotation": 50, "scale": 3}}},
    "whole_turn": {"bones": {"arm": {"rotation": 360, "position": 360}}},
    "both": {"bones": {"arm": {"rotation": 20}, "leg": {"rotation": 5}}},
    "over": {"override_previous_animation": true, "bones": {"arm": {"rotation": 30}}},
    "aim": {"bones": {"arm": {"rotation": "90 - this", "relative_to": {"rotation": "entity"}}}},
    "clock": {"bones": {"arm": {"rotation": "q.anim_time"}}},
    "triple": {"anim_time_update": "q.anim_time + q.delta_time * 3",
        "bones": {"arm": {"rotation": "q.anim_time"}}},
    "state_clock": {"bones": {"arm": {"rotation": "q.state_time"}}},
    "show_a": {"bones": {"arm": {"rotation": "v.a ?? -1"}}},
    "show_done": {"bones": {"arm": {"rotation": "q.all_animations_finished"}}},
    "jitter": {"bones": {"leg": {"position": "v.a = (v.a ?? 0) + math.random(0, 1); return v.a;"}}},
    "short": {"animation_length": 0.5},
    "lap": {"loop": true, "bones": {"arm": {"rotation": {"0": 0, "1": 100}}},
        "sound_effects": {"0": {"effect": "start"}, "0.5": {"effect": "half"}}}
}}"#;

fn geometry() -> Geometry {
    let file = r#"{"geometry.g": {"bones": [{"name": "leg"}, {"name": "arm", "parent": "leg"}]}}"#;
    Geometry::parse(&Source::new("g", file)).unwrap()
}

/// `controllers` may be text, where the order of keys matters.
fn parse(controllers: impl ToString) -> NameMap<Controller> {
    let file = format!(r#"{{"animation_controllers": {}}}"#, controllers.to_string());
    Controller::parse_all(&Source::new("f", file)).unwrap()
}

fn clips() -> NameMap<Clip> {
    Clip::parse_all(&Source::new("clips", CLIPS)).unwrap()
}

fn resolver(controllers: &NameMap<Controller>) -> impl Fn(&str) -> Option<Animation> {
    let clips = clips();
    move |name| {
        let controller = || controllers.get(name).cloned().map(Animation::Controller);
        clips.get(name).cloned().map(Animation::Clip).or_else(controller)
    }
}

fn link(
    controllers: impl ToString,
    roots: &[&str],
) -> (Playlist, Library, BoundSkeleton, Diagnostics) {
    let (all, place) = (parse(controllers), Source::new("entity", "").place(0..0));
    let entries = Vec::from_iter(roots.iter().map(|name| Entry::new(name, place.clone())));
    let library = Library::new(Compiler::new()).unwrap();
    let skeleton = library.bind_all(&geometry());
    let mut linker = library.linker(std::slice::from_ref(&skeleton));
    let playlist = Playlist::link(&entries, &mut linker, resolver(&all)).unwrap();
    let diagnostics = linker.finish();
    (playlist, library, skeleton, diagnostics)
}

fn runner(controllers: impl ToString, root: &str) -> Result<Runner, Diagnostic> {
    let (all, clips) = (parse(controllers), clips());
    let builder = Runner::builder(all.get(root).unwrap()).geometry(&geometry());
    builder.controllers(all.values()).clips(clips.values()).build()
}

struct Entity(Runner);

impl Entity {
    /// Runs the controller `main`.
    fn among(controllers: impl ToString) -> Self {
        Self(runner(controllers, "main").unwrap())
    }

    fn new(states: Value) -> Self {
        Self::among(json!({"main": {"states": states}}))
    }

    /// An update of a quarter second, with `q.x` set.
    fn update(&mut self, x: f32, bone: &str) -> BonePose {
        self.0.molang_mut().set("q.x", x).unwrap();
        self.0.update(0.25).bone(bone).unwrap()
    }

    /// For each value of `q.x`, an update: the states, the arm's angle and the effects.
    fn play(&mut self, inputs: &[i8]) -> Vec<String> {
        let each = |&x: &i8| {
            let angle = (self.update(x.into(), "arm").rotation.x * 100.0).round() / 100.0 + 0.0;
            let states = Vec::from_iter(self.0.states().map(|(_, state)| state.name()));
            let line = format!("{} {angle}", states.join("/"));
            self.0.effects().fold(line, |line, effect| line + " " + effect.name())
        };
        inputs.iter().map(each).collect()
    }

    fn variable(&self, name: &str) -> Option<f32> {
        self.0.molang().get(name).map(|value| value.to_number())
    }
}

/// A script that appends a digit to `v.log`.
fn log(digit: u8) -> String {
    format!("v.log = (v.log ?? 0) * 10 + {digit};")
}
