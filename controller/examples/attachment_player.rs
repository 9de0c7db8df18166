//! Puts a pair of ears on a nodding head, with this crate alone. They droop while it sleeps.

use std::error::Error;

use bedrock_controller::anim::ClipPlayer;
use bedrock_controller::attachments::{AttachmentPlayer, BearerState, Conditions, Points};
use bedrock_controller::{Clip, Loader, Source};

/// A game would read these from its own packs.
const FILES: [(&str, &str); 3] = [
    (
        "data/fox/attachment/ear.json",
        r#"{ "geometry": "ear", "target": { "tag": "ear" }, "offset": [0, -5, 0],
            "animations": { "sleeping": { "animation": "ear#droop", "transition": 6 } } }"#,
    ),
    (
        "data/fox/attachment/geo/ear.geo.json",
        r#"{ "geometry.ear": { "bones": [{ "name": "ear", "locators": { "tip": [0, 4, 0] } }] } }"#,
    ),
    (
        "data/fox/attachment/animations/ear.animation.json",
        r#"{ "animations": { "animation.ear.droop": { "loop": true, "bones": { "ear": { "rotation": [0, 0, 80] } } } } }"#,
    ),
];

const NOD: &str = r#"{ "animations": { "nod": { "loop": true, "bones": {
    "head": { "position": [0, "math.sin(q.anim_time * 360)", 0] }
} } } }"#;

fn main() -> Result<(), Box<dyn Error>> {
    let read = |path: &str| {
        let (_, text) = FILES.iter().find(|(known, _)| *known == path)?;
        Some(Source::new(path, *text))
    };
    let mut loader = Loader::new();
    let ear = loader.attachment("fox:ear", read, &Conditions::new());
    loader.diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));

    let ear = ear.ok_or("no attachment")?;
    let mut ears = AttachmentPlayer::new(&ear, ear.mounts(&Points::new(), None))?;
    let mut body =
        ClipPlayer::without_geometry(&Clip::parse_named(&Source::new("nod.json", NOD), "nod")?)?;

    for tick in 0..10 {
        ears.bearer_mut().set_state(BearerState::Sleeping, tick >= 2);
        ears.update(0.05, body.update(0.05))?;
        let tips = ears.worn().filter_map(|worn| worn.locator("tip"));
        let tips: Vec<_> = tips.map(|tip| format!("{:5.1}", tip.translation)).collect();
        println!("tick {tick}: tips at {}", tips.join(" and "));
    }
    Ok(())
}
