//! The `blockrig` program: arguments and printing.

#![forbid(unsafe_code)]

mod commands;
mod failure;
mod options;
mod output;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    check, codes, completions, convert, eval, export, fmt, graph, list, play, plot, render, sample,
};
use crate::failure::{Failure, Status};
use crate::output::report::{Repeats, Reporter};

const EXAMPLES: &str = "\
Examples:
  blockrig play
  blockrig check my_addon.mcaddon --base vanilla
  blockrig render my_pack --entity minecraft:pig --walk -o pig.gif
  blockrig list my_pack
  blockrig play my_pack --entity minecraft:wolf --set q.is_sitting=1
  blockrig sample pig.animation.json --animation animation.pig.walk --time 0,0.5
  blockrig eval --set v.x=30 'math.sin(v.x)'";

/// Plays and inspects Minecraft Bedrock animations.
#[derive(Debug, Parser)]
#[command(name = "blockrig", version, after_help = EXAMPLES)]
struct Call {
    #[command(subcommand)]
    command: Command,
    /// Show every warning, not just the first few of each kind
    #[arg(long, global = true, display_order = 100)]
    all_warnings: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run an entity, and show its state changes and effects over time
    Play(play::Play),
    /// Report every problem in packs or single files
    #[command(visible_alias = "doctor")]
    Check(check::Check),
    /// Show what a pack holds, or what one entity plays and reads
    List(list::List),
    /// Show the pose of an animation file's clips at given times
    Sample(sample::Sample),
    /// Draw an entity or a clip, as a PNG or an animated GIF
    Render(render::Render),
    /// Write a textured model with its animations as a .glb file
    Export(export::Export),
    /// Write a Blockbench project as Bedrock's files
    Convert(convert::Convert),
    /// Draw the curves of a clip as an .svg file
    Plot(plot::Plot),
    /// Print a controller as a Mermaid state diagram
    Graph(graph::Graph),
    /// Evaluate Molang once
    Eval(eval::Eval),
    /// Print Molang tidy or minified, or list the names that it uses
    Fmt(fmt::Fmt),
    /// List the codes that diagnostics can have
    Codes(codes::Codes),
    /// Print a script that lets a shell complete commands and flags
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let call = Call::parse();
    let mut reporter = Reporter::new(if call.all_warnings { Repeats::All } else { Repeats::Few });
    let outcome = match call.command {
        Command::Play(play) => play.run(&mut reporter),
        Command::Check(check) => check.run(&mut reporter),
        Command::Codes(codes) => codes.run(),
        Command::Completions(completions) => completions.run(Call::command()),
        Command::List(list) => list.run(&mut reporter),
        Command::Sample(sample) => sample.run(&mut reporter),
        Command::Render(render) => render.run(&mut reporter),
        Command::Export(export) => export.run(&mut reporter),
        Command::Convert(convert) => convert.run(&mut reporter),
        Command::Plot(plot) => plot.run(&mut reporter),
        Command::Graph(graph) => graph.run(&mut reporter),
        Command::Eval(eval) => eval.run(&mut reporter),
        Command::Fmt(fmt) => fmt.run(&mut reporter),
    };
    let status = match outcome {
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => reporter.status(),
        Err(failure) => {
            let cause = failure.into_diagnostic();
            reporter.report([&cause]);
            Status::after(&cause)
        }
        Ok(()) => reporter.status(),
    };
    ExitCode::from(status as u8)
}
