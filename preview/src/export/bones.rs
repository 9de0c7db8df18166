//! Bones and locators as nodes, and poses as their translations, rotations and scales.

use blockrig::anim::{Channel, MatrixBuffer, Pose, Skeleton};
use blockrig::glam::{Affine3, Mat3, Quat, Vec3};
use blockrig::molang::finite_or_zero;
use blockrig::{BoneId, Geometry};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node};

use super::document::Document;
use super::tracks::Tracks;
use super::{HALF_TURN, in_blocks};

/// The nodes of one geometry.
#[derive(Debug)]
pub(super) struct Armature {
    skeleton: Skeleton,
    nodes: Vec<Index<Node>>,
}

/// The poses of an armature over time.
pub(super) struct Motion<'a> {
    armature: &'a Armature,
    splitter: Splitter,
    times: Vec<f32>,
    /// All the bones for each time in turn.
    transforms: Vec<Transform>,
}

#[derive(Clone, Copy)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

#[derive(Default)]
struct Splitter {
    unscaled: Pose,
    matrices: MatrixBuffer,
}

impl Armature {
    /// Under a node that is named for the geometry, and in `pose` or else at rest.
    pub fn new(
        geometry: &Geometry,
        pose: Option<&Pose>,
        parent: Index<Node>,
        document: &mut Document,
    ) -> Self {
        let (skeleton, mut splitter) = (Skeleton::new(geometry), Splitter::default());
        let root = document
            .child(parent, Node { name: Some(geometry.identifier().into()), ..Node::default() });
        let rest = Pose::new(&skeleton);
        let mut nodes = Vec::new();
        for (bone, transform) in
            geometry.bones().iter().zip(splitter.split(&skeleton, pose.unwrap_or(&rest)))
        {
            let node = transform.node(bone.name());
            // A geometry lists parents before their children.
            nodes.push(
                document.child(bone.parent().map_or(root, |parent| nodes[parent.index()]), node),
            );
        }
        let unmoved = vec![Affine3::IDENTITY; nodes.len()];
        for locator in geometry.locators() {
            let Affine3 { matrix3, translation } = skeleton.locator_matrix(locator, &unmoved);
            let transform = Transform::new(translation, matrix3, Vec3::ONE);
            document.child(nodes[locator.bone().index()], transform.node(locator.name()));
        }
        Self { skeleton, nodes }
    }

    /// Moves its nodes to these model matrices.
    pub fn place(&self, matrices: &[Affine3], document: &mut Document) {
        for (node, transform) in self.nodes.iter().zip(self.local_transforms(matrices)) {
            let node = &mut document.root.nodes[node.value()];
            node.translation = Some(transform.translation.to_array());
            node.rotation = Some(UnitQuaternion(transform.rotation.to_array()));
            node.scale = Some(transform.scale.to_array());
        }
    }

    /// For something that is worn, whose place its pose does not tell.
    fn local_transforms(&self, matrices: &[Affine3]) -> impl Iterator<Item = Transform> {
        self.skeleton.geometry().bones().iter().zip(matrices).map(|(bone, &matrix)| {
            let parent = bone.parent().map_or(Affine3::IDENTITY, |parent| matrices[parent.index()]);
            // Nothing can undo a parent's scale of 0, so its child keeps its own frame.
            let local = Some(parent.inverse() * matrix).filter(|local| local.is_finite());
            Transform::nearest_to(local.unwrap_or(Affine3::IDENTITY))
        })
    }

    pub fn bones(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, bone: BoneId) -> Index<Node> {
        self.nodes[bone.index()]
    }

    pub fn fits(&self, geometry: &Geometry) -> bool {
        let own = self.skeleton.geometry();
        own.identifier() == geometry.identifier() && own.bone_ids().eq(geometry.bone_ids())
    }
}

impl<'a> Motion<'a> {
    pub fn new(armature: &'a Armature) -> Self {
        Self { armature, splitter: Splitter::default(), times: Vec::new(), transforms: Vec::new() }
    }

    pub fn push(&mut self, time: f32, pose: &Pose) {
        self.times.push(time);
        self.transforms.extend(self.splitter.split(&self.armature.skeleton, pose));
    }

    pub fn push_matrices(&mut self, time: f32, matrices: &[Affine3]) {
        self.times.push(time);
        self.transforms.extend(self.armature.local_transforms(matrices));
    }

    pub fn write(&self, tracks: &mut Tracks<'_>) {
        for (bone, &node) in self.armature.nodes.iter().enumerate() {
            let own = self.transforms.iter().skip(bone).step_by(self.armature.bones());
            let keys = self.times.iter().copied().zip(own);
            tracks.translation(node, keys.clone().map(|(time, at)| (time, at.translation)));
            tracks.rotation(node, keys.clone().map(|(time, at)| (time, at.rotation)));
            tracks.scale(node, keys.map(|(time, at)| (time, at.scale)));
        }
    }
}

impl Transform {
    fn node(self, name: &str) -> Node {
        Node {
            name: Some(name.into()),
            translation: Some(self.translation.to_array()),
            rotation: Some(UnitQuaternion(self.rotation.to_array())),
            scale: Some(self.scale.to_array()),
            ..Node::default()
        }
    }

    /// From scene space to the file's.
    fn new(translation: Vec3, rotation: Mat3, scale: Vec3) -> Self {
        let rotation = Quat::from_mat3(&rotation);
        let turned = Quat::from_vec4((rotation.xyz() * HALF_TURN).extend(rotation.w)).normalize();
        Self {
            translation: in_blocks(translation),
            rotation: if turned.is_normalized() { turned } else { Quat::IDENTITY },
            scale: scale.map(finite_or_zero),
        }
    }

    /// A node cannot shear, so that is dropped. A mirror becomes a negative scale along X.
    fn nearest_to(matrix: Affine3) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
        // An axis that is scaled to nothing follows from the other two.
        let y = y_axis.try_normalize().or_else(|| z_axis.cross(x_axis).try_normalize());
        let y = y.unwrap_or(Vec3::Y);
        let z = z_axis.reject_from_normalized(y).try_normalize();
        let z = z.or_else(|| x_axis.cross(y).try_normalize()).unwrap_or(y.any_orthonormal_vector());
        let x = y.cross(z);
        let scale = Vec3::new(x.dot(x_axis), y.dot(y_axis), z.dot(z_axis));
        Self::new(matrix.translation, Mat3::from_cols(x, y, z), scale)
    }
}

impl Splitter {
    /// A matrix does not tell its rotation once a scale is zero or negative, so the matrices are
    /// worked out with the scales set aside.
    fn split(&mut self, skeleton: &Skeleton, pose: &Pose) -> impl Iterator<Item = Transform> {
        let bones = skeleton.geometry().bone_ids();
        self.unscaled.clone_from(pose);
        let matrices = bones
            .clone()
            .try_for_each(|bone| self.unscaled.set(bone, Channel::Scale, Vec3::ONE))
            .and_then(|()| self.matrices.local_matrices(skeleton, &self.unscaled))
            .expect("an armature is only given the poses of geometries that fit it");
        bones.zip(matrices).map(|(bone, matrix)| {
            Transform::new(matrix.translation, matrix.matrix3, pose.get(bone, Channel::Scale))
        })
    }
}
