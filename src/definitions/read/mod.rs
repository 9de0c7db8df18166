//! Reads a pack's files into definitions, within its budgets. Loading and checking both come here.

mod models;
mod projects;

use std::sync::Arc;

use bedrock_anim::Platform;
use bedrock_anim::internal::{Defined, Faulty, ReadOptions};
use bedrock_controller::Controller;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Node, quoted};
use molang::EngineVersion;

use super::entity::engine_version;
use super::geckolib::GeckoLibFiles;
use super::includes::Includes;
use super::{
    ClientEntity, Definition, Definitions, RenderController, VersionCap, behaviour, bindings,
};
use crate::budget::{Budgets, DIAGNOSTIC_BYTES};
use crate::files::layout::{Content, Role, Side};
use crate::files::{Files, PackFile};
use crate::footprint;

/// Is shown each file as it is read, with what the pack does not keep of it.
pub(crate) trait Observer {
    /// A file that parsed, and all that it defines, though replaced. For an observer, what can be read
    /// of a faulty definition is kept.
    fn file(&mut self, role: Role<'_>, root: Node<'_>, defined: &[Defined<'_, Definition>]);

    /// The entity that stands for a mod's model.
    fn model(&mut self, entity: &Arc<ClientEntity>);

    /// A Blockbench project, as the entity that would play it unless an error dropped it. The
    /// projects that the pack passes over are read for an observer too.
    fn project(&mut self, entity: Option<Arc<ClientEntity>>, diagnostics: &Diagnostics);
}

/// Gathers the definitions of one pack, each later one over the earlier.
pub(crate) struct PackReader<'a, 'o> {
    side: Side,
    options: &'a mut ReadOptions,
    budgets: &'a Budgets,
    observer: Option<&'o mut dyn Observer>,
    /// For files whose manifest names none.
    default_version: EngineVersion,
    definitions: Definitions,
    includes: Includes,
    /// Those of the pack that is being read.
    geckolib: GeckoLibFiles,
    diagnostics: Diagnostics,
}

impl<'a, 'o> PackReader<'a, 'o> {
    /// Reading sets the engine version in `options`, which keep that of the last pack. `top` is
    /// the pack that will be read last.
    pub fn new(
        side: Side,
        top: Option<&Files>,
        options: &'a mut ReadOptions,
        budgets: &'a Budgets,
        observer: Option<&'o mut dyn Observer>,
    ) -> Self {
        let manifest = top.and_then(Files::manifest);
        let stated = manifest.as_ref().and_then(|manifest| stated_version(manifest.root()));
        let version_cap = VersionCap(stated.and_then(|version| engine_version(version).ok()));
        Self {
            side,
            default_version: options.environment.engine_version(),
            options,
            budgets,
            observer,
            definitions: Definitions { version_cap, ..Definitions::default() },
            includes: Includes::default(),
            geckolib: GeckoLibFiles::default(),
            diagnostics: Diagnostics::new(),
        }
    }

    /// Reads as `version` does, or else as the manifest says. The textures that projects embed join
    /// the `files`, as if each project were a folder. `beneath` are the packs that this one covers.
    pub fn read(&mut self, files: &mut Files, beneath: &[&Files], version: Option<EngineVersion>) {
        self.definitions.finish_pack();
        let version = version.or_else(|| self.manifest_version(files));
        let environment = std::mem::take(&mut self.options.environment);
        self.options.environment =
            environment.with_engine_version(version.unwrap_or(self.default_version));
        self.options.platform = files.platform();

        if self.side == Side::Server {
            for file in files.behaviour_contents() {
                if !self.has_budget_for(files, file.path) {
                    break;
                }
                self.read_file(file, beneath);
            }
            return;
        }
        let mut has_exports = false;
        for file in files.contents() {
            has_exports = true;
            if !self.has_budget_for(files, file.path) {
                return;
            }
            self.read_file(file, beneath);
        }
        self.read_models(files);
        for path in files.material_files() {
            if !self.has_budget_for(files, path) {
                return;
            }
            self.read_materials(files, path);
        }
        self.read_projects(files, has_exports);
    }

    /// Resolves `includes`, from the `bases` too, which are lowest first.
    pub fn finish<'b>(
        mut self,
        bases: impl Iterator<Item = &'b Definitions>,
    ) -> (Definitions, Diagnostics) {
        self.definitions.finish_pack();
        let bases: Vec<_> = bases.map(|base| &base.clip_files).collect();
        self.includes.resolve(&mut self.definitions.clip_files, &bases, &mut self.diagnostics);
        (self.definitions, self.diagnostics)
    }

    fn manifest_version(&mut self, files: &Files) -> Option<EngineVersion> {
        let document = self.document(files, "manifest.json")?;
        self.diagnostics.ok(engine_version(stated_version(document.root())?))
    }

    fn document(&mut self, files: &Files, path: &str) -> Option<Document> {
        let source = files.contains(path).then(|| files.source(path))?;
        Document::read(&self.diagnostics.ok(source)?, &mut self.diagnostics)
    }

    /// Once the budget is spent, this reports that reading stops at `path`.
    fn has_budget_for(&mut self, files: &Files, path: &str) -> bool {
        let has_budget = self.budgets.reading.spend(0);
        if !has_budget {
            let name = quoted(&files.name_of(path));
            let message = format!("the pack is too large, so is not read from {name} on");
            self.diagnostics.push(Diagnostic::new(LIMIT, message));
        }
        has_budget
    }

    fn read_file(&mut self, file: PackFile<'_>, beneath: &[&Files]) {
        let PackFile { path, role, document, mut diagnostics } = file;
        let admitted =
            document.and_then(|document| Ok((self.pay_for(role, document.root())?, document)));
        let root = admitted.as_ref().map(|(_, document)| Some(document.root().place()));
        if let Some(place) = root.unwrap_or_else(|error| error.place().cloned()) {
            self.geckolib.add(role, place.source().place(0..0));
        }
        let mut is_lost = true;
        match admitted {
            Ok((weight, document)) => {
                let defined = self.definitions_in(document.root(), weight, role, &mut diagnostics);
                if let Some(observer) = &mut self.observer {
                    observer.file(role, document.root(), &defined);
                }
                is_lost = defined.is_empty();
                self.add_all(defined, &diagnostics);
            }
            Err(error) => {
                let names = self.definitions.dropped.add_file(role.content, &error);
                self.budgets.reading.spend(names * DIAGNOSTIC_BYTES);
                diagnostics.push(error);
            }
        }
        if is_lost && let Some(error) = diagnostics.errors().next() {
            self.drop_overridden(path, role.content, beneath, error);
        }
        let first_error = diagnostics.errors().next().map(|error| (role.id(), error.clone()));
        self.definitions.file_errors.extend(first_error);
        self.budgets.reading.spend(diagnostics.len() * DIAGNOSTIC_BYTES);
        self.diagnostics.extend(diagnostics);
    }

    /// Pays for the part of a file that is read, and gives its weight.
    fn pay_for(&self, role: Role<'_>, root: Node<'_>) -> Result<usize, Diagnostic> {
        match (self.side, role.content) {
            (Side::Server, Content::Entities) => {
                self.budgets.reading.spend(footprint::DEFINITION);
                self.budgets.pay_for_file(behaviour::description(root).unwrap_or(root))
            }
            _ => self.budgets.pay_for_file(root),
        }
    }

    fn read_materials(&mut self, files: &Files, path: &str) {
        let mut diagnostics = Diagnostics::new();
        let read = files.source(path).and_then(|source| {
            let document = Document::try_read(&source, &mut diagnostics)?;
            self.budgets.pay_for_file(document.root())?;
            self.definitions.materials.read_json(document.root(), &mut diagnostics);
            Ok(())
        });
        diagnostics.ok(read);
        self.budgets.reading.spend(diagnostics.len() * DIAGNOSTIC_BYTES);
        self.diagnostics.extend(diagnostics);
    }

    /// A file that gave nothing may not show what it was to define, as when it is empty. It is taken
    /// to be a broken override of the files at its path in the packs `beneath`.
    fn drop_overridden(
        &mut self,
        path: &str,
        content: Content,
        beneath: &[&Files],
        error: &Diagnostic,
    ) {
        let covered = beneath.iter().filter(|files| files.contains(path));
        for source in covered.filter_map(|files| files.source(path).ok()) {
            let names = self.definitions.dropped.add_names_in(source.text(), content, error);
            self.budgets.reading.spend(names * DIAGNOSTIC_BYTES + source.text().len());
        }
    }

    fn add_all(&mut self, all: Vec<Defined<'_, Definition>>, diagnostics: &Diagnostics) {
        let mut first_errors = NameMap::new();
        for error in diagnostics.errors() {
            first_errors.get_or_insert_with(error.definition().unwrap_or_default(), || error);
        }
        for defined in all {
            match first_errors.get(&defined.name).filter(|_| defined.value.is_none()) {
                Some(error) => self.definitions.add_dropped(&defined, error),
                None => self.definitions.add(defined),
            }
        }
    }

    /// What a file defines. This also keeps what the pack knows by file and not by name.
    fn definitions_in<'d>(
        &mut self,
        root: Node<'d>,
        weight: usize,
        role: Role<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Defined<'d, Definition>> {
        let all = &mut self.definitions;
        let faulty = if self.observer.is_some() { Faulty::Kept } else { Faulty::Dropped };
        let mut reader = self.options.reader(diagnostics).with_faulty(faulty);
        match role.content {
            Content::Geometry => {
                all.heaviest_geometry = all.heaviest_geometry.max(weight);
                let id = role.is_by_file.then(|| role.id());
                let defined = all.geometries.read(root, id.as_deref(), faulty, diagnostics);
                let mut reader = self.options.reader(diagnostics);
                defined.iter().for_each(|model| bindings::check(model, root, &mut reader));
                each_as(defined, |()| Definition::Geometry)
            }
            Content::Entities => {
                let defined = match self.side {
                    Side::Client => ClientEntity::read(root, role.namespace, &mut reader),
                    Side::Server => behaviour::read(root, &mut reader),
                };
                each_as(defined, |entity| Definition::Entity(Arc::new(entity)))
            }
            Content::Clips => {
                if role.is_geckolib && reader.platform() == Platform::Mod {
                    reader = reader.with_platform(Platform::GeckoLib);
                }
                let defined = reader.clips(root);
                all.clip_files.insert(role.id(), Defined::loaded(defined.clone()));
                self.includes.read(&role.id(), root, diagnostics);
                each_as(defined, Definition::Clip)
            }
            Content::Controllers => {
                let defined = Controller::read_all(root, role.namespace, &mut reader);
                if defined.iter().any(|controller| controller.value.is_none()) {
                    let mut repeated = Diagnostics::new();
                    let mut reader = self.options.reader(&mut repeated).with_faulty(Faulty::Kept);
                    let kept = Controller::read_all(root, role.namespace, &mut reader);
                    let faulty =
                        kept.into_iter().zip(&defined).filter(|(_, own)| own.value.is_none());
                    all.faulty_controllers.extend(
                        faulty.filter_map(|(own, _)| Some((own.name.into_owned(), own.value?))),
                    );
                }
                each_as(defined, Definition::Controller)
            }
            Content::RenderControllers => {
                let defined = RenderController::read_all(root, &mut reader, &self.budgets.reading);
                each_as(defined, |controller| Definition::RenderController(Arc::new(controller)))
            }
        }
    }
}

fn stated_version(manifest: Node<'_>) -> Option<Node<'_>> {
    manifest.get("header")?.get("min_engine_version")
}

fn each_as<'d, T>(
    all: impl IntoIterator<Item = Defined<'d, T>>,
    wrap: impl Fn(T) -> Definition,
) -> Vec<Defined<'d, Definition>> {
    all.into_iter().map(|defined| defined.map(&wrap)).collect()
}
