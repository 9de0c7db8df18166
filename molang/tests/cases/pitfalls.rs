//! Texts that other implementations have got wrong.

use molang::ErrorKind;

#[test]
fn values() {
    let cases = [
        ("-3 - -8", 5.0),
        ("MATH.Abs(-2) + Query.Anim_Time", 3.0),
        (".25 + -.5", -0.25),
        ("v.my_age = 2; return 10 - (v.my_age == 0 ? 0 : math.pow(3, v.my_age));", 1.0),
        ("t.a = q.anim_time + 1; return t.a * 3;", 6.0),
        ("t.a = q.anim_time + 1; t.a * 3;", 0.0),
        ("v.h = v.pet->q.position(1); return v.h;", 0.0),
        ("v.n = 1; v.pet->q.position(v.n = 2); return v.n;", 1.0),
        ("v.n = 1; t.a = (v.unset + {v.n = 2;}) ?? 10; return t.a + v.n;", 11.0),
        (
            "loop(3, {loop(3, {loop(3, {t.n = (t.n ?? 0) + 1; t.n == 5 ? {return t.n;};});});});",
            5.0,
        ),
        (
            "loop(2, {loop(3, {loop(3, {t.n = (t.n ?? 0) + 1; v.unset;});}) ?? 0;}); return t.n;",
            2.0,
        ),
    ];
    for (text, expected) in cases {
        let (program, mut state) = molang::compile(text).unwrap();
        state.set("q.anim_time", 1).unwrap();
        assert_eq!(program.eval(&mut state).to_number(), expected, "{text}");
    }
}

#[test]
fn errors() {
    for (text, kind, place) in [
        ("4(2 + 1)", ErrorKind::Syntax, "(2 + 1)"),
        ("-v.a = 5; return v.a;", ErrorKind::Misuse, "-v.a"),
    ] {
        let error = molang::parse(text).unwrap_err();
        assert_eq!((error.kind(), &text[error.span()]), (kind, place));
    }
}
