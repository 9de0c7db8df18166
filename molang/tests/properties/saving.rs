//! A run that is cut, stored and restored elsewhere goes on with the same bits.

use molang::{Compiler, Lanes, Program, SavedState, State};
use proptest::prelude::*;

use crate::generate::{Script, script, setup};
use crate::world::{self, Witness, exact};
use crate::{ALL_VERSIONS, Bench, HELD, compile, config};

/// Runs a program in one lane, and gives its results and all that the entity then holds.
fn step<const N: usize>(
    program: &Program,
    state: &mut State<N>,
    lane: usize,
    script: &Script,
) -> (Vec<String>, SavedState) {
    let mut outputs = vec![[HELD; N]; program.output_count()];
    program.run_with(state, Lanes::only(lane), &Witness::default(), outputs.as_flattened_mut());
    let mut results = Vec::from_iter(outputs.iter().map(|output| exact(&output[lane].into())));
    if script.roles.is_none() {
        results.push(exact(&state.entity(lane).result()));
    }
    (results, state.entity(lane).save())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_restored_entity_goes_on_with_the_same_bits(
        script in script(ALL_VERSIONS),
        unrelated in script("1.21.0"),
        setup in setup(),
        cut in 0..6_usize,
        lane in 0..5_usize,
    ) {
        let Bench { mut state, programs, .. } = Bench::<1>::new(&script, &[setup]);
        for program in programs.iter().cycle().take(cut) {
            step(program, &mut state, 0, &script);
        }
        let saved: SavedState = match lane % 2 {
            0 => serde_json::from_str(&serde_json::to_string(&state)?)?,
            _ => postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap(),
        };
        prop_assert_eq!(&saved, &state.save());

        // Another text, where this version accepts it, gives the names other slots and tags.
        let mut compiler = Compiler::with_environment(world::environment(script.version, script.rules));
        unrelated.texts.iter().for_each(|text| _ = compiler.compile(text));
        for (name, items) in world::arrays() {
            compiler.set_array(name, items)?;
        }
        let mut batch = compiler.batch::<5>();
        batch.set_budget(script.budget);
        let early = script.is_state_older.then(|| batch.entity_mut(lane).restore(&saved));
        let others = compile(&mut compiler, &script);
        prop_assert!(early.unwrap_or_else(|| batch.entity_mut(lane).restore(&saved)).is_empty());
        prop_assert_eq!(batch.entity(lane).save(), saved);

        for (own, other) in programs.iter().zip(&others).cycle().skip(cut).take(4) {
            prop_assert_eq!(step(other, &mut batch, lane, &script), step(own, &mut state, 0, &script));
        }
    }
}
