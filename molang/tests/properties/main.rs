//! Holds folding, bytecode and lanes to a tree walker, bit for bit, on generated programs.
//!
//! For a long run: `PROPTEST_CASES=200000 cargo test --release -p molang --test properties`.

mod functions;
mod generate;
mod members;
mod modules;
mod printing;
mod saving;
mod walker;
mod world;

use molang::Lanes;
use molang::internal::simd_levels;
use molang::{Compiler, DEFAULT_BUDGET, Expression, Part, Program, State, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::generate::{INPUTS, Role, Script, Setup, script, setup};
use crate::walker::Walker;
use crate::world::{Noise, Outcome, Val, Witness, exact};

/// The second round starts from the variables, heap and registers that the first leaves.
const ROUNDS: usize = 2;
/// What every output holds beforehand, for `this` to read.
const HELD: f32 = 6.5;

/// Old versions divide differently by a constant and by a variable.
const NEWEST: &str = "1.21.0";
const ALL_VERSIONS: &str = "1.21.0 1.21.0 1.21.0 1.19.50 1.18.0 1.16.0";

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence,
        max_shrink_iters: 20_000,
        ..Default::default()
    }
}

/// The texts of each part: two for `FirstTrue`, else one.
fn parts<'a, T>(roles: &[Role], texts: &'a [T]) -> Vec<(Role, &'a [T])> {
    let count = |role| if let Role::FirstTrue = role { 2 } else { 1 };
    let part = |(at, &role)| (role, &texts[at..texts.len().min(at + count(role))]);
    roles.iter().enumerate().map(part).collect()
}

fn as_result(value: Val) -> Val {
    match value {
        Value::Struct(_) => 0.into(),
        Value::Number(number) if !number.is_finite() => 0.into(),
        other => other,
    }
}

/// The outputs of one part, or `None` if the budget runs out.
fn walk_part(walker: &mut Walker, role: Role, trees: &[Expression]) -> Option<Vec<Val>> {
    match role {
        Role::Number => {
            Some(vec![as_result(walker.evaluate(&trees[0], HELD.into())?).to_number().into()])
        }
        Role::Effect => walker.evaluate(&trees[0], 0.into()).map(|_| vec![]),
        Role::Condition | Role::FirstTrue => {
            for (position, tree) in (1..).zip(trees) {
                if as_result(walker.evaluate(tree, 0.into())?).is_true() {
                    return Some(vec![position.into()]);
                }
            }
            Some(vec![0.into()])
        }
    }
}

fn walk(script: &Script, setup: &Setup) -> (Outcome, Noise) {
    let environment = world::environment(script.version, script.rules);
    let trees: Vec<_> = script.texts.iter().map(|text| environment.parse(text).unwrap()).collect();
    let mut walker = Walker::new(setup, script.rules);
    walker.evaluate(&environment.parse(&setup.prelude()).unwrap(), 0.into());
    let this = walker.stored.get("this").cloned().unwrap_or_default();
    let mut results = Vec::new();
    let mut run = |outputs: usize, body: &dyn Fn(&mut Walker) -> Option<Vec<Val>>| {
        walker.budget = script.budget;
        results.extend(body(&mut walker).unwrap_or_else(|| {
            walker.warnings.insert(String::new());
            vec![0.into(); outputs]
        }));
    };
    for _ in 0..ROUNDS {
        if let Some(roles) = &script.roles {
            run(roles.iter().filter(|role| !matches!(role, Role::Effect)).count(), &|walker| {
                let outputs = parts(roles, &trees)
                    .into_iter()
                    .map(|(role, trees)| walk_part(walker, role, trees));
                outputs.collect::<Option<Vec<_>>>().map(|outputs| outputs.concat())
            });
        } else {
            for tree in &trees {
                run(1, &|walker| Some(vec![as_result(walker.evaluate(tree, this.clone())?)]));
            }
        }
    }
    let variables = walker
        .stored
        .keys()
        .map(String::as_str)
        .chain(["v.d"])
        .filter_map(|name| Some((name.strip_prefix("v.")?.into(), exact(&walker.get(name)?))));
    let (variables, next_draw) = (variables.collect(), walker.draw());
    let outcome = Outcome {
        results: results.iter().map(exact).collect(),
        variables,
        calls: walker.calls,
        next_draw,
    };
    (outcome, Noise { logs: walker.logs, warnings: walker.warnings })
}

/// A script, compiled, and `N` entities ready to run it.
struct Bench<const N: usize> {
    state: State<N>,
    programs: Vec<Program>,
    has_parts: bool,
    draw: Program,
}

impl<const N: usize> Bench<N> {
    /// The lanes take the setups in turn.
    fn new(script: &Script, setups: &[Setup]) -> Self {
        let mut compiler =
            Compiler::with_environment(world::environment(script.version, script.rules));
        world::arrays()
            .into_iter()
            .for_each(|(name, items)| compiler.set_array(name, items).unwrap());
        compiler.slot("v.preset").unwrap();
        compiler.slot("v.d").unwrap();
        let fill = |compiler: &Compiler| {
            let mut state = compiler.batch::<N>();
            state.set_budget(script.budget);
            for (lane, setup) in setups.iter().cycle().take(N).enumerate() {
                state.entity_mut(lane).set_seed(setup.seed).unwrap();
                for (name, value) in &setup.stored {
                    state.entity_mut(lane).set(name, value.clone()).unwrap();
                }
            }
            state
        };
        let older = script.is_state_older.then(|| fill(&compiler));
        let programs = compile(&mut compiler, script);
        let preludes: Vec<_> =
            setups.iter().map(|setup| compiler.compile(&setup.prelude()).unwrap()).collect();
        let draw = compiler.compile("math.random(0, 1)").unwrap();
        let mut state = older.unwrap_or_else(|| fill(&compiler));
        for (lane, prelude) in preludes.iter().cycle().take(N).enumerate() {
            prelude.run_with(&mut state, Lanes::only(lane), &(), &mut []);
        }
        Self { state, programs, has_parts: script.roles.is_some(), draw }
    }

    /// Whether a pass of every loop costs one unit, as the walker has it. The listing tells.
    fn has_short_loops(&self) -> bool {
        let listing: String = self.programs.iter().map(|program| format!("{program:?}")).collect();
        listing.lines().filter(|line| line.contains("Pass(")).all(|line| line.ends_with(", 1]"))
    }

    fn run(mut self, lanes: Lanes) -> ([Outcome; N], Noise) {
        let (host, state) = (Witness::default(), &mut self.state);
        let mut outcomes = [(); N].map(|()| Outcome::default());
        for program in (0..ROUNDS).flat_map(|_| &self.programs) {
            let mut outputs = vec![[HELD; N]; program.output_count()];
            program.run_with(state, lanes, &host, outputs.as_flattened_mut());
            assert!(outputs.as_flattened().iter().all(|output| output.is_finite()));
            for lane in (lanes & Lanes::first(N)).iter() {
                let results = &mut outcomes[lane].results;
                results.extend(outputs.iter().map(|output| exact(&output[lane].into())));
                results.extend((!self.has_parts).then(|| exact(&state.entity(lane).result())));
            }
        }
        self.draw.run(state, &mut []);
        for (lane, outcome) in outcomes.iter_mut().enumerate() {
            let entity = state.entity(lane);
            outcome.variables =
                entity.variables().map(|(name, value)| (name.into(), exact(&value))).collect();
            outcome.calls = host.calls.borrow_mut().remove(&lane).unwrap_or_default();
            outcome.next_draw = entity.result().to_number();
        }
        let warnings = state.warnings().map(|warning| warning.name().into()).collect();
        (outcomes, Noise { logs: host.logs.take(), warnings })
    }
}

fn part<'a>((role, trees): (Role, &'a [&'a Expression])) -> Part<'a> {
    match role {
        Role::Number => Part::Number(trees[0]),
        Role::Condition => Part::Condition(trees[0]),
        Role::Effect => Part::Effect(trees[0]),
        Role::FirstTrue => Part::FirstTrue(trees),
    }
}

fn compile(compiler: &mut Compiler, script: &Script) -> Vec<Program> {
    let Some(roles) = &script.roles else {
        return script.texts.iter().map(|text| compiler.compile(text).unwrap()).collect();
    };
    let trees: Vec<_> =
        script.texts.iter().map(|text| compiler.environment().parse(text).unwrap()).collect();
    let trees: Vec<_> = trees.iter().collect();
    vec![
        compiler
            .compile_parts(&parts(roles, &trees).into_iter().map(part).collect::<Vec<_>>())
            .unwrap(),
    ]
}

fn alone(script: &Script, setup: &Setup, lanes: Lanes) -> (Outcome, Noise) {
    let ([outcome], noise) = Bench::<1>::new(script, std::slice::from_ref(setup)).run(lanes);
    (outcome, noise)
}

/// Runs `compiled`, and expects what the walker makes of `walked`.
fn check_against_walker(
    compiled: &Script,
    walked: &Script,
    setup: &Setup,
) -> Result<(), TestCaseError> {
    let expected = walk(walked, setup);
    let mut bench = Bench::<1>::new(compiled, std::slice::from_ref(setup));
    let (is_spent, is_comparable) = (expected.1.warnings.contains(""), bench.has_short_loops());
    if !is_comparable && !is_spent {
        bench.state.set_budget(DEFAULT_BUDGET);
    }
    let ([outcome], noise) = bench.run(Lanes::first(1));
    if is_comparable || !is_spent {
        prop_assert_eq!((outcome, noise), expected);
    } else {
        prop_assert!(noise.warnings.contains(""), "a long body costs no less than a short one");
    }
    Ok(())
}

fn check_lanes<const N: usize>(
    script: &Script,
    setups: &[Setup],
    lanes: Lanes,
) -> Result<(), TestCaseError> {
    let expect = |lanes| setups.iter().map(|setup| alone(script, setup, lanes)).collect::<Vec<_>>();
    let (ran, untouched) = (expect(Lanes::first(1)), expect(Lanes::NONE));
    let expected =
        |lane| &(if lanes.contains(lane) { &ran } else { &untouched })[lane % setups.len()];
    for level in simd_levels() {
        let mut bench = Bench::<N>::new(script, setups);
        bench.state.set_simd_level(level);
        let (outcomes, noise) = bench.run(lanes);
        for (lane, outcome) in outcomes.iter().enumerate() {
            prop_assert_eq!(outcome, &expected(lane).0, "lane {} at {:?}", lane, level);
        }
        let warnings = (0..N).flat_map(|lane| expected(lane).1.warnings.clone());
        prop_assert_eq!(noise.warnings, warnings.collect());
        prop_assert_eq!(
            noise.logs.len(),
            (0..N).map(|lane| expected(lane).1.logs.len()).sum::<usize>()
        );
    }
    Ok(())
}

fn lanes() -> impl Strategy<Value = Lanes> {
    let sparse = any::<[u64; 3]>().prop_map(|[a, b, c]| a & b & c);
    prop_oneof![Just(u64::MAX), any::<u64>(), sparse]
        .prop_map(|bits| Lanes::matching::<64>(|lane| bits >> lane & 1 == 1))
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn bytecode_agrees_with_the_walker(script in script(ALL_VERSIONS), setup in setup()) {
        check_against_walker(&script, &script, &setup)?;
    }

    #[test]
    fn literals_fold_to_what_variables_give(script in script(NEWEST), setup in setup()) {
        let mut folded = script.clone();
        for (name, literal) in INPUTS.iter().zip(setup.inputs) {
            folded.texts.iter_mut().for_each(|text| *text = text.replace(name, &format!("(1 ? {literal})")));
        }
        check_against_walker(&folded, &script, &setup)?;
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_batch_agrees_with_lone_states(script in script(ALL_VERSIONS), setups in prop::collection::vec(setup(), 1..6), lanes in lanes()) {
        check_lanes::<64>(&script, &setups, lanes)?;
    }

    #[test]
    fn an_odd_width_agrees_with_lone_states(script in script(ALL_VERSIONS), setups in prop::collection::vec(setup(), 1..6), lanes in lanes()) {
        check_lanes::<5>(&script, &setups, lanes)?;
    }
}
