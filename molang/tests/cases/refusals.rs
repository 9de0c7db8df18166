//! Slots, lanes, keys and values that a state refuses.

use molang::{Call, Compiler, Declaration, Environment, Error, ErrorKind, FunctionId, Value};

fn kinds<const N: usize>(results: [Result<(), Error>; N]) -> [ErrorKind; N] {
    results.map(|result| result.unwrap_err().kind())
}

#[test]
fn a_slot_of_another_compiler_addresses_nothing() -> Result<(), Error> {
    let mut environment = Environment::new();
    environment.declare("q.peek", Declaration::any().with_function(FunctionId::new(0)))?;
    let mut compiler = Compiler::with_environment(environment);
    let (own, foreign) = (compiler.slot("q.a")?, Compiler::new().slot("q.a")?);
    let (program, mut state) = (compiler.compile("q.a * 10 + q.peek")?, compiler.state());
    state.write(own, 7)?;

    let results = [
        state.write(foreign, 1),
        state.write(foreign, "text"),
        state.write_column(foreign, &[1.0]),
        state.entity_mut(0).write_keyed(foreign, 1, 1),
        state.entity_mut(0).clear(foreign),
        state.entity_mut(0).clear_keyed(foreign, 1),
    ];
    assert_eq!(kinds(results), [ErrorKind::ForeignHandle; 6]);
    assert_eq!((state.read(foreign), state.column(foreign)), (None, &[0.0]));
    assert!(program.reads(own) && !program.reads(foreign));
    let peek = |call: &Call<'_>| Some(call.read(foreign).into_owned());
    assert_eq!(program.eval_with(&mut state, &peek), 70.into());
    Ok(())
}

#[test]
fn a_lane_beyond_the_width_holds_nothing_and_takes_nothing() -> Result<(), Error> {
    let mut compiler = Compiler::new();
    let (program, slot) = (compiler.compile("v.a = 5; return 6;")?, compiler.slot("v.a")?);
    let (query, lone) = (compiler.slot("q.a")?, compiler.state());
    let mut batch = compiler.batch::<64>();
    program.run(&mut batch, &mut []);
    let before = batch.entity(0).save();

    for lane in [64, 128, usize::MAX] {
        let mut entity = batch.entity_mut(lane);
        let results = [
            entity.set("v.a", 1),
            entity.unset("v.a"),
            entity.write(slot, 1),
            entity.write(slot, "text"),
            entity.write_keyed(query, 1, 1),
            entity.clear(slot),
            entity.clear_keyed(query, 1),
            entity.set_seed(1),
            entity.copy_from(lone.entity(0)),
            Err(entity.restore(&before).remove(0)),
            batch.entity_mut(0).copy_from(lone.entity(lane)),
            Err(batch.entity_mut(0).restore(&lone.entity(lane).save()).remove(0)),
        ];
        assert_eq!(kinds(results), [ErrorKind::NoSuchLane; 12]);
        let entity = batch.entity(lane);
        assert_eq!((entity.get("v.a"), entity.read(slot), entity.result()), (None, None, 0.into()));
        assert_eq!(entity.variables().count(), 0);
    }
    assert_eq!(batch.entity(0).save(), before);
    Ok(())
}

#[test]
fn a_numeric_query_takes_only_numbers() -> Result<(), Error> {
    let mut environment = Environment::new();
    environment.declare("q.plain", Declaration::number())?;
    environment.declare("q.unread", Declaration::number())?;
    environment.declare("q.ruled", Declaration::number().with_default_rule(molang::parse("2")?))?;
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile("q.plain + q.plain(1) + q.ruled")?;
    let (plain, keyed) = (compiler.slot("q.plain")?, compiler.slot("q.plain(1)")?);
    let mut state = compiler.state();
    state.write(plain, 10)?;

    let results = [
        state.write(plain, ""),
        state.write(keyed, Value::Array(vec![])),
        state.entity_mut(0).write_keyed(plain, 1, "text"),
        state.entity_mut(0).write_keyed(plain, 2, "text"),
        state.set("q.plain.x", 1),
        state.set("q.ruled", Value::resource("texture.a")),
        state.set("q.unread", "text"),
    ];
    assert_eq!(kinds(results), [ErrorKind::WrongType; 7]);
    let error = state.write(keyed, "12").unwrap_err();
    assert_eq!(error.message(), "`query.plain(1)` holds only numbers, and was given a string");
    assert_eq!(program.eval(&mut state), 22.into());
    Ok(())
}

#[test]
fn a_string_query_reads_a_number_as_it_was_given() -> Result<(), Error> {
    let mut environment = Environment::new();
    environment.declare("q.name", Declaration::string())?;
    let mut compiler = Compiler::with_environment(environment);
    let (program, mut state) = (compiler.compile("q.name")?, compiler.state());
    state.set("q.name", 3)?;
    assert_eq!(program.eval(&mut state), 3.into());
    Ok(())
}

#[test]
fn a_key_that_could_never_be_read_is_refused() -> Result<(), Error> {
    let mut compiler = Compiler::new();
    let (query, keyed) = (compiler.slot("q.a")?, compiler.slot("q.a(1)")?);
    let (variable, mut state) = (compiler.slot("v.a")?, compiler.state());
    let mut entity = state.entity_mut(0);
    let results = [
        entity.write_keyed(query, f32::NAN, 1),
        entity.write_keyed(query, Value::Struct(vec![]), 1),
        entity.write_keyed(keyed, 1, 1),
        entity.write_keyed(variable, 1, 1),
    ];
    assert_eq!(kinds(results), [ErrorKind::Misuse; 4]);
    assert_eq!(state.save(), compiler.state().save());
    Ok(())
}
