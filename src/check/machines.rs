//! States that cannot be reached, and transitions that can never fire.

use bedrock_controller::{Controller, State};
use bedrock_json::{Diagnostics, quoted};
use molang::syntax::Kind;
use molang::{Compiler, Environment, Expression, Part, Rules};
use rustc_hash::FxHashSet;

use crate::codes::{DEAD_TRANSITION, UNREACHABLE_STATE};

/// What is known of a condition before it runs.
#[derive(Clone, Copy, PartialEq)]
enum Truth {
    Always,
    Never,
    /// It depends on queries or variables, but has no side effect and is not random.
    Pure,
    Impure,
}

pub(super) fn check(controller: &Controller, rules: Rules, diagnostics: &mut Diagnostics) {
    let states = controller.states();
    let mut own = Diagnostics::new();
    let targets: Vec<_> =
        states.iter().map(|state| live_targets(state, states, rules, &mut own)).collect();
    let (mut is_reached, mut next) = (vec![false; states.len()], vec![controller.initial_state()]);
    while let Some(state) = next.pop() {
        if !std::mem::replace(&mut is_reached[state], true) {
            next.extend(&targets[state]);
        }
    }
    for (state, _) in states.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        let [name, initial] =
            [state, &states[controller.initial_state()]].map(|state| quoted(state.name()));
        let warning = state.place().diagnostic(
            UNREACHABLE_STATE,
            format!("the state {name} cannot be reached from {initial}"),
        );
        own.push(warning.with_hint("add a transition to it, or delete it"));
    }
    diagnostics
        .extend(own.into_iter().map(|diagnostic| diagnostic.with_definition(controller.name())));
}

/// The states that the transitions which can fire lead to. The others are reported.
fn live_targets(
    state: &State,
    states: &[State],
    rules: Rules,
    diagnostics: &mut Diagnostics,
) -> Vec<usize> {
    let mut targets = Vec::new();
    let mut tried = FxHashSet::default();
    let mut is_blocked = false;
    for transition in state.transitions() {
        let condition = transition.condition();
        let truth = truth(condition.expression(), rules);
        if truth == Truth::Impure {
            tried.clear();
        }
        let why = match truth {
            _ if is_blocked => "an earlier one always holds",
            Truth::Never => "its condition is always false",
            Truth::Pure if !tried.insert(condition.expression().text().trim()) => {
                "an earlier one has the same condition"
            }
            _ => {
                is_blocked = truth == Truth::Always;
                targets.push(transition.target());
                continue;
            }
        };
        let [from, to] = [state, &states[transition.target()]].map(|state| quoted(state.name()));
        let warning = condition.place().diagnostic(
            DEAD_TRANSITION,
            format!("the transition from {from} to {to} never fires: {why}"),
        );
        diagnostics.push(
            warning.with_hint("transitions are tried in order, and the first that holds wins"),
        );
    }
    targets
}

fn truth(condition: &Expression, rules: Rules) -> Truth {
    let mut compiler = Compiler::with_environment(Environment::new().with_rules(rules));
    let Some(program) = compiler
        .compile_parts(&[Part::Condition(condition)])
        .ok()
        .filter(|program| program.is_pure())
    else {
        return Truth::Impure;
    };
    // In the game, `->` reads another entity.
    let looks_elsewhere = condition.nodes().any(|node| matches!(node.kind(), Kind::Arrow(..)));
    match program.constant_output() {
        Some(0.0) if !looks_elsewhere => Truth::Never,
        Some(_) if !looks_elsewhere => Truth::Always,
        _ => Truth::Pure,
    }
}
