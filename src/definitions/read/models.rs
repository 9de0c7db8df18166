//! Makes entities for a mod's models, which have no entity files.

use std::sync::Arc;

use bedrock_anim::Platform;
use bedrock_json::codes::LIMIT;
use bedrock_json::{NameMap, quoted};
use rustc_hash::FxHashSet;

use super::PackReader;
use crate::definitions::{ClientEntity, ysm};
use crate::files::Files;
use crate::{codes, footprint};

/// The footprint of each clip and texture of a mod's model, which its files do not list and so do not pay for.
const MODEL_NAME_BYTES: usize = 1024;

impl PackReader<'_, '_> {
    pub(super) fn read_models(&mut self, files: &Files) {
        let geckolib = std::mem::take(&mut self.geckolib);
        match self.options.platform {
            Platform::Bedrock => {}
            Platform::YesSteveModel => {
                if let Some(list) = self.document(files, "ysm.json")
                    && self.diagnostics.ok(self.budgets.pay_for_file(list.root())).is_some()
                {
                    self.add_models(ysm::entities(list.root()));
                }
            }
            _ => self.add_models(geckolib.entities(files).into_iter()),
        }
    }

    /// Adds those of a mod's models that no client entity draws.
    fn add_models(&mut self, models: impl Iterator<Item = ClientEntity>) {
        let all = &self.definitions;
        let described = all.entities.values().chain(all.attachables.values());
        let described = described.filter(|entity| entity.has_own_file());
        let drawn: FxHashSet<_> = described.flat_map(|entity| all.geometry_files(entity)).collect();
        for mut model in models {
            let all = &self.definitions;
            let clips = all.model_clips(&model).map(NameMap::len).sum::<usize>();
            let names = clips + model.textures.len() + model.clip_files.iter().flatten().count();
            if !self.budgets.reading.spend(footprint::DEFINITION + names * MODEL_NAME_BYTES) {
                let message = "the pack is too large, so is not read from this model on";
                return self.diagnostics.push(model.place().diagnostic(LIMIT, message));
            }
            let rival = all.entities.get(model.identifier());
            if rival.is_some_and(|rival| rival.has_own_file())
                || all.geometry_files(&model).any(|file| drawn.contains(&file))
            {
                continue;
            }
            if let Some(earlier) = rival
                .map(|rival| rival.place().source().name())
                .filter(|&file| file != model.place().source().name())
            {
                let message = format!("this model takes the place of that in {}", quoted(earlier));
                let warning = model.place().diagnostic(codes::DUPLICATE_DEFINITION, message);
                model.diagnostics.push(warning.with_hint("to play the other, open its own folder"));
            }
            let model = Arc::new(model);
            if let Some(observer) = &mut self.observer {
                observer.model(&model);
            }
            self.definitions.add_entity(model);
        }
    }
}
