//! The longest texts, each built to be slow in its own way. The benchmarks time them.

use molang::syntax::MAX_LENGTH;

/// A distinct short word for each number.
fn word(number: usize) -> String {
    [1, 26, 676, 17_576]
        .map(|place| char::from(b'a' + (number / place % 26) as u8))
        .iter()
        .collect()
}

/// As many statements as fit between `before` and `after`.
pub fn filled(before: &str, statement: impl Fn(&str) -> String, after: &str) -> String {
    let count = (MAX_LENGTH - before.len() - after.len()) / statement("aaaa").len();
    let statements: String = (0..count).map(|number| statement(&word(number))).collect();
    [before, &statements, after].concat()
}

pub fn texts() -> Vec<(&'static str, String)> {
    let nested = |open: &str, statement: &str, close: &str| {
        filled(&open.repeat(200), |_| statement.into(), &close.repeat(200))
    };
    let endless = |before: &str, statement: &dyn Fn(&str) -> String| {
        filled(&format!("{before} loop(1e9, {{"), statement, "});")
    };
    let deep = ".a".repeat(60);
    let doubling = "loop(10, {v.s.a = v.s; v.s.b = v.s;});";
    let members: String = (0..9000).map(|number| format!("v.s.{}=1;", word(number))).collect();
    let reversed: String =
        (0..9000).rev().map(|number| format!("v.s.{}=1;", word(number))).collect();
    vec![
        ("names", filled("", |word| format!("v.{word}=1;"), "")),
        ("strings", filled("", |word| format!("'{word}';"), "")),
        ("keys", filled("", |word| format!("q.a('{word}');"), "loop(1e9, {q.a(v.x);});")),
        ("temps", filled(&"v.x?{".repeat(200), |word| format!("t.{word}=v.y;"), &"};".repeat(200))),
        ("guards", nested("v.x?{", "v.y?{v.z=1;};", "};")),
        ("returns", nested("loop(2,{", "v.y?return 1;", "});")),
        (
            "catches",
            filled(&"loop(2,{".repeat(200), |_| "v.y;".into(), &("})".repeat(200) + "??1")),
        ),
        ("huge angles", endless("", &|_| "v.x=math.sin(v.x+3e38);".into())),
        ("remainders", endless("", &|_| "v.x=math.mod(3e38,v.x+1e-37);".into())),
        ("easings", endless("", &|_| "v.x=math.ease_in_elastic(1,2,v.x);".into())),
        ("deep structs", endless("", &|_| format!("v.s=0;v.s{deep}=1;"))),
        ("wide structs", format!("{members} loop(1e9, {{v.s=0; {reversed}}});")),
        ("garbage", filled("loop(1e9, {v.s=0; v.s.a=1;});", |word| format!("v.{word}=1;"), "")),
        ("logged structs", format!("{doubling} loop(1e9, {{q.log(v.s); q.a(v.s);}});")),
        ("dice", endless("", &|_| "v.x=math.die_roll(2e9,1,6);".into())),
    ]
}
