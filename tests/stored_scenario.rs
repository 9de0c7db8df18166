//! Scenario files are a stored format: what a release could open, every later one must.

mod support;

use blockrig::{Pack, Scenario, Source};
use serde_json::json;

/// It has every field and every kind of input of the first release, so this file never changes.
const SAMPLE: &str = include_str!("data/scenario.v1.json");

#[test]
fn the_sample_opens_whole() {
    let scripts = json!({
        "initialize": ["v.size = 0; v.roll = math.random(0, 1);"],
        "pre_animation": [
            "v.sum = q.health + 10 * q.is_moving + q.position(1) + v.size;",
            "v.is_calm = q.property('test:mood') == 'calm';",
        ],
    });
    let pack = Pack::from_files(support::files(json!({"scripts": scripts}), &[]));
    let scenario = Scenario::parse(&Source::new("scenario.v1.json", SAMPLE)).unwrap();
    assert_eq!(scenario.entity(), Some("test:x"));

    let mut run = scenario.start(&pack).unwrap();
    let mut frames = Vec::new();
    while let Some((_, frame)) = run.next_frame() {
        let [sum, is_calm] =
            ["v.sum", "v.is_calm"].map(|name| frame.get(name).unwrap().to_number());
        frames.push((frame.time(), sum, is_calm));
    }
    assert_eq!(
        frames,
        [(0.0, 12.0, 0.0), (0.25, 312.0, 1.0), (0.5, 1302.0, 1.0), (0.75, 4305.0, 1.0)]
    );
    assert!(run.diagnostics().is_empty(), "{}", run.diagnostics());

    let roll = |scenario: Scenario| {
        let mut run = scenario.start(&pack).unwrap();
        run.next_frame().unwrap().1.get("v.roll").unwrap().to_number()
    };
    let seeded = |seed| roll(Scenario::default().with_seed(seed));
    assert_eq!(roll(scenario), seeded(7));
    assert_ne!(seeded(7), seeded(0));
}
