//! Keeps `docs/queries.md` in step with the table. `UPDATE_DOCS=1` rewrites it.

use std::path::Path;
use std::{env, fs};

use bedrock_query_api::{
    ATTACK_TICKS, Arity, Catalog, GRAZE_TICKS, Info, Origin, Query, ROAR_TICKS,
};

fn kind(info: Info) -> String {
    format!("{:?}", info.kind).to_lowercase()
}

fn rows(catalog: &Catalog, origin: Origin, row: impl Fn(Query, Info) -> String) -> String {
    let own = catalog.iter().filter(|&query| catalog.info(query).origin == origin);
    own.map(|query| row(query, catalog.info(query))).collect()
}

fn described(catalog: &Catalog, origin: Origin) -> String {
    let body = rows(catalog, origin, |query, info| {
        let aliases = rows(catalog, Origin::AliasOf(query), |alias, _| {
            format!(", `{}`", catalog.name(alias))
        });
        format!("| `{}`{aliases} | {} | {} |\n", catalog.name(query), kind(info), info.description)
    });
    format!("| Query | Type | Value |\n|---|---|---|\n{body}")
}

/// Whether it is one of Mojang's other names that has a meaning here.
fn has_meaning(info: Info) -> bool {
    !info.description.starts_with("One of Mojang's")
}

fn with_defaults(catalog: &Catalog) -> String {
    rows(catalog, Origin::Mojang, |query, info| match has_meaning(info) {
        true => format!("| `{}` | {} |\n", catalog.name(query), info.description),
        false => String::new(),
    })
}

fn mojang(catalog: &Catalog) -> String {
    rows(catalog, Origin::Mojang, |query, info| {
        if has_meaning(info) {
            return String::new();
        }
        let arguments = match info.arguments.unwrap() {
            Arity { min: 0, max: None } => "not stated".into(),
            Arity { min, max: None } => format!("{min} or more"),
            Arity { min, max: Some(max) } if min == max => min.to_string(),
            Arity { min, max: Some(max) } => format!("{min} to {max}"),
        };
        format!("| `{}` | {} | {arguments} |\n", catalog.name(query), kind(info))
    })
}

fn page() -> String {
    let catalog = Catalog::default();
    format!(
        include_str!("page.md"),
        built_in = described(&catalog, Origin::BuiltIn),
        runtime = described(&catalog, Origin::Runtime),
        language = described(&catalog, Origin::Language),
        game_defaults = include_str!("../../src/defaults.md"),
        with_defaults = with_defaults(&catalog),
        mojang = mojang(&catalog).trim_end(),
        attack = ATTACK_TICKS,
        roar = ROAR_TICKS,
        graze = GRAZE_TICKS,
    )
}

#[test]
fn the_reference_is_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    if !folder.is_dir() {
        return eprintln!("skipped: a packaged crate has no docs folder");
    }
    let path = folder.join("queries.md");
    if env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1") {
        fs::write(&path, page()).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|text| text.lines().eq(page().lines()));
    assert!(is_current, "docs/queries.md is stale: run this test with UPDATE_DOCS=1");
}
