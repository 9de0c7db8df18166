//! Updates of an `Animator` that plays Bedrock clips on bones: in one state, in a blend tree and in
//! a cross-fade.

use std::hint::black_box;

use bedrock_controller::animator::{Animator, Bones, Claims, Machine, State, Transition};
use bedrock_controller::{Clip, Geometry, Source};
use criterion::Criterion;

/// In seconds. It outlasts the measurement.
const LONG_FADE: f32 = 1e9;

fn main() {
    let source = Source::new("hound.json", include_str!("../examples/hound.json"));
    let clips = Clip::parse_all(&source).unwrap();
    let [wag, trot] = ["wag", "trot"].map(|name| clips.get(name).unwrap());
    let geometry = Geometry::parse(&source).unwrap();

    let mut steady = Machine::builder();
    steady.state("trot", State::new(trot));

    let mut blending = Machine::builder();
    let pace = blending.number("pace", 0.5);
    blending.state("roam", State::blend_1d(pace, [(0.0, wag), (1.0, trot)]));

    let mut fading = Machine::builder();
    let from = fading.state("wag", State::new(wag));
    let to = fading.state("trot", State::new(trot));
    fading.transition(Transition::new(from, to).with_duration(LONG_FADE));

    let criterion = &mut Criterion::default().configure_from_args();
    for (name, mut machine) in [("steady", steady), ("blending", blending), ("fading", fading)] {
        machine.geometry(&geometry);
        let mut animator = Animator::new(&machine.build().unwrap());
        let mut bones = Bones::new(&geometry);
        let mut claims = Claims::new();
        animator.play(&mut bones, &mut claims).unwrap();
        let mut update = || animator.update(1.0 / 60.0, black_box(&mut bones), &claims).unwrap();
        update();
        criterion.bench_function(&format!("animator/{name}"), |bencher| bencher.iter(&mut update));
        assert_eq!(animator.is_transitioning(), name == "fading");
    }
    criterion.final_summary();
}
