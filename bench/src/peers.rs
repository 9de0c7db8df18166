//! The JavaScript peers, in one Node process that lasts for the whole run.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/main.js");
const STOPPED: &str = "the peers have stopped; `cargo xtask bench` installs what they need";

pub struct Peers(RefCell<Node>);

struct Node {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peers {
    pub fn start() -> Result<Self> {
        let mut process = Command::new("node")
            .arg(SCRIPT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start `node`, which runs the peers")?;
        let answers = BufReader::new(process.stdout.take().context(STOPPED)?);
        Ok(Self(RefCell::new(Node { process, answers })))
    }

    /// Sends a command of `peers/main.js`, and waits for its answer.
    pub fn ask<T: DeserializeOwned>(&self, command: &str, argument: impl Serialize) -> Result<T> {
        let Node { process, answers } = &mut *self.0.borrow_mut();
        let request = serde_json::to_string(&(command, argument))? + "\n";
        process.stdin.as_mut().context(STOPPED)?.write_all(request.as_bytes()).context(STOPPED)?;
        let mut answer = String::new();
        ensure!(answers.read_line(&mut answer)? > 0, STOPPED);
        serde_json::from_str(&answer).with_context(|| format!("bad answer to `{command}`"))
    }

    /// Runs one pass of the workload that was loaded last, by Node's own clock.
    pub fn time(&self, pass: &str) -> Result<Duration> {
        self.ask("time", pass).map(Duration::from_nanos)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
