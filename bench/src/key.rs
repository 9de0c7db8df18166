//! What is measured, and what each figure should reach.

use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Key {
    MolangSingleVsJs,
    MolangBatchVsJs,
    CompileVsJs,
    PoseSingleVsThree,
    PoseCrowdVsThree,
    LayersVsStack,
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
}

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Key {
    /// `None` for a figure that is only reported.
    pub fn target(self) -> Option<Target> {
        Some(match self {
            Self::MolangSingleVsJs => Target::AtLeast(25.0),
            Self::MolangBatchVsJs => Target::AtLeast(300.0),
            Self::CompileVsJs => Target::AtLeast(1.2),
            Self::PoseSingleVsThree => Target::AtLeast(60.0),
            Self::PoseCrowdVsThree => Target::AtLeast(110.0),
            Self::LayersVsStack => Target::AtMost(1.3),
            Self::MobsVsThree => Target::AtLeast(30.0),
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
