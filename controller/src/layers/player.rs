//! Layers for one entity, with no pack around them.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{SavedEntity, SingleEntity};
use bedrock_anim::{Clip, Easings, Effect, Pose, Sample};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::time::Seconds;
use molang::{Compiler, Host, State};

use super::clips::LayerClips;
use super::{LayerStack, SavedLayers};

/// Plays a [`LayerStack`] on one geometry. Clones share what was compiled.
///
/// ```
/// use bedrock_controller::layers::{Layer, LayerPlayer};
/// use bedrock_controller::{Clip, Geometry, Source};
///
/// let clips = Clip::parse_all(&Source::new("archer.animation.json", r#"{"animations": {
///     "aim": {"loop": true, "bones": {"arm": {"rotation": [80, 0, 0]}}}
/// }}"#))?;
/// let geometry = Geometry::from_bone_names(["arm"])?;
/// let mut archer = LayerPlayer::builder(&geometry).clips(clips.values()).build()?;
///
/// archer.layers_mut().add([Layer::builder("arms").weight(0.5).build()?])?;
/// archer.layers_mut().layer_mut("arms")?.play("aim")?;
/// assert_eq!(archer.update(0.05).bone("arm").unwrap().rotation.x, 40.0);
/// # Ok::<(), bedrock_controller::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct LayerPlayer {
    entity: SingleEntity,
    layers: LayerStack,
    base: Option<Pose>,
}

/// All that a [`LayerPlayer`] is doing, by name. The base pose is the host's, and is not part of it.
#[derive(Clone, Debug)]
pub struct SavedLayerPlayer {
    entity: SavedEntity,
    layers: SavedLayers,
}

/// Collects what a [`LayerPlayer`] plays.
#[derive(Debug)]
#[must_use]
pub struct LayerPlayerBuilder {
    geometry: Geometry,
    clips: Vec<Clip>,
    easings: Easings,
    compiler: Compiler,
}

impl LayerPlayerBuilder {
    /// Lets layers play these clips, by their full names. Of two with one name, the later wins.
    pub fn clips<'a>(mut self, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        self.clips.extend(clips.into_iter().cloned());
        self
    }

    /// Lets [commands](super::Command) name the host's own easings, beside the built-in ones.
    pub fn easings(self, easings: Easings) -> Self {
        Self { easings, ..self }
    }

    /// Compiles the Molang with the host's own declarations.
    pub fn compiler(self, compiler: Compiler) -> Self {
        Self { compiler, ..self }
    }

    /// Compiles the clips. The player has no layers until some are added.
    ///
    /// # Errors
    /// If their Molang has more names than a [`Compiler`] can hold. A bone that the geometry lacks
    /// is only a warning, in [`LayerPlayer::diagnostics`].
    pub fn build(self) -> Result<LayerPlayer, Diagnostic> {
        let Self { geometry, clips, easings, compiler } = self;
        let (entity, clips) = SingleEntity::new(compiler, &geometry, |linker| {
            for clip in &clips {
                linker.clip(clip)?;
            }
            LayerClips::link(clips.iter().map(|clip| (clip.name(), clip)), easings, linker)
        })?;
        Ok(LayerPlayer { entity, layers: LayerStack::new(&clips), base: None })
    }
}

impl LayerPlayer {
    /// Begins a player for a geometry.
    pub fn builder(geometry: &Geometry) -> LayerPlayerBuilder {
        LayerPlayerBuilder {
            geometry: geometry.clone(),
            clips: Vec::new(),
            easings: Easings::new(),
            compiler: Compiler::new(),
        }
    }

    /// What building it found, such as bones that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.entity.diagnostics()
    }

    /// Its layers, and the [keyframes](LayerStack::keyframes) that they passed in the last update.
    pub fn layers(&self) -> &LayerStack {
        &self.layers
    }

    /// Its layers, to add to and control.
    pub fn layers_mut(&mut self) -> &mut LayerStack {
        &mut self.layers
    }

    /// What it and its clones have met while playing, such as an unknown query or a limit on one
    /// update. Each also goes to `log`, once.
    pub fn warnings(&self) -> Diagnostics {
        self.entity.warnings().into_iter().chain(self.layers.clips.warnings()).collect()
    }

    /// The Molang state, to read variables and warnings from.
    pub fn molang(&self) -> &State {
        &self.entity.state
    }

    /// The Molang state, to set queries and variables in.
    pub fn molang_mut(&mut self) -> &mut State {
        &mut self.entity.state
    }

    /// Lays the layers over a copy of this pose, such as a [`Runner`](crate::Runner)'s, until it is
    /// set again. Bones are matched by name. At first they lie over the rest pose.
    pub fn set_base_pose(&mut self, base: Sample<'_>) {
        let skeleton = self.entity.skeleton();
        let own = self.base.get_or_insert_with(|| Pose::new(skeleton));
        own.copy_by_name(skeleton, base.pose(), base.skeleton());
    }

    /// Moves another geometry from now on, such as a skin. Clips and masks find its bones by name.
    /// Nothing is compiled again, and the layers play on. The base pose goes back to rest.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        self.entity.set_geometry(geometry);
        self.layers.set_skeletons(vec![self.entity.skeleton().clone()]);
        self.base = None;
    }

    /// Lets `dt` seconds pass, and gives the pose. `query.life_time` reads their sum. No time passes
    /// in the first update, or for a `dt` that is negative or not finite.
    pub fn update(&mut self, dt: impl Into<Seconds>) -> Sample<'_> {
        self.update_with(dt, &())
    }

    /// As [`update`](Self::update), with a host to answer the queries that are functions.
    pub fn update_with(&mut self, dt: impl Into<Seconds>, host: &dyn Host) -> Sample<'_> {
        self.step(dt.into(), host);
        self.sample()
    }

    fn step(&mut self, dt: Seconds, host: &dyn Host) {
        self.entity.advance(dt, host, |context, _, pose| {
            if let Some(base) = &self.base {
                pose.copy_from(base);
            }
            self.layers.advance(context);
            self.layers.pose(0, context, pose);
        });
    }

    /// All that it is doing, to [`restore`](Self::restore) here or in another player.
    pub fn save(&self) -> SavedLayerPlayer {
        SavedLayerPlayer { entity: self.entity.save(), layers: self.layers.save() }
    }

    /// Goes on from a saved state in its next update. It gives a warning for each part of that which
    /// it lacks, and that part starts afresh.
    pub fn restore(&mut self, saved: &SavedLayerPlayer) -> Diagnostics {
        let mut losses = self.entity.restore(&saved.entity);
        losses.extend(self.layers.restore(&saved.layers));
        losses
    }

    /// The pose and matrices of the last update; before the first, those at rest.
    pub fn sample(&self) -> Sample<'_> {
        self.entity.sample()
    }

    /// The effects of the last update, in firing order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> + Clone {
        self.entity.effects()
    }
}
