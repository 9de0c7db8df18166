import { Bone, BufferAttribute, BufferGeometry, Group, Matrix4, Skeleton, SkinnedMesh, Sphere } from 'three';

import type { MeshData, Model } from '../../wasm/runtime.js';
import { type Mirroring, SurfaceMaterial, type SurfaceTextures } from './surface.js';

export function makeGeometry(mesh: MeshData): BufferGeometry {
  const joints = new Float32Array(mesh.vertexBones.length * 4);
  const weights = new Float32Array(joints.length);
  mesh.vertexBones.forEach((bone, vertex) => {
    joints[vertex * 4] = bone;
    weights[vertex * 4] = 1;
  });
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(mesh.positions, 3))
    .setAttribute('normal', new BufferAttribute(mesh.normals, 3))
    .setAttribute('uv', new BufferAttribute(mesh.uvs, 2))
    .setAttribute('skinIndex', new BufferAttribute(joints, 4))
    .setAttribute('skinWeight', new BufferAttribute(weights, 4))
    .setIndex(new BufferAttribute(mesh.indices, 1));
  let start = 0;
  for (const [surface, count] of mesh.groups.entries()) {
    geometry.addGroup(start, count, surface);
    start += count;
  }
  return geometry;
}

/** One posed mesh. Its bones are siblings, since the matrices are whole already and may be sheared. */
export class ModelObject extends Group {
  readonly meshId: number;
  readonly bones: Bone[];
  readonly #mesh: SkinnedMesh<BufferGeometry, SurfaceMaterial[]>;

  constructor(data: MeshData, geometry: BufferGeometry) {
    super();
    this.name = data.geometry.identifier;
    this.meshId = data.id;
    this.bones = data.geometry.bones.map(({ name }) =>
      Object.assign(new Bone(), { name, matrixAutoUpdate: false }),
    );
    this.#mesh = new SkinnedMesh(
      geometry,
      data.groups.map(() => new SurfaceMaterial()),
    );
    // Vertices count from their bones' pivots, so there is no bind pose to undo.
    this.#mesh.bind(
      new Skeleton(
        this.bones,
        this.bones.map(() => new Matrix4()),
      ),
      new Matrix4(),
    );
    // A clip can move a bone anywhere, so no bounds hold.
    this.#mesh.frustumCulled = false;
    this.#mesh.boundingSphere = new Sphere(undefined, Infinity);
    this.#mesh.castShadow = true;
    this.add(this.#mesh);
    for (const bone of this.bones) this.add(bone);
  }

  show(model: Model, order: number, textures: ReadonlyMap<number, SurfaceTextures>): void {
    this.visible = model.matrices.length > 0;
    if (!this.visible) return;
    let mirrored = 0;
    for (const [index, bone] of this.bones.entries()) {
      bone.matrix.fromArray(model.matrices, index * 16);
      bone.matrixWorldNeedsUpdate = true;
      if (bone.matrix.determinant() < 0) mirrored++;
    }
    // A hidden bone shrinks to a point, so that one mesh serves any choice of parts.
    const { boneInverses } = this.#mesh.skeleton;
    for (const inverse of boneInverses) inverse.identity();
    for (const index of model.hidden) boneInverses[index]?.makeScale(0, 0, 0);

    const mirroring: Mirroring = mirrored === 0 ? 'none' : mirrored === this.bones.length ? 'all' : 'some';
    this.#mesh.renderOrder = order;
    for (const [index, surface] of model.surfaces.entries()) {
      const maps = surface.image === undefined ? undefined : textures.get(surface.image);
      this.#mesh.material[index]?.show(surface, maps, mirroring);
    }
  }

  override dispose(): void {
    this.removeFromParent();
    this.#mesh.skeleton.dispose();
    for (const material of this.#mesh.material) material.dispose();
  }
}
