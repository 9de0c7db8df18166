//! The animator's rules. The expectations are model-labelled.

mod bedrock;
mod clocks;
mod errors;
mod events;
mod playback;
mod properties;
mod saving;
mod stack;
mod tracks;
mod transitions;
mod whole_clips;

use bedrock_controller::animator::*;

/// Named properties.
#[derive(Clone, Debug, PartialEq)]
struct Bag(Vec<(&'static str, Value)>, TargetId);

impl Bag {
    /// The numbers `x`, at 0, and `y`, at 7.
    fn numbers() -> Self {
        Self::of([("x", 0.0.into()), ("y", 7.0.into())])
    }

    fn of(properties: impl Into<Vec<(&'static str, Value)>>) -> Self {
        Self(properties.into(), TargetId::default())
    }

    fn number(&self, property: usize) -> f32 {
        let Value::Number(number) = self.0[property].1 else { panic!("not a number") };
        number
    }
}

impl Target for Bag {
    fn resolve(&self, path: &str) -> Option<usize> {
        self.0.iter().position(|(name, _)| *name == path)
    }

    fn get(&self, property: usize) -> Value {
        self.0[property].1.clone()
    }

    fn set(&mut self, property: usize, value: Value) {
        self.0[property].1 = value;
    }

    fn id(&self) -> TargetId {
        self.1
    }
}

/// A playing animator with its target.
struct Rig {
    animator: Animator,
    bag: Bag,
    claims: Claims,
}

impl Rig {
    fn new(machine: MachineBuilder) -> Self {
        Self::on(machine, Bag::numbers())
    }

    fn on(machine: MachineBuilder, mut bag: Bag) -> Self {
        let (mut animator, mut claims) = (Animator::new(&machine.build().unwrap()), Claims::new());
        animator.play(&mut bag, &mut claims).unwrap();
        Self { animator, bag, claims }
    }

    fn update(&mut self, dt: f32) -> &Animator {
        self.animator.update(dt, &mut self.bag, &self.claims).unwrap();
        &self.animator
    }

    /// The first property, after a step.
    fn x(&mut self, dt: f32) -> f32 {
        self.update(dt);
        self.bag.number(0)
    }

    /// The names of a step's events, run together.
    fn fired(&mut self, dt: f32) -> String {
        self.update(dt).events().map(|fired| fired.event.name()).collect()
    }

    fn raise(&mut self, trigger: &str) -> &mut Self {
        self.animator.set_trigger(trigger).unwrap();
        self
    }
}

fn still(x: f32) -> Clip {
    holding("x", x)
}

fn holding(path: &str, value: impl Into<Value>) -> Clip {
    Clip::new("still").with_track(Track::new(path, [(0.0, value)]))
}

/// `x` gains 1 a second, for 8 seconds.
fn ramp(from: f32) -> Clip {
    Clip::new("ramp").with_track(Track::new("x", [(0.0, from), (8.0, from + 8.0)]))
}

fn lone(state: impl Into<State>) -> MachineBuilder {
    let mut machine = Machine::builder();
    machine.state("a", state);
    machine
}

fn idle(state: impl Into<State>) -> Animator {
    Animator::new(&lone(state).build().unwrap())
}

/// States `a`, `b` and so on, each reached from any by a trigger of its name, in a fade of 4 seconds.
fn switchboard<S: Into<State>>(states: impl IntoIterator<Item = S>) -> MachineBuilder {
    let mut machine = Machine::builder();
    for (name, state) in ["a", "b", "c", "d"].into_iter().zip(states) {
        let (state, trigger) = (machine.state(name, state), machine.trigger(name));
        machine.transition(Transition::from_any(state).when(trigger).with_duration(4.0));
    }
    machine
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}

#[track_caller]
fn assert_turn(actual: &Value, expected: bedrock_anim::glam::Quat) {
    let is_near = |q| [expected, -expected].iter().any(|turn| turn.abs_diff_eq(q, 1e-5));
    assert!(matches!(*actual, Value::Quaternion(q) if is_near(q)), "{actual:?} is not {expected}");
}
