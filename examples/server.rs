//! A server with a thousand mobs: a timeline deals damage, an arrow finds a bone, and all is saved.

use blockrig::{
    Command, Crowd, Diagnostic, Files, Member, Pack, Placement, Ray, Snapshot, demo, query,
};

const MOBS: usize = 1000;
const TICK: f32 = 0.05;

/// A behaviour pack. While a mob has a target, it gores 0.5 s into each swing of 2 s.
const BEHAVIOUR: [(&str, &str); 2] = [
    (
        "entities/triceratops.json",
        r#"{"minecraft:entity": {"description": {
            "identifier": "demo:triceratops",
            "properties": {"demo:strength":
                {"type": "int", "range": [1, 5], "default": "math.random_integer(1, 5)"}},
            "animations": {"gore": "animation.gore"},
            "scripts": {"animate": [{"gore": "q.has_target"}]}
        }}}"#,
    ),
    (
        "animations/gore.json",
        r#"{"animations": {"animation.gore":
            {"loop": true, "animation_length": 2, "timeline": {"0.5": "@s demo:gore"}}
        }}"#,
    ),
];

/// Runs some ticks, and gives the damage that the mobs dealt.
fn fight(mobs: &mut Crowd, ticks: u32) -> Result<f32, Diagnostic> {
    let mut damage = 0.0;
    for _ in 0..ticks {
        mobs.update(TICK)?;
        for (member, effect) in mobs.effects() {
            if effect.command() == Some(Command::EntityEvent("demo:gore")) {
                let strength = mobs.frame(member)?.properties().next();
                damage += strength.map_or(0.0, |(_, value)| value.to_number());
            }
        }
    }
    Ok(damage)
}

/// Hit boxes come from the resource pack. Its mobs are unseen, so only those near the arrow are posed.
fn shoot() -> Result<(), Diagnostic> {
    let (rig, mut bodies) = (demo::pack().rig(demo::ENTITY)?, Crowd::new());
    let place = |n| Placement::at([(n % 40) as f64 * 8.0, 64.0, (n / 40) as f64 * 8.0]);
    let places = Vec::from_iter((0..MOBS).map(place));
    for _ in 0..MOBS {
        let member = bodies.spawn(&rig);
        bodies.member_mut(member)?.set_seen(false);
    }
    bodies.update(TICK)?;

    let arrow = Ray::between([80.0, 65.2, 85.0], [80.0, 65.2, 60.0])?;
    match bodies.cast(arrow).margin(2.0).nearest_at(&places)? {
        Some((mob, hit)) => {
            println!("the arrow hit the {} of mob {}", hit.bone().name(), mob.index())
        }
        None => println!("the arrow missed"),
    }
    Ok(())
}

fn main() -> Result<(), Diagnostic> {
    let pack = Pack::from_files(Files::from_iter(BEHAVIOUR));
    let rig = pack.server().expect("those files are a behaviour pack").rig(demo::ENTITY)?;
    let mut mobs = Crowd::new();
    let members: Vec<Member> = (0..MOBS).map(|_| mobs.spawn(&rig)).collect();
    mobs.set_by(query::HAS_TARGET, |member| f32::from(member.index() % 10 == 0))?;
    println!("in 3 s, {MOBS} mobs dealt {} damage", fight(&mut mobs, 60)?);
    shoot()?;

    let saved = members.iter().map(|&member| mobs.save(member)?.to_bytes());
    let saved = saved.collect::<Result<Vec<_>, _>>()?;
    println!("they are saved in {} bytes", saved.iter().map(Vec::len).sum::<usize>());

    let mut restored = Crowd::new();
    for bytes in &saved {
        let member = restored.spawn(&rig);
        for loss in restored.member_mut(member)?.restore(&Snapshot::from_bytes(bytes)?).iter() {
            println!("{loss}");
        }
    }
    let (damage, after_restoring) = (fight(&mut mobs, 100)?, fight(&mut restored, 100)?);
    println!("in 5 s more they dealt {damage}, and their restored twins {after_restoring}");
    Ok(())
}
