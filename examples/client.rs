//! A client with no animation code: it hands what the network sends to an instance for each actor.

use std::collections::BTreeMap;

use blockrig::EquipmentSlot::{self, Body, MainHand};
use blockrig::{Diagnostic, Instance, Motion, MotionEvent, Pack, RuntimeAnimation, demo};

use Message::*;

type ActorId = u64;

enum Message {
    Add { entity: &'static str },
    Move { position: [f64; 3], yaw: f32 },
    Event(MotionEvent),
    Equip { slot: EquipmentSlot, item: &'static str },
    Animate { animation: &'static str, stop_expression: &'static str },
    Remove,
}

/// The messages of one tick. One actor walks along X, and the other stays where it is.
fn receive(tick: u32) -> Vec<(ActorId, Message)> {
    match tick {
        0 => vec![
            (1, Add { entity: demo::ENTITY }),
            (1, Equip { slot: Body, item: "demo:saddle" }),
            (2, Add { entity: demo::ENTITY }),
            (2, Move { position: [0.0, 64.0, 8.0], yaw: 180.0 }),
        ],
        1..=40 => vec![(1, Move { position: [f64::from(tick) * 0.1, 64.0, 0.0], yaw: -90.0 })],
        45 => vec![(1, Equip { slot: MainHand, item: "demo:fern" })],
        50 => vec![(2, Animate { animation: "roar", stop_expression: "q.hurt_time > 0" })],
        55 => vec![(2, Animate { animation: "raor", stop_expression: "" })],
        70 => vec![(2, Event(MotionEvent::Hurt))],
        80 => vec![(2, Event(MotionEvent::Death))],
        119 => vec![(2, Remove)],
        _ => Vec::new(),
    }
}

fn apply(
    pack: &Pack,
    actors: &mut BTreeMap<ActorId, Instance>,
    (id, message): (ActorId, Message),
) -> Result<(), Diagnostic> {
    match (message, actors.get_mut(&id)) {
        (Add { entity }, _) => drop(actors.insert(id, pack.rig(entity)?.spawn())),
        (Remove, _) | (_, None) => drop(actors.remove(&id)),
        (Move { position, yaw }, Some(actor)) => {
            actor.set_motion(Motion::at(position).with_yaw(yaw).with_head_yaw(yaw))?;
        }
        (Event(event), Some(actor)) => actor.trigger(event)?,
        (Equip { slot, item }, Some(actor)) => actor.equip(slot, item)?,
        (Animate { animation, stop_expression }, Some(actor)) => {
            let request = RuntimeAnimation::new(animation).with_stop_expression(stop_expression);
            actor.play_animation(&request)?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Diagnostic> {
    let (pack, mut actors) = (demo::pack(), BTreeMap::new());
    for tick in 0..120 {
        for message in receive(tick) {
            // A message that is refused changes nothing.
            if let Err(error) = apply(&pack, &mut actors, message) {
                println!("tick {tick:3}  refused: {}", error.message());
            }
        }
        for (id, actor) in &mut actors {
            let frame = actor.update(0.05)?;
            // A renderer would draw each of these, with its matrices, at `frame.placement()`.
            let shown = frame.drawables().map(|drawable| drawable.geometry().identifier());
            if tick % 20 == 15 {
                let states = frame.states().map(|(_, state)| state.name());
                let asked = frame.runtime_states().map(|(_, state)| state);
                let (states, shown) = (Vec::from_iter(states.chain(asked)), Vec::from_iter(shown));
                println!("tick {tick:3}  actor {id} is in {states:?}, and shows {shown:?}");
            }
        }
    }
    Ok(())
}
