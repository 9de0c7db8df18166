//! Targets whose input is one file.

use blockrig::anim::geometry::GeometrySet;
use blockrig::anim::mesh::Silhouette;
use blockrig::anim::{ClipPlayer, Laps, Loader, Mesh, Project};
use blockrig::controller::{Entry, Runner, State};
use blockrig::json::Document;
use blockrig::{Clip, Controller, Diagnostic, Diagnostics, Geometry, Sampler, Source};

use crate::{STEPS, assert_finite, ok, print};

const CLIPS: &str = r#"{"animations": {
    "lap": {"loop": true, "bones": {"arm": {"rotation": {"0": 0, "1": 400}}}},
    "short": {"animation_length": 0.2, "bones": {"arm": {"scale": "3 - this"}}},
    "over": {"override_previous_animation": true, "bones": {"arm": {"position": "q.state_time"}}}
}}"#;

fn sample(mut sampler: Sampler) {
    print(sampler.diagnostics().iter());
    for time in [-1.0, 0.0, 0.25, 0.5, 1.0, 1.7, 1e9] {
        let sample = sampler.sample(time);
        assert_finite(sample.matrices());
        for locator in sample.geometry().locators() {
            assert_finite(&[sample.locator(locator.name()).unwrap()]);
        }
    }
}

/// The input's own bytes are the alphas of its texture meshes.
fn mesh(geometry: &Geometry, data: &[u8]) {
    let shape = Silhouette::new(13, 7, data.iter().map(|byte| byte.wrapping_mul(97)));
    let mut diagnostics = Diagnostics::new();
    let mesh = Mesh::with_silhouettes(geometry, |_| Some(shape.clone()), &mut diagnostics);
    for vertex in mesh.vertices() {
        assert!(
            vertex.position.is_finite() && vertex.uv.is_finite() && vertex.normal.is_normalized()
        );
    }
    print(diagnostics.iter());
}

fn convert(source: &Source) {
    let mut loader = Loader::new();
    if let Some(conversion) = loader.convert(source) {
        for (name, text) in conversion.files("f") {
            Document::parse(&Source::new(name, text)).unwrap();
        }
        assert!(conversion.texture_names().iter().all(|name| !name.contains(['/', '\\', ':'])));
    }
    print(loader.diagnostics().iter());
}

fn advance(clip: &Clip) -> Result<(), Diagnostic> {
    let mut player = ClipPlayer::without_geometry(clip)?;
    for dt in STEPS {
        assert_finite(player.update(dt).matrices());
        assert!(player.time().is_finite());
    }
    Ok(())
}

/// An animation file: each clip is linked, sampled with and without its clock, and advanced.
pub fn clip(data: &[u8]) {
    let Some(clips) = ok(Clip::parse_all(&Source::from_bytes("f", data))) else { return };
    for clip in clips.into_values() {
        ok(Sampler::without_geometry([&clip]).map(sample));
        ok(Sampler::without_geometry([&clip]).map(|own| sample(own.with_clocks(Laps::Endless))));
        ok(advance(&clip));
    }
}

/// A geometry file: each geometry is resolved, posed at rest and made into faces.
pub fn geometry(data: &[u8]) {
    let mut set = GeometrySet::new();
    let mut diagnostics = Diagnostics::new();
    set.add(&Source::from_bytes("f", data), &mut diagnostics);
    for geometry in set.identifiers().filter_map(|name| set.resolve(name, &mut diagnostics)) {
        for (index, bone) in geometry.bones().iter().enumerate() {
            assert!(bone.parent().is_none_or(|parent| parent.index() < index));
        }
        ok(Sampler::new([], &geometry).map(sample));
        mesh(&geometry, data);
    }
    print(diagnostics.iter());
}

/// A controller file: each controller is run. A name that is no controller plays a built-in clip.
pub fn controller(data: &[u8]) {
    let Some(all) = ok(Controller::parse_all(&Source::from_bytes("f", data))) else { return };
    let clips = Vec::from_iter(Clip::parse_all(&Source::new("c", CLIPS)).unwrap().into_values());
    let geometry = Geometry::from_bone_names(["arm"]).unwrap();
    let entries = all.values().flat_map(Controller::states).flat_map(State::entries);
    let names = entries.map(Entry::name).filter(|name| !all.contains(name));
    let stand_in = |name: &str| clips.get(name.len() % (clips.len() + 1)).map(Clip::name);
    for controller in all.values() {
        let builder =
            Runner::builder(controller).geometry(&geometry).controllers(all.values()).clips(&clips);
        let aliases = names.clone().filter_map(|name| Some((name, stand_in(name)?)));
        let builder = aliases.fold(builder, |builder, (name, clip)| builder.alias(name, clip));
        let Some(mut runner) = ok(builder.build()) else { continue };
        print(runner.diagnostics().iter());
        let queries = Vec::from_iter(runner.molang().queries().map(|(_, slot)| slot));
        for (update, dt) in STEPS.into_iter().enumerate() {
            for (index, &slot) in queries.iter().enumerate() {
                runner.molang_mut().write(slot, ((update + index) % 3) as f32).unwrap();
            }
            assert_finite(runner.update(dt).matrices());
        }
    }
}

/// A `.bbmodel` file: it is converted, its controllers are run, its geometry is made into faces, and
/// each clip is sampled on that, and advanced.
pub fn project(data: &[u8]) {
    let source = Source::from_bytes("f", data);
    convert(&source);
    controller(data);
    let Some(project) = ok(Project::parse(&source)) else { return };
    mesh(project.geometry(), data);
    for clip in project.clips().clone().into_values() {
        ok(Sampler::new([&clip], project.geometry()).map(sample));
        ok(advance(&clip));
    }
}
