import { type Bone, type BufferGeometry, Group, MathUtils } from 'three';

import type { BakedImage, DrawList, DrawListBuilder, Instance, MeshData } from '../../wasm/runtime.js';
import { ModelObject, makeGeometry } from './model-object.js';
import { type SurfaceTextures, makeTextures } from './surface.js';

const UNITS_PER_BLOCK = 16;

/**
 * Shows an entity with all that it wears, in blocks from where it stands. It is turned by the yaw of its
 * body, and placing it is left to you.
 */
export class EntityObject extends Group implements Disposable {
  /** It has the entity's yaw and scale. Within it are the frame's matrices, at 16 units to a block. */
  readonly body = new Group();
  readonly #meshes = new Map<number, { data: MeshData; geometry: BufferGeometry }>();
  readonly #textures = new Map<number, SurfaceTextures & { image: BakedImage }>();
  readonly #models: ModelObject[] = [];
  #list: DrawList | undefined;

  constructor() {
    super();
    this.add(this.body);
  }

  /** Shows an instance's last update. Give each object a builder of its own. */
  follow(instance: Instance, builder: DrawListBuilder): void {
    this.show(builder.build(instance));
  }

  /** Shows a list, which may have been built in a worker. It must be shown every list of its builder. */
  show(list: DrawList): void {
    for (const data of list.newMeshes) this.#meshes.set(data.id, { data, geometry: makeGeometry(data) });
    for (const image of list.newImages) this.#textures.set(image.id, { image, ...makeTextures(image) });
    this.body.rotation.y = MathUtils.degToRad(180 - list.yaw);
    this.body.scale.fromArray(list.scale).divideScalar(UNITS_PER_BLOCK);

    for (const [order, model] of list.models.entries()) {
      this.#modelAt(order, model.mesh).show(model, order, this.#textures);
    }
    this.#keepOnly(list.models);
    this.#list = list;
  }

  /** Shows the pose that `source` shows, with meshes of its own. What hangs within `source.body` is left out. */
  override copy(source: this, recursive = true): this {
    super.copy(source, false);
    for (const child of source.children) if (recursive && child !== source.body) this.add(child.clone());
    this.dispose();
    const newMeshes = [...source.#meshes.values()].map(({ data }) => data);
    const newImages = [...source.#textures.values()].map(({ image }) => image);
    if (source.#list) this.show({ ...source.#list, newMeshes, newImages });
    return this;
  }

  /** The first bone of a name, in any case, to hang something on. It lasts while its geometry is drawn. */
  bone(name: string): Bone | undefined {
    const bones = this.#models.flatMap((model) => model.bones);
    return bones.find((bone) => bone.name.toLowerCase() === name.toLowerCase());
  }

  /** Frees its geometries, materials and textures. */
  override dispose(): void {
    this.#keepOnly([]);
    this.#list = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #modelAt(order: number, meshId: number): ModelObject {
    const known = this.#models[order];
    if (known?.meshId === meshId) return known;
    const mesh = this.#meshes.get(meshId);
    if (!mesh) throw new Error('an EntityObject must be shown every list of its DrawListBuilder');
    known?.dispose();
    const model = new ModelObject(mesh.data, mesh.geometry);
    this.body.add(model);
    return (this.#models[order] = model);
  }

  #keepOnly(models: DrawList['models']): void {
    for (const model of this.#models.splice(models.length)) model.dispose();
    const meshIds = new Set(models.map((model) => model.mesh));
    for (const [id, { geometry }] of this.#meshes) {
      if (meshIds.has(id)) continue;
      geometry.dispose();
      this.#meshes.delete(id);
    }
    const imageIds = new Set(models.flatMap((model) => model.surfaces.map((surface) => surface.image)));
    for (const [id, { color, glow }] of this.#textures) {
      if (imageIds.has(id)) continue;
      color.dispose();
      glow?.dispose();
      this.#textures.delete(id);
    }
  }
}
