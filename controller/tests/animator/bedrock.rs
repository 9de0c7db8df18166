//! Bedrock clips as states, and a pose as a target.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Vec3;
use bedrock_anim::{EffectKind, Sampler};
use bedrock_json::Source;
use molang::{Call, Compiler, Declaration, Environment, FunctionId, Host, WarningKind};

use crate::*;

const CLIPS: &str = r#"{"format_version": "1.8.0", "animations": {
    "wave": {"animation_length": 4,
        "bones": {"arm": {
            "rotation": ["q.anim_time * 10", "v.reach", "q.life_time"],
            "scale": {"0": [1, 1, 1], "4": ["2 + 3", 1, 1]}}},
        "sound_effects": {"1": {"effect": "swish", "locator": "hand"}},
        "particle_effects": {"2": {"effect": "spark"}}},
    "shift": {"bones": {
        "ARM": {"position": [8, 0, 0], "relative_to": {"rotation": "entity"}},
        "wing": {"scale": 2}}},
    "reach": {"bones": {"arm": {"position": ["q.reach(2)", 0, 0]}}}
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

/// Answers every function with its first argument times a factor.
struct Times(f32);

impl Host for Times {
    fn call(&self, call: &Call<'_>) -> Option<molang::Value<'_>> {
        Some((call.argument(0).to_number() * self.0).into())
    }
}

#[test]
fn bedrock_clips_read_a_hosts_functions_and_warn_without_one() {
    let mut environment = Environment::new();
    let function = Declaration::number().with_function(FunctionId::new(0));
    environment.declare("q.reach", function).unwrap();
    let mut machine = lone(&clip("reach"));
    machine.compiler(Compiler::with_environment(environment));
    let mut animator = Animator::new(&machine.build().unwrap());
    let mut stack = Stack::new([Layer::new(animator.clone())]).unwrap();
    let (mut bones, mut claims) = (Bones::new(&arm()), Claims::new());
    let reach = |bones: &mut Bones| bones.sample().bone("arm").unwrap().position.x;

    stack.play_with(&mut bones, &mut claims, &Times(1.0)).unwrap();
    assert_eq!(reach(&mut bones), 2.0);
    stack.update_with(0.1, &mut bones, &claims, &Times(2.0)).unwrap();
    assert_eq!(reach(&mut bones), 4.0);
    stack.seek_with(0.1, &mut bones, &claims, &Times(3.0)).unwrap();
    assert_eq!(reach(&mut bones), 6.0);

    animator.play_with(&mut bones, &mut claims, &Times(4.0)).unwrap();
    assert_eq!(reach(&mut bones), 8.0);
    animator.update_with(0.1, &mut bones, &claims, &Times(5.0)).unwrap();
    assert_eq!(reach(&mut bones), 10.0);
    animator.seek_with(0.1, &mut bones, &claims, &Times(6.0)).unwrap();
    assert_eq!(reach(&mut bones), 12.0);
    assert_eq!(animator.molang().unwrap().warnings().count(), 0);

    animator.update(0.1, &mut bones, &claims).unwrap();
    assert_eq!(reach(&mut bones), 0.0);
    let warnings = animator.molang().unwrap().warnings().map(|warning| warning.kind());
    assert_eq!(Vec::from_iter(warnings), [WarningKind::NoHost]);
}
