//! What a host adds to the language, and asks of a program.

use molang::{Call, Compiler, Declaration, Environment, ErrorKind, FunctionId, Host, Part, Value};

use crate::{fresh, run};

#[test]
fn a_namespace_acts_as_queries_once_declared() {
    let text = "YSM.bone_rot('Ear').x + ysm.yaw";
    let mut environment = Environment::new();
    assert_eq!(environment.parse(text).unwrap_err().kind(), ErrorKind::UnknownName);
    environment.declare_namespace("ysm").unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let mut state = compiler.state();
    state.set("ysm.yaw", 2).unwrap();
    state.set("ysm.bone_rot('ear')", Value::Struct(vec![("x".into(), 30.into())])).unwrap();
    assert_eq!(run(&mut compiler, &mut state, text), 32.into());
}

#[test]
fn a_function_is_checked_suggested_and_folded() {
    let mut environment = Environment::new();
    environment.declare_function("Twice", 1, |arguments| arguments[0] * 2.0).unwrap();
    assert_eq!(environment.parse("math.twice(1, 2)").unwrap_err().kind(), ErrorKind::Arguments);
    assert_eq!(
        environment.parse("math.twise(1)").unwrap_err().hint(),
        Some("did you mean `math.twice`?")
    );
    let mut compiler = Compiler::with_environment(environment);
    assert!(compiler.compile("math.twice(4)").unwrap().is_vectorised());
    let mut state = compiler.state();
    state.set("v.x", 5).unwrap();
    assert_eq!(run(&mut compiler, &mut state, "math.twice(v.x) + math.twice(4)"), 18.into());
}

#[test]
fn taken_and_malformed_names_are_refused() {
    let mut environment = Environment::new();
    for name in ["q", "Math", "a.b", "", "1st"] {
        assert!(environment.declare_namespace(name).is_err(), "{name}");
    }
    assert!(environment.declare_function("sin", 1, |_| 0.0).is_err());
    for name in ["health", "t.x", "q.position(1)", "v.a..b"] {
        assert!(environment.declare(name, Declaration::any()).is_err(), "{name}");
    }
}

#[test]
fn a_call_wins_over_a_key_over_a_value_over_a_rule() {
    struct Ones;
    impl Host for Ones {
        fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
            (call.argument(0) == 1.into()).then(|| "called".into())
        }
    }
    let mut environment = Environment::new();
    let rule = molang::parse("this + q.missing").unwrap();
    environment
        .declare(
            "q.x",
            Declaration::any().with_default_rule(rule).with_function(FunctionId::new(0)),
        )
        .unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let programs = ["q.x(1)", "q.x(2)", "q.x(3)"].map(|text| compiler.compile(text).unwrap());
    let mut state = compiler.state();
    state.set("q.x(1)", "keyed").unwrap();
    state.set("q.x(2)", "keyed").unwrap();
    assert_eq!(programs[0].eval_with(&mut state, &Ones), "called".into());
    assert_eq!(programs[1].eval_with(&mut state, &Ones), "keyed".into());
    assert_eq!(state.warnings().count(), 0, "the rule has not been needed");
    assert_eq!(programs[2].eval_with(&mut state, &Ones), 3.into());
    state.set("q.x", "stored").unwrap();
    assert_eq!(programs[2].eval_with(&mut state, &Ones), "stored".into());
}

#[test]
fn a_resource_part_outputs_an_id() {
    let (mut compiler, mut state) = fresh();
    compiler
        .set_array("array.skins", ["texture.red", "texture.blue"].map(Value::resource))
        .unwrap();
    let choice = molang::parse("Array.Skins[q.variant]").unwrap();
    let program = compiler.compile_parts(&[Part::Resource(&choice)]).unwrap();
    state.set("q.variant", 3).unwrap();
    let mut outputs = [0.0];
    program.run(&mut state, &mut outputs);
    assert_eq!(outputs, [compiler.resource_id("Texture.Blue") as f32]);
}

#[test]
fn a_program_knows_what_it_reads_and_whether_it_is_pure() {
    let mut environment = Environment::new();
    environment.declare("q.name", Declaration::any()).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let [name, key] = ["q.name", "q.position(1)"].map(|name| compiler.slot(name).unwrap());
    let cases = [
        ("q.name + 1", [true, false, true]),
        ("q.name == 'rex'", [true, false, true]),
        ("q.position(v.axis)", [false, true, true]),
        ("t.a = 1; return q.position(2);", [false, false, true]),
        ("v.a = 1;", [false, false, false]),
        ("math.random(0, 1)", [false, false, false]),
    ];
    for (text, expected) in cases {
        let program = compiler.compile(text).unwrap();
        assert_eq!(
            [program.reads(name), program.reads(key), program.is_pure()],
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_function_that_nothing_answers_warns() {
    let warnings = |text: &str, supplied: Option<&str>, host: &dyn molang::Host| {
        let mut environment = Environment::new();
        let mood = Declaration::number().with_default(3).with_function(FunctionId::new(0));
        environment.declare("q.mood", mood).unwrap();
        let mut compiler = Compiler::with_environment(environment);
        let (program, mut state) = (compiler.compile(text).unwrap(), compiler.state());
        if let Some(name) = supplied {
            state.set(name, 3).unwrap();
        }
        assert_eq!(program.eval_with(&mut state, host), 3.into());
        Vec::from_iter(state.warnings().map(|warning| (warning.kind(), warning.name().to_owned())))
    };
    let no_host = [(molang::WarningKind::NoHost, "query.mood".to_owned())];
    assert_eq!(warnings("q.mood", None, &()), no_host);
    assert_eq!(warnings("q.mood(1)", Some("q.mood(2)"), &()), no_host);

    assert_eq!(warnings("q.mood", None, &|_: &molang::Call<'_>| None), []);
    assert_eq!(warnings("q.mood(1)", Some("q.mood"), &()), []);
    assert_eq!(warnings("q.mood(1)", Some("q.mood(1)"), &()), []);
    assert_eq!(warnings("q.mood(v.key ?? 1)", Some("q.mood(1)"), &()), []);
    assert_eq!(warnings("(v.never ?? 0) ? q.mood : 3", None, &()), []);
}

#[test]
fn a_default_costs_no_instruction_where_it_cannot_change_the_result() {
    let length = |declaration: Declaration, text: &str| {
        let mut environment = Environment::new();
        environment.declare("q.a", declaration).unwrap();
        let expression = molang::parse(text).unwrap();
        let mut compiler = Compiler::with_environment(environment);
        let program = compiler.compile_parts(&[molang::Part::Number(&expression)]).unwrap();
        format!("{program:?}").lines().count()
    };
    assert_eq!(length(Declaration::string().with_default("none"), "q.a == 'roar'"), 1);
    assert_eq!(length(Declaration::string(), "q.a == 'roar'"), 1);
    assert_eq!(length(Declaration::any().with_default(2), "q.a * 3"), 1);
}
