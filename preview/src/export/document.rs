//! A glTF document with its one buffer, and the .glb container.

use std::collections::HashMap;

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Asset, Buffer, Index, Node, Root};

#[derive(Debug)]
pub(super) struct Document {
    pub root: Root,
    binary: Vec<u8>,
    /// Many tracks have their keys at the same times, which are stored once.
    timelines: HashMap<Vec<u32>, Index<Accessor>>,
}

impl Document {
    pub fn new() -> Self {
        let generator = Some(concat!("blockrig ", env!("CARGO_PKG_VERSION")).into());
        let root = Root { asset: Asset { generator, ..Asset::default() }, ..Root::default() };
        Self { root, binary: Vec::new(), timelines: HashMap::new() }
    }

    pub fn child(&mut self, parent: Index<Node>, node: Node) -> Index<Node> {
        let child = self.root.push(node);
        self.root.nodes[parent.value()].children.get_or_insert_default().push(child);
        child
    }

    pub fn view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<Target>,
    ) -> Index<View> {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let byte_length = (self.binary.len() - start).into();
        pad(&mut self.binary, 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length,
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Adds an accessor of these vectors, of which there must be at least one.
    pub fn vectors<const N: usize>(
        &mut self,
        vectors: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.view(vectors.as_flattened().iter().flat_map(|n| n.to_le_bytes()), target);
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1];
        self.root.push(accessor(view, vectors.len(), ComponentType::F32, shape))
    }

    /// Adds an accessor with its `min` and `max`, which glTF requires of positions and times.
    pub fn bounded<const N: usize>(
        &mut self,
        vectors: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let index = self.vectors(vectors, target);
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|axis| vectors.iter().map(|vector| vector[axis]).reduce(pick)).collect()
        };
        let accessor = &mut self.root.accessors[index.value()];
        (accessor.min, accessor.max) = (Some(bound(f32::min)), Some(bound(f32::max)));
        index
    }

    pub fn indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        let view = self.view(bytes, Some(Target::ElementArrayBuffer));
        self.root.push(accessor(view, indices.len(), ComponentType::U32, Type::Scalar))
    }

    pub fn timeline(&mut self, times: &[f32]) -> Index<Accessor> {
        let bits: Vec<_> = times.iter().map(|time| time.to_bits()).collect();
        if let Some(&known) = self.timelines.get(&bits) {
            return known;
        }
        let index = self.bounded(times.as_chunks::<1>().0, None);
        self.timelines.insert(bits, index);
        index
    }

    /// The bytes of the file, or `None` if they are more than the format's 4 GiB.
    pub fn into_glb(mut self) -> Option<Vec<u8>> {
        if !self.binary.is_empty() {
            self.root.push(Buffer {
                byte_length: self.binary.len().into(),
                name: None,
                uri: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let mut json = self.root.to_vec().ok()?;
        pad(&mut json, b' ');
        let length = |bytes: &[u8]| u32::try_from(bytes.len()).ok().map(u32::to_le_bytes);
        let mut glb = [*b"glTF", 2_u32.to_le_bytes(), [0; 4]].concat();
        for (kind, chunk) in [(b"JSON", json), (b"BIN\0", self.binary)] {
            if !chunk.is_empty() {
                glb.extend([&length(&chunk)?, kind, &chunk[..]].concat());
            }
        }
        let total = length(&glb)?;
        glb[8..12].copy_from_slice(&total);
        Some(glb)
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

fn accessor(view: Index<View>, count: usize, component: ComponentType, shape: Type) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: Default::default(),
    }
}
