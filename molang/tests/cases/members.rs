//! Slots, columns and defaults of struct members.

use molang::{
    Call, Compiler, Declaration, Environment, Error, ErrorKind, FunctionId, Lanes, Value,
    WarningKind,
};

use crate::{fresh, run};

fn point(x: i32, y: i32) -> Value<'static> {
    Value::Struct(vec![("x".into(), x.into()), ("y".into(), y.into())])
}

#[test]
fn a_member_compiles_as_a_plain_variable_does() -> Result<(), Error> {
    let text = "v.p.x = v.p.x + v.dir.at.y * c.wind.x; return v.p.x;";
    let operations = |text: &str| {
        let listing = format!("{:?}", molang::compile(text).unwrap().0);
        listing.lines().count()
    };
    assert_eq!(operations(text), operations(&text.replace(".x", "_x").replace(".at.y", "_y")));

    let mut compiler = Compiler::new();
    let (program, mut batch) = (compiler.compile(text)?, compiler.batch::<2>());
    assert!(program.is_vectorised());
    batch.write_column(compiler.slot("v.dir.at.y")?, &[1.0, 2.0])?;
    batch.write_column(compiler.slot("c.wind.x")?, &[10.0; 2])?;
    program.run(&mut batch, &mut []);
    assert_eq!(batch.column(compiler.slot("v.p.x")?), &[10.0, 20.0]);
    assert_eq!(batch.entity(1).get("v.dir").unwrap().to_string(), "{at: {y: 2}}");
    let reads = ["v.dir", "v.dir.at.y.deeper", "v.dir.other"]
        .map(|name| program.reads(compiler.slot(name).unwrap()));
    assert_eq!(reads, [true, true, false]);
    Ok(())
}

#[test]
fn defaults_hold_member_by_member() -> Result<(), Error> {
    let mut environment = Environment::new();
    environment.declare("v.p", Declaration::any().with_default(point(1, 2)))?;
    environment.declare("q.color.r", Declaration::number().with_default(0.5))?;
    let mut compiler = Compiler::with_environment(environment);
    let (sum, mut state) =
        (compiler.compile("v.p.x * 100 + v.p.y * 10 + q.color.r")?, compiler.state());
    assert!(sum.is_vectorised());
    assert_eq!(
        (sum.eval(&mut state).into_owned(), state.get("v.p")),
        (120.5.into(), Some(point(1, 2)))
    );
    assert_eq!(format!("{:?}", state.save()), "{}");

    run(&mut compiler, &mut state, "v.p.y = 7; v.copy = v.p;");
    assert_eq!(state.get("v.copy"), Some(point(1, 7)));
    state.entity_mut(0).clear(compiler.slot("v.p.y")?)?;
    state.write(compiler.slot("q.color.r")?, 3)?;
    assert_eq!((sum.eval(&mut state).into_owned(), state.warnings().count()), (123.into(), 0));
    Ok(())
}

#[test]
fn a_declaration_that_could_do_nothing_is_refused() {
    let mut environment = Environment::new();
    environment.declare("q.number", Declaration::number()).unwrap();
    let function = || Declaration::any().with_function(FunctionId::new(0));
    for (name, declaration) in [
        ("v.x", function()),
        ("c.x", function()),
        ("q.a.x", function()),
        ("v.a.x", Declaration::any().with_default_rule(1.0.into())),
        ("q.number.x", Declaration::number()),
        ("q.a", Declaration::number().with_default("text")),
        ("q.a", Declaration::constant(point(1, 2))),
        ("v.a", Declaration::any().with_default(Value::Array(vec![point(1, 2)]))),
        ("v.a.x", Declaration::any().with_default(Value::Array(vec![]))),
    ] {
        assert_eq!(
            environment.declare(name, declaration).unwrap_err().kind(),
            ErrorKind::Misuse,
            "{name}"
        );
    }
    let mut compiler = Compiler::with_environment(environment);
    assert_eq!(compiler.slot("q.number.x").unwrap_err().kind(), ErrorKind::Misuse);
    assert_eq!(compiler.set_array("a", [point(1, 2)]).unwrap_err().kind(), ErrorKind::Misuse);
}

#[test]
fn a_host_sees_members_in_mid_run() -> Result<(), Error> {
    let mut compiler =
        Compiler::with_environment(Environment::new().with_catch_all(FunctionId::new(0)));
    let (whole, member) = (compiler.slot("v.p")?, compiler.slot("v.p.x")?);
    let host = |call: &Call<'_>| Some(format!("{} {}", call.read(whole), call.read(member)).into());
    for text in ["v.p.x = 3; return q.peek;", "v.p = 0; v.p.x = 3; return q.peek;"] {
        assert_eq!(
            compiler.compile(text)?.eval_with(&mut compiler.state(), &host),
            "{x: 3} 3".into()
        );
    }
    Ok(())
}

#[test]
fn a_member_in_a_slot_is_held_to_the_depth_limit() {
    let (mut compiler, mut state) = fresh();
    let deepest = (0..64).fold(Value::from(1), |inner, _| Value::Array(vec![inner]));
    state.set("v.deep", deepest.clone()).unwrap();
    assert_eq!(run(&mut compiler, &mut state, "v.p.x = v.deep; return 1;"), 0.into());
    assert!(state.warnings().map(|warning| warning.kind()).eq([WarningKind::TooLarge]));
    let refusal = state.write(compiler.slot("v.p.x").unwrap(), deepest);
    assert_eq!((refusal.unwrap_err().kind(), state.get("v.p")), (ErrorKind::Limit, None));
}

#[test]
fn members_past_the_limit_on_slots_still_work() {
    let (mut compiler, mut state) = fresh();
    for n in 0..300 {
        run(&mut compiler, &mut state, &format!("v.p.m{n} = {n};"));
    }
    assert_eq!(run(&mut compiler, &mut state, "v.p.m1 + v.p.m299"), 300.into());
    let slots = (0..1100).map(|n| compiler.slot(&format!("v.p.m{n}")));
    assert_eq!(slots.filter(Result::is_ok).count(), 1024);
    assert_eq!(run(&mut compiler, &mut state, "v.p.m1 + v.p.m299"), 300.into());
}

#[test]
fn a_run_gives_the_results_that_fit_or_warns() -> Result<(), Error> {
    let mut compiler = Compiler::new();
    let (mut batch, five) = (compiler.batch::<4>(), molang::parse("5 + this")?);
    let mut outputs = [1.0; 5];
    compiler.compile("5")?.run(&mut batch, &mut outputs);
    assert_eq!(outputs, [5.0, 5.0, 5.0, 5.0, 1.0]);

    let parts = compiler.compile_parts(&[molang::Part::Number(&five); 2])?;
    parts.run_with(&mut batch, Lanes::first(1), &(), &mut outputs);
    assert_eq!((outputs[0], outputs[4], batch.warnings().count()), (10.0, 6.0, 0));
    parts.run_with(&mut batch, Lanes::first(2), &(), &mut outputs);
    assert!(batch.warnings().map(|warning| warning.kind()).eq([WarningKind::OutputsDropped]));
    Ok(())
}

#[test]
fn members_in_slots_go_with_their_struct_between_compilers_and_slots() -> Result<(), Error> {
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, "v.p.x = 1; v.p.y = 2;");
    let (other, mut mirrored) = molang::compile("v.p.x * 10 + v.p.y")?;
    let mirror = compiler.mirror(&mirrored, |_| true)?;
    assert!(mirror.copy(state.entity(0), &mut mirrored));
    assert_eq!(other.eval(&mut mirrored), 12.into());

    let mut condition = compiler.isolate(&molang::parse("v.p.x = v.p.y + 5; return 1;")?)?;
    assert!(condition.evaluate(&mut state, &()));
    assert_eq!(state.get("v.p"), Some(point(7, 2)));

    let (slot, spare) = (compiler.slot("v.p")?, compiler.spare_slot()?);
    state.move_value(slot, spare);
    assert_eq!((state.get("v.p.x"), state.read(spare)), (None, Some(point(7, 2))));
    assert!(mirror.copy(state.entity(0), &mut mirrored));
    assert_eq!(mirrored.get("v.p"), Some(0.into()));
    Ok(())
}
