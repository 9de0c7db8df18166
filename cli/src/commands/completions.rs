//! `blockrig completions`.

use std::io::{self, Write};

use clap::{Args, Command};
use clap_complete::Shell;

use crate::failure::Failure;

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  source <(blockrig completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self, mut program: Command) -> Result<(), Failure> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "blockrig", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
