//! Exported files, read back with the `gltf` crate and held to the runtime's matrices.

use blockrig::glam::{Affine3, Quat, Vec3, Vec4, vec3};
use blockrig::{Clip, Files, Geometry, Pack, Sampler, Scenario, Source, demo};
use blockrig_preview::export::{Glb, sample_times};
use blockrig_preview::{Recorder, Recording, frame_times};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation, Property};
use gltf::{Gltf, Node};

const GEOMETRY: &str = r#"{"geometry.a": {"bones": [
    {"name": "arm", "pivot": [2, 8, 1], "rotation": [10, 20, 30], "cubes": [{"origin": [0, 0, -16], "size": [2, 8, 4], "uv": [0, 0]}]},
    {"name": "hand", "parent": "arm", "pivot": [3, 1, 0], "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1], "uv": [0, 0]}]}]}}"#;

fn keys(file: &Gltf, channel: &Channel<'_>) -> Vec<(f32, Vec4)> {
    let reader = channel.reader(|_| file.blob.as_deref());
    let values: Vec<_> = match reader.read_outputs().unwrap() {
        ReadOutputs::Translations(all) | ReadOutputs::Scales(all) => {
            all.map(|it| Vec3::from(it).extend(0.0)).collect()
        }
        ReadOutputs::Rotations(all) => all.into_f32().map(Vec4::from).collect(),
        ReadOutputs::MorphTargetWeights(_) => panic!("a morph track"),
    };
    reader.read_inputs().unwrap().zip(values).collect()
}

/// A node's matrix at a time of the first animation, as a viewer works it out.
fn world(file: &Gltf, node: &Node<'_>, time: f32) -> Affine3 {
    let (translation, rotation, scale) = node.transform().decomposed();
    let (mut translation, mut rotation, mut scale) =
        (translation.into(), Quat::from_array(rotation), scale.into());
    let animation = file.animations().next().unwrap();
    for channel in animation.channels().filter(|it| it.target().node().index() == node.index()) {
        let keys = keys(file, &channel);
        let before = keys.partition_point(|key| key.0 <= time).max(1) - 1;
        let ((start, from), (end, to)) =
            (keys[before], *keys.get(before + 1).unwrap_or(&keys[before]));
        let is_held = end == start || channel.sampler().interpolation() == Interpolation::Step;
        let share = if is_held { 0.0 } else { ((time - start) / (end - start)).max(0.0) };
        match channel.target().property() {
            Property::Rotation => {
                rotation = Quat::from_vec4(from).slerp(Quat::from_vec4(to), share)
            }
            Property::Scale => scale = from.lerp(to, share).truncate(),
            _ => translation = from.lerp(to, share).truncate(),
        }
    }
    let parent = file.nodes().find(|it| it.children().any(|child| child.index() == node.index()));
    let local = Affine3::from_scale_rotation_translation(scale, rotation, translation);
    parent.map_or(local, |parent| world(file, &parent, time) * local)
}

#[track_caller]
fn assert_posed(file: &Gltf, geometry: &Geometry, matrices: &[Affine3], time: f32) {
    let to_file = Affine3::from_scale(vec3(-1.0, 1.0, -1.0) / 16.0);
    for (bone, &matrix) in geometry.bones().iter().zip(matrices) {
        let node = file.nodes().find(|node| node.name() == Some(bone.name())).unwrap();
        let found = to_file.inverse() * world(file, &node, time) * to_file;
        assert!(found.abs_diff_eq(matrix, 1e-3), "{} at {time}: {found} {matrix}", bone.name());
    }
}

fn clip(body: &str) -> Clip {
    let source = Source::new("a.json", format!(r#"{{"animations": {{"a": {body}}}}}"#));
    Clip::parse_all(&source).unwrap().into_values().next().unwrap()
}

fn of_clip(body: &str) -> (Gltf, Sampler) {
    let (clip, geometry) = (clip(body), Geometry::parse(&Source::new("a.json", GEOMETRY)).unwrap());
    let rest =
        Recording::of_samples(&mut Sampler::new([], &geometry).unwrap(), &[0.0], []).unwrap();
    let (mut glb, mut sampler) =
        (Glb::new(&rest).unwrap(), Sampler::new([&clip], &geometry).unwrap());
    glb.add_clip("a", &mut sampler, &sample_times(&clip, clip.length(), 0.05).unwrap()).unwrap();
    (Gltf::from_slice(&glb.finish().unwrap()).unwrap(), sampler)
}

fn of_run(pack: &Pack, scenario: &Scenario) -> (Gltf, Recording) {
    let recording = Recording::of_run(pack, scenario.start(pack).unwrap()).unwrap();
    let mut glb = Glb::new(&recording).unwrap();
    glb.add_recording("run");
    (Gltf::from_slice(&glb.finish().unwrap()).unwrap(), recording)
}

#[test]
fn the_demo_reads_back_with_our_matrices() {
    let (pack, scenario) = (demo::pack(), demo::scenario());
    let (file, mut run) = (of_run(&pack, &scenario).0, scenario.start(&pack).unwrap());
    while let Some((number, frame)) = run.next_frame() {
        if number % 23 == 0 {
            let matrices =
                frame.matrices().iter().map(|&it| Affine3::from_scale(frame.scale()) * it);
            assert_posed(
                &file,
                frame.geometry().unwrap(),
                &Vec::from_iter(matrices),
                frame.time() as f32,
            );
        }
    }
    let material = file.materials().next().unwrap();
    let texture = material.pbr_metallic_roughness().base_color_texture().unwrap().texture();
    assert_eq!(texture.sampler().mag_filter(), Some(gltf::texture::MagFilter::Nearest));
    assert_eq!(
        (material.alpha_mode(), material.double_sided()),
        (gltf::material::AlphaMode::Mask, true)
    );
}

#[test]
fn spins_flat_and_mirrored_scales_and_entity_space_survive() {
    let (file, mut sampler) = of_clip(
        r#"{"bones": {
        "arm": {"rotation": ["q.anim_time * 700", 15, "q.anim_time * 90"], "scale": {"0": [1, 2, 1], "1": [-1, -2, 0], "2": [3, 0, 0]}},
        "hand": {"relative_to": {"rotation": "entity"}, "rotation": [0, 40, 0], "position": {"0": 0, "0.52": {"pre": 0, "post": 9}}}}}"#,
    );
    for time in (0..=40).map(|step| step as f32 * 0.05) {
        let sample = sampler.sample(time);
        assert_posed(&file, sample.geometry(), sample.matrices(), time);
    }
    let animation = file.animations().next().unwrap();
    for channel in animation.channels().filter(|it| it.target().property() == Property::Rotation) {
        assert!(keys(&file, &channel).array_windows().all(|[a, b]| a.1.dot(b.1) > 0.0));
    }
}

#[test]
fn a_jump_between_samples_stays_sharp() {
    let (file, mut sampler) = of_clip(
        r#"{"bones": {"hand": {"position": {"0": 0, "0.52": {"pre": 0, "post": 9}, "1": 9}}}}"#,
    );
    for time in [0.51, 0.53] {
        let sample = sampler.sample(time);
        assert_posed(&file, sample.geometry(), sample.matrices(), time);
    }
}

#[test]
fn still_tracks_collapse_and_the_length_stays() {
    let (file, _) =
        of_clip(r#"{"animation_length": 3, "bones": {"hand": {"scale": 2, "position": 0}}}"#);
    let tracks = file.animations().next().unwrap().channels().map(|channel| {
        (
            channel.target().node().name().unwrap(),
            Vec::from_iter(keys(&file, &channel).iter().map(|key| key.0)),
        )
    });
    assert_eq!(Vec::from_iter(tracks), [("hand", vec![0.0]), ("entity", vec![0.0, 3.0])]);
}

#[test]
fn the_model_is_in_blocks_and_faces_forward() {
    let (file, _) = of_clip("{}");
    let bounds = file.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
    assert_eq!((bounds.min, bounds.max), ([-0.125, -0.5, 0.8125], [0.0, 0.0, 1.0625]));
}

#[test]
fn a_run_scales_hides_and_swaps() {
    let mut files = Files::new();
    files.insert("models/entity/a.json", GEOMETRY);
    files.insert(
        "models/entity/b.json",
        GEOMETRY.replace("geometry.a", "geometry.b").replace("arm", "leg").replace("hand", "foot"),
    );
    files.insert(
        "entity/a.json",
        r#"{"minecraft:client_entity": {"description": {"identifier": "a:a", "geometry": {"a": "geometry.a", "b": "geometry.b"},
        "textures": {"default": "textures/lost"}, "scripts": {"scale": "1 + q.life_time"}, "render_controllers": ["controller.render.a"]}}}"#,
    );
    files.insert(
        "render_controllers/a.json",
        r#"{"render_controllers": {"controller.render.a": {"geometry": "q.life_time < 2 ? geometry.a : geometry.b",
        "textures": ["texture.default"], "part_visibility": [{"arm": "q.life_time != 1"}, {"hand": true}]}}}"#,
    );
    let (file, recording) =
        of_run(&Pack::from_files(files), &Scenario::default().with_dt(1.0).with_frames(3));
    let sizes = |time| {
        let parts =
            file.nodes().filter_map(|node| Some((node.mesh()?.name()?, world(&file, &node, time))));
        let sizes =
            parts.map(|(name, matrix)| (name, matrix.matrix3.x_axis.length().round() as u8));
        Vec::from_iter(sizes.filter(|&(_, size)| size > 0))
    };
    assert_eq!(sizes(0.0), [("arm", 1), ("hand", 1)]);
    assert_eq!(sizes(1.0), [("hand", 2)]);
    assert_eq!(sizes(2.0), [("leg", 3), ("foot", 3)]);
    assert_eq!((recording.diagnostics().iter().count(), file.images().len()), (1, 0));
}

#[test]
fn absurd_sampling_is_refused() {
    for (end, dt) in [(1e30, 0.05), (1.0, 1e-30), (1.0, 0.0), (1.0, f32::NAN)] {
        assert!(sample_times(&clip("{}"), end, dt).is_err(), "{end} {dt}");
    }
}

#[test]
fn the_limit_on_samples_counts_all_the_clips_of_a_file() {
    let names: Vec<_> = (0..2048).map(|bone| format!("bone{bone}")).collect();
    let geometry = Geometry::from_bone_names(names.iter().map(String::as_str)).unwrap();
    let mut sampler = Sampler::new([], &geometry).unwrap();
    let rest = Recording::of_samples(&mut sampler, &[0.0], []).unwrap();
    let mut glb = Glb::new(&rest).unwrap();
    glb.add_clip("short", &mut sampler, &[0.0]).unwrap();

    // These alone are exactly as many as a file may have.
    let error = glb.add_clip("long", &mut sampler, &frame_times(8192, 0.05).unwrap()).unwrap_err();
    assert_eq!(error.message(), "8193 samples of 2048 bones are too many to export");
}

#[test]
fn too_many_frames_are_refused_before_any_is_made() {
    assert_eq!(frame_times(3, 0.25).unwrap(), [0.0, 0.25, 0.5]);
    assert!(Recorder::with_capacity(10_000).is_ok());
    for frames in [10_001, usize::MAX] {
        assert!(frame_times(frames, 0.25).is_err(), "{frames}");
        assert!(Recorder::with_capacity(frames).is_err(), "{frames}");
    }
}
