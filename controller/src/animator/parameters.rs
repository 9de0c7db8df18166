//! Reading and setting an animator's parameters.

use bedrock_json::{Diagnostic, quoted};

use super::codes::REQUIRE;
use super::handle::ParameterKind;
use super::{Animator, BooleanId, NumberId, Ref, TriggerId};

impl Animator {
    /// A number parameter.
    ///
    /// # Errors
    /// If no such number is declared.
    pub fn number<'a>(&self, number: impl Into<Ref<'a, NumberId>>) -> Result<f32, Diagnostic> {
        Ok(self.run.parameters[self.find(number.into(), ParameterKind::Number)?])
    }

    /// Sets a number parameter.
    ///
    /// # Errors
    /// If no such number is declared, or the value is not finite.
    pub fn set_number<'a>(
        &mut self,
        number: impl Into<Ref<'a, NumberId>>,
        value: f32,
    ) -> Result<(), Diagnostic> {
        let index = self.find(number.into(), ParameterKind::Number)?;
        let name = self.machine.0.parameters.names.get(index);
        let what = std::fmt::from_fn(|f| write!(f, "parameter {}", quoted(name)));
        self.run.parameters[index] = REQUIRE.finite(what, value)?;
        Ok(())
    }

    /// A Boolean parameter.
    ///
    /// # Errors
    /// If no such Boolean is declared.
    pub fn boolean<'a>(&self, boolean: impl Into<Ref<'a, BooleanId>>) -> Result<bool, Diagnostic> {
        self.flag(boolean.into(), ParameterKind::Boolean)
    }

    /// Sets a Boolean parameter.
    ///
    /// # Errors
    /// If no such Boolean is declared.
    pub fn set_boolean<'a>(
        &mut self,
        boolean: impl Into<Ref<'a, BooleanId>>,
        value: bool,
    ) -> Result<(), Diagnostic> {
        self.set_flag(boolean.into(), ParameterKind::Boolean, value)
    }

    /// Whether a trigger is raised.
    ///
    /// # Errors
    /// If no such trigger is declared.
    pub fn is_trigger_set<'a>(
        &self,
        trigger: impl Into<Ref<'a, TriggerId>>,
    ) -> Result<bool, Diagnostic> {
        self.flag(trigger.into(), ParameterKind::Trigger)
    }

    /// Raises a trigger, until a transition that tests it fires.
    ///
    /// # Errors
    /// If no such trigger is declared.
    pub fn set_trigger<'a>(
        &mut self,
        trigger: impl Into<Ref<'a, TriggerId>>,
    ) -> Result<(), Diagnostic> {
        self.set_flag(trigger.into(), ParameterKind::Trigger, true)
    }

    /// Lowers a trigger.
    ///
    /// # Errors
    /// If no such trigger is declared.
    pub fn reset_trigger<'a>(
        &mut self,
        trigger: impl Into<Ref<'a, TriggerId>>,
    ) -> Result<(), Diagnostic> {
        self.set_flag(trigger.into(), ParameterKind::Trigger, false)
    }

    fn find<H>(&self, key: Ref<'_, H>, kind: ParameterKind) -> Result<usize, Diagnostic> {
        self.machine.0.parameters.find(&key.0, &[kind])
    }

    fn flag<H>(&self, key: Ref<'_, H>, kind: ParameterKind) -> Result<bool, Diagnostic> {
        self.find(key, kind).map(|index| self.run.parameters[index] != 0.0)
    }

    fn set_flag<H>(
        &mut self,
        key: Ref<'_, H>,
        kind: ParameterKind,
        value: bool,
    ) -> Result<(), Diagnostic> {
        let index = self.find(key, kind)?;
        self.run.parameters[index] = value.into();
        Ok(())
    }
}
