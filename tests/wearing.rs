//! Attachments that are put on one entity and taken off, alone, in a crowd and in snapshots.

mod support;

use allocation_counter::measure;
use blockrig::attachments::{Attachment, BearerState, Conditions, Points, Stock, TintSource};
use blockrig::glam::{Affine3, Vec3, vec4};
use blockrig::{Crowd, Diagnostic, Files, Frame, Geometry, Instance, Mount, Owner, Pack, Snapshot};
use blockrig::{Transparency, demo, query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::codes;

const EARS: &str = "fox:ears";
const TAIL: &str = "fox:tail";
const HORN: &str = "fox:horn";

/// The example's pack, and a horn that reads a query which the demo does not, counts its poses in a
/// variable, and makes a sound as it starts.
fn pack() -> Pack {
    let mut files = Files::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fox")).unwrap();
    files.insert(
        "data/fox/attachment/horn.json",
        r#"{"geometry": "fox_ear", "target": {"tag": "horn"}, "hides_under": ["helmet"], "animations": {
            "when": [{"if": {"type": "pheno:exists"}, "animation": "horn", "transition": 0}]}}"#,
    );
    files.insert(
        "data/fox/attachment/animations/horn.animation.json",
        r#"{"animations": {"a": {"loop": true, "animation_length": 9, "sound_effects": {"0": {"effect": "toot"}},
            "bones": {"ear": {"rotation": ["q.swell_amount", "v.n = (v.n ?? 0) + 1; return v.n;", 0]}}}}}"#,
    );
    Pack::builder().base(&demo::pack()).load(files)
}

fn load(pack: &Pack, id: &str) -> (Attachment, Vec<Mount>) {
    let mut conditions = Conditions::new();
    conditions.register_flag("game:in_rain");
    let attachment = pack.attachment(id, &conditions).unwrap();
    assert!(attachment.diagnostics().is_empty(), "{}", attachment.diagnostics());
    let points = pack.attachment_points(&mut Default::default());
    let mounts = attachment.mounts(&points, Some(demo::ENTITY));
    (attachment, mounts)
}

fn put_on(mob: &mut Instance, pack: &Pack, id: &str) {
    let (attachment, mounts) = load(pack, id);
    assert!(mob.put_on(&attachment, mounts).unwrap().is_empty());
}

fn built_with(pack: &Pack, id: &str) -> Instance {
    let (attachment, mounts) = load(pack, id);
    pack.rig_builder(demo::ENTITY).unwrap().wear(&attachment, mounts).build().unwrap().spawn()
}

/// What shows of each attachment at each mount.
fn worn(frame: Frame<'_>) -> Vec<(String, [u8; 3], Vec<Affine3>)> {
    frame.worn().map(|own| (own.id().into(), own.tint(), own.matrices().into())).collect()
}

#[test]
fn putting_on_and_taking_off_changes_nothing_else() -> Result<(), Diagnostic> {
    let pack = pack();
    let mut twin = built_with(&pack, TAIL);
    twin.set(query::IS_MOVING, true)?;
    twin.bearer_mut().set_state(BearerState::Sleeping, true);
    let mut mob = twin.clone();
    for tick in 0..30 {
        match tick {
            5 | 9 => put_on(&mut mob, &pack, EARS),
            20 => mob.take_off("FOX:ears")?,
            _ => {}
        }
        let (frame, plain) = (mob.update(0.05)?, twin.update(0.05)?);
        assert_eq!((frame.matrices(), &worn(frame)[..1]), (plain.matrices(), &*worn(plain)));
        assert_eq!(frame.worn().count(), if (5..20).contains(&tick) { 3 } else { 1 });
    }
    assert_eq!(mob.take_off(EARS).unwrap_err().code().name(), "unknown-name");
    assert!(mob.put_on(&load(&pack, TAIL).0, [Mount::on("nowhere")]).is_err());
    assert_eq!(worn(mob.frame()), worn(twin.frame()));
    Ok(())
}

#[test]
fn one_that_is_put_on_plays_as_one_that_the_rig_was_built_with() -> Result<(), Diagnostic> {
    let pack = pack();
    for id in [EARS, TAIL, HORN] {
        let (mut mob, mut twin) = (pack.rig(demo::ENTITY)?.spawn(), built_with(&pack, id));
        mob.set(query::SWELL_AMOUNT, 7.0)?;
        twin.set(query::SWELL_AMOUNT, 7.0)?;
        put_on(&mut mob, &pack, id);
        for tick in 0..20 {
            let [ours, theirs] = [&mut mob, &mut twin].map(|each| {
                each.bearer_mut().set_state(BearerState::Sleeping, tick > 3);
                each.set_seen(tick % 5 != 4);
                let effects = each.update(0.05).unwrap().effects().count();
                (effects, worn(each.frame()), worn(each.pose()))
            });
            assert_eq!(ours, theirs, "{id} at {tick}");
            assert!(ours.2.iter().all(|(.., matrices)| matrices.len() == 2));
        }
    }
    Ok(())
}

#[test]
fn a_member_that_puts_one_on_reads_the_crowds_columns() -> Result<(), Diagnostic> {
    let (pack, mut crowd) = (pack(), Crowd::new());
    let (rig, (horn, mounts)) = (pack.rig(demo::ENTITY)?, load(&pack, HORN));
    let [bare, member] = [(); 2].map(|()| crowd.spawn(&rig));
    assert!(!rig.reads(query::SWELL_AMOUNT));
    crowd.set_column(query::SWELL_AMOUNT, &[1.0, 2.0])?;
    crowd.update(0.05)?;
    crowd.member_mut(member)?.put_on(&horn, mounts)?;
    for (swell, effects) in [(2.0, 1), (4.0, 0)] {
        crowd.update(0.05)?;
        let horn = crowd.frame(member)?.worn().next().unwrap();
        assert_eq!(horn.pose().bone(horn.geometry().bone_id("ear").unwrap()).rotation.x, swell);
        assert_eq!(crowd.effects().filter(|(_, effect)| effect.name() == "toot").count(), effects);
        crowd.set_column(query::SWELL_AMOUNT, &[3.0, 4.0])?;
    }
    assert_eq!(crowd.frame(bare)?.worn().count(), 0);
    Ok(())
}

#[test]
fn one_that_is_taken_off_leaves_the_crowds_buffers_at_once() -> Result<(), Diagnostic> {
    let (mob, mut crowd) = (built_with(&pack(), TAIL), Crowd::new());
    let [first, _] = [(); 2].map(|()| crowd.insert(&mob));
    crowd.update(0.05)?;
    crowd.member_mut(first)?.take_off(TAIL)?;
    assert!(crowd.buffers().last().unwrap().posed_rows().eq([1]));
    Ok(())
}

#[test]
fn drawables_carry_the_tint_and_an_emissive_draw_until_it_is_hidden() -> Result<(), Diagnostic> {
    let pack = pack();
    let mut mob = pack.rig(demo::ENTITY)?.spawn();
    put_on(&mut mob, &pack, EARS);
    mob.bearer_mut().set_tint(TintSource::Hair, Some([255, 51, 0]));
    let ears = mob.update(0.05)?.drawables().filter(|own| own.owner() != Owner::Entity);
    let found = ears.map(|own| {
        let material = own.material_in(0, own.geometry().bone_id("ear").unwrap());
        let texture = own.textures_in(0).next().unwrap().rsplit('/').next().unwrap();
        let is_mirrored = own.matrices()[0].matrix3.determinant() < 0.0;
        let look = (texture, material.transparency(), own.color(material), own.ignores_lighting());
        (own.owner(), is_mirrored, look)
    });
    let fur = ("fox_ear.png", Transparency::Cutout, vec4(1.0, 0.2, 0.0, 1.0), false);
    let glow = ("fox_ear_glow.png", Transparency::Translucent, Vec3::ONE.extend(1.0), true);
    let [left, right] = [0, 1].map(Owner::Attachment);
    assert_eq!(
        Vec::from_iter(found),
        [(left, false, fur), (left, false, glow), (right, true, fur), (right, true, glow)]
    );

    put_on(&mut mob, &pack, HORN);
    mob.bearer_mut().set_state(BearerState::WearingHelmet, true);
    let frame = mob.update(0.05)?;
    assert!(frame.drawables().all(|own| own.owner() == Owner::Entity));
    assert_eq!((frame.worn().count(), frame.effects().count()), (3, 0));
    Ok(())
}

#[test]
fn a_mount_is_skipped_until_a_skin_has_its_bone() -> Result<(), Diagnostic> {
    let pack = pack();
    let (ears, _) = load(&pack, EARS);
    let mounts = ears.mounts(&Points::new(), None);
    let headless = pack.rig_builder_on(&Geometry::from_bone_names(["body"])?);
    let built = headless.clone().wear(&ears, mounts.clone()).build()?;
    assert_eq!(codes(built.diagnostics()), ["skipped-mount"]);
    let mut mob = headless.build()?.spawn();
    assert_eq!(codes(&mob.put_on(&ears, mounts)?), ["skipped-mount"; 2]);
    for mut mob in [mob, built.spawn()] {
        assert!(mob.update(0.05)?.worn().all(|own| own.is_hidden() && own.matrices().is_empty()));
        mob.set_skin("default", &Geometry::from_bone_names(["head"])?)?;
        assert!(mob.update(0.05)?.worn().all(|own| !own.is_hidden() && own.matrices().len() == 2));
    }
    Ok(())
}

#[test]
fn a_snapshot_has_what_was_put_on_and_taken_off() -> Result<(), Diagnostic> {
    let pack = pack();
    let mut mob = built_with(&pack, TAIL);
    mob.take_off(TAIL)?;
    put_on(&mut mob, &pack, EARS);
    mob.update(0.05)?;
    mob.bearer_mut().set_stock(Stock::Health.of("relative"), 0.1);
    mob.bearer_mut().set_tint(TintSource::Hair, Some([1, 2, 3]));
    mob.update(0.05)?;
    let snapshot = mob.save();
    let stored = Snapshot::from_bytes(&snapshot.to_bytes()?)?;
    let expected = worn(mob.update(0.05)?);

    let mut twin = built_with(&pack, TAIL);
    assert_eq!(codes(&twin.restore(&stored)), ["not-restored"]);
    assert_eq!(twin.update(0.05)?.worn().count(), 0);
    // The first brings the ears with it, and the second finds them on.
    for snapshot in [&snapshot, &stored] {
        put_on(&mut twin, &pack, HORN);
        assert!(twin.restore(snapshot).is_empty());
        assert_eq!(worn(twin.update(0.05)?), expected);
    }
    Ok(())
}

#[test]
fn a_warm_update_allocates_nothing() {
    let pack = pack();
    let mut mob = built_with(&pack, TAIL);
    [EARS, HORN].iter().for_each(|id| put_on(&mut mob, &pack, id));
    let mut play = || {
        for tick in 0..60 {
            let bearer = mob.bearer_mut();
            bearer.set_state(BearerState::Sleeping, tick % 20 < 9);
            bearer.set_state(BearerState::WearingHelmet, tick % 30 == 7);
            bearer.set_stock(Stock::Health.of("relative"), tick as f32 / 60.0);
            bearer.set_stock(Stock::Biome, ["taiga", "swamp"][tick % 2]);
            mob.attachment_mut(EARS).unwrap().set_stage((tick > 40).then_some("baby")).unwrap();
            assert!(mob.update(0.05).unwrap().drawables().count() > 1);
        }
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}

/// The same inputs for an `Instance` or a `MemberMut`.
macro_rules! act {
    ($mob:expr, $action:expr, $attachments:expr) => {{
        let (mob, (attachment, mounts)) = ($mob, &$attachments[$action % 3]);
        match $action {
            0..3 => _ = mob.put_on(attachment, mounts.clone()).unwrap(),
            3..6 => _ = mob.take_off(attachment.id()),
            6 | 7 => mob.bearer_mut().set_state(BearerState::Sleeping, $action == 6),
            8 | 9 => mob.bearer_mut().set_state(BearerState::WearingHelmet, $action == 8),
            _ => mob.set_seen($action != 10),
        }
    }};
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn a_crowd_and_a_restored_twin_match_a_lone_instance(
        actions in prop::collection::vec([0_usize..12, 0..12], 1..40),
    ) {
        let pack = pack();
        let attachments = [EARS, TAIL, HORN].map(|id| load(&pack, id));
        let (mut twin, mut crowd) = (built_with(&pack, TAIL), Crowd::new());
        let mut mobs = [(); 2].map(|()| (crowd.insert(&twin), twin.clone()));
        for actions in actions {
            for ((member, alone), action) in mobs.iter_mut().zip(actions) {
                act!(&mut crowd.member_mut(*member).unwrap(), action, attachments);
                act!(&mut *alone, action, attachments);
            }
            crowd.update(0.07).unwrap();
            for (member, alone) in &mut mobs {
                prop_assert!(twin.restore(&alone.save()).is_empty());
                let expected = worn(alone.update(0.07).unwrap());
                prop_assert_eq!(&worn(crowd.frame(*member).unwrap()), &expected);
                prop_assert_eq!(&worn(twin.update(0.07).unwrap()), &expected);
                prop_assert_eq!(worn(crowd.pose(*member).unwrap()), worn(alone.pose()));
            }
        }
    }
}
