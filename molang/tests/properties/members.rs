//! Members keep the walker's meaning, in whatever order slots are made and structs are used whole.

use molang::{Compiler, EngineVersion, Lanes, Program, Rules, SavedState, State, Value};
use proptest::prelude::*;
use proptest::sample::select;

use crate::config;
use crate::generate::Setup;
use crate::walker::{self, Walker};
use crate::world::{self, Val, exact};

const NAMES: [&str; 11] = [
    "v.s", "v.s.x", "v.s.y", "v.s.y.x", "v.s.y.y", "v.a", "v.a.x", "v.d", "v.d.x", "v.d.y",
    "v.d.y.x",
];
const LANE: usize = 2;

#[derive(Clone, Debug)]
enum Step {
    Run(String),
    /// Runs the program with this number again, which may be older than some slots.
    Repeat(usize),
    Set(&'static str, Val),
    Write(&'static str, Val),
    Column(&'static str, f32),
    Unset(&'static str),
    Clear(&'static str),
    Reload,
}

fn value() -> impl Strategy<Value = Val> {
    let leaf =
        prop_oneof![3 => (0..9).prop_map(Val::from), 1 => select(&["a", "b"]).prop_map(Val::from)];
    leaf.prop_recursive(2, 6, 2, |inner| {
        prop::collection::btree_map(select(&["x", "y", "z"]), inner, 1..3).prop_map(|all| {
            Value::Struct(all.into_iter().map(|(name, own)| (name.into(), own)).collect())
        })
    })
}

fn step() -> impl Strategy<Value = Step> {
    let name = || select(&NAMES);
    let source = prop_oneof![name(), select(&["7", "'text'"])];
    let statement = (name(), source).prop_map(|(to, from)| format!("{to} = {from};"));
    let text = (prop::collection::vec(statement, 0..3), name())
        .prop_map(|(all, last)| format!("{} return {last} ?? -1;", all.concat()));
    prop_oneof![
        4 => text.prop_map(Step::Run),
        2 => (0..8_usize).prop_map(Step::Repeat),
        1 => (name(), value()).prop_map(|(name, value)| Step::Set(name, value)),
        1 => (name(), value()).prop_map(|(name, value)| Step::Write(name, value)),
        1 => name().prop_map(|name| Step::Column(name, 0.5)),
        1 => name().prop_map(Step::Unset),
        1 => name().prop_map(Step::Clear),
        1 => Just(Step::Reload),
    ]
}

struct Subject {
    compiler: Compiler,
    programs: Vec<(String, Program)>,
}

impl Subject {
    fn new() -> Self {
        let environment = world::environment(EngineVersion::NEWEST, Rules::Mod);
        Self { compiler: Compiler::with_environment(environment), programs: Vec::new() }
    }

    /// Gives the text that it ran, if any.
    fn apply(&mut self, step: &Step, state: &mut State<3>) -> Option<String> {
        let mut slot = |name| self.compiler.slot(name).unwrap();
        match step {
            Step::Run(text) => {
                self.programs.push((text.clone(), self.compiler.compile(text).unwrap()));
                return self.apply(&Step::Repeat(self.programs.len() - 1), state);
            }
            Step::Repeat(number) => {
                let (text, program) = self.programs.get(*number)?;
                program.run_with(state, Lanes::only(LANE), &(), &mut []);
                return Some(text.clone());
            }
            Step::Set(name, value) => state.entity_mut(LANE).set(name, value.clone()),
            Step::Write(name, value) => state.entity_mut(LANE).write(slot(name), value.clone()),
            Step::Column(name, number) => state.write_column(slot(name), &[*number; 3]),
            Step::Unset(name) => state.entity_mut(LANE).unset(name),
            Step::Clear(name) => state.entity_mut(LANE).clear(slot(name)),
            Step::Reload => {
                reload(state);
                Ok(())
            }
        }
        .unwrap();
        None
    }
}

fn reload(state: &mut State<3>) {
    let stored = serde_json::to_string(&state.entity(LANE).save()).unwrap();
    *state = state.fresh();
    let saved: SavedState = serde_json::from_str(&stored).unwrap();
    assert_eq!(state.entity_mut(LANE).restore(&saved), []);
}

fn empty_walker() -> Walker {
    let setup = Setup { stored: Vec::new(), inputs: ["0"; 3], seed: 0 };
    let mut walker = Walker::new(&setup, Rules::Mod);
    walker.budget = u32::MAX;
    walker
}

/// What a child reads: its own value, with the parent's wherever that has a gap.
fn inherited(own: Option<Val>, parent: Option<Val>) -> Option<Val> {
    match parent {
        Some(parent) => Some(walker::fill(own, parent)),
        None => own,
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn members_agree_with_the_walker(steps in prop::collection::vec(step(), 1..14)) {
        let (mut subject, mut walker) = (Subject::new(), empty_walker());
        subject.compiler.slot("v.d")?;
        let mut state = subject.compiler.batch::<3>();
        for step in &steps {
            match step {
                Step::Set(name, value) | Step::Write(name, value) => walker.set(name, value.clone()),
                Step::Column(name, number) => walker.set(name, (*number).into()),
                Step::Unset(name) | Step::Clear(name) => walker.unset(name),
                _ => {}
            }
            if let Some(text) = subject.apply(step, &mut state) {
                let expected = walker.evaluate(&molang::parse(&text)?, 0.into()).unwrap();
                prop_assert_eq!(state.entity(LANE).result(), crate::as_result(expected));
            }
            for name in NAMES {
                let expected = walker.get(name).as_ref().map(exact);
                prop_assert_eq!(&state.entity(LANE).get(name).as_ref().map(exact), &expected, "{}", name);
                if let Some(slot) = state.slot(name) {
                    prop_assert_eq!(state.entity(LANE).read(slot).as_ref().map(exact), expected, "{}", name);
                }
            }
        }
    }

    #[test]
    fn a_child_reads_its_own_values_over_those_of_its_parent(
        own in prop::collection::vec((select(&NAMES[..7]), select(&[20.0_f32, 30.0])), 0..3),
        steps in prop::collection::vec(step(), 1..10),
        is_reloaded in any::<bool>(),
    ) {
        let (mut subject, mut walker) = (Subject::new(), empty_walker());
        // A child is given only what some program can see.
        subject.compiler.compile("v.s; v.a;")?;
        let (mut parent, mut child) = (subject.compiler.batch::<3>(), subject.compiler.batch::<3>());
        for (name, number) in own {
            walker.set(name, number.into());
            child.entity_mut(LANE).set(name, number)?;
        }
        for step in &steps {
            subject.apply(step, &mut parent);
            child.inherit(parent.entity(LANE))?;
            if is_reloaded {
                reload(&mut child);
            }
            for name in ["v.s", "v.a"] {
                let theirs = parent.entity(LANE).get(name).map(Value::into_owned);
                let expected = inherited(walker.get(name), theirs).and_then(without_empty_structs);
                let found = child.entity(LANE).get(name).map(Value::into_owned).and_then(without_empty_structs);
                prop_assert_eq!(found.as_ref().map(exact), expected.as_ref().map(exact), "{}", name);
            }
        }
    }
}

/// A struct with no members is not inherited.
fn without_empty_structs(value: Val) -> Option<Val> {
    let Value::Struct(members) = value else { return Some(value) };
    let members =
        members.into_iter().filter_map(|(name, own)| Some((name, without_empty_structs(own)?)));
    Some(Vec::from_iter(members)).filter(|all| !all.is_empty()).map(Value::Struct)
}
