//! Whole-system benchmarks beside peer runtimes.

mod expressions;
mod heap;
mod instruction_set;
mod key;
mod peers;
mod report;
mod three;
mod workloads;

use std::path::{Path, PathBuf};

use anyhow::Result;
use blockrig::Pack;
use clap::{Parser, ValueEnum};

use crate::key::Key;
use crate::peers::Peers;
use crate::report::Report;

const NPM_PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/blockrig/dist");

/// Times blockrig beside its peers, after checking that their results agree.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// The resource pack that the workloads come from [default: the demo pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// End with a line of JSON: one object of the keys
    #[arg(long)]
    json: bool,
    /// Measure these keys alone
    #[arg(long, value_name = "KEY,..", value_delimiter = ',')]
    only: Vec<Key>,
}

/// What every workload is given.
struct Bench {
    pack: Pack,
    peers: Peers,
    report: Report,
}

fn main() -> Result<()> {
    let Options { pack, json, only } = Options::parse();
    let pack = pack.map_or_else(|| Ok(blockrig::demo::pack()), Pack::open)?;
    let has_package = Path::new(NPM_PACKAGE).exists();
    if only.is_empty() && !has_package {
        eprintln!("the wasm keys are left out until `npm ci && npm run build` has run in web/");
    }
    let all = Key::value_variants().iter().copied();
    let usual = all.filter(|key| has_package || !key.needs_npm_package());
    let keys = if only.is_empty() { usual.collect() } else { only };
    let mut bench = Bench { pack, peers: Peers::default(), report: Report::new(keys) };
    for (keys, run) in workloads::ALL {
        if keys.iter().any(|&key| bench.report.wants(key)) {
            run(&mut bench)?;
        }
    }
    print!("{}", bench.report);
    if json {
        println!("{}", bench.report.to_json());
    }
    Ok(())
}
