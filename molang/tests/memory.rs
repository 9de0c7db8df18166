//! A warm run allocates nothing, however many structs and strings come and go.

use molang::Compiler;

#[test]
fn garbage_is_reused() {
    let mut compiler = Compiler::new();
    let text = "t.p.name = q.name; t.p.at.x = v.n; v.last = t.p; v.n = (v.n ?? 0) + 1; return v.last.name == 'x';";
    let program = compiler.compile(text).unwrap();
    let slot = compiler.slot("q.name").unwrap();
    let names: Vec<_> = (10_000..30_000).map(|number| number.to_string()).collect();
    let mut state = compiler.state();
    let mut frames = |names: &[String]| {
        for name in names {
            state.write(slot, name.as_str()).unwrap();
            program.eval(&mut state);
        }
    };
    let (warm_up, rest) = names.split_at(1000);
    assert!(allocation_counter::measure(|| frames(warm_up)).bytes_max < 8192);
    assert_eq!(allocation_counter::measure(|| frames(rest)).count_total, 0);
    assert_eq!(state.get("v.last.name"), Some("29999".into()));
}
