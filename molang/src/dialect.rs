//! What mods have added to the language.

/// Whose Molang a text is written in. An [`Expression`](crate::Expression) keeps the dialect that it
/// was read in, so one compiler can take texts of several.
///
/// ```
/// use molang::{Compiler, Dialect, Environment};
///
/// let gecko = Environment::new().with_dialect(Dialect::GeckoLib);
/// let mut compiler = Compiler::with_environment(gecko);
/// let program = compiler.compile("speed = 3; speed ^ 2 % 5;")?;
/// assert_eq!(program.eval(&mut compiler.state()).to_number(), 4.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// That of the game and of Blockbench.
    #[default]
    Bedrock,
    /// That of the mod Cobblemon: `math.r2d` and `math.d2r` turn radians into degrees and back. The
    /// dialects below have those too.
    Cobblemon,
    /// That of the mods GeckoLib and AzureLib. It adds `^`, `%`, `math.to_deg` and `math.to_rad`.
    /// Dividing by 0 changes nothing, a bare word is a variable, and a text has the value of its last
    /// statement even when that ends in `;`.
    GeckoLib,
    /// That of the mod Yes Steve Model. It adds the namespaces `ysm`, `ctrl`, `tlm` and `fn`, and
    /// `math.e`, `randomi`, `roll`, `rolli` and `hermite`. A text has the value of its last statement
    /// even when that ends in `;`.
    YesSteveModel,
}

impl Dialect {
    pub(crate) fn yields_last_statement(self) -> bool {
        matches!(self, Self::GeckoLib | Self::YesSteveModel)
    }

    pub(crate) fn namespaces(self) -> &'static [&'static str] {
        match self {
            Self::YesSteveModel => &["ysm", "ctrl", "tlm", "fn"],
            _ => &[],
        }
    }
}
