//! The conditions that every registry starts with.

use std::ops::RangeInclusive;

use bedrock_json::{Diagnostic, Node, quoted};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{Condition, ConditionReader, Conditions, Mood, codes};

pub(super) fn register(conditions: &mut Conditions) {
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
        Ok(Condition::with_dice(move |_, dice| uniform(dice) < chance))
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

/// From 0 up to, but not including, 1.
pub(super) fn uniform(dice: &mut Pcg32) -> f64 {
    f64::from(dice.next_u32()) / (f64::from(u32::MAX) + 1.0)
}

pub(super) fn number(object: Node<'_>, key: &str, default: f32) -> Result<f32, Diagnostic> {
    object.get(key).map_or(Ok(default), Node::f32)
}

pub(super) fn bounds(node: Node<'_>) -> Result<RangeInclusive<f32>, Diagnostic> {
    Ok(number(node, "min", f32::NEG_INFINITY)?..=number(node, "max", f32::INFINITY)?)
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
            codes::listing(unknown, name, "moods", Mood::ALL.iter().map(|mood| mood.name()))
        })
    };
    node.items().chain((!node.is_array()).then_some(node)).map(mood).collect()
}
