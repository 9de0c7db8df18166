//! A small pack that is built in: a triceratops that idles, walks, grazes, roars, attacks and dies.
//! It can wear `demo:saddle` in the slot `body`, and hold `demo:fern` in `main_hand`.

use crate::{Files, Pack, Scenario, Source};

/// The identifier of its one entity.
pub const ENTITY: &str = "demo:triceratops";

macro_rules! embedded {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!("../demo/", $path)).as_slice())),*]
    };
}

/// Its files, to load with options of your own.
pub fn files() -> Files {
    Files::from_iter(embedded![
        "manifest.json",
        "entity/triceratops.entity.json",
        "attachables/fern.attachable.json",
        "attachables/saddle.attachable.json",
        "models/entity/gear.geo.json",
        "models/entity/triceratops.geo.json",
        "animations/triceratops.animation.json",
        "animation_controllers/triceratops.animation_controllers.json",
        "render_controllers/gear.render_controllers.json",
        "render_controllers/triceratops.render_controllers.json",
        "textures/entity/gear.png",
        "textures/entity/triceratops.png",
        "textures/entity/triceratops_dusk.png",
    ])
}

/// The pack.
pub fn pack() -> Pack {
    Pack::from_files(files())
}

/// A run through all its states.
pub fn scenario() -> Scenario {
    let source = Source::new("scenario.json", include_str!("../demo/scenario.json"));
    Scenario::parse(&source).expect("the demo's scenario is tested")
}
