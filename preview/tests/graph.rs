//! State diagrams. The expectations are model-labelled.

use blockrig::{Controller, Source};
use blockrig_preview::graph::StateDiagram;
use serde_json::{Value, json};

fn diagram(controller: Value) -> String {
    let file = json!({"animation_controllers": {"controller.animation.a": controller}});
    let all = Controller::parse_all(&Source::from_bytes("a.json", file.to_string().into_bytes()))
        .unwrap();
    StateDiagram::new(all.values().next().unwrap()).to_string()
}

#[test]
fn shows_states_fades_and_conditions_in_order() {
    let text = diagram(json!({"initial_state": "walk", "states": {
        "idle": {"transitions": [{"walk": "q.is_moving &&\n v.x >= 2"}]},
        "walk": {"animations": ["legs", {"bob": "q.ground_speed * 2"}], "blend_transition": 0.25,
                 "transitions": [{"idle": "!q.is_moving"}, {"idle": "v.x<1"}]}}}));
    let expected = "stateDiagram-v2
    %% controller.animation.a
    s0 : idle
    s1 : walk
    s1 : plays legs
    s1 : plays bob × q.ground_speed * 2
    s1 : fades out in 0.25 s
    [*] --> s1
    s0 --> s1 : q.is_moving && v.x >= 2
    s1 --> s0 : (1) !q.is_moving
    s1 --> s0 : (2) v.x#60;1
";
    assert_eq!(text, expected);
}

#[test]
fn hostile_names_stay_text() {
    for (name, label) in [
        ("<b a=\"1\">&lt;", "#60;b a=#34;1#34;#62;#38;lt#59;"),
        ("%%{init: {}}%%", "#37;#37;#123;init#58; #123;#125;#125;#37;#37;"),
        ("a\n[*] --> b", "a #91;#42;#93; --#62; b"),
        ("Direction LR", "Direction#32;LR"),
        ("\u{1b}c\u{202e}", "#92;u#123;1b#125;c#92;u#123;202e#125;"),
        ("_a_b_ `c` $$d #35;", "#95;a_b#95; #96;c#96; #36;#36;d #35;35#59;"),
        ("1. www.a", "1#46; www#46;a"),
        ("> a", "#62; a"),
        (" ", "#34;#34;"),
        (&"é".repeat(999), &("é".repeat(160) + "…")),
    ] {
        let text =
            diagram(json!({"initial_state": name, "states": {name: {"animations": [name]}}}));
        let lines: Vec<_> = text.lines().skip(2).map(str::trim).collect();
        assert_eq!(lines, [&format!("s0 : {label}"), &format!("s0 : plays {label}"), "[*] --> s0"]);
    }
}
