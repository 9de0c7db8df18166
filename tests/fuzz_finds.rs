//! Inputs that the targets in `fuzz/` have flagged, cut down to their cause.

mod support;

use blockrig::molang::DEFAULT_BUDGET;
use blockrig::{Pack, query};
use serde_json::json;
use support::{codes, files};

#[test]
fn a_loop_over_a_huge_query_ends_with_a_warning_and_the_entity_recovers() {
    let script = "v.passes = 0; loop(q.modified_move_speed, {v.passes = v.passes + 1;});";
    let pack = Pack::from_files(files(json!({"scripts": {"pre_animation": script}}), &[]));
    let mut mob = pack.rig("test:x").unwrap().spawn();
    let [endless, plain] = [1e30, 3.0].map(|speed| {
        mob.set(query::MODIFIED_MOVE_SPEED, speed).unwrap();
        mob.update(0.05).unwrap().get("v.passes").unwrap().to_number()
    });
    assert!(endless > 3.0 && endless <= DEFAULT_BUDGET as f32, "{endless}");
    assert_eq!(plain, 3.0);
    assert_eq!(codes(&mob.rig().warnings()), ["budget-spent"]);
}
