//! Updates of a controller that rests, and of one that keeps fading, for 1 and for 32 entities.

use std::hint::black_box;

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{Linker, Scratch, SkeletonId, UpdateContext};
use bedrock_controller::internal::{Animation, Player, Playlist};
use bedrock_controller::{Controller, Entry};
use bedrock_json::Source;
use criterion::{Criterion, Throughput};
use molang::internal::column;
use molang::{Compiler, Lanes};

const FILE: &str = include_str!("../examples/hound.json");

fn update<const N: usize>(criterion: &mut Criterion, name: &str, speed: fn(usize) -> f32) {
    let source = Source::new("hound.json", FILE);
    let (clips, controllers) =
        (Clip::parse_all(&source).unwrap(), Controller::parse_all(&source).unwrap());
    let mut linker = Linker::new(Compiler::new(), &[Geometry::parse(&source).unwrap()]).unwrap();
    let playlist = Playlist::link(&[Entry::new("move", source.place(0..0))], &mut linker, |name| {
        let controller = || controllers.get(name).cloned().map(Animation::Controller);
        clips.get(name).cloned().map(Animation::Clip).or_else(controller)
    });
    let (playlist, ground_speed) = (playlist.unwrap(), linker.slot("q.ground_speed").unwrap());
    let (library, skeleton, lanes) = (linker.finish().0, SkeletonId::FIRST, Lanes::first(N));
    let (mut state, mut scratch, mut fired) = (library.state().fresh(), Scratch::default(), vec![]);
    let (mut player, mut pose, mut frame) =
        (Player::<N>::new(&playlist), library.rest_pose(skeleton), 0);

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(N as u64));
    group.bench_function(N.to_string(), |bencher| {
        bencher.iter(|| {
            frame += 1;
            state.write_column(ground_speed, &column(|lane| speed(frame + 3 * lane)));
            fired.clear();
            let context = &mut UpdateContext::new(&library, &mut state, &mut scratch, &mut fired)
                .with_dt([1.0 / 60.0; N]);
            player.advance(&playlist, lanes, context);
            pose.reset(library.skeleton(skeleton));
            player.pose(&playlist, skeleton, lanes, context, black_box(&mut pose));
        })
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    let (steady, fading) = (|_| 1.0, |frame| (frame / 10 % 2) as f32);
    update::<1>(criterion, "steady", steady);
    update::<32>(criterion, "steady", steady);
    update::<1>(criterion, "fading", fading);
    update::<32>(criterion, "fading", fading);
    criterion.final_summary();
}
