//! Drives the demo triceratops with a blend tree and a trigger, and fades a lamp when it attacks.

use blockrig::animator::{
    Animator, Bones, Claims, Clip, Listeners, Machine, State, Target, Track, Transition, Value,
};
use blockrig::glam::Vec4;
use blockrig::{Diagnostic, EffectKind, Geometry, Pack, demo};

const DT: f32 = 0.05;

struct Lamp {
    color: Vec4,
}

impl Target for Lamp {
    fn resolve(&self, path: &str) -> Option<usize> {
        (path == "light.color").then_some(0)
    }

    fn get(&self, _: usize) -> Value {
        Value::Color(self.color)
    }

    fn set(&mut self, _: usize, value: Value) {
        if let Value::Color(color) = value {
            self.color = color;
        }
    }
}

fn dino_machine(pack: &Pack, geometry: &Geometry) -> Result<Machine, Diagnostic> {
    let clip = |name| pack.clip(&format!("animation.triceratops.{name}"));
    let mut machine = Machine::builder();
    let (pace, strike) = (machine.number("pace", 0.0), machine.trigger("strike"));
    // A tree's children share one clock, so the idle clip is cut to the length of a stride.
    let walk = Clip::from(clip("walk")?);
    let idle = Clip::from(clip("idle")?).with_duration(walk.duration());
    let roam = machine.state("roam", State::blend_1d(pace, [(0.0, idle), (1.0, walk)]));
    let attack = machine.state("attack", State::new(clip("attack")?).with_plays(1));
    machine
        .geometry(geometry)
        .transition(Transition::from_any(attack).when(strike).with_duration(0.2))
        .transition(Transition::new(attack, roam).with_exit_time(1.1).with_duration(0.3));
    machine.build()
}

fn lamp_machine() -> Result<Machine, Diagnostic> {
    let red = Track::new("light.color", [(0.0, Value::Color(Vec4::new(1.0, 0.1, 0.0, 1.0)))]);
    let mut machine = Machine::builder();
    machine.boolean("danger", false);
    // With no track, this state shows the colour that the lamp had.
    machine.state("calm", Clip::new("calm"));
    machine.state("alarm", Clip::new("alarm").with_track(red));
    machine
        .transition(Transition::new("calm", "alarm").when("danger").with_duration(0.5))
        .transition(Transition::new("alarm", "calm").when("danger == false").with_duration(1.0));
    machine.build()
}

fn main() -> Result<(), Diagnostic> {
    let pack = demo::pack();
    let geometry = pack.geometry("geometry.triceratops")?;
    let (mut bones, mut bone_claims) = (Bones::new(&geometry), Claims::new());
    let mut dino = Animator::new(&dino_machine(&pack, &geometry)?);
    dino.play(&mut bones, &mut bone_claims)?;

    let (mut lamp, mut lamp_claims) = (Lamp { color: Vec4::ONE }, Claims::new());
    let mut glow = Animator::new(&lamp_machine()?);
    glow.play(&mut lamp, &mut lamp_claims)?;

    let (mut listeners, mut heard) = (Listeners::<Vec<String>>::new(), Vec::new());
    listeners.on_state_change(|heard, change| heard.push(format!("-> {}", change.to)));
    listeners.on_event(|heard, fired| {
        if fired.event.effect().is_some_and(|effect| effect.kind() == EffectKind::Sound) {
            heard.push(fired.event.name().into());
        }
    });

    println!("time  pace  state   fade    head    tail  lamp            heard");
    for tick in 1..=100_u8 {
        let time = f32::from(tick) * DT;
        dino.set_number("pace", (time - 0.5).clamp(0.0, 1.0))?;
        if tick == 48 {
            dino.set_trigger("strike")?;
        }
        dino.update(DT, &mut bones, &bone_claims)?;
        listeners.dispatch(&mut heard, &dino);
        glow.set_boolean("danger", dino.current_state() == "attack")?;
        glow.update(DT, &mut lamp, &lamp_claims)?;

        if tick % 5 == 0 {
            let sample = bones.sample();
            let angle = |bone, axis| sample.bone(bone).map_or(0.0, |bone| bone.rotation[axis]);
            let (head, tail) = (angle("head", 0), angle("tail4", 1));
            let (pace, state) = (dino.number("pace")?, dino.current_state());
            let (fade, [r, g, b, _]) = (dino.transition_weight(), lamp.color.to_array());
            print!("{time:4.2}  {pace:4.2}  {state:<6}  {fade:4.2}  {head:6.1}  {tail:6.1}  ");
            println!("{r:.2} {g:.2} {b:.2}  {}", std::mem::take(&mut heard).join(", "));
        }
    }
    Ok(())
}
