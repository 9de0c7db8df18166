//! Finding and describing queries.

use bedrock_query_api::{Arity, Bindings, Catalog, Kind, Origin, Registry, query};
use molang::{Compiler, Environment, Rules};

#[test]
fn every_name_is_found_in_every_spelling() {
    let catalog = Catalog::default();
    for query in catalog.iter() {
        let name = catalog.name(query);
        for spelling in [name.into(), format!("q.{name}"), format!("QUERY.{}", name.to_uppercase())]
        {
            assert_eq!(catalog.find(&spelling), Some(query), "{spelling}");
        }
    }
    for name in ["", "q.", "query", "v.health", "q.q.health", "health.x", "healt", "héalth"] {
        assert_eq!(catalog.find(name), None, "{name}");
    }
}

#[test]
fn queries_are_described() {
    let catalog = Catalog::default();
    let arity = |min, max| Some(Arity { min, max });
    for (query, expected) in [
        (query::ANIM_TIME, (Kind::Number, Origin::Runtime, arity(0, None))),
        (query::SPECIES, (Kind::String, Origin::BuiltIn, None)),
        (query::IS_RUNNING, (Kind::Flag, Origin::AliasOf(query::IS_SPRINTING), None)),
        (query::PROPERTY, (Kind::Any, Origin::Mojang, arity(1, Some(1)))),
        (query::IN_RANGE, (Kind::Flag, Origin::Language, arity(3, Some(3)))),
    ] {
        let info = catalog.info(query);
        assert_eq!((info.kind, info.origin, info.arguments), expected);
    }
    assert_eq!(catalog.iter().filter_map(|query| catalog.info(query).arguments).count(), 315);
}

#[test]
fn a_default_can_be_swapped() {
    let (catalog, mut environment) = (Catalog::default(), Environment::new());
    catalog.declare(&mut environment);
    environment.declare("q.variant", catalog.declaration(query::VARIANT).with_default(4)).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile("q.skin_id + q.count(1, 1) + q.fuse_time").unwrap();
    assert_eq!(program.eval(&mut compiler.state()), 6.into());
}

#[test]
fn what_is_shared_crosses_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Catalog, Bindings, Registry<std::rc::Rc<u8>>)>();
}

#[test]
fn four_aliases_stand_alone_under_the_games_rules() {
    let read = |rules, action, name: &str| {
        let mut environment = Environment::new().with_rules(rules);
        Catalog::default().declare(&mut environment);
        let mut compiler = Compiler::with_environment(environment);
        let program = compiler.compile(&format!("q.{name}")).unwrap();
        let mut state = compiler.state();
        for main in ["q.variant", "q.has_target", "q.head_x_rotation"] {
            state.set(main, 1).unwrap();
        }
        state.set("q.action", action).unwrap();
        program.eval(&mut state).to_number()
    };
    for name in ["mark_variant", "skin_id", "is_angry", "is_grazing"] {
        let values = [Rules::Mod, Rules::BedrockPack].map(|rules| read(rules, "eat", name));
        assert_eq!(values, [1.0, 0.0], "{name}");
    }
    for name in ["is_grazing", "is_eating", "is_attacking", "target_x_rotation"] {
        assert_eq!(read(Rules::BedrockPack, "graze", name), 1.0, "{name}");
    }
    let catalog = Catalog::default().with_rules(Rules::BedrockPack);
    assert_eq!(catalog.info(query::SKIN_ID).origin, Origin::BuiltIn);
}

#[test]
fn the_games_rules_let_a_host_register_all_that_the_runtime_does_not_own() {
    let catalog = Catalog::default();
    let mut registry = Registry::<()>::with_rules(Rules::BedrockPack);
    let mojangs = catalog.iter().filter(|&query| catalog.info(query).arguments.is_some());
    let names = mojangs.map(|query| catalog.name(query));
    let refused = names.filter(|name| registry.register_number(name, |_, _| 0.0).is_err());
    assert_eq!(
        Vec::from_iter(refused).join(" "),
        "anim_time state_time delta_time all_animations_finished any_animation_finished \
         in_range all any approx_eq count log"
    );
    assert!(registry.register_number("limb_swing", |_, _| 0.0).is_err());
}
