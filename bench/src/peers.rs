//! The JavaScript peers, in one Node process that lasts for the whole run.

use std::cell::RefCell;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const STOPPED: &str = "the peers have stopped";

/// The peers are installed and started on first use, so a key that has none needs no Node.js.
#[derive(Default)]
pub struct Peers(RefCell<Option<Node>>);

struct Node {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peers {
    /// Sends a command of `peers/main.js`, and waits for its answer.
    pub fn ask<T: DeserializeOwned>(&self, command: &str, argument: impl Serialize) -> Result<T> {
        let mut node = self.0.borrow_mut();
        let Node { process, answers } = match &mut *node {
            Some(node) => node,
            unstarted => unstarted.insert(Node::start()?),
        };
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

impl Node {
    fn start() -> Result<Self> {
        let folder = Path::new(FOLDER);
        install(folder)?;
        let mut process = Command::new("node")
            .arg(folder.join("main.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start `node`, which runs the peers")?;
        let answers = BufReader::new(process.stdout.take().context(STOPPED)?);
        Ok(Self { process, answers })
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

/// Installs the versions in the lock file, unless they are installed already.
fn install(folder: &Path) -> Result<()> {
    let lock = fs::read(folder.join("package-lock.json")).context("cannot read the peers' lock")?;
    let installed = folder.join("node_modules/.installed-lock.json");
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    // Standard output is kept for the results.
    let status = Command::new(NPM).arg("ci").current_dir(folder).stdout(io::stderr()).status();
    let status = status.context("cannot start `npm`, which installs the peers")?;
    ensure!(status.success(), "`npm ci` failed with {status}");
    fs::write(&installed, lock).with_context(|| format!("cannot write {}", installed.display()))
}
