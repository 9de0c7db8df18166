//! Whose behaviour to follow, where mods and the game differ.

/// Whose behaviour to follow, where the mods that play Bedrock files differ from the game. Each
/// variant is closer to the game than the one before, and compares as greater.
///
/// | | `Mod` | `BedrockPack` | `Game` |
/// |---|---|---|---|
/// | Strings compare | Without case | With case | With case |
/// | An unset name outside `??` | Reads 0 | Reads 0 | Ends the expression with 0 |
///
/// The crates above this one take their own rules from the [`Environment`](crate::Environment) too:
/// which queries are aliases, how many transitions an update takes, and what is drawn.
///
/// ```
/// use molang::{Compiler, Environment, Rules};
///
/// let value = |rules, text| {
///     let mut compiler = Compiler::with_environment(Environment::new().with_rules(rules));
///     compiler.compile(text).unwrap().eval(&mut compiler.state()).to_number()
/// };
/// let all = [Rules::Mod, Rules::BedrockPack, Rules::Game];
/// assert_eq!(all.map(|rules| value(rules, "'Cat' == 'cat'")), [1.0, 0.0, 0.0]);
/// assert_eq!(all.map(|rules| value(rules, "v.unset + 5")), [5.0, 5.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Those of a mod's folders, of loose files and of Blockbench projects.
    #[default]
    Mod,
    /// Those of a pack that has a `manifest.json`.
    BedrockPack,
    /// The same, with the rule for unset names, which has been recorded only on the game's servers.
    Game,
}

impl Rules {
    /// Whether these are the game's rules, with or without its rule for unset names.
    #[inline]
    pub fn is_bedrock(self) -> bool {
        self != Self::Mod
    }
}
