//! What scripts build stays bounded, and the host is told.

use molang::{
    Call, Compiler, Declaration, Environment, ErrorKind, FunctionId, Lanes, State, Value,
    WarningKind,
};

use crate::{fresh, run};

/// Makes `v.a` a struct of a few thousand members.
const LARGE: &str = "v.a.x = 1; loop(7, { v.a.l = v.a; v.a.r = v.a; }); return 1;";

fn warnings<const N: usize>(state: &State<N>) -> Vec<WarningKind> {
    state.warnings().map(|warning| warning.kind()).collect()
}

fn members(value: &Value<'_>) -> usize {
    let Value::Struct(all) = value else { return 0 };
    all.iter().map(|(_, member)| 1 + members(member)).sum()
}

fn nested(depth: usize) -> Value<'static> {
    (0..depth).fold("core".into(), |inner, _| Value::Struct(vec![("n".into(), inner)]))
}

fn with_function() -> Compiler {
    let mut environment = Environment::new();
    environment.declare("q.f", Declaration::any().with_function(FunctionId::new(0))).unwrap();
    Compiler::with_environment(environment)
}

#[test]
fn copies_that_pile_up_stop_at_the_limit_and_go_on_when_there_is_room() {
    let (mut compiler, mut state) = fresh();
    assert_eq!(run(&mut compiler, &mut state, LARGE), 1.into());
    let each = members(&state.get("v.a").unwrap());
    let mut keep = |state: &mut State, n| {
        run(&mut compiler, state, &format!("v.copy{n} = v.a; return 1;")).to_number() as usize
    };
    let kept: usize = (0..20).map(|n| keep(&mut state, n)).sum();
    assert_eq!(1 + kept, 16_384 / each);
    assert_eq!(warnings(&state), [WarningKind::TooLarge]);
    state.set("v.copy0", 0).unwrap();
    assert_eq!([keep(&mut state, 30), keep(&mut state, 31)], [1, 0]);
}

#[test]
fn a_lane_reaches_the_limit_where_it_would_alone() {
    let mut compiler = Compiler::new();
    let start = compiler.compile("v.a.x = 1; v.n = 0;").unwrap();
    let text =
        "q.grows ? { t.a = v.a; v.a.l = t.a; v.a.r = t.a; } : { v.b = v.a; }; v.n = v.n + 1;";
    let step = compiler.compile(text).unwrap();
    let grows = |lane: usize, frame: usize| frame.is_multiple_of(lane + 1);
    let mut batch = compiler.batch::<3>();
    start.run(&mut batch, &mut []);
    for frame in 0..40 {
        (0..3).for_each(|lane| batch.entity_mut(lane).set("q.grows", grows(lane, frame)).unwrap());
        step.run(&mut batch, &mut []);
    }
    assert_eq!(warnings(&batch), [WarningKind::TooLarge]);
    for lane in 0..3 {
        let mut alone = compiler.state();
        start.eval(&mut alone);
        for frame in 0..40 {
            alone.set("q.grows", grows(lane, frame)).unwrap();
            step.eval(&mut alone);
        }
        for name in ["v.n", "v.a", "v.b"] {
            assert!(alone.get(name) == batch.entity(lane).get(name), "{name} in lane {lane}");
        }
    }
}

#[test]
fn temps_are_bounded_too_and_leave_the_state_usable() {
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, LARGE);
    let copies: String = (0..100).map(|n| format!("t.c{n}.x = v.a;")).collect();
    let reads: String = (0..100).map(|n| format!("v.sum = t.c{n}.x.x;")).collect();
    assert_eq!(run(&mut compiler, &mut state, &format!("{copies}{reads} return 1;")), 0.into());
    assert_eq!(warnings(&state), [WarningKind::TooLarge]);
    assert_eq!(run(&mut compiler, &mut state, "loop(40, { t.c = v.a; }); return t.c.x;"), 1.into());
}

#[test]
fn long_strings_and_arrays_count_in_a_struct() {
    for value in [format!("'{}'", "a".repeat(32_000)), "array.long".into()] {
        let (mut compiler, mut state) = fresh();
        compiler.set_array("long", vec![1; 1000]).unwrap();
        let text =
            format!("v.n = 0; v.a.x = {value}; loop(20, {{ v.a.l = v.a; v.n = v.n + 1; }});");
        run(&mut compiler, &mut state, &text);
        assert_eq!(state.get("v.n"), Some(8.into()));
        assert_eq!(warnings(&state), [WarningKind::TooLarge]);
    }
}

#[test]
fn a_hosts_answers_cannot_be_hoarded_but_what_it_supplies_is_not_counted() {
    let long = || Value::Array(vec![1.into(); 30_000]);
    let mut compiler = with_function();
    let hoard =
        compiler.compile(&String::from_iter((0..50).map(|n| format!("v.a{n} = q.f;")))).unwrap();
    let honest = compiler.compile("v.p.x = q.count(q.a, q.b, q.c); return v.p.x;").unwrap();

    let mut state = compiler.state();
    for name in ["q.a", "q.b", "q.c"] {
        state.set(name, long()).unwrap();
    }
    assert_eq!(honest.eval(&mut state), 90_000.into());
    assert_eq!(warnings(&state), []);

    let mut state = compiler.state();
    hoard.eval_with(&mut state, &|_: &Call<'_>| Some(long()));
    assert_eq!(state.variables().count(), 3);
    assert_eq!(warnings(&state), [WarningKind::TooLarge]);
}

#[test]
fn handing_the_host_a_large_array_spends_budget() {
    let mut compiler = with_function();
    compiler.set_array("long", vec![1; 8256]).unwrap();
    let program =
        compiler.compile("v.n = 0; loop(1000, { q.f(array.long); v.n = v.n + 1; });").unwrap();
    let mut state = compiler.state();
    state.set_budget(5500);
    program.run_with(&mut state, Lanes::first(1), &|_: &Call<'_>| None, &mut []);
    assert_eq!(state.get("v.n"), Some(5.into()));
    assert_eq!(warnings(&state), [WarningKind::BudgetSpent]);
}

#[test]
fn nothing_is_stored_deeper_than_it_can_be_saved() {
    let mut compiler = with_function();
    let mut state = compiler.state();
    run(&mut compiler, &mut state, "v.a = 'core'; loop(100, { t.b.n = v.a; v.a = t.b; });");
    assert_eq!(warnings(&state), [WarningKind::TooLarge]);
    let mut other = Compiler::new().state();
    assert!(other.restore(&state.save()).is_empty());
    assert_eq!(other.get("v.a"), Some(nested(64)));

    let slot = compiler.slot("q.keyed").unwrap();
    let refusals = [
        state.set("v.a", nested(65)),
        state.set("v.unread.member", nested(64)),
        state.write(slot, nested(65)),
        state.entity_mut(0).write_keyed(slot, 1, nested(65)),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), [ErrorKind::Limit; 4]);
    let ask = compiler.compile("v.b = q.f; return 1;").unwrap();
    assert_eq!(ask.eval_with(&mut state, &|_: &Call<'_>| Some(nested(65))), 0.into());
}
