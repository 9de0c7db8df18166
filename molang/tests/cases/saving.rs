//! Saving an entity by name, and restoring it elsewhere.

use molang::{Compiler, Declaration, Environment, ErrorKind, State, Value};

use crate::{fresh, run};

/// A compiler with a query of each sort and a variable, whose defaults are `number` and `word`.
fn with_defaults(number: i32, word: &'static str) -> (Compiler, State) {
    let mut environment = Environment::new();
    environment.declare("q.number", Declaration::number().with_default(number)).unwrap();
    environment.declare("q.other", Declaration::any().with_default(number)).unwrap();
    environment.declare("v.size", Declaration::any().with_default(number)).unwrap();
    environment.declare("q.word", Declaration::string().with_default(word)).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    compiler.compile(SUM).unwrap();
    let state = compiler.state();
    (compiler, state)
}

const SUM: &str = "q.number + q.other * 10 + v.size * 100 + (q.word == 'old') * 1000";

#[test]
fn a_changed_default_applies_to_what_was_not_set() {
    let (mut compiler, mut state) = with_defaults(1, "old");
    state.set("q.number", 5).unwrap();
    state.unset("q.number").unwrap();
    assert_eq!(run(&mut compiler, &mut state, SUM), 1111.into());
    assert_eq!(format!("{:?}", state.save()), "{}");

    let (mut changed, mut restored) = with_defaults(2, "new");
    assert!(restored.restore(&state.save()).is_empty());
    assert_eq!(run(&mut changed, &mut restored, SUM), 222.into());
}

#[test]
fn a_value_that_equals_its_default_is_saved() {
    let (mut compiler, state) = with_defaults(1, "old");
    let mut batch = state.fresh::<4>();
    batch.write_column(compiler.slot("q.number").unwrap(), &[1.0; 4]).unwrap();
    batch.entity_mut(3).set("q.other", 1).unwrap();
    batch.entity_mut(3).set("q.word", "old").unwrap();
    compiler.compile("v.size = 1;").unwrap().run(&mut batch, &mut []);

    let (mut changed, mut restored) = with_defaults(2, "new");
    assert!(restored.restore(&batch.entity(3).save()).is_empty());
    assert_eq!(run(&mut changed, &mut restored, SUM), 1111.into());
}

#[test]
fn every_sort_of_value_survives_a_compiler_that_reads_none_of_them() {
    let (mut compiler, mut state) = fresh();
    state.set("q.a('Key')", Value::Array(vec![1.into(), "two".into()])).unwrap();
    state.set("c.unread", Value::resource("texture.a")).unwrap();
    let script = "v.big = 1e39; v.nan = v.big - v.big; v.p.z = -v.big; v.p.a.name = 'Rex';";
    run(&mut compiler, &mut state, &format!("{script} q.a('key'); math.random(0, 1);"));
    let saved = state.save();

    let (mut other, mut restored) = fresh();
    restored.set("v.stale", 1).unwrap();
    assert!(restored.restore(&saved).is_empty());
    assert_eq!(restored.save(), saved);
    for text in ["v.big > 1e38", "v.nan != v.nan", "v.p.z < -1e38", "v.p.a.name == 'rex'"] {
        assert_eq!(run(&mut other, &mut restored, text), 1.into(), "{text}");
    }
    assert_eq!(run(&mut other, &mut restored, "q.count(q.a('KEY'))"), 2.into());
    assert_eq!(run(&mut other, &mut restored, "c.unread"), Value::resource("texture.a"));
    assert_eq!((restored.get("v.stale"), restored.save()), (None, saved));
    let draw = "math.random(0, 1)";
    assert_eq!(run(&mut other, &mut restored, draw), run(&mut compiler, &mut state, draw));
}

#[test]
fn a_string_whose_query_has_become_numeric_is_reported_as_lost() {
    let (_, mut state) = fresh();
    state.set("q.number", "many").unwrap();
    state.set("q.word", "old").unwrap();

    let (mut compiler, mut restored) = with_defaults(2, "new");
    let losses = restored.restore(&state.save());
    assert_eq!(Vec::from_iter(losses.iter().map(|loss| loss.kind())), [ErrorKind::WrongType]);
    assert_eq!(run(&mut compiler, &mut restored, SUM), 1222.into());
    assert_eq!(restored.entity_mut(0).copy_from(state.entity(0)).as_ref(), Err(&losses[0]));
}
