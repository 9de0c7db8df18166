//! Pictures. Those of Blockbench are recorded; the other expectations are model-labelled.

use std::path::Path;

use blockrig::anim::Loader;
use blockrig::glam::{Vec3, vec3};
use blockrig::{Files, Geometry, Pack, Sampler, Scenario, Source, Texture, demo};
use blockrig_preview::{Picture, Recording, Renderer, Style, View};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value as Json, json};

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];

fn flat() -> View {
    View::default().with_style(Style::Flat)
}

fn picture(recording: &Recording, view: &View) -> Picture {
    Renderer::new(recording, view).unwrap().picture(0).unwrap()
}

fn record(pack: &Pack, scenario: Scenario) -> Recording {
    Recording::of_run(pack, scenario.start(pack).unwrap()).unwrap()
}

#[test]
fn flat_pictures_match_blockbench() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bedrock-anim/tests/data/poses");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let source = |name: String| Source::from_bytes(&*name, read(&name));
    for (model, pose, eye, height) in [
        ("biped", "rest", vec3(-30.0, 38.0, -42.0), 17.0),
        ("crane", "rest", vec3(30.0, 40.0, -48.0), 15.0),
        ("legacy", "move", vec3(36.0, 28.0, 34.0), 9.0),
    ] {
        let geometry = Geometry::parse(&source(format!("{model}.geo.json"))).unwrap();
        let clips = Loader::new().clips(&source(format!("{model}.animation.json")));
        let clip = clips.get(&format!("animation.{model}.{pose}"));
        let mut sampler = Sampler::new(clip, &geometry).unwrap();
        let recording =
            Recording::of_samples(&mut sampler, &[1.0], [("grid", &*read("grid.png"))]).unwrap();
        let ours = picture(&recording, &flat().with_eye(eye).looking_at(Vec3::Y * height));
        let theirs = Texture::decode(model, &read(&format!("{model}_{pose}.png"))).unwrap();

        let pairs = ours.pixels().iter().zip(theirs.pixels());
        let on_model: Vec<_> = pairs.filter(|(a, b)| a[3] > 0 || b[3] > 0).collect();
        let share = on_model.iter().filter(|(a, b)| a == b).count() as f32 / on_model.len() as f32;
        println!("{model}: {:.2}% of {} pixels", 100.0 * share, on_model.len());
        assert!(share >= 0.98, "{model}: {share}");
    }
}

fn file(texel: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_pixel(1, 1, Rgba(texel)).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// One frame of an entity with a render controller for each of `draws`. `Geometry.small` lies
/// within the default one, off its centre and towards the eye of [`middle`].
fn entity(draws: &[Json]) -> Recording {
    let model = |name: &str, origin: [i32; 3], side: i32| {
        json!({"description": {"identifier": name},
            "bones": [{"name": "body", "cubes": [{"origin": origin, "size": [side, side, side], "uv": [0, 0]}]}]})
    };
    let models =
        [model("geometry.large", [-2, -2, -8], 40), model("geometry.small", [-1, -1, -7], 2)];
    let names: Vec<_> = (0..draws.len()).map(|at| format!("controller.render.n{at}")).collect();
    let description = json!({"identifier": "test:x", "render_controllers": names,
        "geometry": {"default": "geometry.large", "small": "geometry.small"},
        "materials": {"default": "entity_alphatest", "glass": "entity_alphablend", "scrolled": "conduit_wind"},
        "textures": {"red": "textures/red", "mask": "textures/mask", "haze": "textures/haze",
            "clear": "textures/clear", "photo": "textures/photo", "set": "textures/set",
            "lost": "textures/lost", "broken": "textures/broken",
            "enchanted": "textures/misc/enchanted_actor_glint"}});
    let controllers: Json = names.iter().cloned().zip(draws.iter().cloned()).collect();
    let texts = [
        ("entity/x.json", json!({"minecraft:client_entity": {"description": description}})),
        ("models/x.json", json!({"format_version": "1.12.0", "minecraft:geometry": models})),
        ("render_controllers/x.json", json!({"render_controllers": controllers})),
    ];
    let mut files: Files = texts.into_iter().map(|(path, json)| (path, json.to_string())).collect();
    files.insert("textures/red.png", file(RED, ImageFormat::Png));
    files.insert("textures/mask.tga", file([0, 0, 200, 3], ImageFormat::Tga));
    files.insert("textures/haze.png", file([0, 0, 200, 128], ImageFormat::Png));
    files.insert("textures/clear.png", file([9, 9, 9, 0], ImageFormat::Png));
    files.insert("textures/misc/enchanted_actor_glint.png", file(BLUE, ImageFormat::Png));
    let mut photo = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(8, 8, [90; 3].into())
        .write_to(&mut photo, ImageFormat::Jpeg)
        .unwrap();
    files.insert("textures/photo.jpg", photo.into_inner());
    files.insert(
        "textures/set.texture_set.json",
        r##"{"minecraft:texture_set": {"color": "#102030"}}"##,
    );
    files.insert("textures/broken.png", &file(RED, ImageFormat::Png)[..20]);
    record(&Pack::from_files(files), Scenario::default().with_frames(1))
}

fn middle(recording: &Recording) -> [u8; 4] {
    let view = flat().with_size(1).with_eye(Vec3::Z * -20.0).looking_at(Vec3::ZERO);
    picture(recording, &view).pixels()[0]
}

#[test]
fn a_render_controller_chooses_the_colour() {
    for (draw, expected) in [
        (json!({"textures": ["Texture.red"]}), RED),
        (json!({"textures": ["Texture.photo"]}), [90, 90, 90, 255]),
        (json!({"textures": ["Texture.set"]}), [16, 32, 48, 255]),
        (json!({"textures": ["Texture.mask"]}), [0; 4]),
        (json!({"textures": ["Texture.clear"]}), [0; 4]),
        (json!({"textures": ["Texture.red", "Texture.mask"]}), BLUE),
        (json!({"textures": ["Texture.red", "Texture.clear"]}), RED),
        (json!({"textures": ["Texture.red", "Texture.enchanted"]}), RED),
        (json!({"textures": ["Texture.red"], "part_visibility": [{"body": false}]}), [0; 4]),
        (json!({"textures": ["Texture.red"], "color": {"r": 0.5}}), [100, 0, 0, 255]),
        (
            json!({"textures": ["Texture.red"], "overlay_color": {"g": 1, "a": 0.5}}),
            [100, 127, 0, 255],
        ),
        (
            json!({"textures": ["Texture.red"], "materials": [{"*": "Material.scrolled"}],
                "uv_anim": {"offset": [-7.5, 1e30], "scale": [1, 1]}}),
            RED,
        ),
    ] {
        assert_eq!(middle(&entity(std::slice::from_ref(&draw))), expected, "{draw}");
    }
}

#[test]
fn a_shell_veils_what_is_within_even_if_that_is_translucent_and_drawn_later() {
    let glass = json!([{"*": "Material.glass"}]);
    let shell = json!({"textures": ["Texture.haze"], "materials": glass});
    let core =
        json!({"geometry": "Geometry.small", "textures": ["Texture.red"], "materials": glass});
    assert_eq!(middle(&entity(&[shell, core])), [99, 0, 100, 255]);
}

#[test]
fn an_unusable_texture_gives_a_warning_and_a_plain_model() {
    for (texture, cause) in [("lost", "is not in the pack"), ("broken", "is not a sound PNG")] {
        let recording = entity(&[json!({"textures": [format!("Texture.{texture}")]})]);
        let warnings: Vec<_> = recording.diagnostics().iter().collect();
        assert!(matches!(warnings[..], [one] if !one.is_error() && one.message().contains(cause)));
        assert_eq!(middle(&recording), [190, 194, 202, 255]);
    }
    let huge = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8];
    assert!(Texture::decode("huge", &huge).unwrap_err().message().contains("over 4096"));
}

#[test]
fn the_camera_frames_the_whole_motion_closely() {
    const SIDE: usize = 60;
    let recording = record(&demo::pack(), demo::scenario());
    let mut renderer = Renderer::new(&recording, &flat().with_size(SIDE as u32)).unwrap();
    let margin = |at: usize| [at % SIDE, at / SIDE].map(|along| along.min(SIDE - 1 - along));
    let margins = (0..recording.frame_count()).flat_map(|frame| {
        let pixels = renderer.picture(frame).unwrap().pixels().to_vec();
        (0..SIDE * SIDE).filter(move |&at| pixels[at][3] > 0).flat_map(margin)
    });
    assert!(matches!(margins.min(), Some(2..=4)));
}

#[test]
fn a_gif_plays_back_as_the_pictures_and_keeps_time() {
    let scenario = Scenario::default().walking().with_dt(1.0 / 120.0).with_frames(60);
    let recording = record(&demo::pack(), scenario);
    let mut renderer = Renderer::new(&recording, &View::default().with_size(96)).unwrap();
    let mut bytes = Vec::new();
    renderer.write_gif(&mut bytes, |_| {}).unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut delays) = (vec![[0; 4]; 96 * 96], Vec::new());
    for frame in options.read_info(&*bytes).unwrap().into_iter().map(Result::unwrap) {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        let pixels = frame.buffer.as_chunks::<4>().0.iter().enumerate();
        for (at, &pixel) in pixels.filter(|(_, pixel)| pixel[3] > 0) {
            screen[(top + at / width) * 96 + left + at % width] = pixel;
        }
        delays.push(frame.delay);
    }
    assert!(delays.iter().all(|&delay| delay >= 2), "{delays:?}");
    assert!((50..=52).contains(&delays.iter().sum::<u16>()), "{delays:?}");
    let mut error = |frame| {
        let picture = renderer.picture(frame).unwrap();
        let parts = screen.as_flattened().iter().zip(picture.pixels().as_flattened());
        parts.map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (4.0 * 96.0 * 96.0)
    };
    let (last, first) = (error(58).min(error(59)), error(0));
    assert!(last < 2.0 && last < first, "{last}, {first}");
}

#[test]
fn an_absurd_length_is_refused_before_any_frame_is_played() {
    let (pack, scenario) = (demo::pack(), demo::scenario().with_frames(u32::MAX));
    let error = Recording::of_run(&pack, scenario.start(&pack).unwrap()).unwrap_err();
    assert!(error.message().starts_with("4294967295 frames"), "{error}");
}

#[test]
fn a_recorder_takes_the_frames_of_several_rigs_and_of_a_crowd() {
    let pack = blockrig::demo::pack();
    let bare = blockrig::Geometry::from_bone_names(["only"]).unwrap();
    let mut bare = blockrig::Rig::builder(&bare).build().unwrap().spawn();
    let mut dino = pack.rig(blockrig::demo::ENTITY).unwrap().spawn();
    let mut crowd = blockrig::Crowd::new();
    let member = crowd.insert(&dino);
    crowd.update(0.0).unwrap();

    let mut recorder = blockrig_preview::Recorder::new();
    for frame in [dino.update(0.0), bare.update(0.0), crowd.frame(member)] {
        recorder.add_frame(&pack, frame.unwrap()).unwrap();
    }
    let recording = recorder.finish();
    let mut renderer = Renderer::new(&recording, &View::default().with_size(32)).unwrap();
    let [alone, nothing, in_crowd] = [0, 1, 2].map(|frame| renderer.picture(frame).unwrap());
    assert!(alone == in_crowd && alone != nothing);
    assert!(blockrig_preview::export::Glb::new(&recording).is_err());
}

#[test]
fn a_contact_sheet_has_each_picture_above_its_label() {
    let pack = blockrig::Pack::from_files(blockrig::demo::files());
    let mut recorder = blockrig_preview::Recorder::new();
    recorder
        .add_frame(&pack, pack.rig("demo:triceratops").unwrap().spawn().update(0.0).unwrap())
        .unwrap();
    let (recording, view) = (recorder.finish(), View::default().with_size(40));
    let picture = Renderer::new(&recording, &view).unwrap().picture(0).unwrap();

    let mut sheet = blockrig_preview::ContactSheet::new(3, &view).unwrap();
    sheet.add("", None).unwrap();
    sheet.add("demo:a very long \u{1b}name, 恐竜", Some(&picture)).unwrap();
    let block = |x: usize, rows: std::ops::Range<usize>| {
        Vec::from_iter(rows.flat_map(|y| &sheet.pixels()[y * 80 + x..][..40]).copied())
    };
    let is_inked = |pixels: Vec<[u8; 4]>| pixels.iter().any(|pixel| pixel[0] < 128);
    assert_eq!((sheet.width(), sheet.height()), (80, 156));
    assert!(block(40, 0..40) == picture.pixels());
    assert_eq!(
        [block(40, 40..78), block(0, 0..156), block(40, 78..156)].map(is_inked),
        [true, false, false]
    );
    sheet.add("c", None).unwrap();
    assert!(sheet.add("d", None).is_err());
    assert!(
        [0, usize::MAX]
            .iter()
            .all(|&count| blockrig_preview::ContactSheet::new(count, &view).is_err())
    );
}
