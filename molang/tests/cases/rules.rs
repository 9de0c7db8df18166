//! Where the game's rules differ from a mod's.

use molang::{Compiler, Declaration, Environment, ErrorKind, Rules, Value};

use crate::run;

fn compiler(rules: Rules) -> Compiler {
    Compiler::with_environment(Environment::new().with_rules(rules))
}

#[test]
fn each_set_of_rules_gives_its_own_value() {
    for (text, expected) in [
        ("q.name == 'Rex'", [1, 1, 1]),
        ("q.name == 'rex'", [1, 0, 0]),
        ("q.name != q.other", [0, 1, 1]),
        ("q.any(q.name, 'rex', 'REX')", [1, 0, 0]),
        ("Texture.Red == texture.red", [1, 1, 1]),
        ("v.Pos.X = 2; return v.pos.x;", [2, 2, 2]),
        ("q.keyed('A')", [3, 3, 3]),
        ("v.unset + 5", [5, 5, 0]),
        ("t.unset + 5", [5, 5, 0]),
        ("v.a.x = 1; return v.a.y + 5;", [5, 5, 0]),
        ("(v.unset ?? 2) + 5", [7, 7, 7]),
        ("(1 || v.unset) + q.unknown + 5", [6, 6, 6]),
        ("loop(2, { loop(2, { t.a = v.unset; }); }); return 5;", [5, 5, 0]),
    ] {
        let values = [Rules::Mod, Rules::BedrockPack, Rules::Game].map(|rules| {
            let mut compiler = compiler(rules);
            let mut state = compiler.state();
            state.set("q.name", "Rex").unwrap();
            state.set("q.other", "rEx").unwrap();
            state.set("q.keyed('a')", 3).unwrap();
            run(&mut compiler, &mut state, text)
        });
        assert_eq!(values, expected.map(Value::from), "{text}");
    }
}

#[test]
fn an_entity_is_ended_only_by_the_names_that_its_scripts_assign() {
    let mut compiler = compiler(Rules::Game);
    let text = "v.first = v.never + v.engine + c.slot + 1; v.second = v.late; v.third = 1;";
    let program = compiler.compile(text).unwrap();
    compiler.compile("v.late = 1; v.engine = 1;").unwrap();
    compiler.finish_entity(&["Engine"]);
    let mut state = compiler.state();
    // A script that comes later does not change the entity's own.
    compiler.compile("v.never = 1;").unwrap();
    program.eval(&mut state);
    assert_eq!(Vec::from_iter(state.variables()), [("first", 1.into())]);
    assert_eq!(run(&mut compiler, &mut state, "v.never + 2"), 2.into());
    assert_eq!(run(&mut compiler, &mut state, "v.late + 2"), 0.into());
}

#[test]
fn no_spelling_stands_in_for_another() {
    let spelling = |bits: u32| -> String {
        (0..7).map(|bit| if bits >> bit & 1 == 1 { 'A' } else { 'a' }).collect()
    };
    let mut compiler = compiler(Rules::BedrockPack);
    let mut state = compiler.state();
    let text: String = (0..65).map(|bits| format!("v.s = '{}';", spelling(bits))).collect();
    let program = compiler.compile("v.s0 == v.s127").unwrap();
    (0..128).for_each(|bits| _ = compiler.slot(&format!("v.s{bits}")).unwrap());
    (0..128).for_each(|bits| state.set(&format!("v.s{bits}"), spelling(bits)).unwrap());
    assert_eq!(program.eval(&mut state), 0.into());
    assert_eq!(compiler.compile(&text).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(run(&mut compiler, &mut state, "'b' == 'b'"), 1.into());
}

#[test]
fn a_default_gives_way_to_a_declaration_in_either_order() {
    let number = |value: i32| Declaration::number().with_default(value);
    let mut environment = Environment::new();
    environment.declare("q.a", number(1)).unwrap();
    for name in ["q.a", "q.b", "q.c"] {
        environment.declare_default(name, number(7)).unwrap();
    }
    environment.declare("q.b", number(2)).unwrap();
    environment.declare_default("q.c", number(3)).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let mut state = compiler.state();
    assert_eq!(run(&mut compiler, &mut state, "q.a * 100 + q.b * 10 + q.c"), 123.into());
}

#[test]
fn what_the_game_miscompiles_is_found() {
    use molang::syntax::LintKind::{CancelledTerms, LostArithmetic, MergedTerms};
    for (text, kind) in [
        ("(v.x == 1) + (v.x == 2)", MergedTerms),
        ("(1 == t.x) + (T.X == -1)", MergedTerms),
        ("(v.x == 'a') * 2 + 2 * (v.x == 'b')", MergedTerms),
        ("(v.p.x > 1) + (v.p.x > 2)", MergedTerms),
        ("math.max(v.x, 1) + math.max(v.x, 5)", MergedTerms),
        ("math.sin(math.pow(v.x, 2)) + math.sin(math.pow(v.x, 3))", MergedTerms),
        ("(v.x == 1 ? 30) + (v.x == 2 ? 30)", MergedTerms),
        ("(v.x + 1) - v.x", CancelledTerms),
        ("v.x - (v.x - 0.5)", CancelledTerms),
        ("(v.x * 2 + 1) + q.a - 2 * v.x", CancelledTerms),
        ("v.a && (1 - (v.b && v.c))", LostArithmetic),
        ("((q.b || q.c) - 1) || q.a", LostArithmetic),
    ] {
        let lints = molang::parse(&format!("v.y = {text};")).unwrap().miscompilations();
        let found = Vec::from_iter(lints.iter().map(|lint| (lint.kind(), lint.span())));
        assert_eq!(found, [(kind, 6..6 + text.len())], "{text}");
    }
    for text in [
        "(v.x == 1) + (v.a == 2)",
        "(v.x == 1) + (1 == v.x)",
        "(v.x == 1) - (v.x == 2)",
        "(v.x == 1) + (v.x == 2) * 2",
        "(q.x == 1) + (q.x == 2)",
        "(1 < v.x) + (2 < v.x)",
        "v.a + (v.x == 1) + (v.x == 2)",
        "math.pow(2, v.x) + math.pow(3, v.x)",
        "math.clamp(v.x, 0, 1) + math.clamp(v.x, 0, 2)",
        "(v.x == 1 ? 0) + (v.x == 2 ? 0)",
        "(v.x == 1 ? 3 : 3) + (v.x == 2 ? 3 : 3)",
        "v.x - v.x",
        "(v.x + 1) - (v.x + 1)",
        "(t.x + 1) - t.x",
        "v.a + v.x + 1 - v.x",
        "v.a && !(v.b && v.c)",
        "v.a && 2 * (v.b && v.c)",
        "v.a && (1 - (v.b || v.c))",
    ] {
        assert_eq!(molang::parse(text).unwrap().miscompilations(), [], "{text}");
    }
}
