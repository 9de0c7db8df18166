//! Bedrock clips as states, and a pose as a target.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Vec3;
use bedrock_anim::{EffectKind, Sampler};
use bedrock_json::Source;

use crate::*;

const CLIPS: &str = r#"{"format_version": "1.8.0", "animations": {
    "wave": {"animation_length": 4,
        "bones": {"arm": {
            "rotation": ["q.anim_time * 10", "v.reach", "q.life_time"],
            "scale": {"0": [1, 1, 1], "4": ["2 + 3", 1, 1]}}},
        "sound_effects": {"1": {"effect": "swish", "locator": "hand"}},
        "particle_effects": {"2": {"effect": "spark"}}},
    "shift": {"bones": {"ARM": {"position": [8, 0, 0]}, "wing": {"scale": 2}}}
}}"#;

fn clip(name: &str) -> bedrock_anim::Clip {
    bedrock_anim::Clip::parse_all(&Source::new("clips", CLIPS)).unwrap().get(name).unwrap().clone()
}

fn arm() -> Geometry {
    Geometry::from_bone_names(["arm"]).unwrap()
}

#[test]
fn a_bedrock_clip_poses_as_the_sampler_does_and_fires_its_effects() {
    let (wave, mut bones, mut claims) = (clip("wave"), Bones::new(&arm()), Claims::new());
    let (mut animator, mut sampler) = (idle(&wave), Sampler::new([&wave], &arm()).unwrap());
    animator.molang_mut().unwrap().set("v.reach", 5.0).unwrap();
    sampler.molang_mut().set("v.reach", 5.0).unwrap();
    animator.play(&mut bones, &mut claims).unwrap();
    animator.update(2.0, &mut bones, &claims).unwrap();
    assert_eq!(bones.sample().bone("arm").unwrap().rotation, Vec3::new(20.0, 5.0, 2.0));
    assert_eq!(bones.sample().matrices(), sampler.sample(2.0).matrices());
    let effects = animator.events().map(|fired| fired.event.effect().unwrap());
    assert_eq!(
        Vec::from_iter(effects.map(|effect| (effect.kind(), effect.name(), effect.locator()))),
        [(EffectKind::Sound, "swish", Some("hand")), (EffectKind::Particle, "spark", None)]
    );
}

#[test]
fn bedrock_clips_fade_on_a_geometry_without_allocating() {
    let scale = Track::new("arm.scale", [(0.0, Vec3::splat(3.0))]);
    let mut machine =
        switchboard([Clip::from(&clip("wave")).with_track(scale), (&clip("shift")).into()]);
    machine.geometry(&arm());
    let (machine, mut bones, mut claims) =
        (machine.build().unwrap(), Bones::new(&arm()), Claims::new());
    let paths = Vec::from_iter(machine.channels().iter().map(Channel::path));
    assert_eq!(paths, ["arm.rotation", "arm.scale", "arm.position"]);
    assert_eq!(machine.diagnostics().len(), 1, "the geometry has no wing");
    let mut animator = Animator::new(&machine);
    animator.play(&mut bones, &mut claims).unwrap();
    let used = allocation_counter::measure(|| {
        animator.set_trigger("b").unwrap();
        [0.0, 2.0].into_iter().for_each(|dt| animator.update(dt, &mut bones, &claims).unwrap());
        let arm = bones.sample().bone("arm").unwrap();
        assert_eq!([arm.rotation.x, arm.position.x, arm.scale.x], [10.0, 4.0, 2.0]);
    });
    assert_eq!(used.count_total, 0);
}
