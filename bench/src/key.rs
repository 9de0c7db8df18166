//! What is measured, and what each figure should reach.

use std::fmt;

use clap::ValueEnum;

use crate::instruction_set::InstructionSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Key {
    MolangEvalVsJs,
    MolangSingleVsJs,
    MolangBatchVsJs,
    CompileVsJs,
    PoseSingleVsThree,
    PoseCrowdVsThree,
    LayersVsStack,
    CrowdLayersVsStack,
    TimelineVsScript,
    MobSingleVsThree,
    MobsVsThree,
    CrowdVsSingle,
    TwoThreads,
    #[value(name = "scale_10x")]
    Scale10x,
    MotionVsSupplied,
    RaycastVsBoxes,
    AnimatorVsThree,
    EquippedVsBare,
    SkinsVsShared,
    SkinBytes,
    LoadVsJson,
    #[value(name = "load_10x_time")]
    Load10xTime,
    #[value(name = "load_10x_memory")]
    Load10xMemory,
    InstanceBytes,
    SnapshotBytes,
    WasmEvalVsJs,
    WasmBatchVsJs,
    WasmPoseVsThree,
}

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Key {
    /// Whether it times the build in `web/`, which a Rust user need not have.
    pub fn needs_npm_package(self) -> bool {
        matches!(self, Self::WasmEvalVsJs | Self::WasmBatchVsJs | Self::WasmPoseVsThree)
    }

    /// `None` for a figure that is only reported.
    pub fn target(self, set: InstructionSet) -> Option<Target> {
        let by_width = |narrow, wide| {
            Target::AtLeast(if set == InstructionSet::Avx512 { wide } else { narrow })
        };
        Some(match self {
            Self::MolangEvalVsJs => Target::AtLeast(19.0),
            Self::MolangSingleVsJs => Target::AtLeast(38.0),
            Self::MolangBatchVsJs => by_width(400.0, 420.0),
            Self::CompileVsJs => Target::AtLeast(1.2),
            Self::PoseSingleVsThree => by_width(75.0, 100.0),
            Self::PoseCrowdVsThree => by_width(110.0, 160.0),
            Self::LayersVsStack => Target::AtMost(1.3),
            Self::CrowdLayersVsStack => Target::AtMost(2.0),
            Self::TimelineVsScript => Target::AtMost(3.0),
            Self::MobSingleVsThree => by_width(8.0, 11.0),
            Self::MobsVsThree => by_width(38.0, 45.0),
            Self::CrowdVsSingle => return None,
            Self::TwoThreads => Target::AtLeast(1.7),
            Self::Scale10x => Target::AtMost(1.5),
            Self::MotionVsSupplied => Target::AtMost(1.3),
            Self::RaycastVsBoxes => Target::AtLeast(50.0),
            Self::AnimatorVsThree => Target::AtLeast(10.0),
            Self::EquippedVsBare => Target::AtMost(5.0),
            Self::SkinsVsShared => Target::AtMost(2.0),
            Self::SkinBytes => Target::AtMost(32768.0),
            Self::LoadVsJson => Target::AtMost(2.0),
            Self::Load10xTime | Self::Load10xMemory => Target::AtMost(12.0),
            Self::InstanceBytes => Target::AtMost(4096.0),
            Self::SnapshotBytes => Target::AtMost(2048.0),
            Self::WasmEvalVsJs => Target::AtLeast(3.0),
            Self::WasmBatchVsJs => Target::AtLeast(50.0),
            Self::WasmPoseVsThree => Target::AtLeast(20.0),
        })
    }
}

impl Target {
    pub fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtLeast(least) => value >= least,
            Self::AtMost(most) => value <= most,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no key is skipped").get_name())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, ">= {least}"),
            Self::AtMost(most) => write!(f, "<= {most}"),
        }
    }
}
