//! Names that ignore case, and suggestions.

use bedrock_json::NameMap;
use bedrock_json::internal::nearest;

#[test]
fn a_known_name_keeps_its_position_and_spelling() {
    let mut map = NameMap::from_iter([("leftArm", 1), ("body", 2)]);
    assert_eq!(map.insert("LEFTARM", 3), Some(1));
    *map.get_or_insert_with("Body", || 0) += 10;
    *map.get_or_insert_with("Tail", || 0) += 10;
    assert_eq!(Vec::from_iter(map.iter()), [("leftArm", &3), ("body", &12), ("Tail", &10)]);
    assert_eq!(map.index_of("tail"), Some(2));
}

#[test]
fn only_ascii_case_is_ignored_however_long_the_name() {
    let map = NameMap::from_iter([("é".to_owned(), ()), ("ab".repeat(100), ())]);
    assert!(map.contains(&"AB".repeat(100)));
    assert!(!map.contains("É"));
}

#[test]
fn suggestions_are_plausible_and_best_first() {
    let names = ["guineapig", "pit", "demo:pig", "PIG", "horse"];
    assert_eq!(nearest("pig", names), ["PIG", "demo:pig", "pit"]);
    assert_eq!(nearest("hrose", names), ["horse"]);
    assert!(nearest("whale", names).is_empty());
    let huge = "a".repeat(1_000_000);
    assert!(nearest(&huge, [&huge[1..]]).is_empty());
}

#[test]
fn suggestions_stop_when_their_budget_is_spent() {
    let budget = bedrock_json::internal::SuggestionBudget::default();
    assert_eq!(nearest("hrose", budget.candidates("hrose", ["horse"].into_iter())), ["horse"]);
    let compared = budget.candidates("hrose", std::iter::repeat("horse")).count();
    assert!((10_000..1_000_000).contains(&compared), "{compared}");
    assert_eq!(budget.candidates("hrose", ["horse"].into_iter()).count(), 0);
}
