//! A crowd of walking players: bare, equipped, and each in a skin of its own.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use blockrig::EquipmentSlot::{Chest, Feet, Head, Legs, MainHand, OffHand};
use blockrig::anim::Loader;
use blockrig::{Crowd, Frame, Geometry, MemberMut, Motion, Rig, Source};
use blockrig_bench::skeleton::DT;
use blockrig_bench::timing::{race, time};
use serde_json::json;

use crate::key::Key;
use crate::report::Row;
use crate::{Bench, heap};

const PLAYERS: usize = 1000;
const FRAMES_A_PASS: usize = 6;
const ARMOR: [&str; 6] = ["leather", "chainmail", "iron", "golden", "diamond", "netherite"];

struct Players {
    crowd: Crowd,
    frame: u32,
}

impl Players {
    fn new(rig: &Rig, dress: impl Fn(usize, MemberMut<'_>) -> Result<()>) -> Result<Self> {
        let mut crowd = Crowd::new();
        for player in 0..PLAYERS {
            let member = crowd.spawn(rig);
            dress(player, crowd.member_mut(member)?)?;
        }
        let mut players = Self { crowd, frame: 0 };
        (0..10).try_for_each(|_| players.play().map(drop))?;
        Ok(players)
    }

    /// Plays one pass. Writing the motions is timed, and computing them is not.
    fn play(&mut self) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for _ in 0..FRAMES_A_PASS {
            let seconds = self.frame as f32 * DT;
            let motions = Vec::from_iter((0..PLAYERS).map(|player| {
                let pace = 2.0 + player as f32 / PLAYERS as f32;
                Motion::at([0.0, 64.0, f64::from(seconds * pace)])
                    .with_head_yaw((seconds * pace).sin() * 40.0)
            }));
            total += time(|| {
                self.crowd.set_motions(&motions)?;
                Ok(self.crowd.update(DT)?)
            })?;
            self.frame += 1;
        }
        Ok(total)
    }

    fn all(&self, test: impl Fn(Frame<'_>) -> bool) -> bool {
        self.crowd.frames().all(|(_, frame)| test(frame))
    }
}

/// Neighbours differ in each piece's material, and in what they hold.
fn equip(player: usize, mut member: MemberMut<'_>) -> Result<()> {
    let pieces = [(Head, "helmet"), (Chest, "chestplate"), (Legs, "leggings"), (Feet, "boots")];
    for ((slot, piece), turn) in pieces.into_iter().zip(1..) {
        member.equip(slot, &format!("{}_{piece}", ARMOR[player / turn % ARMOR.len()]))?;
    }
    let (hand, item) =
        if player.is_multiple_of(2) { (MainHand, "bow") } else { (OffHand, "shield") };
    Ok(member.equip(hand, item)?)
}

/// The player's bones with no cubes, at pivots that no other skin has, and with up to three more.
fn skin(rig: &Rig, player: usize) -> Result<Geometry> {
    let own = rig.geometries().next().context("the player has no geometry")?.bones();
    let stretch = 1.0 + player as f32 / 1e4;
    let copies = own.iter().map(|bone| {
        let parent = bone.parent().map(|parent| own[parent.index()].name());
        json!({"name": bone.name(), "parent": parent, "pivot": (bone.pivot() * stretch).to_array()})
    });
    let extras = (0..player % 4)
        .map(|n| json!({"name": format!("horn{n}"), "parent": "head", "pivot": [n, 32, 0]}));
    let description = json!({"identifier": format!("geometry.skin{player}")});
    let model = json!({"description": description, "bones": Vec::from_iter(copies.chain(extras))});
    let file = json!({"format_version": "1.12.0", "minecraft:geometry": [model]});
    Loader::new()
        .geometry(&Source::new("skin.geo.json", file.to_string()))
        .context("a skin does not load")
}

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    // Rigs of their own, so that the bare players have none of the names that equipment adds.
    let rig = || pack.rig_builder("minecraft:player")?.build();
    let mut bare = Players::new(&rig()?, |_, _| Ok(()))?;
    let mut equipped = Players::new(&rig()?, equip)?;
    ensure!(
        equipped.all(|frame| frame
            .equipment()
            .filter(|(_, held)| !held.matrices().is_empty())
            .count()
            == 5),
        "some equipment is not posed"
    );
    let skins_rig = rig()?;
    let mut skinned = Players::new(&skins_rig, |player, mut member| {
        Ok(member.set_skin("default", &skin(&skins_rig, player)?)?)
    })?;
    ensure!(
        skinned
            .all(|frame| frame.draws().any(|draw| draw.is_skin() && !draw.matrices().is_empty())),
        "some skin is not posed"
    );

    let [bare, with_equipment, with_skins] = race(
        PLAYERS * FRAMES_A_PASS,
        [&mut || bare.play(), &mut || equipped.play(), &mut || skinned.play()],
    )?;
    report.add(Key::EquippedVsBare, Row::cost("ns/player", with_equipment, ("bare", bare)));
    report.add(Key::SkinsVsShared, Row::cost("ns/player", with_skins, ("shared", bare)));

    let member = skinned.crowd.spawn(&skins_rig);
    skinned.crowd.update(DT)?;
    let (added, bytes) = heap::growth(|| -> Result<()> {
        skinned.crowd.member_mut(member)?.set_skin("default", &skin(&skins_rig, PLAYERS + 3)?)?;
        Ok(skinned.crowd.update(DT)?)
    });
    added.map(|()| report.add(Key::SkinBytes, Row::absolute("bytes", bytes as f64)))
}
