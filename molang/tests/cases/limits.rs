//! No text overflows the stack, panics, or spoils a compiler.

use molang::syntax::{MAX_ARGUMENTS, MAX_DEPTH, MAX_LENGTH, MAX_SEGMENTS, Style};
use molang::{Compiler, Environment, ErrorKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{fresh, hostile, run};

/// What goes before and after `v.x`, once for each level.
const NESTINGS: [(&str, &str); 22] = [
    ("(", ")"),
    ("{", "}"),
    ("(1+", ")"),
    ("", "+v.x"),
    ("", "/v.x"),
    ("v.x/(", ")"),
    ("-", ""),
    ("!", ""),
    ("v.x?1:", ""),
    ("v.x?", ":1"),
    ("v.x?{", ";}"),
    ("v.x&&(", ")"),
    ("", "??v.x"),
    ("v.y??(", ")"),
    ("", "->v.x"),
    ("v.a.b=(", ")"),
    ("return (", ")"),
    ("math.abs(", ")"),
    ("q.f(1,2,3,", ").x"),
    ("array.a[", "]"),
    ("loop(1,", ")"),
    ("for_each(t.x,v.x,", ")"),
];

fn outcome(text: &str) -> Result<f32, ErrorKind> {
    let (program, mut state) = molang::compile(text).map_err(|error| error.kind())?;
    program.run(&mut state.fresh::<64>(), &mut []);
    Ok(program.eval(&mut state).to_number())
}

#[test]
fn depth_compiles_or_is_refused_on_a_small_stack() {
    let check = || {
        for (open, close) in NESTINGS {
            let nested =
                |depth| outcome(&format!("{}v.x{}", open.repeat(depth), close.repeat(depth)));
            assert!(nested(128).is_ok(), "{open}{close}");
            for depth in [MAX_DEPTH / 2 - 1, MAX_DEPTH - 1] {
                assert!(matches!(nested(depth), Ok(_) | Err(ErrorKind::Limit)), "{open}{close}");
            }
            for depth in [MAX_DEPTH + 1, 14_000] {
                assert_eq!(nested(depth), Err(ErrorKind::Limit), "{open}{close}");
            }
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn the_deepest_trees_are_printed_and_rewritten_on_a_small_stack() {
    let check = || {
        for (open, close) in NESTINGS {
            let nested =
                |depth| molang::parse(&format!("{}v.x{}", open.repeat(depth), close.repeat(depth)));
            let depths = [MAX_DEPTH - 1, MAX_DEPTH / 2 - 1];
            let deepest = depths.into_iter().find_map(|depth| nested(depth).ok()).unwrap();
            for style in [Style::Tidy, Style::Minified] {
                assert_eq!(molang::parse(&deepest.print(style)).as_ref(), Ok(&deepest));
            }
            let renamed = deepest.rename("v.x", "v.z").unwrap();
            assert!(renamed.reads().contains("variable.z") && renamed != deepest);
            let doubled = deepest.replace([(deepest.ids().next().unwrap(), &deepest)]);
            assert_eq!(doubled.is_ok(), (open, close) == ("(", ")"), "{open}{close}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn each_limit_is_exact() {
    let check = |limit: usize, text: &dyn Fn(usize) -> String| {
        assert!(outcome(&text(limit)).is_ok());
        assert_eq!(outcome(&text(limit + 1)), Err(ErrorKind::Limit));
    };
    check(MAX_LENGTH, &|length| " ".repeat(length));
    check(MAX_DEPTH, &|terms| vec!["1"; terms].join("+"));
    check(MAX_ARGUMENTS, &|count| format!("q.count({})", vec!["1"; count].join(",")));
    check(MAX_SEGMENTS, &|count| format!("v{} = 1;", ".a".repeat(count)));
}

#[test]
fn the_longest_texts_compile_and_end() {
    for (name, text) in hostile::texts() {
        let (program, mut state) =
            molang::compile(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
        state.set_budget(20_000);
        assert_eq!(program.eval(&mut state).to_number(), 0.0, "{name}");
    }
}

#[test]
fn a_text_with_too_many_names_leaves_the_compiler_usable() {
    let (mut compiler, mut state) = fresh();
    run(&mut compiler, &mut state, "v.kept = q.a(1) + 2;");
    let text = hostile::filled("t.aaaa; q.a('key');", |word| format!("v.{word};"), "");
    assert_eq!(compiler.compile(&text).unwrap_err().kind(), ErrorKind::Limit);
    state.set("q.a('key')", 3).unwrap();
    assert_eq!(run(&mut compiler, &mut state, "t.aaaa + v.aaaa + v.kept * q.a('key')"), 6.into());
}

fn soup() -> impl Strategy<Value = String> {
    let words = "( ) ( ) { } [ ] , ; ; ? : ?? = -> + - * / ! < == && || 1 2.5 1e39 'a' ' é . .x v.a v.a.b t.a \
        q.f q.log c.a this return loop for_each break continue math.sin math.pi array.a texture.a";
    let word = prop::sample::select(words.split_whitespace().collect::<Vec<_>>());
    prop::collection::vec(word, 0..9).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases.max(5000),
        ..Default::default()
    })]

    #[test]
    fn any_text_gives_a_finite_value_or_an_error_within_it(
        text in prop_oneof![4 => soup(), 1 => any::<String>()],
        version in prop::sample::select(vec!["1.16.0", "1.21.0"]),
    ) {
        let environment = Environment::new().with_engine_version(version.parse().unwrap());
        let mut compiler = Compiler::with_environment(environment);
        match compiler.compile(&text) {
            Ok(program) => prop_assert!(program.eval(&mut compiler.state()).to_number().is_finite()),
            Err(error) => prop_assert!(text.get(error.span()).is_some() && error.to_string().contains('^')),
        }
        // The same text as a name.
        prop_assert!(compiler.state().set(&text, 1).is_ok() || compiler.slot(&text).is_err());
    }
}
