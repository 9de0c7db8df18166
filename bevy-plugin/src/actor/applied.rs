//! Keeps a playback in step with a component that is changed, replaced or removed.

use bevy_ecs::prelude::*;

use crate::Playback;
use crate::report::LogOnce;

/// A component that says how a creature looks. Its absence means its default.
pub(super) trait Appearance: Component + Clone + Default + PartialEq {
    /// Gives the playback all that it says, and takes back what only `before` said. What the
    /// playback has already must play on undisturbed.
    fn apply(&self, before: &Self, playback: &mut Playback, errors: &LogOnce);
}

/// The value that was last applied. It outlasts the component until the next update, so that
/// removing one and inserting an equal one changes nothing.
#[derive(Component)]
pub(super) struct Applied<T: Appearance>(T);

type Parts<T> = (Entity, Option<Ref<'static, T>>, Option<&'static Applied<T>>);
type HasOrHad<T> = Or<(With<T>, With<Applied<T>>)>;

pub(super) fn apply<T: Appearance>(
    mut commands: Commands,
    errors: Local<LogOnce>,
    mut creatures: Query<(Parts<T>, &mut Playback), HasOrHad<T>>,
) {
    let absent = T::default();
    for ((entity, wanted, applied), mut playback) in &mut creatures {
        let before = applied.map_or(&absent, |Applied(before)| before);
        match wanted {
            Some(own) if playback.is_new() || (own.is_changed() && *own != *before) => {
                own.apply(before, &mut playback, &errors);
                commands.entity(entity).try_insert(Applied(T::clone(&own)));
            }
            Some(_) => continue,
            None => {
                absent.apply(before, &mut playback, &errors);
                commands.entity(entity).try_remove::<Applied<T>>();
            }
        }
        playback.request_update();
    }
}
