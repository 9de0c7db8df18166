//! An emitter whose Molang comes from an effect file. The host moves the particles.

use molang::{Compiler, Error, Expression, Part, Population, Program, Slot, State};
use serde::Deserialize;

pub const FOUNTAIN: &str = include_str!("fountain.json");

/// Each `Expression` may be written as a number, a string or a list of statements.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    particle_count: u32,
    emitter_update: Expression,
    birth: Expression,
    lifetime: Expression,
    launch: [Expression; 3],
    /// The names under which a particle's Molang reads its velocity.
    velocity_names: [String; 3],
    update: Expression,
    acceleration: [Expression; 3],
}

pub struct Emitter {
    /// The emitter's own variables, which its particles inherit.
    pub state: State,
    pub particles: Population,
    pub position: [Vec<f32>; 3],
    velocity: [Vec<f32>; 3],
    age: Vec<f32>,
    lifetime: Vec<f32>,
    outputs: Vec<f32>,
    time: f32,
    particle_count: usize,
    programs: Programs,
}

struct Programs {
    emitter_update: Program,
    /// Outputs the lifetime, then the velocity.
    birth: Program,
    /// Outputs the acceleration.
    update: Program,
    life_time: Slot,
    age: Slot,
    velocity: [Slot; 3],
}

impl Programs {
    fn new(effect: &Effect, compiler: &mut Compiler) -> Result<Self, Error> {
        let [x, y, z] = effect.launch.each_ref().map(Part::Number);
        let birth = [Part::Effect(&effect.birth), Part::Number(&effect.lifetime), x, y, z];
        let [x, y, z] = effect.acceleration.each_ref().map(Part::Number);
        let update = [Part::Effect(&effect.update), x, y, z];
        let [x, y, z] = effect.velocity_names.each_ref().map(|name| compiler.slot(name));
        Ok(Self {
            emitter_update: compiler.compile_expression(&effect.emitter_update)?,
            birth: compiler.compile_parts(&birth)?,
            update: compiler.compile_parts(&update)?,
            life_time: compiler.slot("q.life_time")?,
            age: compiler.slot("q.particle_age")?,
            velocity: [x?, y?, z?],
        })
    }
}

impl Emitter {
    pub fn new(effect: &Effect, seed: u64) -> Result<Self, Error> {
        let mut compiler = Compiler::new();
        let programs = Programs::new(effect, &mut compiler)?;
        Ok(Self {
            state: compiler.state(),
            particles: compiler.population(seed),
            position: Default::default(),
            velocity: Default::default(),
            age: Vec::new(),
            lifetime: Vec::new(),
            outputs: Vec::new(),
            time: 0.0,
            particle_count: effect.particle_count as usize,
            programs,
        })
    }

    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.time += dt;
        self.state.write(self.programs.life_time, self.time)?;
        self.programs.emitter_update.eval(&mut self.state);
        self.remove_expired()?;
        let born = self.particles.spawn(self.particle_count - self.particles.len());
        self.particles.inherit(self.state.entity(0))?;
        if !born.is_empty() {
            self.launch(born)?;
        }
        self.advance(dt)
    }

    fn remove_expired(&mut self) -> Result<(), Error> {
        for index in (0..self.particles.len()).rev() {
            if self.age[index] >= self.lifetime[index] {
                self.particles.swap_remove(index)?;
                let motion = self.position.iter_mut().chain(&mut self.velocity);
                for column in motion.chain([&mut self.age, &mut self.lifetime]) {
                    column.swap_remove(index);
                }
            }
        }
        Ok(())
    }

    fn launch(&mut self, born: std::ops::Range<usize>) -> Result<(), Error> {
        self.outputs.resize(4 * born.len(), 0.0);
        self.particles.run_with(&self.programs.birth, born.clone(), &(), &mut self.outputs)?;
        let columns = [&mut self.lifetime].into_iter().chain(&mut self.velocity);
        for (column, output) in columns.zip(self.outputs.chunks(born.len())) {
            column.extend_from_slice(output);
        }
        for column in self.position.iter_mut().chain([&mut self.age]) {
            column.resize(born.end, 0.0);
        }
        Ok(())
    }

    fn advance(&mut self, dt: f32) -> Result<(), Error> {
        let count = self.particles.len();
        self.particles.write_column(self.programs.age, &self.age)?;
        for (&slot, velocity) in self.programs.velocity.iter().zip(&self.velocity) {
            self.particles.write_column(slot, velocity)?;
        }
        self.outputs.resize(3 * count, 0.0);
        self.particles.run(&self.programs.update, &mut self.outputs)?;
        for axis in 0..3 {
            let motion = self.position[axis].iter_mut().zip(&mut self.velocity[axis]);
            for ((position, velocity), acceleration) in motion.zip(&self.outputs[axis * count..]) {
                *velocity += acceleration * dt;
                *position += *velocity * dt;
            }
        }
        self.age.iter_mut().for_each(|age| *age += dt);
        Ok(())
    }
}
