//! A mob's own rule, compiled. It has a compiler and states of its own, so that its variables never
//! meet the pack's.

use molang::internal::{DerivedName, column};
use molang::syntax::{Kind, Namespace};
use molang::{Compiler, Declaration, Environment, Error, Host, Lanes, Part, Program, Slot, State};

use super::MotionRule;
use super::gait::Gait;

#[derive(Debug)]
pub(super) struct Script {
    /// An entity that has had no tick.
    initial: State,
    tick: Option<Program>,
    /// A program of the entity's compiler for each query that the rule reads, and the rule's slot.
    queries: Box<[(Program, Slot)]>,
    outputs: Box<[(Program, DerivedName)]>,
    distance: Slot,
    ground_distance: Slot,
    rise: Slot,
    began_swing: Slot,
    frame_alpha: Slot,
}

impl Script {
    /// `None` for a rule that has no Molang.
    pub fn new(rule: &MotionRule, entity: &mut Compiler) -> Result<Option<Self>, Error> {
        if rule.script.is_none() && rule.outputs.is_empty() {
            return Ok(None);
        }
        let mut environment = Environment::new();
        for tree in rule.script.iter().chain(rule.outputs.iter().map(|(_, value)| value)) {
            for node in tree.nodes() {
                if let Kind::Name(name) = node.kind()
                    && name.namespace() == Namespace::Variable
                {
                    let root = tree.path(name).split('.').next().unwrap_or_default();
                    environment.declare(&format!("variable.{root}"), Declaration::any())?;
                }
            }
        }
        let mut own = Compiler::with_environment(environment);
        let tick = rule.script.as_ref().map(|script| own.compile_parts(&[Part::Effect(script)]));
        let mut outputs = Vec::new();
        for (name, value) in &rule.outputs {
            outputs.push((own.compile_parts(&[Part::Number(value)])?, entity.derived_name(name)?));
        }
        let mut queries = Vec::new();
        for (name, slot) in own.state().queries() {
            queries.push((number_program(entity, &format!("query.{name}"))?, slot));
        }
        let mut context = |name: &str| own.slot(&format!("context.{name}"));
        let script = Self {
            tick: tick.transpose()?,
            queries: queries.into(),
            outputs: outputs.into(),
            distance: context("distance")?,
            ground_distance: context("ground_distance")?,
            rise: context("rise")?,
            began_swing: context("began_swing")?,
            frame_alpha: context("frame_alpha")?,
            initial: own.state(),
        };
        Ok(Some(script))
    }

    /// The rule's variables, which are made anew if there are none, or only another rule's.
    pub fn variables<'s, const N: usize>(
        &self,
        kept: &'s mut Option<State<N>>,
    ) -> &'s mut State<N> {
        kept.take_if(|state| !state.owns(self.frame_alpha));
        kept.get_or_insert_with(|| self.initial.fresh())
    }

    pub fn start<const N: usize>(&self, own: &mut State<N>, lanes: Lanes) {
        for lane in lanes.iter() {
            _ = own.entity_mut(lane).copy_from(self.initial.entity(0));
        }
    }

    /// Copies the queries that the rule reads from the entity.
    pub fn read_queries<const N: usize>(
        &self,
        own: &mut State<N>,
        entity: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
    ) {
        for (program, slot) in &self.queries {
            write_lanes(own, *slot, lanes, &evaluate(program, entity, lanes, host));
        }
    }

    pub fn tick<const N: usize>(
        &self,
        own: &mut State<N>,
        lanes: Lanes,
        gait: &Gait<N>,
        began_swing: Lanes,
    ) {
        write_lanes(own, self.distance, lanes, &column(|lane| gait.distance(lane)));
        write_lanes(own, self.ground_distance, lanes, &column(|lane| gait.ground_distance(lane)));
        write_lanes(own, self.rise, lanes, &gait.moved[1]);
        write_lanes(own, self.began_swing, lanes, &flags(began_swing));
        if let Some(tick) = &self.tick {
            tick.run_with(own, lanes, &(), &mut []);
        }
    }

    pub fn write_outputs<const N: usize>(
        &self,
        own: &mut State<N>,
        entity: &mut State<N>,
        lanes: Lanes,
        alpha: &[f32; N],
    ) {
        write_lanes(own, self.frame_alpha, lanes, alpha);
        for (program, name) in &self.outputs {
            entity.derive_name(*name, lanes, &evaluate(program, own, lanes, &()));
        }
    }
}

/// The other lanes keep their numbers, so that no entity depends on when its neighbours tick.
fn write_lanes<const N: usize>(state: &mut State<N>, slot: Slot, lanes: Lanes, numbers: &[f32; N]) {
    let mut merged = *state.column(slot);
    lanes.assign(&mut merged, |lane| numbers[lane]);
    state.write_own_column(slot, &merged);
}

pub(super) fn number_program(compiler: &mut Compiler, text: &str) -> Result<Program, Error> {
    compiler.compile_parts(&[Part::Number(&molang::parse(text)?)])
}

/// The only output of a program.
#[inline]
pub(super) fn evaluate<const N: usize>(
    program: &Program,
    state: &mut State<N>,
    lanes: Lanes,
    host: &dyn Host,
) -> [f32; N] {
    let mut output = [0.0; N];
    program.run_with(state, lanes, host, &mut output);
    output
}

/// 1 in these lanes, and 0 in the others.
#[inline(always)]
pub(super) fn flags<const N: usize>(lanes: Lanes) -> [f32; N] {
    let mut column = [0.0; N];
    lanes.assign(&mut column, |_| 1.0);
    column
}
