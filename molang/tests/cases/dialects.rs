//! What mods add to the language, and that the game's own has none of it.

use molang::syntax::LintKind;
use molang::{Compiler, Dialect, Environment};

fn environment(dialect: Dialect) -> Environment {
    Environment::new().with_dialect(dialect)
}

/// The compiler has the plain language, since an expression brings its dialect with it.
fn value(dialect: Dialect, text: &str) -> f32 {
    let mut compiler = Compiler::new();
    let expression = environment(dialect).parse(text).unwrap();
    let program = compiler.compile_expression(&expression).unwrap();
    let mut state = compiler.state();
    for (name, number) in [("q.zero", 0), ("q.two", 2), ("q.seven", 7), ("ctrl.run", 1)] {
        state.set(name, number).unwrap();
    }
    program.eval(&mut state).to_number()
}

#[test]
fn geckolibs_operators_give_the_same_folded_and_at_run_time() {
    for (text, expected) in [
        ("TWO ^ 3", 8.0),
        ("3 * TWO ^ TWO", 12.0),
        ("8 / TWO ^ TWO", 2.0),
        ("-TWO ^ TWO", 4.0),
        ("1 - TWO ^ TWO", -3.0),
        ("TWO ^ 3 ^ TWO", 64.0),
        ("TWO ^ -1", 0.5),
        ("SEVEN % 4", 3.0),
        ("-SEVEN % 4", -3.0),
        ("TWO * SEVEN % 4", 2.0),
        ("SEVEN % 4 * TWO", 6.0),
        ("SEVEN % 4 / TWO", 1.5),
        ("1 + SEVEN % TWO", 2.0),
        ("SEVEN / ZERO", 7.0),
        ("SEVEN % ZERO", 7.0),
        ("SEVEN / -TWO", -3.5),
        ("math.mod(SEVEN, ZERO)", 0.0),
        ("1 + TWO > TWO", 1.0),
        ("v.a = SEVEN; v.a * TWO;", 14.0),
        ("math.to_deg(math.pi / TWO)", 90.0),
        ("math.to_deg(PI / TWO)", 90.0),
        ("math.to_rad(90 * TWO)", std::f32::consts::PI),
    ] {
        for [zero, two, seven] in [["0", "2", "7"], ["q.zero", "q.two", "q.seven"]] {
            let text = text.replace("ZERO", zero).replace("TWO", two).replace("SEVEN", seven);
            assert_eq!(value(Dialect::GeckoLib, &text), expected, "{text}");
        }
    }
}

#[test]
fn a_bare_word_is_a_variable_in_geckolib() {
    assert_eq!(value(Dialect::GeckoLib, "speed + 1"), 1.0);
    assert_eq!(value(Dialect::GeckoLib, "Speed = 3; v.speed * speed"), 9.0);
    let expression = environment(Dialect::GeckoLib).parse("2 * speed").unwrap();
    let lints = Vec::from_iter(expression.lints().iter().map(|lint| (lint.kind(), lint.span())));
    assert_eq!(lints, [(LintKind::BareWord, 4..9)]);
    for wrong in ["sin(1)", "qeury.x", "2 ^", "% 2"] {
        assert!(environment(Dialect::GeckoLib).parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn yes_steve_model_has_its_own_names_and_yields_its_last_statement() {
    for (text, expected) in [
        ("t.a = 6; t.a * 7;", 42.0),
        ("math.e", std::f32::consts::E),
        ("math.randomi(3, 3.5)", 3.0),
        ("math.roll(2, 1.5, 1.5)", 3.0),
        ("math.rolli(3, 2, 2)", 6.0),
        ("math.hermite(0.25)", 0.15625),
        ("ctrl.run + ysm.head_yaw + tlm.is_sitting + fn.wave(1)", 1.0),
    ] {
        assert_eq!(value(Dialect::YesSteveModel, text), expected, "{text}");
    }
}

#[test]
fn each_addition_belongs_to_its_dialects_alone() {
    use Dialect::{Bedrock, Cobblemon, GeckoLib, YesSteveModel};
    for (text, owners) in [
        ("2 ^ 2", &[GeckoLib][..]),
        ("2 % 2", &[GeckoLib]),
        ("speed", &[GeckoLib]),
        ("math.to_deg(1) + math.to_rad(1)", &[GeckoLib]),
        ("math.r2d(1) + math.d2r(1)", &[Cobblemon, GeckoLib, YesSteveModel]),
        ("math.e", &[YesSteveModel]),
        ("math.hermite(1)", &[YesSteveModel]),
        ("ysm.head_yaw", &[YesSteveModel]),
    ] {
        for dialect in [Bedrock, Cobblemon, GeckoLib, YesSteveModel] {
            let parses = environment(dialect).parse(text).is_ok();
            assert_eq!(parses, owners.contains(&dialect), "{text} in {dialect:?}");
        }
    }
    assert_eq!(value(Cobblemon, "math.r2d(math.pi)"), 180.0);
    assert_eq!(value(Cobblemon, "7 / q.zero"), 0.0);
}

#[test]
fn the_hosts_function_replaces_a_dialects() {
    let mut environment = environment(Dialect::Cobblemon);
    environment.declare_function("r2d", 2, |arguments| arguments[0] + arguments[1]).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile("math.r2d(1, 2)").unwrap();
    assert_eq!(program.eval(&mut compiler.state()).to_number(), 3.0);
}
