use crate::{Outcome, quietly, run};

#[test]
fn values_in_json() {
    for (arguments, value) in [
        ("1+2", "3"),
        ("0.1", "0.1"),
        ("-- -0", "0"),
        ("1/0", "0"),
        ("'Rex'", r#""Rex""#),
        ("Texture.Red", r#""texture.red""#),
        ("--set v.x=2 --set this=3 --set c.slot=true v.x*this+c.slot", "7"),
        ("--set is_sprinting=1 q.is_running", "1"),
        ("q.is_alive", "1"),
        ("q.health", "0"),
        ("v.gliding_speed_value+q.fuse_time*3", "-2"),
        ("--as-game 'Rex'=='rex'", "0"),
        ("--as-game --set variant=3 q.mark_variant", "0"),
        ("--as-game (v.attack_time??5)+q.fuse_time", "4"),
        ("--set q.position(1)=64 q.position(0)+q.position(1)", "64"),
        ("--set q.property('a=b')=warm q.property('a=b')", r#""warm""#),
        (r#"--set array.s=["Texture.A","b"] array.s[0]==texture.a&&array.s[1]=='b'"#, "1"),
        (r#"--set v.p={"x":4} v.p.x"#, "4"),
        ("--namespace ysm --set ysm.yaw=5 ysm.yaw", "5"),
        ("--set v.s=a\u{9b}\u{202e} v.s", r#""a\u009b\u202e""#),
    ] {
        let expected = quietly(&format!("{{\"value\":{value}}}\n"));
        assert_eq!(run(&format!("eval --json {arguments}")), expected, "{arguments}");
    }
}

#[test]
fn text_is_escaped() {
    assert_eq!(run("eval --set v.s=a\x1b[2J v.s"), quietly("'a\\u{1b}[2J'\n"));
}

#[test]
fn the_seed_decides_random_numbers() {
    let roll = |seed| run(&format!("eval --seed {seed} math.random(0,1)"));
    assert_eq!(roll(1), roll(1));
    assert_ne!(roll(1), roll(2));
}

#[test]
fn an_error_is_quoted_in_a_window_with_its_true_column() {
    let err = "\
error[bad-molang]: unknown function `math.sinn`
 --> expression:1:101
  |
1 | …1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+math.sinn(3)
  |                                          ^^^^^^^^^
  |
  = help: did you mean `math.sin`?

";
    let outcome = run(&format!("eval {}math.sinn(3)", "1+".repeat(50)));
    assert_eq!(outcome, Outcome { status: 1, out: String::new(), err: err.into() });
}

#[test]
fn doubts_are_warnings() {
    for (text, words) in [("1+1;", "warning[doubtful-molang]"), ("q.is_movin", "`is_moving`")] {
        let outcome = run(&format!("eval {text}"));
        outcome.assert_says(0, words);
        assert_eq!(outcome.out, "0\n");
    }
}

#[test]
fn a_preset_takes_numbers_as_people_type_them() {
    for (text, value) in [
        (".5", "0.5"),
        ("+1", "1"),
        ("2.", "2"),
        ("True", "1"),
        ("nan", "\"nan\""),
        ("1.2.3", "\"1.2.3\""),
    ] {
        let out = format!("{{\"value\":{value}}}\n");
        assert_eq!(run(&format!("eval --json --set v.x={text} v.x")), quietly(&out));
    }
    run("eval --set v.x=0,5 v.x").assert_says(2, "decimal point");
    run("eval --set v.x=1e999 v.x").assert_says(2, "too large");
}
