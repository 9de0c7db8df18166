//! What the public types promise, whatever the text.

use molang::syntax::{Kind, Lint};
use molang::{
    Batch, Call, Compiler, Declaration, Environment, Error, ErrorKind, Expression, FunctionId,
    Lanes, ParseVersionError, Program, State, Value, Warning,
};

use crate::{fresh, run};

#[test]
fn values_clone_and_cross_threads() {
    fn shared<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    shared::<(Environment, Declaration, Expression, Program, State, Batch, Lint, Warning)>();
    error::<Error>();
    error::<ParseVersionError>();
    let (mut compiler, mut state) = fresh();
    let thread = std::thread::spawn(move || run(&mut compiler, &mut state, "6 * 7"));
    assert_eq!(thread.join().unwrap(), 42.into());
}

#[test]
fn a_closure_answers_a_batch_with_strings_of_its_own() -> Result<(), Error> {
    let mut environment = Environment::new();
    environment.declare_namespace("game")?;
    environment.declare_function("Math.double", 1, |arguments| arguments[0] * 2.0)?;
    environment.declare("game.title", Declaration::string().with_function(FunctionId::new(0)))?;
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile("game.title(math.double(v.rank ?? 1))")?;

    let mut knights = compiler.batch::<3>();
    knights.entity_mut(1).set("v.rank", 4)?;
    let names = ["Kay", "Bors"];
    let host =
        |call: &Call<'_>| Some(format!("{} {}", names.get(call.lane())?, call.argument(0)).into());
    let titles = program.eval_batch_with(&mut knights, &host);
    assert_eq!(titles, ["Kay 2", "Bors 8", ""].map(Value::from));
    Ok(())
}

#[test]
fn a_lone_state_lists_and_unsets_its_variables() -> Result<(), Error> {
    let (mut compiler, mut state) = fresh();
    let name = String::from("Rex");
    run(&mut compiler, &mut state, "v.a = 1;");
    state.set("v.name", &name)?;
    state.unset("v.a")?;
    assert_eq!(state.variables().collect::<Vec<_>>(), [("name", "Rex".into())]);
    Ok(())
}

#[test]
fn an_array_that_does_not_fit_is_refused_and_leaves_room() {
    let (mut compiler, mut state) = fresh();
    let words = (0..70_000).map(|index| index.to_string());
    assert_eq!(compiler.set_array("words", words).unwrap_err().kind(), ErrorKind::Limit);
    compiler.set_array("Array.Words", ["a", "b"]).unwrap();
    assert_eq!(run(&mut compiler, &mut state, "array.words[1]"), "b".into());
}

#[test]
fn lanes_collect_into_a_set() {
    let lanes: Lanes = [5, 0, 64, 5, usize::MAX].into_iter().collect();
    assert_eq!(lanes.iter().collect::<Vec<_>>(), [0, 5]);
}

#[test]
fn a_tree_is_walked_and_printed_without_matching_its_kinds() -> Result<(), Error> {
    let expression: Expression = "v.a ? math.abs(-1) : 'b'".parse()?;
    let kinds: Vec<_> =
        expression.children(expression.root()).map(|id| expression[id].kind()).collect();
    assert!(matches!(kinds[..], [Kind::Name(_), Kind::Call(..), Kind::String(_)]));
    assert_eq!(expression.to_string(), "v.a ? math.abs(-1) : 'b'");
    let tree = [
        "Conditional `v.a ? math.abs(-1) : 'b'`",
        "  Name `v.a`",
        "  Call `math.abs(-1)`",
        "    Negate `-1`",
        "      Number `1`",
        "  String `'b'`",
    ];
    assert_eq!(format!("{expression:#?}"), tree.join("\n"));
    assert_eq!(format!("{:#?}", molang::parse("")?), "Block ``");
    Ok(())
}
