//! Loading and linking a pack ten times the size, over the pack itself.

use anyhow::{Result, ensure};
use blockrig::{Files, Pack};
use blockrig_bench::timing::{race, time};

use crate::key::Key;
use crate::report::Row;
use crate::{Bench, heap};

const COPIES: usize = 10;
/// How the full names of definitions start.
const PREFIXES: [&str; 4] =
    ["animation.", "controller.animation.", "controller.render.", "geometry."];

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    let (one, ten) = (copies(pack, 1)?, copies(pack, COPIES)?);
    let ((small, small_bytes), (large, large_bytes)) =
        (heap::growth(|| load(&one)), heap::growth(|| load(&ten)));
    let (expected, found) = (size(&small).map(|count| count * COPIES), size(&large));
    ensure!(found == expected, "the copies hold {found:?}, and not {expected:?}");
    drop((small, large));

    let [small, large] =
        race(1_000_000, [&mut || time(|| Ok(load(&one))), &mut || time(|| Ok(load(&ten)))])?;
    report.add(Key::Load10xTime, Row::cost("ms", large, ("one copy", small)));
    let [small, large] = [small_bytes, large_bytes].map(|bytes| bytes as f64 / 1e6);
    report.add(Key::Load10xMemory, Row::cost("MB", large, ("one copy", small)));
    Ok(())
}

fn load(files: &Files) -> Pack {
    let pack = Pack::builder().scale_limits(COPIES).load(files.clone());
    pack.diagnostics();
    pack
}

/// The rigs, the geometries that those found, the clips and the controllers.
fn size(pack: &Pack) -> [usize; 4] {
    let rigs: Vec<_> = pack.entities().flat_map(|entity| pack.rig(entity.identifier())).collect();
    let geometries = rigs.iter().map(|rig| rig.geometries().len()).sum();
    [rigs.len(), geometries, pack.clips().len(), pack.controllers().len()]
}

fn copies(pack: &Pack, count: usize) -> Result<Files> {
    let mut files = Files::new();
    for path in pack.files().paths() {
        let Some(stem) = path.strip_suffix(".json") else { continue };
        let bytes = pack.files().read(path)?;
        if stem == "manifest" {
            files.insert(path, bytes);
            continue;
        }
        for copy in 0..count {
            let text = renamed(&String::from_utf8_lossy(&bytes), pack, &format!("_copy{copy}"));
            files.insert(&format!("{stem}.{copy}.json"), text);
        }
    }
    Ok(files)
}

/// Appends `suffix` to every string that is the full name of a definition.
fn renamed(text: &str, pack: &Pack, suffix: &str) -> String {
    let is_entity = |name: &str| {
        pack.entities().chain(pack.attachables()).any(|entity| entity.identifier() == name)
    };
    let rename = |string: &str| {
        let is_name = PREFIXES.iter().any(|prefix| string.starts_with(prefix))
            && string != "geometry.default";
        if is_name {
            string.replace(':', &format!("{suffix}:")) + suffix
        } else if string.contains(':') && is_entity(string) {
            [string, suffix].concat()
        } else {
            string.to_owned()
        }
    };
    text.split('"').map(rename).collect::<Vec<_>>().join("\"")
}
