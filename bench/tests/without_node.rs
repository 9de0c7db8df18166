//! The benchmark program, run where neither `node` nor `npm` can be found.

use std::process::{Command, Output};

fn bench(arguments: &[&str]) -> Output {
    let mut program = Command::new(env!("CARGO_BIN_EXE_blockrig-bench"));
    program.args(arguments).env("PATH", env!("CARGO_TARGET_TMPDIR")).output().unwrap()
}

#[test]
fn help_and_a_key_with_no_peer_run() {
    for (arguments, expected) in
        [(&["--help"][..], "--only"), (&["--only", "instance_bytes"], "bytes inline")]
    {
        let output = bench(arguments);
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains(expected), "{output:?}");
    }
}

#[test]
fn a_key_with_a_peer_says_what_is_missing() {
    let output = bench(&["--only", "animator_vs_three"]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot start `n"), "{output:?}");
}
