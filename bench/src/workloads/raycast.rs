//! Arrows through a field of mobs: the crowd's cast, beside trying every hit box.

use std::hint::black_box;

use anyhow::{Result, ensure};
use blockrig::glam::{DVec3, dvec3};
use blockrig::{Crowd, Placement, Ray};
use blockrig_bench::timing::{race, time};

use super::mobs::{CrowdMobs, MOBS, rigs};
use crate::Bench;
use crate::key::Key;
use crate::report::{Row, figure};

/// The side of the field, in blocks.
const SIDE: f64 = 200.0;
/// The rays that follow each update, and share the cost of finding the bounds.
const RAYS: usize = 16;

/// A point of the ground, from a sequence that covers it evenly.
fn spot(index: usize) -> DVec3 {
    let along = |step: f64| (0.5 + index as f64 * step).fract() * SIDE;
    dvec3(along(0.754_877_666), 0.0, along(0.569_840_291))
}

/// Level rays with no end. The higher ones pass over most mobs, and so go far.
fn ray(index: usize) -> Result<Ray> {
    let height = DVec3::Y * (0.25 + 0.25 * index as f64);
    Ok(Ray::new(spot(MOBS + index) + height, spot(2 * MOBS + 7 * index) - spot(MOBS + index))?)
}

fn try_every_box(crowd: &Crowd, places: &[Placement], ray: Ray) -> Option<f64> {
    let distances = crowd.frames().flat_map(|(member, frame)| {
        let to_model = places[member.index()].transform().inverse();
        let origin = to_model.transform_point3(ray.origin()).as_vec3();
        let direction = to_model.transform_vector3(ray.direction()).as_vec3();
        frame.hit_boxes().filter_map(move |hit_box| hit_box.raycast(origin, direction))
    });
    distances.reduce(f32::min).map(f64::from)
}

fn cast(crowd: &mut Crowd, places: &[Placement], ray: Ray) -> Result<Option<f64>> {
    Ok(crowd.cast(ray).nearest_at(places)?.map(|(_, hit)| hit.distance()))
}

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    let mut crowd = CrowdMobs::new(&rigs(pack)?, MOBS)?.crowd;
    let place = |index| Placement::at(spot(index)).with_yaw(index as f32 * 137.5);
    let places = Vec::from_iter((0..MOBS).map(place));
    let rays = (0..RAYS).map(ray).collect::<Result<Vec<_>>>()?;
    let mut hits = 0;
    for &ray in &rays {
        let (ours, every) = (cast(&mut crowd, &places, ray)?, try_every_box(&crowd, &places, ray));
        let agree = ours.zip(every).map_or(ours == every, |(a, b)| (a - b).abs() < 1e-3);
        ensure!(agree, "a cast gives {ours:?}, but trying every box gives {every:?}");
        hits += usize::from(ours.is_some());
    }

    // An update with no time passing leaves the mobs as they are, and their bounds to be found again.
    let after_update = |rays: &[Ray], crowd: &mut Crowd| {
        crowd.update(0.0)?;
        time(|| {
            rays.iter().try_for_each(|&ray| cast(crowd, &places, ray).map(|it| _ = black_box(it)))
        })
    };
    let (mut batched, mut lone) = (crowd.clone(), crowd.clone());
    let [ours, first, every] = race(
        1000,
        [
            &mut || Ok(after_update(&rays, &mut batched)? / RAYS as u32),
            &mut || after_update(&rays[..1], &mut lone),
            &mut || time(|| Ok(try_every_box(&crowd, &places, rays[0]))),
        ],
    )?;
    let boxes: usize = crowd.frames().map(|(_, frame)| frame.hit_boxes().count()).sum();
    report.note(format!(
        "raycast: {boxes} boxes; {hits} of {RAYS} rays hit; the first after an update, which finds \
         the bounds, takes {} µs",
        figure(first)
    ));
    report.add(Key::RaycastVsBoxes, Row::speedup("µs/ray", ours, ("every box", every)));
    Ok(())
}
