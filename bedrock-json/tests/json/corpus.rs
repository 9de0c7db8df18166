//! Real files, when `BLOCKRIG_CORPUS` names a folder of them.

use std::fs;

use crate::{agrees, parse};

#[corpus::test]
fn every_file_parses_as_serde_json_would() {
    let mut pending = vec![corpus::root!()];
    let mut compared = 0;
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "json" || ending == "bbmodel") {
            let bytes = fs::read(&path).unwrap();
            let (document, diagnostics) = parse(bytes.clone());
            let document = document.unwrap_or_else(|| panic!("{path:?}: {diagnostics}"));
            if let Ok(expected) = serde_json::from_slice(&bytes) {
                assert!(agrees(document.root(), &expected), "{path:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500, "only {compared} files were compared");
}
