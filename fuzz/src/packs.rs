//! Targets whose input is several files.

use std::io::{Cursor, Write};

use blockrig::attachments::{Bearer, BearerState, Conditions, Mood, Stock};
use blockrig::layers::{BoneMask, Command, Layer};
use blockrig::{BlendMode, Checker, Clip, Files, Geometry, Mount, Pack, Rig, Source, Value};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::lanes::play;
use crate::{ok, print};

/// Each file is a line of `#` and its path, then its bytes.
pub fn split(data: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::<(String, Vec<u8>)>::new();
    for line in data.split_inclusive(|&byte| byte == b'\n') {
        if let Some(path) = line.strip_prefix(b"#") {
            files.push((String::from_utf8_lossy(path.trim_ascii_end()).into(), Vec::new()));
        } else if let Some((_, bytes)) = files.last_mut() {
            bytes.extend(line);
        }
    }
    files
}

fn body() -> Geometry {
    Geometry::from_bone_names(["body", "head", "arm"]).unwrap()
}

fn check_and_load(files: Files) -> Pack {
    print(Checker::default().check(&files).iter());
    Pack::from_files(files)
}

/// The files of a pack or an add-on: they are checked and loaded, and each entity of each side is
/// played, with its properties being set.
pub fn pack(data: &[u8]) {
    let pack = check_and_load(Files::from_iter(split(data)));
    for side in [&pack].into_iter().chain(pack.server()) {
        for rig in side.entities().filter_map(|entity| ok(side.rig(entity.identifier()))) {
            play(&rig.spawn(), |turn, alone, mut member| {
                for (id, property) in rig.properties().filter(|_| turn % 3 == 2) {
                    let value =
                        [(-1e9).into(), 2.5.into(), Value::from("calm")][turn / 3 % 3].clone();
                    let is_set = ok(alone.set_property(id, value.clone())).is_some();
                    assert_eq!(is_set, member.set_property(id, value).is_ok(), "{property:?}");
                }
                for (property, value) in alone.frame().properties() {
                    assert_eq!(property.cast(value.clone()).ok(), Some(value));
                }
            });
        }
    }
}

/// A zip archive, which is listed, read, checked and loaded. A checksum stops most changes to an
/// entry, so any other input is files to make a sound archive of.
pub fn archive(data: &[u8]) {
    let written = (!data.starts_with(b"PK")).then(|| split(data));
    let zipped = written.as_deref().map(zip);
    let Some(files) = ok(Files::from_archive("a", zipped.as_deref().unwrap_or(data))) else {
        return;
    };
    for path in files.paths() {
        assert!(!path.starts_with('/') && path.split('/').all(|part| part != ".."), "{path}");
        assert!(files.contains(path), "{path}");
        if let (Some(read), Some(written)) = (ok(files.read(path)), &written) {
            // An entry may be an archive itself.
            let is_source =
                |bytes: &[u8]| *read == *bytes || bytes.windows(2).any(|two| two == b"PK");
            assert!(written.iter().any(|(_, bytes)| is_source(bytes)), "{path}");
        }
    }
    check_and_load(files);
}

fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        // The writer refuses a path that it has already.
        if writer.start_file(path, options).is_ok() {
            writer.write_all(bytes).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// An animation file, then commands in JSON or postcard, which three layers get one an update.
pub fn layers(data: &[u8]) {
    let mut files = split(data).into_iter().map(|(_, bytes)| bytes);
    let source = Source::from_bytes("f", files.next().unwrap_or_default());
    let Some(clips) = ok(Clip::parse_all(&source)) else { return };
    let Some(rig) = ok(Rig::builder(&body()).clips(clips.values()).build()) else { return };
    let decode = |bytes: Vec<u8>| {
        serde_json::from_slice(&bytes).ok().or_else(|| postcard::from_bytes(&bytes).ok())
    };
    let commands: Vec<Command> = files.filter_map(decode).collect();
    let layers = [
        Layer::builder("base"),
        Layer::builder("top").blend_mode(BlendMode::Additive).mask(BoneMask::except(["head"])),
        Layer::builder("old").weight(0.5).transition_length(3.0),
    ];
    let mut first = rig.spawn();
    first.layers_mut().add(layers.map(|layer| layer.build().unwrap())).unwrap();
    play(&first, |turn, alone, mut member| {
        let Some(command) = commands.get(turn % (commands.len() + 1)) else { return };
        let said = alone.layers_mut().apply(command);
        print(said.iter());
        assert_eq!(said.to_string(), member.layers_mut().apply(command).to_string());
        for layer in alone.layers_mut().layers() {
            assert!((0.0..=1.0).contains(&layer.weight()) && layer.time().is_finite());
        }
    });
}

/// The files of attachments: they are checked, and each is worn plain and mirrored, and then put on at
/// its own mounts.
pub fn attachment(data: &[u8]) {
    let pack = Pack::from_files(Files::from_iter(split(data)));
    let mut conditions = Conditions::new();
    let in_rain = conditions.register_flag("game:in_rain");
    let health = conditions.register_number("game:health");
    print(pack.doctor(&conditions).iter());
    let set = |turn: usize, bearer: &mut Bearer| {
        for (index, &state) in BearerState::ALL.iter().enumerate() {
            bearer.set_state(state, turn % 4 == index % 3);
        }
        bearer.set_mood(Mood::ALL[turn % Mood::ALL.len()], turn as f32);
        bearer.set(in_rain, turn % 4 == 1);
        bearer.set(health, turn as f32);
        bearer.set_stock(Stock::Health, turn as f32);
    };
    let points = pack.attachment_points(&mut blockrig::Diagnostics::new());
    for id in pack.attachment_ids() {
        let Some(attachment) = ok(pack.attachment(&id, &conditions)) else { continue };
        let mounts = [Mount::on("body"), Mount::on("head").mirrored()];
        let Some(rig) = ok(pack.rig_builder_on(&body()).wear(&attachment, mounts).build()) else {
            continue;
        };
        play(&rig.spawn(), |turn, alone, mut member| {
            if turn == 3 {
                let mounts = attachment.mounts(&points, Some("cat:cat"));
                ok(alone.put_on(&attachment, mounts.clone()));
                ok(member.put_on(&attachment, mounts));
            }
            set(turn, alone.bearer_mut());
            set(turn, member.bearer_mut());
        });
    }
}
