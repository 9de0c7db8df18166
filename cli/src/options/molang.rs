//! The options of Molang that runs outside any pack.

use blockrig::anim::diagnose;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::json::quoted;
use blockrig::molang::{self, Compiler, Dialect, Environment, Rules, State, Warning, WarningKind};
use blockrig::queries::Catalog;
use blockrig::{Clip, Diagnostic, Diagnostics, Geometry, Pack, Sampler, Severity, Value};
use clap::Args;

use super::preset::PresetArgs;

#[derive(Clone, Debug, Args)]
pub struct LanguageArgs {
    /// Declare a foreign Molang namespace, such as ysm
    #[arg(long = "namespace", value_name = "NAME")]
    namespaces: Vec<String>,
    /// Make a Molang text worth its last statement even after a `;`, as Yes Steve Model does
    #[arg(long)]
    last_statement: bool,
    /// Follow the game's rules for any input, and end an expression at an unset variable
    #[arg(long)]
    as_game: bool,
}

impl LanguageArgs {
    pub fn environment(&self) -> Result<Environment, Diagnostic> {
        let rules = if self.as_game { Rules::Game } else { Rules::Mod };
        let mut environment = Environment::new().with_rules(rules);
        for name in &self.namespaces {
            environment.declare_namespace(name).map_err(|error| {
                Diagnostic::new(BAD_ARGUMENT, format!("the namespace {}", error.message()))
            })?;
        }
        Ok(if self.last_statement {
            environment.with_dialect(Dialect::YesSteveModel)
        } else {
            environment
        })
    }
}

#[derive(Debug, Args)]
pub struct MolangArgs {
    #[command(flatten)]
    presets: PresetArgs,
    #[command(flatten)]
    namespaces: LanguageArgs,
}

impl MolangArgs {
    pub fn new(presets: PresetArgs, namespaces: LanguageArgs) -> Self {
        Self { presets, namespaces }
    }

    /// What an entity of a pack would have: the namespaces, the queries and the game's defaults.
    pub fn entity_environment(&self) -> Result<Environment, Diagnostic> {
        self.entity_environment_under(Rules::Mod)
    }

    /// The same, under these rules unless the flags ask for the game's.
    pub fn entity_environment_under(&self, rules: Rules) -> Result<Environment, Diagnostic> {
        let environment = self.namespaces.environment()?;
        Pack::builder()
            .rules(rules.max(environment.rules()))
            .environment(environment)
            .entity_environment()
    }

    /// A sampler that has the presets.
    pub fn sampler<'c>(
        &self,
        clips: impl IntoIterator<Item = &'c Clip>,
        geometry: &Geometry,
        environment: Environment,
    ) -> Result<Sampler, Diagnostic> {
        let mut sampler = Sampler::with_compiler(clips, geometry, self.compiler(environment)?)?;
        self.preset(sampler.molang_mut())?;
        Ok(sampler)
    }

    /// A compiler that knows the preset arrays.
    pub fn compiler(&self, environment: Environment) -> Result<Compiler, Diagnostic> {
        let mut compiler = Compiler::with_environment(environment);
        for array in self.presets.all.iter().filter(|preset| preset.is_array()) {
            let Value::Array(items) = &array.value else {
                let message = format!("{} takes a JSON array", quoted(&array.name));
                return Err(Diagnostic::new(BAD_ARGUMENT, message)
                    .with_hint(r#"quote it for the shell: --set 'array.skins=["texture.a"]'"#));
            };
            compiler
                .set_array(&array.name, items.clone())
                .map_err(|error| diagnose::error(BAD_ARGUMENT, &error))?;
        }
        Ok(compiler)
    }

    /// Stores the other presets.
    pub fn preset(&self, state: &mut State) -> Result<(), Diagnostic> {
        let mut presets = self.presets.all.iter().filter(|preset| !preset.is_array());
        presets
            .try_for_each(|preset| state.set(&preset.name, preset.value.clone()))
            .map_err(|error: molang::Error| diagnose::error(BAD_ARGUMENT, &error))
    }
}

/// The warnings that evaluation has raised so far.
pub fn warnings(state: &State) -> Diagnostics {
    let catalog = Catalog::default();
    let diagnose = |warning: &Warning| {
        let diagnostic =
            diagnose::warning(warning, catalog.iter().map(|query| catalog.name(query)));
        if warning.kind() != WarningKind::Unsupplied {
            return diagnostic;
        }
        // Here the caller is the host, and can supply the name.
        let hint = format!("add --set {}=VALUE", warning.name());
        diagnostic.with_severity(Severity::Warning).with_hint(hint)
    };
    state.warnings().map(diagnose).collect()
}
