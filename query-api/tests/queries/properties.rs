//! Declared properties, with no pack and no entity.

use bedrock_query_api::{Catalog, Properties, Property, PropertyType};
use molang::{Compiler, Declaration, Environment, ErrorKind, Lanes, State, Value};
use proptest::prelude::*;

fn compiler() -> Compiler {
    let mut environment = Environment::new();
    Catalog::default().declare(&mut environment);
    Properties::declare(&mut environment);
    Compiler::with_environment(environment)
}

fn level(most: i32) -> Property {
    Property::new("a:level", PropertyType::Int(-2..=most)).unwrap()
}

fn mood(values: &[&str]) -> Property {
    Property::new("a:mood", PropertyType::enumeration(values.iter().copied())).unwrap()
}

struct Mob {
    compiler: Compiler,
    properties: Properties,
    state: State,
}

impl Mob {
    fn new(properties: impl IntoIterator<Item = Property>) -> Self {
        let mut compiler = compiler();
        let properties = Properties::new(properties, &mut compiler).unwrap();
        Self { state: compiler.state(), properties, compiler }
    }

    fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), molang::Error> {
        self.properties.set(&mut self.state, 0, self.properties.find(name).unwrap(), value)
    }

    fn read(&mut self, text: &str) -> Value<'static> {
        self.properties.apply_defaults(&mut self.state, Lanes::first(1), &()).unwrap();
        self.compiler.compile(text).unwrap().eval(&mut self.state).into_owned()
    }
}

#[test]
fn a_value_is_cast_and_clamped_or_else_refused() {
    let flag = Property::new("a:flag", PropertyType::Bool).unwrap();
    let heat = Property::new("a:heat", PropertyType::Float(0.5..=2.0)).unwrap();
    let (level, mood) = (level(5), mood(&["calm", "cross"]));
    let cases: [(&Property, Value<'_>, Option<Value<'_>>); 12] = [
        (&flag, (-0.25).into(), Some(1.into())),
        (&flag, f32::NAN.into(), Some(0.into())),
        (&flag, "yes".into(), None),
        (&level, (-1.9).into(), Some((-1).into())),
        (&level, 1e30.into(), Some(5.into())),
        (&level, "3".into(), None),
        (&heat, 1.25.into(), Some(1.25.into())),
        (&heat, f32::INFINITY.into(), Some(0.5.into())),
        (&mood, "cross".into(), Some("cross".into())),
        (&mood, "Cross".into(), None),
        (&mood, 1.into(), None),
        (&mood, Value::resource("calm"), None),
    ];
    for (property, given, expected) in cases {
        assert_eq!(property.cast(given.clone()).ok(), expected, "{} {given}", property.name());
    }
    assert_eq!(level.cast(-0.5).unwrap().to_number().to_bits(), 0);
    let message = "the property `a:mood` holds one of `calm`, `cross`, and not `sad`";
    assert_eq!(mood.cast("sad").unwrap_err().message(), message);
}

#[test]
fn what_can_hold_no_value_is_refused() {
    let (low, high) = (1, 0);
    for value_type in [
        PropertyType::Int(low..=high),
        PropertyType::Float(0.0..=f32::NAN),
        PropertyType::Float(0.0..=f32::INFINITY),
        PropertyType::enumeration([""; 0]),
    ] {
        assert!(Property::new("a:b", value_type).is_err());
    }
    assert!(Property::new(" ", PropertyType::Bool).is_err());
    let twin = Property::new("A:Level", PropertyType::Bool).unwrap();
    assert!(Properties::new([level(1), twin], &mut compiler()).is_err());
    assert!(Properties::new([level(1)], &mut Compiler::new()).is_err());
}

#[test]
fn a_supplied_value_beats_a_set_one_until_it_is_taken_back() {
    for read in ["q.property('a:level')", "v.name = 'A:level'; return q.property(v.name);"] {
        let mut mob = Mob::new([level(5).with_default(1)]);
        assert_eq!(mob.read(read), 1.into());
        mob.state.set("q.property('a:level')", 9).unwrap();
        mob.set("a:level", 4).unwrap();
        assert_eq!(mob.read(read), 9.into());
        mob.state.unset("q.property").unwrap();
        assert_eq!(mob.read(read), 4.into());
    }
}

#[test]
fn only_what_is_declared_or_supplied_is_had() {
    let mut mob = Mob::new([level(5)]);
    mob.state.set("q.property('a:extra')", 0).unwrap();
    for (name, expected) in [("a:level", 1), ("a:extra", 1), ("a:other", 0)] {
        let by_variable = format!("v.name = '{name}'; return q.has_property(v.name);");
        assert_eq!(mob.read(&by_variable), expected.into(), "{name}");
        assert_eq!(mob.read(&format!("q.has_property('{name}')")), expected.into(), "{name}");
    }
    mob.state.set("q.has_property('a:level')", 0).unwrap();
    assert_eq!(mob.read("q.has_property('a:level')"), 0.into());
}

#[test]
fn the_hosts_own_default_serves_the_names_that_are_not_declared() {
    let mut environment = Environment::new();
    environment.declare("q.property", Declaration::any().with_default(7)).unwrap();
    Catalog::default().declare(&mut environment);
    Properties::declare(&mut environment);
    let mut compiler = Compiler::with_environment(environment);
    let properties = Properties::new([level(5).with_default(2)], &mut compiler).unwrap();
    let mut mob = Mob { state: compiler.state(), properties, compiler };
    assert_eq!(mob.read("q.property('a:level') * 10 + q.property('a:other')"), 27.into());
}

#[test]
fn a_default_runs_once_sees_the_others_and_gives_way_to_an_earlier_set() {
    let counted = "v.runs = (v.runs ?? 0) + 1; return q.property('a:mood') == 'cross' ? 40 : 1;";
    let declared = [
        level(5).with_default_expression(molang::parse(counted).unwrap()),
        mood(&["calm", "cross"]).with_default("cross"),
    ];
    let mut mob = Mob::new(declared.clone());
    assert_eq!(mob.read("q.property('a:level')"), 5.into());
    assert_eq!(mob.read("v.runs"), 1.into());

    let mut early = Mob::new(declared);
    early.set("a:level", -1).unwrap();
    assert_eq!(early.read("q.property('a:level')"), (-1).into());

    let odd = mood(&["calm", "cross"]).with_default_expression(molang::parse("'sad'").unwrap());
    assert_eq!(Mob::new([odd]).read("q.property('a:mood')"), "calm".into());
}

#[test]
fn a_handle_or_a_state_of_another_compiler_is_refused() {
    let (mut one, mut other) = (Mob::new([level(5)]), Mob::new([level(5)]));
    let foreign = other.properties.find("a:level").unwrap();
    let refusal = one.properties.set(&mut one.state, 0, foreign, 1).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::ForeignHandle);
    assert!(one.properties.apply_defaults(&mut other.state, Lanes::first(1), &()).is_err());
    assert!(other.properties.set(&mut other.state, 1, foreign, 1).is_err());
}

#[test]
fn a_restored_state_is_fitted_to_what_is_declared_now() {
    let gone = Property::new("a:gone", PropertyType::Bool).unwrap();
    let mut old = Mob::new([level(9), mood(&["calm", "cross"]), gone]);
    old.set("a:level", 8).unwrap();
    old.set("a:mood", "cross").unwrap();
    old.set("a:gone", true).unwrap();

    let added = Property::new("a:new", PropertyType::Bool).unwrap().with_default(true);
    let mut new = Mob::new([level(5), mood(&["glad", "calm"]).with_default("calm"), added]);
    assert!(new.state.restore(&old.state.save()).is_empty());
    assert_eq!(new.properties.fit_restored(&mut new.state, 0).len(), 3);
    assert_eq!(new.read("q.property('a:level')"), 5.into());
    assert_eq!(new.read("q.property('a:mood')"), "calm".into());
    assert_eq!(new.read("q.property('a:new') * 10 + q.has_property('a:gone')"), 10.into());

    let saved = new.state.save();
    assert!(new.properties.fit_restored(&mut new.state, 0).is_empty());
    assert_eq!(new.state.save(), saved);
}

#[test]
fn setting_and_defaulting_allocate_nothing() {
    let roll = level(5).with_default_expression(molang::parse("math.random(0, 5)").unwrap());
    let mut mob = Mob::new([roll, mood(&["calm", "cross"])]);
    let allocations = allocation_counter::measure(|| {
        mob.properties.apply_defaults(&mut mob.state, Lanes::first(1), &()).unwrap();
        mob.set("a:mood", "cross").unwrap();
        mob.set("a:level", 3).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn each_lane_takes_the_default_that_it_would_alone(seeds: [u64; 8], late in 0..8_usize) {
        let roll = molang::parse("math.random(-50, 150)").unwrap();
        let mut compiler = compiler();
        let properties = Properties::new([level(99).with_default_expression(roll)], &mut compiler)?;
        let id = properties.find("a:level").unwrap();
        let mut batch = compiler.batch::<8>();
        for (lane, seed) in seeds.into_iter().enumerate() {
            batch.entity_mut(lane).set_seed(seed)?;
        }
        properties.apply_defaults(&mut batch, Lanes::first(8) - Lanes::only(late), &())?;
        prop_assert_eq!(properties.get(batch.entity(late), id), None);
        properties.apply_defaults(&mut batch, Lanes::first(8), &())?;
        for (lane, seed) in seeds.into_iter().enumerate() {
            let mut alone = compiler.state();
            alone.entity_mut(0).set_seed(seed)?;
            properties.apply_defaults(&mut alone, Lanes::first(1), &())?;
            let value = properties.get(alone.entity(0), id);
            prop_assert_eq!(&properties.get(batch.entity(lane), id), &value);
            prop_assert!(value.is_some_and(|own| (-2.0..=99.0).contains(&own.to_number())));
        }
    }
}
