//! The conditions that every registry starts with.

use bedrock_json::{Diagnostic, Node, quoted};

use super::condition::uniform;
use super::fields::{bounds, number, one_or_list};
use super::{Condition, ConditionReader, Conditions, Mood, codes, hint};

impl Conditions {
    /// The built-in types: `pheno:and`, `or`, `not`, `constant`, `chance`, `mood`, and each
    /// [`Stock`](super::Stock) one.
    pub fn new() -> Self {
        let mut conditions = Self::empty();
        register(&mut conditions);
        conditions
    }
}

impl Default for Conditions {
    fn default() -> Self {
        Self::new()
    }
}

fn register(conditions: &mut Conditions) {
    conditions.register("pheno:and", |node, reader| Ok(Condition::all(list(node, reader)?)));
    conditions.register("pheno:or", |node, reader| {
        let list = list(node, reader)?;
        // As in Townstead, an empty list is true for both.
        Ok(if list.is_empty() { Condition::all(list) } else { Condition::any(list) })
    });
    conditions.register("pheno:not", |node, reader| Ok(!reader.read(node.require("condition")?)?));
    conditions.register("pheno:constant", |node, _| {
        let value = node.get("value").map_or(Ok(true), Node::bool)?;
        Ok(Condition::new(move |_| value))
    });
    conditions.register("pheno:chance", |node, _| {
        let chance = f64::from(number(node, "chance", 0.5)?);
        Ok(Condition::with_rng(move |_, rng| uniform(rng) < chance))
    });
    conditions.register("pheno:mood", |node, _| {
        let (moods, bounds) = (node.get("is").map(moods).transpose()?, bounds(node)?);
        Ok(Condition::new(move |bearer| {
            bearer.mood().is_some_and(|(mood, number)| {
                moods.as_ref().is_none_or(|moods| moods.contains(&mood)) && bounds.contains(&number)
            })
        }))
    });
}

fn list(node: Node<'_>, reader: ConditionReader<'_>) -> Result<Vec<Condition>, Diagnostic> {
    node.require("conditions")?.array()?.map(|child| reader.read(child)).collect()
}

fn moods(node: Node<'_>) -> Result<Vec<Mood>, Diagnostic> {
    let mood = |node: Node<'_>| {
        let name = node.str()?;
        Mood::named(name).ok_or_else(|| {
            let unknown =
                node.diagnostic(codes::UNKNOWN_MOOD, format!("there is no mood {}", quoted(name)));
            hint::listing(unknown, name, "moods", Mood::ALL.iter().map(|mood| mood.name()))
        })
    };
    one_or_list(node).map(mood).collect()
}
