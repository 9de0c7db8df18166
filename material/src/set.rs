//! The materials of several files, and their inheritance.

use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostics, Document, NameMap, Node, Source, quoted};

use crate::codes::{MATERIAL_CYCLE, UNKNOWN_PARENT_MATERIAL};
use crate::read::{Definition, definitions};
use crate::{Material, built_in};

/// Materials that wait for their parents, which may be in any file.
#[derive(Clone, Debug, Default)]
pub struct MaterialSet {
    /// In the order in which they came.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
enum Entry {
    Read(Definition),
    Whole(Box<str>, Material),
}

/// Materials by name, on top of the built-in ones. The default has only those.
#[derive(Clone, Debug, Default)]
pub struct Materials(NameMap<Material>);

/// What an entry starts from.
#[derive(Clone, Copy)]
enum Base {
    Entry(usize),
    Known(Material),
}

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    /// It is in the chain that is being followed, at this position.
    InChain(usize),
    Done(Material),
}

impl MaterialSet {
    /// With no materials.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the materials of a `.material` file. An error drops only the material that it is in.
    pub fn read(&mut self, source: &Source, diagnostics: &mut Diagnostics) {
        if let Some(document) = Document::read(source, diagnostics) {
            self.read_json(document.root(), diagnostics);
        }
    }

    /// The same for a file that is parsed already.
    pub fn read_json(&mut self, root: Node<'_>, diagnostics: &mut Diagnostics) {
        self.entries.extend(definitions(root, diagnostics).into_iter().map(Entry::Read));
    }

    /// Adds a material that was made in code. Files may inherit from it.
    pub fn insert(&mut self, name: &str, material: Material) {
        self.entries.push(Entry::Whole(name.into(), material));
    }

    /// Adds the materials of `upper`, as if its files were read next.
    pub fn append(&mut self, upper: &Self) {
        self.entries.extend_from_slice(&upper.entries);
    }

    /// Gives each material what it inherits. A parent is the last material of its name. One that is
    /// unknown, or that leads back to its child, is taken to be `entity_alphatest`, with a warning.
    pub fn resolve(&self, warnings: &mut Diagnostics) -> Materials {
        let last: NameMap<_> = self.entries.iter().map(Entry::name).zip(0..).collect();
        let mut bases = self.bases(&last, warnings);
        let mut progress = vec![Progress::Waiting; self.entries.len()];
        // Each entry joins one chain, so any depth takes linear time and no stack.
        let mut chain = Vec::new();
        for start in 0..self.entries.len() {
            let mut next = Base::Entry(start);
            while let Base::Entry(index) = next {
                match progress[index] {
                    Progress::Done(_) => break,
                    Progress::InChain(position) => {
                        self.report_cycle(&chain[position..], warnings);
                        for &member in &chain[position..] {
                            bases[member] = Base::Known(Material::ALPHA_TEST);
                        }
                        break;
                    }
                    Progress::Waiting => {
                        progress[index] = Progress::InChain(chain.len());
                        chain.push(index);
                        next = bases[index];
                    }
                }
            }
            while let Some(index) = chain.pop() {
                let base = match bases[index] {
                    Base::Known(material) => material,
                    Base::Entry(parent) => progress[parent].material(),
                };
                progress[index] = Progress::Done(match &self.entries[index] {
                    Entry::Read(definition) => definition.changes.apply(base),
                    Entry::Whole(..) => base,
                });
            }
        }
        Materials(last.iter().map(|(name, &index)| (name, progress[index].material())).collect())
    }

    fn bases(&self, last: &NameMap<usize>, warnings: &mut Diagnostics) -> Vec<Base> {
        let find = |name: &str, among: &NameMap<usize>| {
            let own = among.get(name).map(|&index| Base::Entry(index));
            own.or_else(|| Material::built_in(name).map(Base::Known))
        };
        let searching = SuggestionBudget::default();
        let mut earlier = NameMap::new();
        let mut bases = Vec::with_capacity(self.entries.len());
        for entry in &self.entries {
            bases.push(match entry {
                Entry::Whole(_, material) => Base::Known(*material),
                Entry::Read(Definition { name, parent: None, .. }) => {
                    find(name, &earlier).unwrap_or(Base::Known(Material::BLANK))
                }
                Entry::Read(Definition { name, parent: Some(parent), place, .. }) => {
                    let earlier_self =
                        || parent.eq_ignore_ascii_case(name).then(|| find(name, &earlier))?;
                    let found = earlier_self()
                        .or_else(|| with_variant_of(parent).find_map(|name| find(name, last)));
                    found.unwrap_or_else(|| {
                        let message = format!("the parent {} is not defined", quoted(parent));
                        let known = last.names().chain(built_in::names());
                        let warning = place.diagnostic(UNKNOWN_PARENT_MATERIAL, message);
                        let similar = searching.candidates(parent, known);
                        warnings
                            .push(warning.with_suggestions(parent, similar).with_definition(name));
                        Base::Known(Material::ALPHA_TEST)
                    })
                }
            });
            earlier.insert(entry.name(), bases.len() - 1);
        }
        bases
    }

    /// One warning for the circle, at the member that came last and so closed it.
    fn report_cycle(&self, members: &[usize], warnings: &mut Diagnostics) {
        let last = members.iter().max().map(|&index| &self.entries[index]);
        let Some(Entry::Read(Definition { name, parent, place, .. })) = last else { return };
        let through = parent.as_deref().filter(|_| members.len() > 1);
        let through = through.map(|parent| format!(", through {}", quoted(parent)));
        let through = through.unwrap_or_default();
        let message = format!("the material {} inherits from itself{through}", quoted(name));
        warnings.push(place.diagnostic(MATERIAL_CYCLE, message).with_definition(name));
    }
}

impl Entry {
    fn name(&self) -> &str {
        match self {
            Self::Read(Definition { name, .. }) | Self::Whole(name, _) => name,
        }
    }
}

impl Progress {
    fn material(self) -> Material {
        match self {
            Self::Done(material) => material,
            Self::Waiting | Self::InChain(_) => unreachable!("parents are resolved first"),
        }
    }
}

impl Materials {
    /// The material of a name, which ignores case. An unknown variant of a known material, as in
    /// `entity.skinning`, is that material.
    pub fn get(&self, name: &str) -> Option<Material> {
        with_variant_of(name)
            .find_map(|name| self.0.get(name).copied().or_else(|| Material::built_in(name)))
    }

    /// The names of the defined materials, then those of the built-in ones that they leave.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.names().chain(built_in::names().filter(|name| !self.0.contains(name)))
    }
}

/// A name, then those of the materials that it would be a variant of, nearest first.
fn with_variant_of(name: &str) -> impl Iterator<Item = &str> {
    /// Each is looked up, so a name of many dots would be slow.
    const MAX_DEPTH: usize = 8;
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0)).take(MAX_DEPTH)
}
