//! Attachments, from their files to their poses.

mod appearance;
mod conditions;
mod doctor;
mod loading;
mod mounting;
mod placement;
mod playing;
mod poses;
mod stock;

use bedrock_anim::{BonePose, Geometry, Sampler};
use bedrock_controller::attachments::{
    Attachment, AttachmentPlayer, Conditions, EntryStatus, Mount, Points, Worn,
};

use bedrock_controller::Loader;
use bedrock_json::{Diagnostics, Source};

const GEOMETRY: &str = r#"{"geometry.tail": {"bones": [{"name": "tail"}]}}"#;
/// Each ramp turns one degree a tick.
const CLIPS: &str = r#"{"animations": {
    "animation.tail.loop": {"loop": true, "bones": {"tail": {"rotation": {"0": [0, 0, 0], "0.5": [10, 0, 0]}}}},
    "animation.tail.hold": {"loop": "hold_on_last_frame", "bones": {"tail": {"rotation": {"0": [0, 0, 0], "0.5": [10, 0, 0]}}}},
    "animation.tail.once": {"bones": {"tail": {"rotation": {"0": [0, 0, 0], "0.5": [10, 0, 0]}}}},
    "animation.tail.blip": {"bones": {"tail": {"rotation": [5, 0, 0]}}},
    "animation.tail.still": {"loop": true, "bones": {"tail": {"rotation": [10, 20, 30], "position": [1, 2, 3], "scale": 3}}},
    "animation.tail.molang": {"loop": true, "bones": {"tail": {"rotation": ["q.anim_time * 40", 0, 0]}}},
    "animation.tail.stepped": {"bones": {"tail": {"rotation": {"0": [0, 0, 0], "0.5": {"pre": [0, 0, 0], "post": [10, 0, 0]}}}}},
    "animation.tail.curved": {"bones": {"tail": {"rotation": {
        "0": {"post": [0, 0, 0], "lerp_mode": "catmullrom"},
        "0.5": {"post": [10, 0, 0], "lerp_mode": "catmullrom"},
        "1": {"post": [90, 0, 0], "lerp_mode": "catmullrom"}}}}}
}}"#;

/// Its `perk` turns the bone by (5, 6, 7) at first, in the signs of a geometry file.
const PROJECT: &str = r#"{"meta": {"format_version": "5.0"}, "elements": [],
    "groups": [{"name": "tail", "uuid": "t", "origin": [2, 0, 0], "rotation": [0, 0, 30]}],
    "outliner": [{"uuid": "t", "children": []}],
    "animations": [
        {"name": "perk", "length": 1, "animators": {"t": {"name": "tail", "keyframes": [
            {"channel": "rotation", "time": 0.9, "data_points": [{"x": 50}]},
            {"channel": "rotation", "time": 0.4, "data_points": [{"x": -5, "y": "-6", "z": 7}]},
            {"channel": "position", "time": 0, "data_points": [{"x": 9}]}]}}},
        {"name": "sway", "length": 1, "animators": {"t": {"name": "tail", "keyframes": [
            {"channel": "rotation", "time": 0, "data_points": [{"x": "q.anim_time"}]}]}}}]}"#;

/// Loads `fox:tail`. `files` lie in `data/fox/attachment/` unless they begin `data/`, and hide the
/// usual ones.
fn load(
    definition: &str,
    files: &[(&str, &str)],
    conditions: &Conditions,
) -> (Option<Attachment>, Diagnostics) {
    let usual = [
        ("tail.json", definition),
        ("geo/tail.geo.json", GEOMETRY),
        ("animations/tail.animation.json", CLIPS),
    ];
    let read = |path: &str| {
        let short = path.trim_start_matches("data/fox/attachment/");
        let (_, text) = files.iter().chain(&usual).find(|(name, _)| *name == short)?;
        Some(Source::new(path, *text))
    };
    let mut loader = Loader::new();
    (loader.attachment("fox:tail", read, conditions), loader.diagnostics().clone())
}

/// The usual tail with some more fields. `project` names the project.
fn tail_with(fields: &str) -> Attachment {
    let geometry = if fields.starts_with(r#""geometry""#) { "" } else { r#""geometry": "tail","# };
    let files = [("bbmodel/project.bbmodel", PROJECT)];
    load(&format!("{{{geometry} {fields}}}"), &files, &Conditions::new()).0.unwrap()
}

/// The built-in points, and these by id.
fn points(all: &[(&str, &str)]) -> (Points, Diagnostics) {
    let (mut loader, mut points) = (Loader::new(), Points::new());
    for (id, text) in all {
        let expected = format!("data/{}.json", id.replace(':', "/attachment_point/"));
        loader.point(id, |path| (path == expected).then(|| Source::new(path, *text)), &mut points);
    }
    (points, loader.diagnostics().clone())
}

fn definition(block: &str) -> String {
    format!(r#"{{"geometry": "tail", "animations": {{{block}}}}}"#)
}

fn codes(diagnostics: &Diagnostics) -> Vec<&'static str> {
    diagnostics.iter().map(|each| each.code().name()).collect()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

struct Wearer {
    attachment: Attachment,
    player: AttachmentPlayer,
    body: Sampler,
}

impl Wearer {
    fn new(block: &str) -> Self {
        Self::with(block, &[], &Conditions::new())
    }

    fn with(block: &str, files: &[(&str, &str)], conditions: &Conditions) -> Self {
        Self::of(&load(&definition(block), files, conditions).0.unwrap())
    }

    fn of(attachment: &Attachment) -> Self {
        Self::at(attachment, [Mount::on("hip")])
    }

    /// The bearer's one bone is `hip`, at the origin.
    fn at(attachment: &Attachment, mounts: impl IntoIterator<Item = Mount>) -> Self {
        Self {
            attachment: attachment.clone(),
            player: AttachmentPlayer::new(attachment, mounts).unwrap(),
            body: Sampler::new([], &Geometry::from_bone_names(["hip"]).unwrap()).unwrap(),
        }
    }

    /// One update, which gives the tail's turn about X.
    fn step(&mut self, ticks: f32) -> f32 {
        self.player.update(ticks / 20.0, self.body.sample(0.0)).unwrap();
        self.tail().rotation.x
    }

    fn run(&mut self, ticks: usize) -> f32 {
        (0..ticks).fold(0.0, |_, _| self.step(1.0))
    }

    fn worn(&self) -> Worn<'_> {
        self.player.worn().next().unwrap()
    }

    fn tail(&self) -> BonePose {
        self.worn().pose().bone(self.worn().geometry().bone_id("tail").unwrap())
    }

    fn entry(&self, index: usize) -> EntryStatus<'_> {
        self.worn().entries().nth(index).unwrap()
    }

    fn diagnostics(&self) -> &Diagnostics {
        self.attachment.diagnostics()
    }
}
