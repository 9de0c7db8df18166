//! What linking reports about the definitions and effects that an entity names.

use bedrock_anim::{Effect, EffectKind};
use bedrock_controller::codes::UNKNOWN_ANIMATION;
use bedrock_controller::{Entry, State};
use bedrock_json::{Code, Diagnostic, Place, quoted};

use super::Linking;
use crate::codes;
use crate::files::layout::Content;

impl Linking<'_> {
    /// Copies the warnings from reading a definition that the rig uses into the rig's diagnostics.
    pub(super) fn uses(&mut self, name: &str, place: &Place) {
        let is_own =
            |each: &&Diagnostic| !each.is_error() && each.file() == Some(place.source().name());
        if self.used.insert(name, ()).is_some() {
            return;
        }
        // A definition that was to replace this one may have failed to load. A mod's files repeat
        // one another's names, and replace nothing by that.
        if self.entity.clip_files.is_none() {
            self.diagnostics.extend(self.pack.definitions.dropped.error_of(name).cloned());
        }
        self.diagnostics.extend(self.pack.diagnostics_on(name).iter().filter(is_own).cloned());
    }

    /// Reports a name that is not defined: with the errors that dropped it, if there are any.
    pub(super) fn undefined<'k>(
        &mut self,
        code: Code,
        sort: &str,
        (name, place): (&str, &Place),
        known: impl Iterator<Item = &'k str>,
    ) {
        if self.dropped.contains(name) {
            return;
        }
        let mut errors = self.pack.errors_of(name);
        // A mod's model names its geometry by file.
        errors.extend(self.pack.definitions.file_errors.get(name).cloned());
        if errors.is_empty() {
            let warning =
                place.diagnostic(code, format!("the {sort} {} is not defined", quoted(name)));
            let (warning, contents): (_, &[Content]) = match code {
                codes::UNKNOWN_GEOMETRY => (warning, &[Content::Geometry]),
                codes::UNKNOWN_RENDER_CONTROLLER => (
                    warning.with_hint("if it is Mojang's, name that pack as a base"),
                    &[Content::RenderControllers],
                ),
                _ => (warning, &[Content::Clips, Content::Controllers]),
            };
            let candidates = self.pack.budgets.searching.candidates(name, known);
            self.diagnostics.push(warning.with_suggestions(name, candidates));
            let dropped = &self.pack.definitions.dropped;
            self.diagnostics
                .extend(contents.iter().flat_map(|&content| dropped.blank_files(content)).cloned());
        } else {
            self.dropped.insert(name, ());
            self.diagnostics.extend(errors);
            self.report_faulty_controller(name);
        }
    }

    /// Reports what else is wrong in a controller that an error dropped, so that one run shows all.
    fn report_faulty_controller(&mut self, name: &str) {
        let all = &self.pack.definitions;
        let Some(controller) = all.faulty_controllers.get(name) else { return };
        self.uses(name, controller.place());
        for entry in controller.states().iter().flat_map(State::entries) {
            let name = entry.name();
            let is_known = self.entity.animations.contains(name)
                || all.clips.contains(name)
                || all.controllers.contains(name);
            if !is_known {
                self.diagnostics.push(self.unlisted(entry));
            }
        }
    }

    pub(super) fn unlisted(&self, entry: &Entry) -> Diagnostic {
        let (name, entity) = (entry.name(), self.entity);
        let message =
            format!("{} is not among the `animations` of {}", quoted(name), entity.title());
        let known = self.pack.budgets.searching.candidates(name, entity.animations.names());
        entry.place().diagnostic(UNKNOWN_ANIMATION, message).with_suggestions(name, known)
    }

    pub(super) fn report_unmapped_effects<'e>(
        &mut self,
        effects: impl Iterator<Item = &'e Effect>,
    ) {
        for effect in effects {
            let (key, mapped) = match effect.kind() {
                EffectKind::Sound => ("sound_effects", &self.entity.sounds),
                _ => ("particle_effects", &self.entity.particles),
            };
            if let Some(place) = effect.place().filter(|_| !mapped.contains(effect.name())) {
                let message = format!(
                    "{} is not among the `{key}` of {}",
                    quoted(effect.name()),
                    quoted(self.entity.identifier())
                );
                self.diagnostics.push(
                    place.diagnostic(codes::UNMAPPED_EFFECT, message).with_suggestions(
                        effect.name(),
                        self.pack.budgets.searching.candidates(effect.name(), mapped.names()),
                    ),
                );
            }
        }
    }
}
