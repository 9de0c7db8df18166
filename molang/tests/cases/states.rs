//! States: catching up, copying, budgets.

use molang::{Part, Value, WarningKind};

use crate::{fresh, run};

#[test]
fn a_state_keeps_its_values_as_more_is_compiled() {
    let (mut compiler, mut state) = fresh();
    state.set("q.name", "Rex").unwrap();
    state.set("q.position(1)", 64).unwrap();
    run(&mut compiler, &mut state, "v.big = 1e39; v.pet.name = q.name;");
    assert_eq!(run(&mut compiler, &mut state, "v.pet.name == 'REX' && v.big > 1e38"), 1.into());
    assert_eq!(run(&mut compiler, &mut state, "v.pet.name"), "Rex".into());
    assert_eq!(run(&mut compiler, &mut state, "q.position(1)"), 64.into());
}

#[test]
fn a_state_lists_the_queries_that_have_slots() {
    let (_, state) = molang::compile("Q.Health + v.size * q.position(1) + q.health").unwrap();
    let expected = ["health", "position"].map(|n| (n, state.slot(&format!("q.{n}")).unwrap()));
    assert_eq!(state.queries().collect::<Vec<_>>(), expected);
}

#[test]
fn a_slot_may_be_newer_than_the_state() {
    let (mut compiler, mut state) = fresh();
    let name = compiler.slot("q.name").unwrap();
    assert_eq!(state.read(name), None);
    state.write(name, "Rex").unwrap();
    assert_eq!(state.read(name), Some("Rex".into()));

    compiler.compile("'rex'").unwrap();
    let spare = compiler.spare_slot().unwrap();
    state.move_value(name, spare);
    run(&mut compiler, &mut state, "v.another = 1;");
    assert_eq!(state.read(spare), Some("Rex".into()));
}

#[test]
fn a_struct_set_aside_is_safe_from_scripts() {
    let (mut compiler, mut state) = fresh();
    let (position, spare) = (compiler.slot("v.p").unwrap(), compiler.spare_slot().unwrap());
    let step = compiler.compile("v.p.x = (v.p.x ?? 0) + 1;").unwrap();
    step.eval(&mut state);
    state.move_value(position, spare);
    step.eval(&mut state);
    state.move_value(spare, position);
    assert_eq!(state.get("v.p.x"), Some(1.into()));
}

#[test]
fn unsetting_a_member_leaves_the_others() {
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, "v.p.x = 1; v.p.y.a = 2; v.p.y.b = 3;");
    state.entity_mut(0).unset("v.p.y.a").unwrap();
    state.entity_mut(0).unset("v.p.x").unwrap();
    assert_eq!(state.get("v.p").unwrap().to_string(), "{y: {b: 3}}");
    state.entity_mut(0).unset("v.p").unwrap();
    assert_eq!(state.get("v.p"), None);
}

#[test]
fn an_entity_moves_to_a_batch_and_back() {
    let (mut compiler, mut state) = fresh();
    let step = compiler.compile("v.p.x = (v.p.x ?? 0) + math.random(0, 1); return v.p.x;").unwrap();
    state.set_seed(9);
    step.eval(&mut state);
    let (mut batch, mut returned) = (state.fresh::<8>(), state.fresh::<1>());
    batch.entity_mut(3).copy_from(state.entity(0)).unwrap();
    step.run(&mut batch, &mut []);
    returned.entity_mut(0).copy_from(batch.entity(3)).unwrap();
    step.eval(&mut state);
    assert_eq!(step.eval(&mut returned), step.eval(&mut state));
}

#[test]
fn a_foreign_program_gives_0_and_touches_nothing() {
    let (foreign, _) = molang::compile("v.a = 2; return 3;").unwrap();
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, "v.a = 1; return 'own';");
    assert_eq!(foreign.eval(&mut state), Value::Number(0.0));
    assert_eq!(state.get("v.a"), Some(1.into()));
    assert!(state.warnings().map(|warning| warning.kind()).eq([WarningKind::ForeignProgram]));
}

#[test]
fn the_parts_of_a_run_share_one_budget() {
    let (mut compiler, mut state) = fresh();
    let count = molang::parse("loop(3, {v.n = (v.n ?? 0) + 1;}); return v.n;").unwrap();
    let program = compiler.compile_parts(&[Part::Number(&count); 2]).unwrap();
    let mut outputs = [0.0; 2];
    state.set_budget(6);
    program.run(&mut state, &mut outputs);
    assert_eq!(outputs, [3.0, 6.0]);
    state.set_budget(5);
    program.run(&mut state, &mut outputs);
    assert_eq!((outputs, state.get("v.n")), ([0.0; 2], Some(11.into())));
}

#[test]
fn an_allowance_spans_runs() {
    let (program, mut state) = molang::compile("loop(4, {}); return 1;").unwrap();
    state.set_allowance(9);
    assert_eq!([(); 3].map(|()| program.eval(&mut state).to_number()), [1.0, 1.0, 0.0]);
}

#[test]
fn a_long_body_costs_more_than_one_unit() {
    let passes = |body: &str| {
        let (mut compiler, mut state) = fresh();
        state.set_budget(100);
        run(&mut compiler, &mut state, &format!("loop(1e9, {{v.n = (v.n ?? 0) + 1; {body}}});"));
        state.get("v.n").unwrap().to_number()
    };
    assert_eq!(passes(""), 100.0);
    assert!((1.0..50.0).contains(&passes(&"v.x = math.sin(v.x);".repeat(500))));
}

#[test]
fn an_entity_is_copied_between_states_of_different_ages() {
    let (mut compiler, mut old) = fresh();
    run(&mut compiler, &mut old, "v.n = 1;");
    old.set("v.name", "Rex").unwrap();
    let check = compiler.compile("v.n + (v.name == 'REX') * 10 + (v.late ?? 100)").unwrap();
    let mut batch = compiler.batch::<3>();
    batch.entity_mut(1).set("v.late", 7).unwrap();
    batch.entity_mut(1).copy_from(old.entity(0)).unwrap();
    assert_eq!(check.eval_batch(&mut batch)[1], 111.into());

    batch.entity_mut(1).set("v.late", 200).unwrap();
    old.entity_mut(0).copy_from(batch.entity(1)).unwrap();
    assert_eq!(check.eval(&mut old), 211.into());
}

#[test]
fn a_lent_lane_keeps_up_with_its_batch_and_with_new_programs() {
    let mut compiler = molang::Compiler::new();
    let step = compiler.compile("v.n = (v.n ?? 0) + 1;").unwrap();
    let mut batch = compiler.batch::<4>();
    batch.with_lane(2, |lone| step.run(lone, &mut []));
    batch.entity_mut(2).write(compiler.slot("q.name").unwrap(), "Rex").unwrap();
    batch.with_lane(2, |lone| step.run(lone, &mut []));
    let late = compiler.compile("v.late = q.name == 'rex' ? v.n * 10;").unwrap();
    batch.with_lane(2, |lone| late.run(lone, &mut []));
    assert_eq!([1, 2].map(|lane| batch.entity(lane).get("v.late")), [None, Some(20.into())]);
    assert_eq!(batch.with_lane(4, |_| ()), None);
}

#[test]
fn a_column_replaces_whatever_a_lane_held() {
    let mut compiler = molang::Compiler::new();
    let (slot, blank) = (compiler.slot("q.a").unwrap(), compiler.state());
    let changes: [&dyn Fn(&mut molang::State<2>); 6] = [
        &|batch| batch.entity_mut(1).write(slot, "text").unwrap(),
        &|batch| batch.entity_mut(1).set("q.a.x", 1).unwrap(),
        &|batch| batch.entity_mut(1).clear(slot).unwrap(),
        &|batch| batch.entity_mut(1).copy_from(blank.entity(0)).unwrap(),
        &|batch| assert!(batch.entity_mut(1).restore(&blank.save()).is_empty()),
        &|batch| batch.with_lane(1, |lone| lone.unset("q.a").unwrap()).unwrap(),
    ];
    for change in changes {
        let mut batch = compiler.batch::<2>();
        batch.write_column(slot, &[1.0, 2.0]).unwrap();
        change(&mut batch);
        batch.write_column(slot, &[3.0, 4.0]).unwrap();
        assert_eq!(batch.entity(1).read(slot), Some(4.into()));
    }
}

#[test]
fn unsetting_a_query_takes_back_its_keys() {
    let (program, mut state) = molang::compile("q.a + q.a(1) + q.a(v.key ?? 2) + q.b(1)").unwrap();
    for (name, value) in [("q.a", 1), ("q.a(1)", 10), ("q.a(2)", 100), ("q.b(1)", 1000)] {
        state.set(name, value).unwrap();
    }
    state.unset("q.a(2)").unwrap();
    assert_eq!(program.eval(&mut state), 1012.into());
    state.set("q.a(2)", 100).unwrap();
    state.unset("q.a").unwrap();
    assert_eq!(program.eval(&mut state), 1000.into());
}

/// A lone entity's instructions run in stretches of a fixed length, so these are tried at every offset.
#[test]
fn branches_and_calls_work_anywhere_in_a_long_program() {
    let rare = "math.sin(v.n) * math.cos(v.n) + math.pow(v.n, v.n) * 0";
    for steps in 0..140 {
        let count = " + v.one".repeat(steps);
        let text = format!(
            "v.n = 0{count}; v.copy = v.text; v.m = v.one ? v.n * 2 : {rare}; \
             return (v.one < 0 ? {rare} : v.m + 1) * 3 + (v.copy == 'a');"
        );
        let (program, mut state) = molang::compile(&text).unwrap();
        state.set("v.one", 1).unwrap();
        state.set("v.text", "a").unwrap();
        assert_eq!(program.eval(&mut state).to_number(), steps as f32 * 6.0 + 4.0, "{steps}");
    }
}
