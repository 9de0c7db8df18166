//! Handlers for the keyframes that layers pass. Nothing calls back in mid-frame: keyframes are
//! queued, and dispatched afterwards.

use std::fmt;

use bedrock_anim::{Effect, EffectKind};
use bedrock_json::NameMap;

/// A sound, particle or instruction keyframe that a layer passed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Keyframe<'a> {
    /// The layer's name.
    pub layer: &'a str,
    /// The key's time in its clip, in seconds.
    pub time: f32,
    /// Its name or text, locator and script.
    pub effect: &'a Effect,
}

type Callback<T> = Box<dyn FnMut(&mut T, Keyframe<'_>) + Send + Sync>;

/// What one layer calls, with the host's animated object `T`.
#[must_use]
pub struct KeyframeCallbacks<T: ?Sized>(Vec<(EffectKind, Callback<T>)>);

impl<T: ?Sized> KeyframeCallbacks<T> {
    /// With no callbacks.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// With a callback for sounds.
    pub fn with_sound(
        self,
        callback: impl FnMut(&mut T, Keyframe<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.with(EffectKind::Sound, Box::new(callback))
    }

    /// With a callback for particles.
    pub fn with_particle(
        self,
        callback: impl FnMut(&mut T, Keyframe<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.with(EffectKind::Particle, Box::new(callback))
    }

    /// With a callback for the free-text `timeline` strings of GeckoLib's dialect.
    pub fn with_instruction(
        self,
        callback: impl FnMut(&mut T, Keyframe<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.with(EffectKind::Instruction, Box::new(callback))
    }

    fn with(mut self, kind: EffectKind, callback: Callback<T>) -> Self {
        self.0.push((kind, callback));
        self
    }
}

/// The callbacks of all layers, by name. It is kept beside the entities, and one serves them all.
pub struct Handlers<T: ?Sized>(NameMap<KeyframeCallbacks<T>>);

impl<T: ?Sized> Handlers<T> {
    /// With no callbacks.
    pub fn new() -> Self {
        Self(NameMap::new())
    }

    /// Sets the callbacks of the layers of a name.
    pub fn insert(&mut self, layer: &str, callbacks: KeyframeCallbacks<T>) {
        self.0.insert(layer, callbacks);
    }

    /// Calls back for an update's keyframes, in order.
    pub fn dispatch<'a>(
        &mut self,
        object: &mut T,
        keyframes: impl IntoIterator<Item = Keyframe<'a>>,
    ) {
        for keyframe in keyframes {
            let callbacks =
                self.0.get_mut(keyframe.layer).into_iter().flat_map(|callbacks| &mut callbacks.0);
            callbacks
                .filter(|(kind, _)| *kind == keyframe.effect.kind())
                .for_each(|(_, call)| call(object, keyframe));
        }
    }
}

// Derives would ask the same of `T`.
impl<T: ?Sized> Default for Handlers<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> fmt::Debug for Handlers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handlers").field(&self.0).finish()
    }
}

impl<T: ?Sized> Default for KeyframeCallbacks<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> fmt::Debug for KeyframeCallbacks<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(kind, _)| kind)).finish()
    }
}
