//! Attachments, from their files to their poses.

mod conditions;
mod loading;
mod playing;

use bedrock_anim::internal::{Library, Linker, Scratch, SkeletonId, UpdateContext};
use bedrock_anim::{BonePose, Pose};
use bedrock_controller::Loader;
use bedrock_controller::attachments::{Attachment, Bearer, Conditions, EntryStatus};
use bedrock_controller::internal::{AttachmentPlayer, LinkedAttachment};
use bedrock_json::{Diagnostics, Source};
use molang::Compiler;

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

fn definition(block: &str) -> String {
    format!(r#"{{"geometry": "tail", "animations": {{{block}}}}}"#)
}

fn codes(findings: &Diagnostics) -> Vec<&'static str> {
    findings.iter().map(|found| found.code().name()).collect()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

struct Wearer {
    library: Library,
    linked: LinkedAttachment,
    player: AttachmentPlayer,
    bearer: Bearer,
    molang: molang::State,
    scratch: Scratch,
    pose: Pose,
}

impl Wearer {
    fn new(block: &str) -> Self {
        Self::with(block, &[], &Conditions::new())
    }

    fn with(block: &str, files: &[(&str, &str)], conditions: &Conditions) -> Self {
        Self::of(&load(&definition(block), files, conditions).0.unwrap())
    }

    fn of(attachment: &Attachment) -> Self {
        let mut linker = Linker::new(Compiler::new(), &[]).unwrap();
        let skeleton = linker.add_skeleton(attachment.geometry().unwrap());
        let linked = LinkedAttachment::link(attachment, &mut linker, &[skeleton]).unwrap();
        let (library, _) = linker.finish();
        Self {
            player: AttachmentPlayer::new(&linked, 0),
            bearer: Bearer::default(),
            molang: library.state().clone(),
            scratch: Scratch::default(),
            pose: library.rest_pose(skeleton),
            library,
            linked,
        }
    }

    /// One update, which gives the tail's turn about X.
    fn step(&mut self, ticks: f32) -> f32 {
        let fired = &mut Vec::new();
        let stage =
            &mut UpdateContext::new(&self.library, &mut self.molang, &mut self.scratch, fired)
                .with_dt([ticks / 20.0]);
        self.player.advance(&self.linked, &self.bearer, stage);
        self.pose.reset(self.library.skeleton(SkeletonId::FIRST));
        self.player.pose(&self.linked, SkeletonId::FIRST, stage, &mut self.pose);
        self.tail(&self.pose).rotation.x
    }

    fn run(&mut self, ticks: usize) -> f32 {
        (0..ticks).fold(0.0, |_, _| self.step(1.0))
    }

    fn tail(&self, pose: &Pose) -> BonePose {
        pose.bone(self.library.skeleton(SkeletonId::FIRST).geometry().bone_id("tail").unwrap())
    }

    fn entry(&self, index: usize) -> EntryStatus<'_> {
        self.player.entries(&self.linked).nth(index).unwrap()
    }

    fn findings(&self) -> &Diagnostics {
        self.linked.attachment().diagnostics()
    }
}
