//! Looking into an instance between updates, as a debugger does. Molang is compiled apart from the
//! rig and runs on a copy of the entity's values, so neither changes.

use bedrock_anim::internal::{EffectQueue, UpdateContext};
use bedrock_controller::{ControllerStatus, TakenTransition};
use bedrock_json::Diagnostic;
use molang::{Compiler, DEFAULT_BUDGET, Environment, Expression, Program, Rules, State, Value};

use super::batch::skin::default_geometry;
use super::host::{RigHost, Role};
use super::workspace::with_single_scratch;
use crate::rig::SkeletonId;
use crate::{Instance, codes};

impl Instance {
    /// The value of some Molang for this entity, outside any controller's state. What it assigns is
    /// thrown away, and [custom queries](crate::Registry) are not asked.
    ///
    /// The text is read in the dialect of the entity's files. It fails if that does not compile.
    pub fn evaluate(&self, text: &str) -> Result<Value<'static>, Diagnostic> {
        let refuse = |error| bedrock_anim::diagnose::error(codes::BAD_ARGUMENT, &error);
        let mut environment = self.environment();
        // A mod's files have a dialect of their own. A plain number is read with none.
        if let Some(own) = self.rig.expressions().find(|own| own.as_number().is_none()) {
            environment = environment.with_dialect(own.dialect());
        }
        let expression = environment.parse(text).map_err(refuse)?;
        self.evaluate_all(&[&expression], &self.batch.state).remove(0).map_err(refuse)
    }

    /// What each of the controllers in [`Frame::states`](crate::Frame::states) is doing, with the value
    /// of each condition, as [`evaluate`](Self::evaluate) finds it.
    pub fn controller_statuses(&self) -> Vec<ControllerStatus> {
        let rig = &self.rig.0;
        let (mut state, mut effects) = (self.batch.state.clone(), EffectQueue::default());
        // The conditions have been compiled once already, so they cannot fail.
        let evaluate = |all: &[&Expression], state: &State| {
            self.evaluate_all(all, state).into_iter().map(Result::unwrap_or_default).collect()
        };
        let mut statuses = Vec::new();
        with_single_scratch(|scratch| {
            let context = &mut UpdateContext::new(&rig.library, &mut state, scratch, &mut effects);
            statuses = self.batch.player.clone().statuses(&rig.playlist, context, &evaluate);
        });
        statuses
    }

    /// Says whether to keep the transitions that each update takes. At first it does not, and a crowd
    /// never does.
    pub fn record_transitions(&mut self, records: bool) {
        self.batch.player.record_transitions(records);
    }

    /// The transitions that its own controllers took in the last update, in order and with each step of
    /// a chain, if they are [recorded](Self::record_transitions).
    pub fn taken_transitions(&self) -> &[TakenTransition] {
        self.batch.player.taken_transitions()
    }

    fn environment(&self) -> Environment {
        self.rig.0.library.linker(&[]).compiler().environment().clone()
    }

    fn evaluate_all(
        &self,
        expressions: &[&Expression],
        entity: &State,
    ) -> Vec<Result<Value<'static>, molang::Error>> {
        let mut compiler = Compiler::with_environment(self.environment());
        let programs = Vec::from_iter(expressions.iter().map(|each| {
            self.note_assignments(each, &mut compiler)?;
            compiler.compile_expression(each)
        }));
        compiler.finish_entity(&[]);

        let mut state = compiler.state();
        // Both compilers have one environment, so nothing is lost.
        _ = state.restore(&entity.save());
        state.set_allowance(DEFAULT_BUDGET);
        let skin = self.batch.overlays[0].as_ref().and_then(|own| default_geometry(&own.skins));
        let host = RigHost {
            rig: &self.rig.0,
            role: Role::Entity,
            queries: &(),
            members: &[],
            skeleton: SkeletonId::FIRST,
            skin_of: &|_| skin,
        };
        let mut run = |program: Program| program.eval_with(&mut state, &host).into_owned();
        programs.into_iter().map(|program| program.map(&mut run)).collect()
    }

    /// Under the game's rules an unset variable ends an expression only if some script assigns it, so
    /// the compiler is shown an assignment to each that the rig does not leave to the host.
    fn note_assignments(
        &self,
        expression: &Expression,
        compiler: &mut Compiler,
    ) -> Result<(), molang::Error> {
        if compiler.environment().rules() != Rules::Game {
            return Ok(());
        }
        for name in expression.reads().iter().filter(|name| name.starts_with("variable.")) {
            let is_hosts = self.rig.host_variables().any(|(own, _)| own == name);
            if !is_hosts && self.rig.0.state.slot(name).is_some() {
                compiler.compile(&format!("{name} = 0;"))?;
            }
        }
        Ok(())
    }
}
