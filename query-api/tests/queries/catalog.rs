//! Finding and describing queries.

use bedrock_query_api::{Arity, Bindings, Catalog, Kind, Origin, Registry, query};
use molang::{Compiler, Environment};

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
