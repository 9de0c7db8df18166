//! One script for each member of a crowd in each update: on a clip's timeline, and in `pre_animation`.

use anyhow::{Result, ensure};
use blockrig::{Crowd, Files, Pack};
use blockrig_bench::skeleton::{DT, INSTANCES};
use blockrig_bench::timing::{race, time};
use serde_json::{Value as Json, json};

use crate::Bench;
use crate::key::Key;
use crate::report::Row;

/// A spring, as mods run for hair and tails.
const SCRIPT: &str = "v.goal = math.sin(q.life_time * 140) * 30; \
    v.speed = v.speed + ((v.goal - v.angle) * 90 - v.speed * 8) * q.delta_time; \
    v.angle = math.clamp(v.angle + v.speed * q.delta_time, -45, 45); v.runs = v.runs + 1;";

pub fn run(Bench { report, .. }: &mut Bench) -> Result<()> {
    let [mut scripted, mut looping, mut keyed] = contestants(INSTANCES)?;
    let [script, timeline, with_keys] = race(
        INSTANCES,
        [
            &mut || time(|| Ok(scripted.update(DT)?)),
            &mut || time(|| Ok(looping.update(DT)?)),
            &mut || time(|| Ok(keyed.update(DT)?)),
        ],
    )?;
    report.note(format!("timeline: {:.2} with a key in each of 60 frames", with_keys / script));
    report.add(Key::TimelineVsScript, Row::cost("ns/mob", timeline, ("pre_animation", script)));
    Ok(())
}

/// The script in `pre_animation`, in a loop of one frame, and in each frame of a loop of 60.
fn contestants(count: usize) -> Result<[Crowd; 3]> {
    let clip = |frames: u32, script: &str| {
        let keys = (0..frames).map(|frame| ((frame as f32 / 60.0).to_string(), script));
        let timeline: Json = keys.filter(|_| !script.is_empty()).collect();
        json!({"loop": true, "animation_length": frames as f32 / 60.0, "timeline": timeline,
            "bones": {"tail": {"rotation": ["v.angle", 0, 0]}}})
    };
    let crowds = [
        crowd(count, &[SCRIPT], &clip(60, ""))?,
        crowd(count, &[], &clip(1, SCRIPT))?,
        crowd(count, &[], &clip(60, SCRIPT))?,
    ];
    let [scripted, looping, keyed] = crowds.each_ref().map(|crowd| {
        let all = crowd.frames().map(|(_, own)| (Vec::from_iter(own.variables()), own.matrices()));
        Vec::from_iter(all)
    });
    ensure!(scripted == looping && scripted == keyed, "the timelines differ from the script");
    Ok(crowds)
}

/// Its members are out of step, by up to 60 frames.
fn crowd(count: usize, pre_animation: &[&str], clip: &Json) -> Result<Crowd> {
    let geometry = json!({"format_version": "1.12.0", "minecraft:geometry": [{
        "description": {"identifier": "geometry.tail"},
        "bones": [{"name": "tail"}],
    }]});
    let clips = json!({"format_version": "1.8.0", "animations": {"animation.sway": clip}});
    let entity = json!({"format_version": "1.10.0", "minecraft:client_entity": {"description": {
        "identifier": "bench:tail",
        "geometry": {"default": "geometry.tail"},
        "animations": {"sway": "animation.sway"},
        "scripts": {
            "initialize": ["v.angle = 0; v.speed = 0; v.runs = 0;"],
            "pre_animation": pre_animation,
            "animate": ["sway"],
        },
    }}});
    let files = [("models", geometry), ("animations", clips), ("entity", entity)]
        .map(|(folder, json)| (format!("{folder}/tail.json"), json.to_string()));
    let rig = Pack::from_files(Files::from_iter(files)).rig("bench:tail")?;
    let mut crowd = Crowd::new();
    for member in 0..count {
        let mut instance = rig.spawn();
        (0..=member * 37 % 60).try_for_each(|_| instance.update(DT).map(drop))?;
        crowd.insert(&instance);
    }
    (0..90).try_for_each(|_| crowd.update(DT))?;
    Ok(crowd)
}

#[test]
fn timelines_agree_with_the_script() {
    contestants(40).unwrap();
}
