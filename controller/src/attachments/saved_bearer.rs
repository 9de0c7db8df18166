//! A bearer by the names of its states, mood and facts.
//!
//! These types are a part of the snapshot's stored format, so a change needs a new version of that.

use bedrock_anim::internal::Losses;
use bedrock_json::{Diagnostics, NameMap, quoted};
use molang::internal::stored::Exact;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Attachment, Bearer, BearerState, Fact, FactValue, Mood, Stock, TintSource};

/// A [`Bearer`], with the facts that some attachments can read.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedBearer {
    states: Vec<Box<str>>,
    mood: Option<(Box<str>, Exact<f32>)>,
    facts: Vec<SavedFact>,
    stock: Vec<SavedStockFact>,
    tints: Vec<(Box<str>, [u8; 3])>,
    /// In one process the handles still serve, those that no attachment reads included.
    #[cfg_attr(feature = "serde", serde(skip))]
    original: Bearer,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedFact {
    /// The id of an attachment, whose conditions give the name.
    attachment: Box<str>,
    name: Box<str>,
    value: SavedValue,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum SavedValue {
    Number(Exact<f32>),
    Text(Box<str>),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedStockFact {
    condition: Box<str>,
    argument: Box<str>,
    json: Option<Box<str>>,
    value: Exact<f32>,
}

impl SavedBearer {
    /// The facts take their names from the conditions that `worn` were loaded with.
    pub fn new<'a>(bearer: &Bearer, worn: impl Iterator<Item = &'a Attachment>) -> Self {
        let mut facts = Vec::new();
        for (id, known) in facts_by_attachment(worn).iter() {
            for (name, &fact) in known.iter() {
                let number = bearer.number(fact).map(|number| SavedValue::Number(Exact(number)));
                let value = number.or_else(|| Some(SavedValue::Text(bearer.text(fact)?.into())));
                let named = |value| SavedFact { attachment: id.into(), name: name.into(), value };
                facts.extend(value.map(named));
            }
        }
        let states = BearerState::ALL.iter().filter(|&&state| bearer.is_in(state));
        let stock = bearer.stock.iter().map(|(fact, value)| SavedStockFact {
            condition: fact.stock().name().into(),
            argument: fact.argument().unwrap_or_default().into(),
            json: fact.json().map(Into::into),
            value: Exact(value),
        });
        let tint = |&source: &TintSource| Some((source.name().into(), bearer.tint(source)?));
        Self {
            stock: stock.collect(),
            tints: TintSource::ALL.iter().filter_map(tint).collect(),
            states: states.map(|state| state.name().into()).collect(),
            mood: bearer.mood().map(|(mood, number)| (mood.name().into(), Exact(number))),
            facts,
            original: bearer.clone(),
        }
    }

    /// The bearer for these attachments, and what it lacks of the one that was saved.
    pub fn restore<'a>(&self, worn: impl Iterator<Item = &'a Attachment>) -> (Bearer, Diagnostics) {
        let (mut bearer, mut losses) = (self.original.clone(), Losses::default());
        for name in &self.states {
            match BearerState::named(name) {
                Some(state) => bearer.set_state(state, true),
                None => losses.lose(|| format!("a bearer has no state {}", quoted(name))),
            }
        }
        if let Some((name, number)) = &self.mood {
            match Mood::named(name) {
                Some(mood) => bearer.set_mood(mood, number.0),
                None => losses.lose(|| format!("there is no mood {}", quoted(name))),
            }
        }
        for SavedStockFact { condition, argument, json, value } in &self.stock {
            match (Stock::named(condition), json) {
                (Some(stock), Some(json)) => bearer.set_stock(stock.of_json(json), value.0),
                (Some(stock), None) => bearer.set_stock(stock.of(argument), value.0),
                (None, _) => losses.lose(|| format!("there is no condition {}", quoted(condition))),
            }
        }
        for (name, color) in &self.tints {
            match TintSource::named(name) {
                Some(source) => bearer.set_tint(source, Some(*color)),
                None => losses.lose(|| format!("a bearer has no colour {}", quoted(name))),
            }
        }
        let known = facts_by_attachment(worn);
        for SavedFact { attachment, name, value } in &self.facts {
            // An attachment that is gone is reported by itself.
            let Some(facts) = known.get(attachment) else { continue };
            let value = match value {
                SavedValue::Number(number) => FactValue::Number(number.0),
                SavedValue::Text(text) => text.to_string().into(),
            };
            match facts.get(name) {
                Some(&fact) => bearer.set(fact, value),
                None => losses
                    .lose(|| format!("{} has no fact {} now", quoted(attachment), quoted(name))),
            }
        }
        (bearer, losses.finish())
    }
}

fn facts_by_attachment<'a>(
    worn: impl Iterator<Item = &'a Attachment>,
) -> NameMap<&'a NameMap<Fact>> {
    worn.map(|attachment| (attachment.id(), &attachment.0.facts)).collect()
}
