//! The pack's largest clip files, from bytes to bytecode.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Result, ensure};
use blockrig::anim::Loader;
use blockrig::json::NameMap;
use blockrig::molang::{Compiler, Environment};
use blockrig::{Clip, Files, Geometry, Sampler, Source};
use blockrig_bench::timing::{race, time};
use serde_json::Value as Json;

use crate::Bench;
use crate::key::Key;
use crate::report::{Row, figure};

const FILES: usize = 8;

struct File {
    path: String,
    bytes: Vec<u8>,
    clips: NameMap<Clip>,
}

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    let mut environment = Environment::new();
    pack.queries().declare(&mut environment);
    let files = largest(pack.files(), &environment)?;
    let bytes = files.iter().map(|file| file.bytes.len()).sum();
    let read_again = |file: &File| read(&file.path, &file.bytes, &environment);
    let load = |file: &File| link(&read_again(file), &environment);
    let [whole, reading, linking, json] = race(
        bytes,
        [
            &mut || time_each(&files, load),
            &mut || time_each(&files, |file| Ok(read_again(file))),
            &mut || time_each(&files, |file| link(&file.clips, &environment)),
            &mut || time_each(&files, |file| Ok(serde_json::from_slice::<Json>(&file.bytes)?)),
        ],
    )?;
    let part = |time| format!("{} ns/byte ({} of serde_json)", figure(time), figure(time / json));
    let clips: usize = files.iter().map(|file| file.clips.len()).sum();
    report.note(format!("load: {clips} clips in {} files of {} KB", files.len(), bytes / 1000));
    report.note(format!("load: reading {}, linking {}", part(reading), part(linking)));
    report.add(Key::LoadVsJson, Row::cost("ns/byte", whole, ("serde_json", json)));
    Ok(())
}

/// The largest of the clip files that `serde_json` accepts, which are those without comments.
fn largest(files: &Files, environment: &Environment) -> Result<Vec<File>> {
    let mut strict = Vec::new();
    for path in files.paths().filter(|path| path.split('/').any(|part| part == "animations")) {
        let bytes = files.read(path)?.into_owned();
        let json: Json = serde_json::from_slice(&bytes).unwrap_or_default();
        strict.extend(json["animations"].as_object().map(|clips| (path, bytes, clips.len())));
    }
    ensure!(!strict.is_empty(), "the pack has no clip file in strict JSON");
    strict.sort_by_key(|(_, bytes, _)| Reverse(bytes.len()));
    let checked = strict.into_iter().take(FILES).map(|(path, bytes, expected)| {
        let clips = read(path, &bytes, environment);
        ensure!(clips.len() == expected, "{path:?}: {} of {expected} clips load", clips.len());
        Ok(File { path: path.into(), bytes, clips })
    });
    checked.collect()
}

fn time_each<T>(files: &[File], work: impl Fn(&File) -> Result<T>) -> Result<Duration> {
    files.iter().map(|file| time(|| work(file))).sum()
}

fn read(path: &str, bytes: &[u8], environment: &Environment) -> NameMap<Clip> {
    Loader::new().with_environment(environment.clone()).clips(&Source::from_bytes(path, bytes))
}

/// Links a file's clips as one entity would, on a geometry of the bones that they name.
fn link(clips: &NameMap<Clip>, environment: &Environment) -> Result<Sampler> {
    let bones = clips.values().flat_map(Clip::bones).map(|bone| bone.name());
    let geometry = Geometry::from_bone_names(bones)?;
    let compiler = Compiler::with_environment(environment.clone());
    Ok(Sampler::with_compiler(clips.values(), &geometry, compiler)?)
}
