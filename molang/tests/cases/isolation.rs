//! Programs that share an entity's values from another compiler.

use molang::{Compiler, Declaration, Environment};

use crate::{fresh, run};

#[test]
fn an_isolated_condition_reads_and_assigns_the_entitys_values() {
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, "v.n = 2; v.aim.x = 3; v.mood = 'Calm';");
    state.set("q.position(1)", 64).unwrap();
    let text = "v.n = v.n + q.position(1); v.aim.y = v.mood; v.new = 'Yes'; return v.aim.x == 3;";
    let mut condition = compiler.isolate(&molang::parse(text).unwrap()).unwrap();

    assert!(condition.evaluate(&mut state, &()));
    let read = ["v.n", "v.aim.x", "v.aim.y", "v.new"].map(|name| state.get(name).unwrap());
    assert_eq!(read, [66.into(), 3.into(), "Calm".into(), "Yes".into()]);
    assert_eq!(run(&mut compiler, &mut state, "v.new"), "Yes".into());
}

#[test]
fn it_draws_the_entitys_random_numbers() {
    let (mut compiler, mut state) = fresh();
    let mut twin = state.clone();
    let condition = compiler.isolate(&molang::parse("v.a = math.random(0, 1);").unwrap());
    condition.unwrap().evaluate(&mut state, &());
    run(&mut compiler, &mut twin, "v.a = math.random(0, 1);");
    assert_eq!(state.save(), twin.save());
}

#[test]
fn distinct_conditions_leave_the_compiler_and_the_entity_bounded() {
    let (mut compiler, mut state) = fresh();
    for n in 0..1000 {
        let text = format!("v.name{n} = 'text {n}'; return q.query{n}({n});");
        compiler.isolate(&molang::parse(&text).unwrap()).unwrap().evaluate(&mut state, &());
    }
    assert_eq!(compiler.state().queries().count(), 0);
    assert_eq!(state.variables().count(), 256);
    assert_eq!(state.get("v.name999"), Some("text 999".into()));
    assert_eq!(state.get("v.name0"), None);
}

#[test]
fn a_mirror_follows_values_keys_and_defaults() {
    let mut environment = Environment::new();
    environment.declare("q.health", Declaration::number().with_default(100)).unwrap();
    let (mut source, mut reader) = (Compiler::with_environment(environment), Compiler::new());
    let program = reader.compile("q.health + q.size('a') + (v.own ?? 0)").unwrap();
    let (mut from, mut to) = (source.batch::<2>(), reader.state());
    let mirror = source.mirror(&to, |name| name.starts_with("query.")).unwrap();
    let mut read = |change: &dyn Fn(&mut molang::EntityMut<'_, 2>)| {
        change(&mut from.entity_mut(1));
        let has_changed = mirror.copy(from.entity(1), &mut to);
        (program.eval(&mut to).to_number(), has_changed)
    };
    assert_eq!(read(&|entity| entity.set("v.own", 7).unwrap()), (100.0, true));
    assert_eq!(read(&|entity| entity.set("q.size('a')", 2).unwrap()), (102.0, true));
    assert_eq!(read(&|entity| entity.set("q.health", 10).unwrap()), (12.0, true));
    assert_eq!(read(&|entity| entity.unset("q.size").unwrap()), (10.0, true));
    assert_eq!(read(&|entity| entity.set("v.own", 8).unwrap()), (10.0, false));
}

#[test]
fn the_names_that_nothing_assigns_are_listed() {
    let (_, state) =
        molang::compile("v.a.x = v.b + c.slot + q.health + c.other->v.theirs; return v.a.y;")
            .unwrap();
    let names: Vec<_> = state.unassigned_names().collect();
    assert_eq!(names, ["variable.b", "context.slot", "context.other"]);
}
