//! Expressions, values and states in `serde` formats.

use molang::{
    Compiler, Declaration, Dialect, EntityId, Environment, Expression, SavedState, Value,
};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

use crate::run;

fn through_postcard<T: Serialize + for<'de> Deserialize<'de>>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

#[test]
fn an_expression_is_written_back_as_it_came() {
    for (json, value) in [
        ("3", 3.0),
        ("3.0", 3.0),
        ("-0.1", -0.1),
        ("1e+300", 0.0),
        ("true", 1.0),
        (r#""3""#, 3.0),
        (r#"" Math.Abs( -2 )""#, 2.0),
        ("[]", 0.0),
        (r#"["1 ? {","t.a = 4;\n","};","","return t.a;"]"#, 4.0),
        (r#"["t.a = 2","t.a = t.a *","3","return t.a"]"#, 6.0),
    ] {
        let expression: Expression = serde_json::from_str(json).unwrap();
        for expression in [through_postcard(&expression), expression] {
            assert_eq!(serde_json::to_string(&expression).unwrap(), json);
            let mut compiler = Compiler::new();
            let program = compiler.compile_expression(&expression).unwrap();
            assert_eq!(program.eval(&mut compiler.state()), Value::Number(value), "{json}");
        }
    }
    let made = [0.1, f32::INFINITY].map(Expression::from);
    assert_eq!(serde_json::to_string(&made).unwrap(), r#"[0.1,"1e39"]"#);
}

#[test]
fn a_list_stays_one_when_it_is_renamed() {
    let list: Expression = serde_json::from_str(r#"["v.a", "+ v.a", "* 2"]"#).unwrap();
    let renamed = list.rename("v.a", "v.long").unwrap();
    assert_eq!(serde_json::to_string(&renamed).unwrap(), r#"["v.long","+ v.long","* 2"]"#);
    let replaced = list.replace([(list.root(), &Expression::from(1.0))]).unwrap();
    assert_eq!(serde_json::to_string(&replaced).unwrap(), r#""1""#);
}

#[test]
fn an_environment_reads_its_own_dialect() {
    let gecko = Environment::new().with_dialect(Dialect::GeckoLib);
    assert_eq!(gecko.deserialize(serde_json::json!("2 ^ 3")).unwrap(), gecko.parse("2^3").unwrap());
}

#[test]
fn bad_molang_is_an_error_with_its_place() {
    let too_long = serde_json::to_string(&vec![""; 300_000]).unwrap();
    for (json, words) in [
        ("\n\"math.sinn(1)\"", "did you mean `math.sin`? at line 2"),
        (r#"["v.a = 1", "v.b = ;"]"#, "expected a value after `=`"),
        ("[1, 2]", "expected a string"),
        ("null", "a list of statements"),
        ("{}", "a list of statements"),
        (&too_long, "longer than 256 KB"),
    ] {
        let error = serde_json::from_str::<Expression>(json).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

fn sample_value() -> Value<'static> {
    let numbers = [f32::NEG_INFINITY, -0.0, 0.1].map(Value::Number).into();
    Value::Struct(vec![
        ("numbers".into(), Value::Array(numbers)),
        ("name".into(), "Rex".into()),
        ("skin".into(), Value::resource("texture.a")),
        ("owner".into(), EntityId::new(u64::MAX).into()),
    ])
}

/// A child that has every sort of value, and has drawn a number.
fn sample_state() -> (Compiler, molang::State) {
    let mut compiler = Compiler::new();
    let mut parent = compiler.state();
    run(&mut compiler, &mut parent, "v.mode = 'hot'; v.wind.x = 2;");
    let mut state = parent.child();
    state.set("v.pet", sample_value()).unwrap();
    state.set("q.position(1)", 64).unwrap();
    run(&mut compiler, &mut state, "v.big = 1e39; v.aim.y = math.random(0, 1);");
    (compiler, state)
}

type Fixture = (Vec<Expression>, Value<'static>, SavedState);

#[test]
fn the_fixtures_of_version_1_open() {
    let json: Fixture = serde_json::from_str(include_str!("../data/stored.v1.json")).unwrap();
    let binary: Fixture =
        postcard::from_bytes(include_bytes!("../data/stored.v1.postcard")).unwrap();
    for (expressions, value, saved) in [json, binary] {
        assert_eq!(
            serde_json::to_string(&expressions).unwrap(),
            r#"["q.a",true,3,0.5,["v.a = 1;"]]"#
        );
        assert_eq!(value.to_string(), sample_value().to_string());

        let (mut compiler, mut expected) = sample_state();
        let mut state = compiler.state();
        assert_eq!((state.restore(&saved), state.save()), (vec![], expected.save()));
        let draw = "math.random(0, 1)";
        assert_eq!(run(&mut compiler, &mut state, draw), run(&mut compiler, &mut expected, draw));
        state.inherit(compiler.state().entity(0)).unwrap();
        assert_eq!(
            ["v.mode", "v.wind", "v.big"].map(|name| state.get(name).is_some()),
            [false, false, true]
        );
    }
}

#[test]
fn a_compiler_reads_a_state_whole_or_not_at_all() {
    let (compiler, state) = sample_state();
    let stored = serde_json::to_value(&state).unwrap();
    assert_eq!(compiler.deserialize(&stored).unwrap().save(), state.save());

    let mut named = compiler.state();
    named.set("q.a", "text").unwrap();
    let mut environment = Environment::new();
    environment.declare("q.a", Declaration::number()).unwrap();
    let strict = Compiler::with_environment(environment);
    let error = strict.deserialize(serde_json::to_value(&named).unwrap()).unwrap_err();
    assert!(error.to_string().contains("`query.a` holds only numbers"));
}

#[test]
fn a_damaged_value_is_refused() {
    let nested = |depth| format!(r#"{{"v1":[{}{{"number":1}}]}}"#, r#"{"array":1},"#.repeat(depth));
    let deepest: Value<'_> = serde_json::from_str(&nested(64)).unwrap();
    assert_eq!(through_postcard(&deepest), deepest);
    assert!(serde_json::to_string(&Value::Array(vec![deepest])).is_err());
    for (json, words) in [
        (&*nested(65), "64 deep"),
        (&nested(100_000), "64 deep"),
        (r#"{"v1":[]}"#, "ends too soon"),
        (r#"{"v1":[{"array":18446744073709551615}]}"#, "ends too soon"),
        (r#"{"v1":[{"number":1},{"number":2}]}"#, "followed by another"),
        (r#"{"v2":[]}"#, "unknown variant `v2`"),
    ] {
        let error = serde_json::from_str::<Value<'_>>(json).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn any_damaged_byte_gives_an_error_or_a_state_that_works() {
    let (mut compiler, parent) = sample_state();
    let program = compiler.compile("v.copy = v.pet; return v.aim.y + v.wind.x;").unwrap();
    let stored = include_bytes!("../data/stored.v1.postcard");
    let mut refused = 0;
    for (position, mask) in
        (0..stored.len()).flat_map(|at| [1, 6, 0x40, 0xff].map(|mask| (at, mask)))
    {
        let mut damaged = stored.to_vec();
        damaged[position] ^= mask;
        let Ok((_, _, saved)) = postcard::from_bytes::<Fixture>(&damaged) else {
            refused += 1;
            continue;
        };
        let mut state = compiler.state();
        _ = state.restore(&saved);
        state.inherit(parent.entity(0)).unwrap();
        assert!(program.eval(&mut state).to_number().is_finite());
        assert_eq!(through_postcard(&state.save()), state.save());
    }
    assert!(refused > stored.len());
}
