//! When an attachment does not show: `hides_under` and `when`.

use bedrock_json::{Diagnostic, Node, quoted};
use rand_pcg::Pcg32;

use super::fields::Fields;
use super::{Bearer, BearerState, Condition, ConditionReader, codes, hint};

const SLOTS: [(&str, BearerState); 4] = [
    ("helmet", BearerState::WearingHelmet),
    ("chestplate", BearerState::WearingChestplate),
    ("leggings", BearerState::WearingLeggings),
    ("boots", BearerState::WearingBoots),
];

#[derive(Debug)]
pub(super) struct Hiding {
    under: Vec<BearerState>,
    /// One that does not parse is `None`, and so holds.
    when: Option<Condition>,
}

impl Hiding {
    pub fn read(fields: &mut Fields<'_, '_>, conditions: ConditionReader<'_>) -> Self {
        let slots = fields.items("hides_under").into_iter();
        Self {
            under: slots.filter_map(|node| fields.diagnostics.ok(slot(node))).collect(),
            when: fields.get("when", |node| conditions.read(node)),
        }
    }

    pub fn hides(&self, bearer: &Bearer, rng: &mut Pcg32) -> bool {
        self.under.iter().any(|&state| bearer.is_in(state))
            || self.when.as_ref().is_some_and(|when| !when.holds(bearer, rng))
    }
}

fn slot(node: Node<'_>) -> Result<BearerState, Diagnostic> {
    let name = node.str()?;
    let known = SLOTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    known.map(|&(_, state)| state).ok_or_else(|| {
        let message = format!("there is no slot {} to hide under", quoted(name));
        let unknown = node.diagnostic(codes::UNKNOWN_ARMOR_SLOT, message);
        hint::listing(unknown, name, "slots", SLOTS.iter().map(|&(name, _)| name))
    })
}
