//! Following references to clips and geometry, reading each file once.

use std::rc::Rc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::Reader;
use bedrock_json::{Diagnostic, Diagnostics, Document, Node, Source, quoted};
use molang::Environment;
use rustc_hash::FxHashMap;

use super::reference::FileName;
use super::{codes, hint};

/// What one file gave.
#[derive(Default)]
struct Contents {
    geometry: Option<Geometry>,
    /// `None` if the file did not load. A clip with an error keeps its place, so that a reference
    /// to it never plays another.
    clips: Option<Vec<(String, Option<Clip>)>>,
}

/// The files that one definition refers to.
pub(super) struct FileCache<'a> {
    read: &'a dyn Fn(&str) -> Option<Source>,
    environment: &'a Environment,
    namespace: &'a str,
    opened: FxHashMap<String, Option<Rc<Contents>>>,
    pub findings: Diagnostics,
}

impl<'a> FileCache<'a> {
    pub fn new(
        read: &'a dyn Fn(&str) -> Option<Source>,
        environment: &'a Environment,
        namespace: &'a str,
    ) -> Self {
        Self {
            read,
            environment,
            namespace,
            opened: FxHashMap::default(),
            findings: Diagnostics::new(),
        }
    }

    pub fn reader(&mut self) -> Reader<'_> {
        Reader::new(self.environment, &mut self.findings)
    }

    pub fn geometry(&mut self, reference: Node<'_>) -> Option<Geometry> {
        let text = self.findings.ok(reference.str())?;
        let name = self.file_name(text, reference)?;
        self.open_or_project(name.geometry(), name, reference, Self::read_geometry)?
            .geometry
            .clone()
    }

    /// The clip that `file` or `file#clip` means, and its full name.
    pub fn clip(&mut self, reference: Node<'_>) -> Option<(String, Clip)> {
        let text = self.findings.ok(reference.str())?;
        let (file, wanted) = text.split_once('#').unwrap_or((text, ""));
        let name = self.file_name(file, reference)?;
        let contents = self.open_or_project(name.clips(), name, reference, Self::read_clips)?;
        let clips = contents.clips.as_ref()?;
        let finding = |code, message: String| {
            let names = clips.iter().map(|(name, _)| &**name);
            hint::listing(reference.diagnostic(code, message), wanted, "clips", names)
        };
        let (file, suffix) = (quoted(file), format!(".{wanted}"));
        let exact = clips.iter().find(|(name, _)| wanted.is_empty() || name == wanted);
        let Some((name, clip)) =
            exact.or_else(|| clips.iter().find(|(name, _)| name.ends_with(&suffix)))
        else {
            let message = match wanted {
                "" => format!("{file} has no clip"),
                _ => format!("{file} has no clip {}", quoted(wanted)),
            };
            return self.findings.ok(Err(finding(codes::MISSING_CLIP, message)));
        };
        if wanted.is_empty() && clips.len() > 1 {
            let message = format!("{file} has {} clips, and the first plays", clips.len());
            self.findings.push(finding(codes::AMBIGUOUS_CLIP, message));
        }
        let clip = self.findings.ok(clip.clone().ok_or_else(|| {
            reference.diagnostic(codes::MISSING_CLIP, format!("{} did not load", quoted(name)))
        }))?;
        Some((name.clone(), clip))
    }

    fn file_name<'t>(&mut self, text: &'t str, reference: Node<'_>) -> Option<FileName<'t>>
    where
        'a: 't,
    {
        let name = FileName::parse(text, self.namespace);
        self.findings.ok(name.map_err(|error| error.with_place(reference.place())))
    }

    /// Only where there is no file at `path` does the project answer.
    fn open_or_project(
        &mut self,
        path: String,
        name: FileName<'_>,
        reference: Node<'_>,
        parse: fn(&mut Self, &Source) -> Option<Contents>,
    ) -> Option<Rc<Contents>> {
        let project = name.project();
        let contents = self
            .open(&path, parse)
            .or_else(|| self.open(&project, |cache, source| cache.read_project(source, name.file)));
        self.findings.ok(contents.ok_or_else(|| {
            missing_file(&path)
                .with_place(reference.place())
                .with_hint(format!("the project {} would also do", quoted(&project)))
        }))
    }

    fn open(
        &mut self,
        path: &str,
        parse: impl FnOnce(&mut Self, &Source) -> Option<Contents>,
    ) -> Option<Rc<Contents>> {
        if !self.opened.contains_key(path) {
            let contents = (self.read)(path).map(|source| parse(self, &source).unwrap_or_default());
            self.opened.insert(path.to_owned(), contents.map(Rc::new));
        }
        self.opened[path].clone()
    }

    fn read_geometry(&mut self, source: &Source) -> Option<Contents> {
        Some(Contents { geometry: self.findings.ok(Geometry::parse(source)), clips: None })
    }

    fn read_clips(&mut self, source: &Source) -> Option<Contents> {
        let document = Document::read(source, &mut self.findings)?;
        let loaded = self.reader().clips(document.root());
        let written = document.root().get("animations")?.members();
        let clips = written.map(|clip| (clip.name.to_owned(), loaded.get(clip.name).cloned()));
        Some(Contents { geometry: None, clips: Some(clips.collect()) })
    }

    fn read_project(&mut self, source: &Source, file: &str) -> Option<Contents> {
        let document = Document::read(source, &mut self.findings)?;
        let project = self.reader().project(document.root())?;
        let written = document.root().get("animations").into_iter().flat_map(Node::items);
        let clips = written
            .filter_map(|clip| clip.get("name")?.as_str())
            .map(|name| (format!("animation.{file}.{name}"), project.clips().get(name).cloned()));
        Some(Contents { geometry: Some(project.geometry().clone()), clips: Some(clips.collect()) })
    }
}

pub(super) fn missing_file(path: &str) -> Diagnostic {
    Diagnostic::new(codes::MISSING_FILE, format!("there is no file {}", quoted(path)))
}
