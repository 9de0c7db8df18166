//! The stock conditions, whose facts the host supplies.

use bedrock_controller::attachments::{Bearer, Conditions, FactValue, Stock};

use crate::{Wearer, codes, load, tail_with};

/// It shows while the condition `pheno:<name>` holds.
fn gated(name: &str, fields: &str) -> Wearer {
    let comma = if fields.is_empty() { "" } else { "," };
    Wearer::of(&tail_with(&format!(r#""when": {{"type": "pheno:{name}"{comma} {fields}}}"#)))
}

#[track_caller]
fn holds(name: &str, fields: &str, set: impl FnOnce(&mut Bearer)) -> bool {
    let mut wearer = gated(name, fields);
    assert!(wearer.diagnostics().is_empty(), "{}", wearer.diagnostics());
    set(wearer.player.bearer_mut());
    wearer.step(0.0);
    !wearer.worn().is_hidden()
}

fn stock(name: &str) -> Stock {
    Stock::named(&format!("pheno:{name}")).unwrap()
}

#[test]
fn flags_are_false_until_set() {
    for name in "on_fire daytime glowing invisible using_item riding passenger tamed hostile alive"
        .split(' ')
    {
        for (value, expected) in
            [(FactValue::Unset, false), (false.into(), false), (true.into(), true)]
        {
            assert_eq!(
                holds(name, "", |own| own.set_stock(stock(name), value)),
                expected,
                "{name}"
            );
        }
        assert!(holds(name, r#""inverted": true"#, |_| {}));
    }
    assert!(holds("exists", "", |_| {}));
}

#[test]
fn numbers_lie_from_min_to_max_in_the_fact_that_a_field_chooses() {
    let plain = "air_supply fall_distance hunger thirst energy saturation_level xp_levels xp_points \
        max_health brightness time_of_day health velocity scale dimensions";
    let plain = plain.split(' ').map(|name| (name, "", stock(name).into()));
    for (name, field, fact) in plain.chain([
        ("health", r#", "relative": false"#, Stock::Health.into()),
        ("health", r#", "relative": true"#, Stock::Health.of("relative")),
        ("velocity", r#", "axis": "total""#, Stock::Velocity.into()),
        ("velocity", r#", "axis": "y""#, Stock::Velocity.of("y")),
        ("scale", r#", "which": "width""#, Stock::Scale.of("width")),
        ("dimensions", r#", "which": "height""#, Stock::Dimensions.of("height")),
        ("attribute", r#", "attribute": "minecraft:luck""#, Stock::Attribute.of("luck")),
        ("resource", r#", "resource": "fox:mana""#, Stock::Resource.of("fox:mana")),
        ("fluid_height", r#", "fluid": "lava""#, Stock::FluidHeight.of("minecraft:lava")),
    ]) {
        let fields = &format!(r#""min": 0, "max": 3{field}"#);
        let found =
            [-0.1, 0.0, 3.0, 3.1].map(|n| holds(name, fields, |own| own.set_stock(fact, n)));
        assert_eq!(found, [false, true, true, false], "{name}{field}");
        assert!(!holds(name, fields, |own| own.set_stock(stock(name).of("other"), 1.0)));
    }
}

#[test]
fn both_sizes_are_the_width_and_the_height_unless_set() {
    for (height, both, expected) in [(2.0, None, true), (4.0, None, false), (2.0, Some(4.0), false)]
    {
        let found = holds("dimensions", r#""max": 3"#, |bearer| {
            bearer.set_stock(Stock::Dimensions.of("width"), 1.0);
            bearer.set_stock(Stock::Dimensions.of("height"), height);
            bearer.set_stock(Stock::Dimensions, both.map_or(FactValue::Unset, FactValue::Number));
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn an_id_is_among_the_hosts() {
    let own = "movement interaction dimension gamemode structure ability root biome entity_type";
    for (name, key) in own.split(' ').map(|name| (name, name)).chain([
        ("gender", "is"),
        ("entity_group", "group"),
        ("in_tag", "tag"),
        ("toggled", "gene"),
        ("on_cooldown", "item"),
        ("in_fluid", "fluid"),
        ("submerged_in", "fluid"),
    ]) {
        let fields = &format!(r#""{key}": "minecraft:b", "_note": "any""#);
        assert!(holds(name, fields, |own| own.set_stock_ids(stock(name), ["a", "B"])), "{name}");
        assert!(!holds(name, fields, |own| {
            own.set_stock(stock(name), "b");
            own.set_stock(stock(name), "mod:b");
        }));
    }
    assert!(holds("submerged_in", "", |own| own.set_stock(Stock::SubmergedIn, "minecraft:water")));
}

#[test]
fn a_gender_is_one_or_a_list_under_either_name() {
    for (wanted, gender, expected) in [
        (r#""masculine""#, "male", true),
        (r#""female""#, "feminine", true),
        (r#"["neutral", "feminine"]"#, "female", true),
        (r#"["neutral", "feminine"]"#, "male", false),
    ] {
        let found = holds("gender", &format!(r#""is": {wanted}"#), |own| {
            own.set_stock(Stock::Gender, gender)
        });
        assert_eq!(found, expected, "{wanted} {gender}");
    }
}

#[test]
fn any_other_condition_is_a_flag_that_the_host_can_list() {
    let opaque = "environment block building village equipped_item inventory variant status_effect \
        status_effect_tag since_spawn distance_from_coordinates entity_in_radius block_in_radius \
        passenger_recursive compare_resource collection_size collection_contains count any none";
    let nested = (
        r#""b": [1.0, null, {"type": "x"}], "a": "\"\n""#,
        r#"{"a":"\"\u000a","b":[1,null,{"type":"x"}]}"#,
    );
    for (name, (fields, json)) in opaque.split(' ').map(|name| (name, nested)).chain([
        ("village", ("", "{}")),
        ("biome", (r#""biome_tag": "cold""#, r#"{"biome_tag":"cold"}"#)),
        ("entity_type", (r#""tag": "t", "entity_type": "e""#, r#"{"entity_type":"e","tag":"t"}"#)),
        ("in_fluid", (r#""fluid_tag": "goo""#, r#"{"fluid_tag":"goo"}"#)),
    ]) {
        let attachment = gated(name, fields).attachment;
        let [fact] = attachment.stock_facts().collect::<Vec<_>>()[..] else { panic!("{name}") };
        assert_eq!((fact.stock(), fact.json(), fact.argument()), (stock(name), Some(json), None));
        assert!(!holds(name, fields, |own| own.set_stock(stock(name), true)));
        assert!(holds(name, fields, |own| {
            own.set_stock(fact, true);
            own.set_stock_ids(stock(name), []);
        }));
    }
}

#[test]
fn each_distinct_fact_is_listed_once() {
    let tail = tail_with(
        r#""when": {"type": "pheno:block", "x": 1, "y": 0.5},
        "poses": {"when": [{"if": {"y": 5e-1, "inverted": true, "x": 1.0, "type": "PHENO:block"}}]},
        "animations": {"when": [{"animation": "tail#loop", "if": {"type": "pheno:or", "conditions": [
            {"type": "pheno:block", "x": 2}, {"type": "pheno:biome", "biome": "minecraft:taiga"}]}}]}"#,
    );
    let listed = tail.stock_facts().map(|fact| fact.json().or(fact.argument()).unwrap());
    assert_eq!(Vec::from_iter(listed), ["taiga", r#"{"x":1,"y":0.5}"#, r#"{"x":2}"#]);
}

#[test]
fn a_malformed_one_does_not_parse() {
    let deep = format!(r#""on": {}{}"#, "[".repeat(100), "]".repeat(100));
    for (name, fields, code) in [
        ("hunger", r#""min": "3""#, "wrong-type"),
        ("health", r#""relative": 1"#, "wrong-type"),
        ("velocity", r#""axis": 1"#, "wrong-type"),
        ("attribute", r#""min": 1"#, "missing-field"),
        ("count", r#""compare_to": 1e999"#, "wrong-type"),
        ("any", &deep, "limit"),
        ("on_fir", "", "unknown-condition"),
    ] {
        assert_eq!(codes(gated(name, fields).diagnostics()), [code], "{name}");
    }
}

#[test]
fn a_hosts_type_replaces_a_stock_one() {
    let mut conditions = Conditions::new();
    let burns = conditions.register_flag("pheno:on_fire");
    assert_eq!(codes(conditions.warnings()), ["replaced-condition"]);
    let definition = r#"{"geometry": "tail", "when": {"type": "pheno:on_fire"}}"#;
    let mut wearer = Wearer::of(&load(definition, &[], &conditions).0.unwrap());
    wearer.player.bearer_mut().set(burns, true);
    wearer.step(0.0);
    assert_eq!((wearer.worn().is_hidden(), wearer.attachment.stock_facts().count()), (false, 0));
}
