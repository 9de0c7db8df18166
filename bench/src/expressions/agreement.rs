//! Checks our results against those of the peers, which compute in `f64`.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::{ENTITIES, Group, Plain};
use crate::peers::Peers;

/// The tolerance is relative, or absolute for results below 1.
const TOLERANCE: f64 = 2e-3;
/// At a step, such as a `floor` or a test for 0, `f32` and `f64` may round to different sides. This
/// many entities may differ on one expression.
const MOST_STEPS: usize = ENTITIES / 32;

/// One expression's result for each entity: `None` for an error, or for what is not a number.
type Results = Vec<Option<f64>>;

/// A peer, and the way that it is given its inputs.
#[derive(Clone, Copy)]
pub enum Binding {
    Molang,
    MolangJsHandler,
    MolangJsVariables,
}

impl Binding {
    pub const ALL: [Self; 3] = [Self::Molang, Self::MolangJsHandler, Self::MolangJsVariables];

    pub fn name(self) -> &'static str {
        match self {
            Self::Molang => "molang",
            Self::MolangJsHandler => "molangjs by handler",
            Self::MolangJsVariables => "molangjs by variables",
        }
    }
}

/// The expressions that no peer rejects or miscomputes.
pub struct Agreed<'a> {
    pub kept: Vec<&'a Plain>,
    pub groups: Vec<Group>,
    /// How many of their results differ from ours by rounding at a step.
    pub steps: usize,
}

/// Keeps the expressions that the peers can run, and leaves the peers loaded with their groups.
pub fn agreed<'a>(all: &'a [Plain], peers: &Peers) -> Result<Agreed<'a>> {
    let kept = compare(&all.iter().collect::<Vec<_>>(), peers)?.kept;
    let regrouped = compare(&kept, peers)?;
    ensure!(regrouped.kept.len() == kept.len(), "regrouping the expressions changed results");
    Ok(regrouped)
}

/// Where the peers agree with each other and not with us, the fault is taken to be ours.
fn compare<'a>(all: &[&'a Plain], peers: &Peers) -> Result<Agreed<'a>> {
    ensure!(!all.is_empty(), "the pack has no plain numeric Molang that the peers can run");
    let mut groups = Group::all(all)?;
    let sent: Vec<_> = groups.iter().map(|group| &group.for_peers).collect();
    let answers: HashMap<String, Vec<Results>> = peers.ask("expressions", sent)?;
    let ours = groups.iter_mut().flat_map(|Group { separate, single, batched, .. }| {
        single.results().into_iter().zip(batched.results()).zip(separate.results())
    });
    let (mut kept, mut steps) = (Vec::new(), 0);
    for (index, (&plain, ((single, batched), separate))) in all.iter().zip(ours).enumerate() {
        ensure!(single == batched, "a batch gives other results for {:?}", plain.text);
        ensure!(single == separate, "`eval` gives other results for {:?}", plain.text);
        let ours = single.map(|number| Some(f64::from(number)));
        let answer = |binding: &Binding| answers.get(binding.name())?.get(index);
        let theirs: Option<Vec<_>> = Binding::ALL.iter().map(answer).collect();
        let theirs = theirs.context("the peers gave too few results")?;
        if theirs.iter().all(|peer| differences(theirs[0], peer) == 0) {
            let (count, text) = (differences(&ours, theirs[0]), &plain.text);
            ensure!(count <= MOST_STEPS, "the peers agree against us {count} times on {text:?}");
            steps += count;
            kept.push(plain);
        }
    }
    Ok(Agreed { kept, groups, steps })
}

fn differences(a: &[Option<f64>], b: &[Option<f64>]) -> usize {
    let is_close = |(a, b): (f64, f64)| (a - b).abs() <= TOLERANCE * b.abs().max(1.0);
    ENTITIES - a.iter().zip(b).filter(|&(&a, &b)| a.zip(b).is_some_and(is_close)).count()
}
