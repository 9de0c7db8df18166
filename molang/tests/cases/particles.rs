//! Children, seeds, populations and the catch-all, as a particle system uses them.

#[path = "../../examples/emitter/emitter.rs"]
mod emitter;

use std::cell::RefCell;
use std::collections::HashSet;

use molang::{
    Batch, Call, Compiler, Declaration, Environment, Error, ErrorKind, FunctionId, Part, Value,
};

use crate::{fresh, run};

#[test]
fn a_child_follows_its_parent_and_keeps_what_it_has_set() -> Result<(), Error> {
    let (mut compiler, mut parent) = fresh();
    let set =
        "v.n = 1; v.own = 1; v.mode = 'a'; v.name = 'a'; v.p.x = 1; v.p.y = 1; v.gone = 1e39;";
    run(&mut compiler, &mut parent, set);
    let mut child = parent.child();
    assert_eq!(run(&mut compiler, &mut child, "v.gone > 1e38"), 1.into());
    run(&mut compiler, &mut child, "v.own = v.own; v.name = 'mine'; v.p.y = 5; v.copy = v.p;");

    run(&mut compiler, &mut parent, &set.replace("1;", "2;").replace("'a'", "'b'"));
    parent.unset("v.gone")?;
    child.inherit(parent.entity(0))?;
    let all = Vec::from_iter(child.variables().map(|(name, value)| format!("{name} {value}")));
    assert_eq!(
        all,
        ["n 2", "own 1", "mode 'b'", "name 'mine'", "p {x: 2, y: 5}", "copy {x: 1, y: 5}"]
    );
    assert_eq!(parent.get("v.copy"), None);

    let refusals = [child.inherit(fresh().1.entity(0)), child.inherit(parent.entity(1))];
    assert_eq!(
        refusals.map(|own| own.unwrap_err().kind()),
        [ErrorKind::ForeignHandle, ErrorKind::NoSuchLane]
    );
    Ok(())
}

#[test]
fn a_parent_may_be_older_than_the_programs() -> Result<(), Error> {
    let (mut compiler, mut parent) = fresh();
    parent.set("v.p.x", 4)?;
    parent.set("v.n", 2)?;
    let (product, mut batch) = (compiler.compile("v.p.x * v.n")?, compiler.batch::<2>());
    batch.entity_mut(1).inherit(parent.entity(0))?;
    assert_eq!(product.eval_batch(&mut batch), [0.into(), 8.into()]);
    parent.set("v.n", 3)?;
    batch.inherit(parent.entity(0))?;
    assert_eq!(product.eval_batch(&mut batch), [12.into(), 12.into()]);
    Ok(())
}

#[test]
fn no_two_entities_draw_alike() -> Result<(), Error> {
    let (mut compiler, mut parent) = fresh();
    let roll = compiler.compile("math.random(0, 1)")?;
    let seeded = [(1, 0), (1, 64), (2, 0)].map(|(seed, first)| {
        let mut batch: Batch = compiler.batch();
        batch.set_seeds(seed, first);
        batch
    });
    let mut draws = Vec::new();
    for mut batch in seeded.into_iter().chain([parent.child(), parent.child()]) {
        draws.extend(roll.eval_batch(&mut batch).map(|draw| draw.to_number().to_bits()));
    }
    assert_eq!(HashSet::<&u32>::from_iter(&draws).len(), 5 * 64);

    // An entity that takes the place of another is seeded by its own number.
    let mut population = compiler.population(1);
    population.spawn(100);
    population.truncate(90);
    population.spawn(10);
    let own = population.eval_with(&roll, &())?.map(|draw| draw.to_number().to_bits());
    assert_eq!(Vec::from_iter(own), [&draws[..90], &draws[100..110]].concat());
    Ok(())
}

#[test]
fn a_population_asks_the_host_once_for_each_entity() -> Result<(), Error> {
    let mut compiler =
        Compiler::with_environment(Environment::new().with_catch_all(FunctionId::new(0)));
    let (index, doubled) = (molang::parse("q.index")?, molang::parse("this * 2")?);
    let program = compiler.compile_parts(&[Part::Number(&index), Part::Number(&doubled)])?;
    let mut population = compiler.population(0);
    assert_eq!(population.spawn(1000), 0..1000);
    for range in [0..1000, 60..130, 999..1000, 70..70] {
        let asked = RefCell::new(Vec::new());
        let host = |call: &Call<'_>| {
            asked.borrow_mut().push(call.lane());
            Some((call.lane() as f32).into())
        };
        let indices = || range.clone().map(|index| index as f32);
        let mut outputs = Vec::from_iter(indices().chain(indices()));
        population.run_with(&program, range.clone(), &host, &mut outputs)?;
        assert_eq!(outputs, Vec::from_iter(indices().chain(indices().map(|own| own * 2.0))));
        assert_eq!(asked.into_inner(), Vec::from_iter(range));
    }
    assert_eq!(population.batches_mut().map(|(_, lanes)| lanes.len()).sum::<usize>(), 1000);
    Ok(())
}

#[test]
fn removal_mirrors_that_of_a_vec() -> Result<(), Error> {
    let mut compiler = Compiler::new();
    let (slot, mut population) = (compiler.slot("v.p.id")?, compiler.population(0));
    let mut ids = Vec::from_iter(population.spawn(130).map(|id| id as f32));
    population.write_column(slot, &ids)?;
    population.entity_mut(129)?.set("v.name", "last")?;
    for index in [3, 128, 64, 126, 70] {
        population.swap_remove(index)?;
        ids.swap_remove(index);
    }
    assert_eq!(Vec::from_iter(population.column(slot)), ids);
    assert_eq!(population.entity(3)?.get("v.name"), Some("last".into()));
    for index in population.spawn(5) {
        assert_eq!(population.entity(index)?.variables().count(), 0);
    }
    Ok(())
}

#[test]
fn a_population_refuses_what_does_not_fit() -> Result<(), Error> {
    let mut compiler = Compiler::new();
    let (program, slot) = (compiler.compile("v.a = 1;")?, compiler.slot("v.a")?);
    let mut population = compiler.population(0);
    population.spawn(3);
    let refusals = [
        (population.run(&program, &mut [0.0; 2]), ErrorKind::WrongLength),
        (population.write_column(slot, &[0.0; 4]), ErrorKind::WrongLength),
        (population.run_with(&program, ..=3, &(), &mut []), ErrorKind::NoSuchLane),
        (population.swap_remove(3), ErrorKind::NoSuchLane),
        (population.entity(3).map(drop), ErrorKind::NoSuchLane),
        (population.run(&molang::compile("1")?.0, &mut []), ErrorKind::ForeignHandle),
        (
            population.write_column(Compiler::new().slot("v.a")?, &[0.0; 3]),
            ErrorKind::ForeignHandle,
        ),
        (population.inherit(fresh().1.entity(0)), ErrorKind::ForeignHandle),
    ];
    refusals.into_iter().for_each(|(result, kind)| assert_eq!(result.unwrap_err().kind(), kind));
    assert_eq!(population.entity(0)?.get("v.a"), None);
    Ok(())
}

#[test]
fn the_catch_all_takes_what_is_neither_declared_nor_supplied() -> Result<(), Error> {
    let mut environment = Environment::new().with_catch_all(FunctionId::new(9));
    environment.declare_namespace("mod")?;
    environment.declare("q.declared", Declaration::number())?;
    let mut compiler = Compiler::with_environment(environment);
    let program =
        compiler.compile("q.declared + q.supplied + q.count(1) + Q.Light(2) + mod.a + q.none")?;
    let (mut state, asked) = (compiler.state(), RefCell::new(Vec::new()));
    state.set("q.supplied", 100)?;
    let host = |call: &Call<'_>| {
        asked.borrow_mut().push(format!(
            "{} {} {}",
            call.function().index(),
            call.query(),
            call.argument(0)
        ));
        (call.query() != "none").then(|| Value::from(10))
    };
    assert_eq!(program.eval_with(&mut state, &host), 121.into());
    assert_eq!(asked.into_inner(), ["9 light 2", "9 mod.a 0", "9 none 0"]);
    assert!(state.warnings().map(|warning| warning.name()).eq(["query.none"]));
    Ok(())
}

#[test]
fn the_example_emitter_runs_warm_with_no_allocation() {
    let effect = serde_json::from_str(&emitter::FOUNTAIN.replace("100000", "150")).unwrap();
    let mut emitter = emitter::Emitter::new(&effect, 1).unwrap();
    emitter.step(0.1).unwrap();
    let steps = || (0..30).for_each(|_| emitter.step(0.1).unwrap());
    assert_eq!(allocation_counter::measure(steps).count_total, 0);
    let places = HashSet::<u32>::from_iter(emitter.position[0].iter().map(|x| x.to_bits()));
    assert_eq!((places.len(), emitter.particles.warnings().count()), (150, 0));
}
