//! The program, called as a user calls it. The expectations are model-labelled.

mod actors;
mod authors;
mod check;
mod convert;
mod eval;
mod exports;
mod fmt;
mod packs;
mod render;
mod sample;
mod servers;

use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A scratch folder that the program runs in.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockrig"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        outcome(&mut self.command(arguments))
    }
}

fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().unwrap();
    Outcome { status, out: text(output.stdout), err: text(output.stderr) }
}

fn run(arguments: &str) -> Outcome {
    Folder::with(&[]).run(arguments)
}

fn quietly(out: &str) -> Outcome {
    Outcome { status: 0, out: out.into(), err: String::new() }
}

impl Outcome {
    #[track_caller]
    fn assert_says(&self, status: i32, words: &str) {
        assert!(self.status == status && self.err.contains(words), "{words}: {self:#?}");
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    for (arguments, words) in [
        ("list", "<PACK>"),
        ("list nowhere", "cannot read `nowhere`"),
        ("play --base nowhere", "cannot read `nowhere`"),
        ("play --scenario nowhere", "cannot read `nowhere`"),
        ("play --entity triceratops", "did you mean `demo:triceratops`?"),
        ("play --set is_movng=1", "`is_moving`"),
        ("play --dt -1", "not negative"),
        ("play --namespace math", "is taken"),
        ("sample a.json --time 0,nan", "expected seconds"),
        ("eval --set v.x 1", "expected NAME=VALUE"),
        ("eval --set v.x=1e39 1", "too large"),
        ("eval --set t.x=1 1", "not a name that the host can set"),
        ("eval --set health=full 1", "holds only numbers"),
        ("play --set health=full", "holds only numbers"),
        ("eval --set array.a=1 1", "takes a JSON array"),
    ] {
        let outcome = run(arguments);
        outcome.assert_says(2, words);
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("play --json --frames 4000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn no_color_beats_forced_colour() {
    let folder = Folder::with(&[]);
    for arguments in ["play --frames 1", "eval ("] {
        let is_coloured = |no_color| {
            let variables = [("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)];
            let Outcome { out, err, .. } = outcome(folder.command(arguments).envs(variables));
            (out + &err).contains('\x1b')
        };
        assert_eq!((is_coloured(""), is_coloured("1")), (true, false), "{arguments}");
    }
}
