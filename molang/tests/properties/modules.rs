//! A module that another compiler links must do what it would have done if compiled there.

use molang::internal::{LinkedModule, Module, ProgramId};
use molang::{Compiler, Declaration, Environment, Expression, Lanes, Part};
use proptest::prelude::*;

use crate::generate::{Script, Setup, script, setup};
use crate::world::{self, Witness, exact};
use crate::{ALL_VERSIONS, HELD, ROUNDS, config};

type Compiled = (Vec<ProgramId>, Module, LinkedModule);

fn compile(compiler: &mut Compiler, trees: &[Expression]) -> Compiled {
    let add_all = |module: &mut molang::internal::ModuleBuilder<'_>| {
        trees.iter().map(|tree| module.add(&[Part::Number(tree)])).collect()
    };
    compiler.compile_module(add_all).unwrap()
}

/// A compiler that has already put names, registers and warnings in other places than a new one would.
fn used(script: &Script) -> Compiler {
    let mut compiler = Compiler::with_environment(world::environment(script.version, script.rules));
    compiler.compile("v.other = (q.x + t.y) * (q.z(1) + v.b) * (c.w + q.number * v.c);").unwrap();
    compiler
}

/// All that can be seen of some runs.
fn run(mut compiler: Compiler, ids: &[ProgramId], module: &LinkedModule, setup: &Setup) -> String {
    let prelude = compiler.compile(&setup.prelude()).unwrap();
    compiler.finish_entity(&[]);
    let (mut state, host) = (compiler.state(), Witness::default());
    for (name, value) in &setup.stored {
        state.set(name, value.clone()).unwrap();
    }
    prelude.eval(&mut state);
    let mut outputs = Vec::new();
    for &id in (0..ROUNDS).flat_map(|_| ids) {
        let mut output = [[HELD]];
        module.run(id, &mut state, Lanes::first(1), &host, &mut output);
        outputs.push(output[0][0].to_bits());
    }
    let entity = state.entity(0);
    let variables: Vec<_> = entity.variables().map(|(name, value)| (name, exact(&value))).collect();
    let warnings: Vec<_> = state.warnings().map(ToString::to_string).collect();
    format!("{outputs:?} {variables:?} {warnings:?} {:?} {:?}", host.calls, host.logs)
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn linking_agrees_with_compiling(script in script(ALL_VERSIONS), setup in setup()) {
        let environment = world::environment(script.version, script.rules);
        let trees: Vec<_> = script.texts.iter().map(|text| environment.parse(text).unwrap()).collect();
        let (ids, module, _) = compile(&mut Compiler::with_environment(environment), &trees);

        let (mut linking, mut compiling) = (used(&script), used(&script));
        let linked = linking.link(&module).unwrap().expect("the strings have the same numbers");
        let (_, _, compiled) = compile(&mut compiling, &trees);
        prop_assert_eq!(run(linking, &ids, &linked, &setup), run(compiling, &ids, &compiled, &setup));
    }
}

#[test]
fn a_module_does_not_link_where_it_would_compile_otherwise() {
    let trees = [molang::parse("q.size + (q.name == 'cat')").unwrap()];
    let (_, module, _) = compile(&mut Compiler::new(), &trees);
    assert!(Compiler::new().link(&module).unwrap().is_some());

    let mut with_a_string = Compiler::new();
    with_a_string.compile("'dog'").unwrap();
    assert!(with_a_string.link(&module).unwrap().is_none());

    let mut environment = Environment::new();
    environment.declare("q.size", Declaration::constant(2)).unwrap();
    assert!(Compiler::with_environment(environment).link(&module).unwrap().is_none());
}

#[test]
fn compilers_that_agree_share_one_copy_of_the_code() {
    let trees: Vec<_> =
        (0..100).map(|n| molang::parse(&format!("q.t * {n} + q.u")).unwrap()).collect();
    let (_, module, _) = compile(&mut Compiler::new(), &trees);
    let work_of_linking = || {
        let mut compiler = Compiler::new();
        compiler.slot("q.other").unwrap();
        compiler.link(&module).unwrap().unwrap();
        compiler.work()
    };
    assert!(work_of_linking() > trees.len());
    assert!(work_of_linking() < trees.len() / 10);
}
