//! Targets that hold entities side by side to what each gets alone.

use blockrig::molang::{Compiler, State};
use blockrig::{Crowd, Frame, Instance, MemberMut, query};

use crate::{STEPS, assert_finite};

/// What the lanes give their queries, in turn.
const INPUTS: [f32; 5] = [0.0, 1.0, -2.5, 3.0, 1e30];
/// Keeps an endless loop from taking the fuzzer's time.
const BUDGET: u32 = 2_000;

/// Gives each lane's results and variables. `Debug` tells any two numbers apart.
fn run<const N: usize>(text: &str, first: usize) -> Option<[String; N]> {
    let mut compiler = Compiler::new();
    let program = compiler.compile(text).ok()?;
    let mut state: State<N> = compiler.batch();
    state.set_budget(BUDGET);
    let queries = Vec::from_iter(state.queries().map(|(_, slot)| slot));
    for lane in 0..N {
        let mut entity = state.entity_mut(lane);
        let number = first + lane;
        entity.set_seed(number as u64).unwrap();
        for (index, &slot) in queries.iter().enumerate() {
            entity.write(slot, INPUTS[(number + index) % INPUTS.len()]).unwrap();
        }
    }
    let mut seen = [const { String::new() }; N];
    // The second round starts from the variables that the first leaves.
    for _ in 0..2 {
        program.run(&mut state, &mut []);
        for (lane, seen) in seen.iter_mut().enumerate().take(INPUTS.len()) {
            let entity = state.entity(lane);
            assert!(entity.result().to_number().is_finite());
            *seen += &format!("{:?} {:?}\n", entity.result(), Vec::from_iter(entity.variables()));
        }
    }
    Some(seen)
}

/// A Molang text.
pub fn molang(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let Some(together) = run::<32>(&text, 0) else { return };
    for (lane, together) in together.iter().enumerate().take(INPUTS.len()) {
        assert_eq!(&run::<1>(&text, lane).unwrap()[0], together, "lane {lane}");
    }
}

fn describe(frame: Frame<'_>) -> (Vec<u32>, String) {
    let draws = frame.draws().flat_map(|draw| draw.matrices());
    let worn = frame.worn().flat_map(|worn| worn.matrices());
    let matrices = Vec::from_iter(frame.matrices().iter().chain(draws).chain(worn).copied());
    assert_finite(&matrices);
    let bits = matrices.iter().flat_map(|matrix| matrix.to_cols_array()).map(f32::to_bits);
    let effects = Vec::from_iter(frame.effects().map(|effect| effect.name()));
    let states = Vec::from_iter(frame.states().map(|(_, state)| state.name()));
    (bits.collect(), format!("{effects:?} {states:?}"))
}

/// Plays copies of `first` alone and in a crowd. Before each update, `drive` gives both of a pair the
/// same inputs. Its number differs from pair to pair, and rises by 1 with each update.
pub(crate) fn play(first: &Instance, mut drive: impl FnMut(usize, &mut Instance, MemberMut<'_>)) {
    let mut crowd = Crowd::new();
    let mut twins = [1, 2, 3].map(|seed| {
        let mut alone = first.clone();
        alone.set_seed(seed);
        (crowd.insert(&alone), alone)
    });
    for (update, dt) in STEPS.into_iter().enumerate() {
        for (lane, (member, alone)) in twins.iter_mut().enumerate() {
            let queries = [query::IS_MOVING, query::IS_BABY, query::MODIFIED_MOVE_SPEED];
            for (index, query) in queries.into_iter().enumerate() {
                let value = INPUTS[(update + lane + index) % INPUTS.len()];
                alone.set(query, value).unwrap();
                crowd.member_mut(*member).unwrap().set(query, value).unwrap();
            }
            drive(update + lane, alone, crowd.member_mut(*member).unwrap());
        }
        crowd.update(dt).unwrap();
        for (member, alone) in &mut twins {
            assert_eq!(
                describe(alone.update(dt).unwrap()),
                describe(crowd.frame(*member).unwrap())
            );
        }
    }
}
