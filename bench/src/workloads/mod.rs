//! One module for each workload.

mod animator;
mod layers;
mod load;
mod load_scale;
mod memory;
mod mobs;
mod molang;
mod motion;
mod players;
mod pose;
mod raycast;
mod snapshots;
mod timeline;
mod wasm;

use anyhow::Result;

use crate::Bench;
use crate::key::Key;

type Workload = fn(&mut Bench) -> Result<()>;

/// Each workload, after the keys that it measures.
pub const ALL: &[(&[Key], Workload)] = &[
    (
        &[Key::MolangEvalVsJs, Key::MolangSingleVsJs, Key::MolangBatchVsJs, Key::CompileVsJs],
        molang::run,
    ),
    (&[Key::PoseSingleVsThree, Key::PoseCrowdVsThree], pose::run),
    (&[Key::LayersVsStack, Key::CrowdLayersVsStack], layers::run),
    (&[Key::TimelineVsScript], timeline::run),
    (
        &[
            Key::MobSingleVsThree,
            Key::MobsVsThree,
            Key::CrowdVsSingle,
            Key::TwoThreads,
            Key::Scale10x,
        ],
        mobs::run,
    ),
    (&[Key::MotionVsSupplied], motion::run),
    (&[Key::RaycastVsBoxes], raycast::run),
    (&[Key::AnimatorVsThree], animator::run),
    (&[Key::EquippedVsBare, Key::SkinsVsShared, Key::SkinBytes], players::run),
    (&[Key::LoadVsJson], load::run),
    (&[Key::Load10xTime, Key::Load10xMemory], load_scale::run),
    (&[Key::InstanceBytes], memory::run),
    (&[Key::SnapshotBytes], snapshots::run),
    (&[Key::WasmEvalVsJs, Key::WasmBatchVsJs], wasm::evaluate),
    (&[Key::WasmPoseVsThree], wasm::pose),
];
