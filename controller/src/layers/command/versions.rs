//! Reading any version of the stored commands, and writing the newest.

use serde::{Deserialize, Deserializer, Serializer};

use super::format::Order;
use super::v1;

/// Binary formats store a variant's position, so variants are only ever added at the end.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Versioned {
    V1(Vec<v1::Order>),
    V2(Vec<Order>),
}

pub(super) fn serialize<S: Serializer>(orders: &[Order], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_newtype_variant("Versioned", 1, "v2", orders)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Order>, D::Error> {
    Ok(match Versioned::deserialize(from)? {
        Versioned::V1(orders) => orders.into_iter().map(Order::from).collect(),
        Versioned::V2(orders) => orders,
    })
}
