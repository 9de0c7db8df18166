//! The clip, geometry and project files of attachments, each read once.

use std::rc::Rc;

use bedrock_anim::internal::{Defined, IncludedFrom, Inclusion, ReadOptions};
use bedrock_anim::{Channel, Clip, Geometry};
use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Node, Severity, Source, quoted};

use super::reference::FileName;
use super::{codes, hint};

/// The most rest poses that one definition may take from projects. Each is a copy of a geometry.
const MAX_REST_POSES: usize = 16;

/// The kind of file that a geometry or a clip came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Origin {
    #[default]
    Bedrock,
    Project,
}

/// Where the files of attachments come from.
pub trait AttachmentFiles {
    /// The file at a pack's path. `None` if there is none, and an error if it cannot be read.
    fn source(&self, path: &str) -> Option<Result<Source, Diagnostic>>;

    /// Is shown each parsed file before it is read, and may refuse it as too large.
    fn admit(&self, _root: Node<'_>) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The clips of a file outside the attachments' folders, which `includes` may name.
    fn other_clips(&self, _file_id: &str) -> Option<&NameMap<Clip>> {
        None
    }
}

impl<F: Fn(&str) -> Option<Source>> AttachmentFiles for F {
    fn source(&self, path: &str) -> Option<Result<Source, Diagnostic>> {
        self(path).map(Ok)
    }
}

#[derive(Clone, Copy)]
enum Format<'a> {
    Geometry,
    Clips,
    /// A project, whose clips are named after this file.
    Project(&'a str),
}

/// What one file gave.
#[derive(Default)]
struct Contents {
    path: String,
    origin: Origin,
    geometry: Option<Geometry>,
    /// `None` if the file did not load. A clip that an error dropped keeps its name, so that a
    /// reference to it never plays another.
    clips: Option<NameMap<Option<Clip>>>,
    includes: NameMap<Inclusion>,
    diagnostics: Diagnostics,
}

/// The files that attachments have referred to so far.
pub(super) struct FileCache<'a> {
    files: &'a dyn AttachmentFiles,
    pub options: &'a ReadOptions,
    by_path: NameMap<Rc<Contents>>,
}

impl<'a> FileCache<'a> {
    pub fn new(files: &'a dyn AttachmentFiles, options: &'a ReadOptions) -> Self {
        Self { files, options, by_path: NameMap::new() }
    }

    /// Parses the file at `path`. The outer `None` means that there is no such file.
    pub fn parse(&self, path: &str, diagnostics: &mut Diagnostics) -> Option<Option<Document>> {
        let document = self.files.source(path)?.and_then(|source| {
            let document = Document::try_read(&source, diagnostics)?;
            self.files.admit(document.root())?;
            Ok(document)
        });
        Some(diagnostics.ok(document))
    }

    fn open(&mut self, path: &str, format: Format<'_>) -> Option<Rc<Contents>> {
        if !self.by_path.contains(path) {
            let mut contents = Contents { path: path.to_owned(), ..Contents::default() };
            if let Some(document) = self.parse(path, &mut contents.diagnostics)? {
                self.read(document.root(), format, &mut contents);
            }
            self.by_path.insert(path, Rc::new(contents));
        }
        self.by_path.get(path).cloned()
    }

    fn read(&self, root: Node<'_>, format: Format<'_>, contents: &mut Contents) {
        let mut reader = self.options.reader(&mut contents.diagnostics);
        match format {
            Format::Geometry => contents.geometry = reader.first_geometry(root),
            Format::Clips => {
                let clips = Defined::loaded_or_dropped(reader.clips(root));
                contents.includes = Inclusion::read_all(root, &mut contents.diagnostics);
                let is_unusable = clips.is_empty() && contents.diagnostics.has_errors();
                contents.clips = (!is_unusable).then_some(clips);
            }
            Format::Project(file) => {
                let read = reader.project(root);
                let Some((project, mut clips)) = reader.ok(read) else { return };
                for clip in &mut clips {
                    clip.name = format!("animation.{file}.{}", clip.name).into();
                }
                contents.clips = Some(Defined::loaded_or_dropped(clips));
                contents.origin = Origin::Project;
                contents.geometry = Some(project.geometry().clone());
            }
        }
    }
}

/// Follows the references of one definition.
pub(super) struct References<'c, 'a> {
    pub cache: &'c mut FileCache<'a>,
    /// That of the definition, for references that name none.
    namespace: &'c str,
    /// The paths of the files whose diagnostics have been copied.
    reported: NameMap<()>,
    /// The geometries that have a clip's pose at rest, by the project's path and the clip's name.
    posed: NameMap<Geometry>,
    pub diagnostics: Diagnostics,
}

impl<'c, 'a> References<'c, 'a> {
    pub fn new(cache: &'c mut FileCache<'a>, namespace: &'c str) -> Self {
        let (reported, posed, diagnostics) = Default::default();
        Self { cache, namespace, reported, posed, diagnostics }
    }

    /// The geometry that `file` or `file#pose` means.
    pub fn geometry(&mut self, reference: Node<'_>) -> Option<(Geometry, Origin)> {
        let text = self.diagnostics.ok(reference.str())?;
        let (file, pose) = text.split_once('#').unwrap_or((text, ""));
        let name = self.file_name(file, reference)?;
        let contents = self.open_or_project(&name.geometry(), Format::Geometry, name, reference)?;
        let geometry = contents.geometry.as_ref()?;
        let posed = match (contents.origin, pose) {
            (Origin::Bedrock, _) | (_, "") => None,
            (Origin::Project, _) => self.posed(&contents, name.file, pose, reference),
        };
        Some((posed.unwrap_or_else(|| geometry.clone()), contents.origin))
    }

    /// A project's geometry, with the earliest rotation keys of one of its clips added to its rest.
    fn posed(
        &mut self,
        project: &Contents,
        file: &str,
        pose: &str,
        reference: Node<'_>,
    ) -> Option<Geometry> {
        let key = format!("{}#{pose}", project.path);
        if let Some(known) = self.posed.get(&key) {
            return Some(known.clone());
        }
        let (clips, prefix) = (project.clips.as_ref()?, format!("animation.{file}."));
        let Some(Some(clip)) = clips.get(&format!("{prefix}{pose}")) else {
            let message = format!("{} has no clip {} to rest in", quoted(file), quoted(pose));
            let missing = reference.diagnostic(codes::MISSING_CLIP, message);
            let known = clips.names().filter_map(|name| name.get(prefix.len()..));
            let missing = hint::listing(missing, pose, "clips", known);
            self.diagnostics.push(missing.with_severity(Severity::Warning));
            return None;
        };
        if self.posed.len() == MAX_REST_POSES {
            let message = format!("an attachment has at most {MAX_REST_POSES} rest poses");
            self.diagnostics.push(reference.diagnostic(bedrock_json::codes::LIMIT, message));
            return None;
        }
        let turns = clip.bones().iter().filter_map(|bone| {
            let turn = bone.track(Channel::Rotation)?.first_value();
            if turn.is_none() {
                let name = quoted(bone.name());
                let message =
                    format!("the first key of {name} is Molang, so it gives no rest pose");
                let skipped = bone.place().diagnostic(bedrock_anim::codes::SKIPPED_MOTION, message);
                self.diagnostics.push(skipped);
            }
            Some((bone.name(), turn?.into()))
        });
        let geometry = project.geometry.as_ref()?.with_rest_turns(turns);
        self.posed.insert(key, geometry.clone());
        Some(geometry)
    }

    /// The clip that `file` or `file#clip` means, with its full name.
    pub fn clip(&mut self, reference: Node<'_>) -> Option<(String, Clip, Origin)> {
        let text = self.diagnostics.ok(reference.str())?;
        let (file, wanted) = text.split_once('#').unwrap_or((text, ""));
        let file_name = self.file_name(file, reference)?;
        let contents =
            self.open_or_project(&file_name.clips(), Format::Clips, file_name, reference)?;
        let own = contents.clips.as_ref()?;
        let names = own.names().chain(contents.includes.names().filter(|name| !own.contains(name)));
        let listing = |code, message: String| {
            hint::listing(reference.diagnostic(code, message), wanted, "clips", names.clone())
        };
        let file = quoted(file);
        let Some(name) = choose(wanted, names.clone()) else {
            let message = match wanted {
                "" => format!("{file} has no clip"),
                _ => format!("{file} has no clip {}", quoted(wanted)),
            };
            self.diagnostics.push(listing(codes::MISSING_CLIP, message));
            return None;
        };
        if let ("", count @ 2..) = (wanted, names.clone().count()) {
            let message = format!("{file} has {count} clips, and the first plays");
            self.diagnostics.push(listing(codes::AMBIGUOUS_CLIP, message));
        }
        let clip = match (own.get(name), contents.includes.get(name)) {
            (Some(Some(clip)), _) => Ok(clip.clone()),
            (None, Some(inclusion)) => inclusion.follow(&contents.path, name, |id| {
                self.included_from(id, file_name.namespace, name)
            }),
            _ => {
                let message = format!("{} did not load", quoted(name));
                Err(reference.diagnostic(codes::MISSING_CLIP, message))
            }
        };
        Some((name.to_owned(), self.diagnostics.ok(clip)?, contents.origin))
    }

    /// Looks for a clip in a file that `includes` names: among the attachments' own, or else the
    /// host's others.
    fn included_from(
        &mut self,
        file_id: &str,
        namespace: &str,
        clip: &str,
    ) -> Option<IncludedFrom> {
        let path = FileName::parse(file_id, namespace).ok().and_then(FileName::included);
        match path.and_then(|path| self.open(&path, Format::Clips)) {
            Some(contents) => Some(IncludedFrom {
                file: contents.path.clone(),
                clip: contents.clips.as_ref().and_then(|clips| clips.get(clip)?.clone()),
                inclusion: contents.includes.get(clip).cloned(),
            }),
            None => Some(IncludedFrom {
                file: file_id.to_owned(),
                clip: self.cache.files.other_clips(file_id)?.get(clip).cloned(),
                inclusion: None,
            }),
        }
    }

    fn file_name<'t>(&mut self, text: &'t str, reference: Node<'_>) -> Option<FileName<'t>>
    where
        'c: 't,
    {
        let name = FileName::parse(text, self.namespace);
        self.diagnostics.ok(name.map_err(|error| error.with_place(reference.place())))
    }

    /// The project of the same name is used only if there is no file at `path`.
    fn open_or_project(
        &mut self,
        path: &str,
        format: Format<'_>,
        name: FileName<'_>,
        reference: Node<'_>,
    ) -> Option<Rc<Contents>> {
        let project = name.project();
        let contents =
            self.open(path, format).or_else(|| self.open(&project, Format::Project(name.file)));
        self.diagnostics.ok(contents.ok_or_else(|| {
            missing_file(path)
                .with_place(reference.place())
                .with_hint(format!("the project {} would also do", quoted(&project)))
        }))
    }

    fn open(&mut self, path: &str, format: Format<'_>) -> Option<Rc<Contents>> {
        let contents = self.cache.open(path, format)?;
        if self.reported.insert(path, ()).is_none() {
            self.diagnostics.extend(contents.diagnostics.iter().cloned());
        }
        Some(contents)
    }
}

/// The name that `#wanted` means, ignoring ASCII case: itself, or else the first that ends in
/// `.wanted`. An empty one means the first of all.
fn choose<'n>(wanted: &str, mut names: impl Iterator<Item = &'n str> + Clone) -> Option<&'n str> {
    let ends_in_wanted = |name: &&str| {
        let split = name.len().checked_sub(wanted.len()).and_then(|at| name.split_at_checked(at));
        split.is_some_and(|(start, end)| start.ends_with('.') && end.eq_ignore_ascii_case(wanted))
    };
    let exact = names.clone().find(|name| wanted.is_empty() || name.eq_ignore_ascii_case(wanted));
    exact.or_else(|| names.find(ends_in_wanted))
}

pub(super) fn missing_file(path: &str) -> Diagnostic {
    Diagnostic::new(codes::MISSING_FILE, format!("there is no file {}", quoted(path)))
}
