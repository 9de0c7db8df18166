//! Printing, comparing, listing names and rewriting. The expectations are model-labelled.

use std::collections::HashSet;

use molang::syntax::{Kind, MAX_LENGTH, Style};
use molang::{Dialect, EngineVersion, Environment, ErrorKind, Expression, parse};

use crate::hostile;

#[track_caller]
fn check(environment: &Environment, cases: &[(&str, &str)]) {
    for (text, minified) in cases {
        assert_eq!(environment.parse(text).unwrap().print(Style::Minified), *minified, "{text}");
    }
}

#[test]
fn only_needed_brackets_stay() {
    let cases = [
        ("((1 + 2)) + (3 + 4)", "1+2+(3+4)"),
        ("(1 * 2) / 3 + 1 * (2 / 3)", "(1*2)/3+1*2/3"),
        ("1 - (-2) - (!3)", "1--2-!3"),
        ("(1 ? 2 : 3) ? (4 ? 5 : 6) : (7 ? 8 : 9)", "(1?2:3)?4?5:6:7?8:9"),
        ("1 ? (2 ? 3) : 4", "1?(2?3):4"),
        ("1 ? (2 ? 3 : 4)", "1?2?3:4"),
        ("(v.a ?? (1 ? 2 : 3)) ?? (v.b ?? 4)", "v.a??1?2:3??(v.b??4)"),
        ("v.a = (v.b = (v.c ?? 1));", "v.a=(v.b=v.c??1);"),
        ("-(c.e->v.x) + ((-1)->v.y)", "-c.e->v.x+(-1)->v.y"),
    ];
    check(&Environment::new(), &cases);
    let old = [
        ("(1 ? 2 : 3) ? 4 : (5 ? 6 : 7)", "1?2:3?4:(5?6:7)"),
        ("(1 == 2) > (3 >= 4)", "1==2>3>=4"),
    ];
    check(&Environment::new().with_engine_version(EngineVersion::new(1, 16, 0)), &old);
}

#[test]
fn the_form_that_the_game_needs_stays() {
    let cases = [
        ("-(-v.a)", "-(-v.a)"),
        ("v.c ? (v.a = 1) : { v.a = 2; };", "v.c?(v.a=1):{v.a=2;};"),
        ("loop(2, { v.a = 1;; }); return (v.a);", "loop(2,{v.a=1;});return v.a;"),
        ("loop(2, (v.a = 1; break;));", "loop(2,{v.a=1;break;});"),
        ("return (1 + 2) * 3;", "return(1+2)*3;"),
        ("t.a = 2; t.a", "t.a=2;t.a"),
        ("{ 1 }", "{1}"),
        (" ", ""),
        ("q.a() + q.a", "q.a()+q.a"),
    ];
    check(&Environment::new(), &cases);
}

#[test]
fn numbers_and_strings_keep_their_values() {
    let text = "q.f(0.50f, .5, 007, 4e2, 1E-10, 3e38, 1e99, True, 0.1000000015, ' A  b ')";
    let tidy = "query.f(0.5, 0.5, 7, 400, 1e-10, 3e38, 1e99, true, 0.1, ' A  b ')";
    assert_eq!(parse(text).unwrap().print(Style::Tidy), tidy);
    check(&Environment::new(), &[(text, "q.f(0.5,.5,7,400,1e-10,3e38,1e99,1,0.1,' A  b ')")]);
}

#[test]
fn a_dialect_keeps_its_own_grammar() {
    let cases = [
        ("(Speed * 2) / (3 ^ 2) % (1 * 2)", "speed*2/3^2%(1*2)"),
        ("-(2 ^ 2) + (-2) ^ (1 ^ 3)", "-(2^2)+-2^(1^3)"),
        ("v.a = 1; v.a ;", "v.a=1;v.a;"),
        ("1 ;", "1;"),
        ("{ 1; }", "{1;}"),
    ];
    let gecko = Environment::new().with_dialect(Dialect::GeckoLib);
    check(&gecko, &cases);
    assert_eq!(format!("{:#?}", gecko.parse("1 ;").unwrap()), "Block `1`\n  Number `1`");
}

#[test]
fn trees_are_equal_whatever_their_spelling() {
    let alike = ["Q.A + (1.0)", "query.a+true"].map(|text| parse(text).unwrap());
    assert_eq!(HashSet::from(alike).len(), 1);
    assert_eq!(Expression::from(-2.0), parse("-(2)").unwrap());
    let texts = "1 1; {1} 1.0000001 'a' 'A' v.a t.a v.b q.a q.a() q.a().x q.a().y 1+2 1-2 2+1 -1 +1 \
        1?2 1?2:3 1;2 1;2; q.a(q.a(1),2) q.a(q.a(1,2))";
    let trees = Vec::from_iter(texts.split_whitespace().map(|text| parse(text).unwrap()));
    for tree in &trees {
        assert_eq!(trees.iter().filter(|other| *other == tree).count(), 1, "{tree}");
    }
}

#[test]
fn names_are_listed_wherever_they_stand() {
    let text = "0 ? { V.Dead = C.Slot; }; for_each(v.each, q.all_of(v.p.x).list, { t.a = this; });
        return c.owner->v.far + math.pi + ysm.Yaw + (array.a[v.p.x] == texture.b);";
    let expression = Environment::new().with_dialect(Dialect::YesSteveModel).parse(text).unwrap();
    let reads = "context.owner context.slot query.all_of variable.far variable.p.x ysm.yaw";
    assert!(expression.reads().iter().eq(reads.split(' ')), "{:?}", expression.reads());
    assert!(expression.writes().iter().eq(["variable.dead", "variable.each"]));
}

#[test]
fn a_name_has_a_span_of_its_own() {
    let expression = parse("( (V.Size) * Q.f( (1) ) )").unwrap();
    let text = |span: molang::syntax::Span| &expression.text()[span.range()];
    let names = expression.nodes().filter_map(|node| node.kind().name());
    assert_eq!(Vec::from_iter(names.map(|name| text(name.span()))), ["V.Size", "Q.f"]);
    let inner = Vec::from_iter(expression.ids().map(|id| text(expression.inner_span(id))));
    assert_eq!(inner, ["V.Size", "1", "Q.f( (1) )", "(V.Size) * Q.f( (1) )"]);
}

#[test]
fn renaming_keeps_the_layout_and_checks_the_result() {
    let expression = parse("v.a.x  = q.a(V.A) + v.ab + t.a + c.e->v.a; return 'v.a';").unwrap();
    let rename =
        |from, to| expression.rename(from, to).map(|own| own.to_string()).map_err(|e| e.kind());
    assert_eq!(
        rename("variable.a", "v.B").unwrap(),
        "v.B.x  = q.a(v.B) + v.ab + t.a + c.e->v.B; return 'v.a';"
    );
    assert_eq!(rename("q.a", "q.b").unwrap(), expression.text().replace("q.a", "q.b"));
    assert_eq!(rename("v.a.x", "t.y").unwrap(), expression.text().replace("v.a.x", "t.y"));
    assert_eq!(rename("v.none", "v.b").unwrap(), expression.text());
    assert_eq!(rename("v.a", "q.b"), Err(ErrorKind::Misuse));
    assert_eq!(rename("v.a", "v.b + 1"), Err(ErrorKind::Misuse));
    assert_eq!(rename("a", "v.b"), Err(ErrorKind::UnknownName));
}

#[test]
fn a_replacement_keeps_its_grouping_or_is_refused() {
    let expression = parse("return(v.a) * -v.a;").unwrap();
    let names = || expression.ids().filter(|&id| matches!(expression[id].kind(), Kind::Name(_)));
    let replace = |text| {
        let with = parse(text).unwrap();
        expression
            .replace(names().map(|id| (id, &with)))
            .map(|own| own.to_string())
            .map_err(|e| e.kind())
    };
    assert_eq!(replace("1").unwrap(), "return 1 * -1;");
    assert_eq!(replace("-1").unwrap(), "return (-1) * -(-1);");
    assert_eq!(replace("t.b=1;2").unwrap(), "return { temp.b = 1; 2 } * -{ temp.b = 1; 2 };");
    assert_eq!(replace("'text'"), Err(ErrorKind::Misuse));

    let one = Expression::from(1.0);
    let nested = expression.replace(expression.ids().map(|id| (id, &one)));
    assert_eq!(nested.unwrap_err().kind(), ErrorKind::Misuse);
    let foreign = one.replace([(expression.root(), &one)]);
    assert_eq!(foreign.unwrap_err().kind(), ErrorKind::ForeignHandle);
}

#[test]
fn the_longest_texts_print_to_what_can_be_parsed() {
    let long = parse(&hostile::filled("", |_| "v.a=1;".into(), "")).unwrap();
    assert_eq!(long.print(Style::Tidy), long.text());
    assert_eq!(long.rename("v.a", "v.longer").unwrap_err().kind(), ErrorKind::Limit);
    let huge = parse(&format!("'{}'", "a".repeat(MAX_LENGTH - 2))).unwrap();
    let numbers = long.ids().filter(|&id| matches!(long[id].kind(), Kind::Number(_)));
    assert_eq!(long.replace(numbers.map(|id| (id, &huge))).unwrap_err().kind(), ErrorKind::Limit);
}
