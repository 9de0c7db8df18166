//! Targets that hold entities side by side to what each gets alone.

use blockrig::molang::{Compiler, State};
use blockrig::{Checker, Crowd, Files, Frame, Pack, Rig, query};

use crate::{STEPS, assert_finite, print};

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

/// Each file is a `#`, its path, a line break, and its bytes.
fn split(data: &[u8]) -> Files {
    let files = data.split(|&byte| byte == b'#').filter_map(|file| {
        let (path, bytes) = file.split_at(file.iter().position(|&byte| byte == b'\n')?);
        Some((String::from_utf8_lossy(path), &bytes[1..]))
    });
    files.collect()
}

fn describe(frame: Frame<'_>) -> (Vec<u32>, String) {
    let draws = frame.draws().flat_map(|draw| draw.matrices());
    let matrices = Vec::from_iter(frame.matrices().iter().chain(draws).copied());
    assert_finite(&matrices);
    let bits = matrices.iter().flat_map(|matrix| matrix.to_cols_array()).map(f32::to_bits);
    let effects = Vec::from_iter(frame.effects().map(|effect| effect.name()));
    let states = Vec::from_iter(frame.states().map(|(_, state)| state.name()));
    (bits.collect(), format!("{effects:?} {states:?}"))
}

fn play(rig: &Rig) {
    let mut crowd = Crowd::new();
    let mut twins = [1, 2, 3].map(|seed| {
        let mut alone = rig.spawn();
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

/// The files of a pack: they are checked and loaded, and each entity is played.
pub fn pack(data: &[u8]) {
    let files = split(data);
    print(Checker::default().check(&files).iter());
    let pack = Pack::from_files(files);
    for entity in pack.entities() {
        match pack.rig(entity.identifier()) {
            Ok(rig) => play(&rig),
            Err(error) => print([&error]),
        }
    }
}
