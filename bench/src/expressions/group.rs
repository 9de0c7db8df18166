//! About one mob's worth of expressions, as one program, with inputs for many entities.

use std::hash::BuildHasher;

use anyhow::Result;
use blockrig::molang::{Compiler, Declaration, Environment, Part, Program, Slot, State};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::Plain;

pub const ENTITIES: usize = 256;
const EXPRESSIONS: usize = 16;

pub struct Group {
    pub separate: Separate,
    pub single: Runner<1>,
    pub batched: Runner<64>,
    pub for_peers: PeerGroup,
}

#[derive(Serialize)]
pub struct PeerGroup {
    texts: Vec<String>,
    names: Vec<String>,
    /// For each text, the positions of its inputs in `names`.
    reads: Vec<Vec<usize>>,
    /// For each entity, a value for each name.
    rows: Vec<Vec<f64>>,
}

/// Evaluates each expression of a group by a call of its own, as the crate's README teaches.
pub struct Separate {
    programs: Vec<Program>,
    state: State,
    slots: Vec<Slot>,
    /// For each entity, a number for each slot.
    inputs: Vec<f32>,
}

/// Runs a group for `N` entities at a time.
pub struct Runner<const N: usize> {
    program: Program,
    state: State<N>,
    slots: Vec<Slot>,
    /// For each `N` entities, a column for each slot.
    inputs: Vec<[f32; N]>,
}

impl Group {
    pub fn all(expressions: &[&Plain]) -> Result<Vec<Self>> {
        expressions.chunks(EXPRESSIONS).map(Self::new).collect()
    }

    /// A buffer that is large enough for any group's results.
    pub fn outputs() -> Vec<f32> {
        vec![0.0; EXPRESSIONS * ENTITIES]
    }

    fn new(members: &[&Plain]) -> Result<Self> {
        let mut names: Vec<_> = members.iter().flat_map(|plain| plain.inputs.clone()).collect();
        names.sort();
        names.dedup();
        let mut environment = Environment::new();
        for query in names.iter().filter(|name| name.starts_with("query.")) {
            environment.declare(query, Declaration::number())?;
        }
        let parsed = members.iter().map(|plain| environment.parse(&plain.text));
        let parsed = parsed.collect::<Result<Vec<_>, _>>()?;
        let mut compiler = Compiler::with_environment(environment);
        let program =
            compiler.compile_parts(&parsed.iter().map(Part::Number).collect::<Vec<_>>())?;
        let programs = members.iter().map(|plain| compiler.compile(&plain.text));
        let programs = programs.collect::<Result<_, _>>()?;
        let slots = names.iter().map(|name| compiler.slot(name)).collect::<Result<Vec<_>, _>>()?;

        let columns: Vec<_> = names.iter().map(|name| input_values(name)).collect();
        let row = |entity| columns.iter().map(move |column: &[f32; _]| f64::from(column[entity]));
        let reads = |plain: &&Plain| {
            plain.inputs.iter().flat_map(|input| names.binary_search(input)).collect()
        };
        let inputs = (0..ENTITIES).flat_map(|entity| columns.iter().map(move |own| own[entity]));
        let (state, inputs) = (compiler.state(), inputs.collect());
        Ok(Self {
            separate: Separate { programs, state, slots: slots.clone(), inputs },
            single: Runner::new(&compiler, &program, &slots, &columns),
            batched: Runner::new(&compiler, &program, &slots, &columns),
            for_peers: PeerGroup {
                texts: members.iter().map(|plain| plain.text.clone()).collect(),
                reads: members.iter().map(reads).collect(),
                rows: (0..ENTITIES).map(|entity: usize| row(entity).collect()).collect(),
                names,
            },
        })
    }
}

/// Gives an input its values. They depend on its name alone, so that an expression gives the same results in any group.
fn input_values(name: &str) -> [f32; ENTITIES] {
    let mut random = Pcg32::seed_from_u64(FxBuildHasher.hash_one(name));
    let is_flag = [".is_", ".has_", ".can_"].iter().any(|prefix| name.contains(prefix));
    std::array::from_fn(|_| {
        if is_flag { f32::from(random.random_bool(0.5)) } else { random.random_range(0.05..2.0) }
    })
}

impl Separate {
    /// Copies every entity's inputs in, and its results out.
    pub fn run(&mut self, outputs: &mut [f32]) {
        let outputs = outputs.chunks_exact_mut(self.programs.len());
        for (inputs, outputs) in self.inputs.chunks_exact(self.slots.len()).zip(outputs) {
            for (&slot, &number) in self.slots.iter().zip(inputs) {
                self.state.write(slot, number).expect("the slots are the state's own");
            }
            for (program, output) in self.programs.iter().zip(outputs) {
                *output = program.eval(&mut self.state).to_number();
            }
        }
    }

    /// For each expression, what [`run`](Self::run) gives for each entity.
    pub fn results(&mut self) -> Vec<[f32; ENTITIES]> {
        let (mut outputs, count) = (Group::outputs(), self.programs.len());
        self.run(&mut outputs);
        (0..count).map(|own| std::array::from_fn(|entity| outputs[entity * count + own])).collect()
    }
}

impl<const N: usize> Runner<N> {
    fn new(
        compiler: &Compiler,
        program: &Program,
        slots: &[Slot],
        columns: &[[f32; ENTITIES]],
    ) -> Self {
        let inputs = (0..ENTITIES / N)
            .flat_map(|chunk| columns.iter().map(move |column| column.as_chunks().0[chunk]));
        let (program, state) = (program.clone(), compiler.batch());
        Self { program, state, slots: slots.into(), inputs: inputs.collect() }
    }

    /// Copies every entity's inputs in, and its results out.
    pub fn run(&mut self, outputs: &mut [f32]) {
        let outputs = outputs.chunks_exact_mut(self.program.output_count() * N);
        for (inputs, outputs) in self.inputs.chunks_exact(self.slots.len()).zip(outputs) {
            for (&slot, column) in self.slots.iter().zip(inputs) {
                self.state.write_column(slot, column).expect("the slots are the state's own");
            }
            self.program.run(&mut self.state, outputs);
        }
    }

    /// For each expression, what [`run`](Self::run) gives for each entity.
    pub fn results(&mut self) -> Vec<[f32; ENTITIES]> {
        let (mut outputs, count) = (Group::outputs(), self.program.output_count());
        self.run(&mut outputs);
        let at = |output, entity| outputs[(entity / N * count + output) * N + entity % N];
        (0..count).map(|output| std::array::from_fn(|entity| at(output, entity))).collect()
    }
}
