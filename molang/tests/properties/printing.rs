//! A printed text parses to an equal tree, runs alike, and has no bracket to spare.

use molang::syntax::{Kind, LintKind, Style};
use molang::{Dialect, EngineVersion, Environment, Expression};
use proptest::prelude::*;
use proptest::sample::select;

use crate::generate::{script, setup};
use crate::{ALL_VERSIONS, check_against_walker, config, world};

const STYLES: [Style; 2] = [Style::Tidy, Style::Minified];

fn version() -> impl Strategy<Value = EngineVersion> {
    select(vec!["1.16.0", "1.18.0", "1.18.10", "1.21.0"]).prop_map(|text| text.parse().unwrap())
}

fn dialect() -> impl Strategy<Value = Dialect> {
    select(vec![Dialect::Bedrock, Dialect::Cobblemon, Dialect::GeckoLib, Dialect::YesSteveModel])
}

/// Spells a text from a tape of choices. Each `#` of a form is another text, mostly in parentheses.
fn spell(tape: &mut impl Iterator<Item = usize>, dialect: Dialect, depth: usize) -> String {
    const LEAVES: &str = "v.a|Q.B|T.c.d|1|.5|2.50f|true|1e-9|4E2|1e39|this|c.e|math.pi|q.f()|{}";
    const FORMS: &str = "#?#:#|#?#:#|#?#|#?#|#??#|#??#|v.a=#|v.a=#|return #|#+#|#-#|#*#|#/#|#<#|#<=#|\
        #>#|#>=#|#==#|#!=#|#&&#|#or#|-#|-#|!#|+#|#->v.b|#->q.g(#).x|math.min(#,#)|q.h(#,'A b')|\
        array.i[#]==Texture.J|{#}|{#;}|#;#|#;#;|;#|loop(#,#)|for_each(t.k,#,{#;break;})";
    let (own_leaves, own_forms) = match dialect {
        Dialect::GeckoLib => ("|Speed|q", "|#^#|#^#|#%#|#%#"),
        Dialect::YesSteveModel => ("|ysm.Yaw|math.e", "|fn.go(#)"),
        _ => ("", "|#?#"),
    };
    let is_leaf = depth == 0 || tape.next().unwrap_or(0).is_multiple_of(5);
    let all = if is_leaf { [LEAVES, own_leaves] } else { [FORMS, own_forms] }.concat();
    let all = Vec::from_iter(all.split('|'));
    let form = all[tape.next().unwrap_or(0) % all.len()].replace("#or#", "#||#");
    let mut pieces = form.split('#');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| match tape.next().unwrap_or(0) % 8 {
        7 => format!("{text}{}{piece}", spell(tape, dialect, depth - 1)),
        _ => format!("{text}({}){piece}", spell(tape, dialect, depth - 1)),
    })
}

fn refusals_of_the_game(expression: &Expression) -> Vec<LintKind> {
    let kinds = expression.lints().iter().map(|lint| lint.kind());
    kinds.filter(|kind| kind.breaks_in_game()).collect()
}

fn check_brackets(environment: &Environment, printed: &Expression) -> Result<(), TestCaseError> {
    let branches = printed.nodes().flat_map(|node| match node.kind() {
        Kind::Conditional(_, then, _) => Some(then),
        _ => None,
    });
    // The game puts `??` below `?:`, though our parser can do without these.
    let kept =
        Vec::from_iter(branches.filter(|&id| matches!(printed[id].kind(), Kind::Coalesce(..))));
    for id in printed.ids().filter(|id| !kept.contains(id)) {
        let (outer, inner) = (printed[id].span().range(), printed.inner_span(id).range());
        if outer == inner {
            continue;
        }
        let text = printed.text();
        let without = [&text[..outer.start], &text[inner], &text[outer.end..]].join(" ");
        let is_spare = environment.parse(&without).is_ok_and(|other| {
            other == *printed && refusals_of_the_game(&other) == refusals_of_the_game(printed)
        });
        prop_assert!(!is_spare, "`{}` could be `{}`", text, without);
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn any_tree_is_printed_with_just_the_brackets_that_it_needs(
        tape in prop::collection::vec(0..10_000_usize, 0..120),
        depth in 1..5_usize,
        (version, target, dialect) in (version(), version(), dialect()),
    ) {
        let environment = Environment::new().with_dialect(dialect).with_engine_version(version);
        let Ok(tree) = environment.parse(&spell(&mut tape.into_iter(), dialect, depth)) else {
            return Ok(());
        };
        for style in STYLES {
            let text = tree.print(style);
            let printed = environment.parse(&text)?;
            prop_assert_eq!(&printed, &tree);
            prop_assert_eq!(printed.print(style), text);
            prop_assert_eq!((printed.reads(), printed.writes()), (tree.reads(), tree.writes()));
            let known = refusals_of_the_game(&tree);
            let added = refusals_of_the_game(&printed).into_iter().find(|own| !known.contains(own));
            prop_assert_eq!(added, None, "{} from {}", printed, tree);
            check_brackets(&environment, &printed)?;

            // A later version may refuse an operand, however it is written.
            match environment.clone().with_engine_version(target).parse(&tree.print_for(style, target)) {
                Ok(moved) => prop_assert_eq!(&moved, &tree),
                Err(error) => prop_assert!(error.message().ends_with("as a number"), "{}", error),
            }
        }
        for id in tree.ids() {
            let part = environment.parse(&format!("({})", &tree.text()[tree[id].span().range()]));
            if let Ok(part) = part && !matches!(tree[id].kind(), Kind::Block(..)) {
                prop_assert_eq!(&tree.replace([(id, &part)])?, &tree);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_printed_script_runs_as_the_original(
        script in script(ALL_VERSIONS),
        setup in setup(),
        style in select(&STYLES),
    ) {
        let (environment, mut printed) = (world::environment(script.version, script.rules), script.clone());
        for text in &mut printed.texts {
            *text = environment.parse(text)?.print(style);
        }
        check_against_walker(&printed, &script, &setup)?;
    }

    #[test]
    fn a_number_keeps_its_bits(bits in any::<u32>(), style in select(&STYLES)) {
        let number = f32::from_bits(bits);
        for expression in [Ok(number.into()), molang::parse(&format!("{number:e}"))].into_iter().flatten() {
            let printed = molang::parse(&expression.print(style))?;
            prop_assert_eq!(printed.as_number().map(f32::to_bits), number.is_finite().then_some(bits));
            prop_assert_eq!(printed, expression);
        }
    }
}
