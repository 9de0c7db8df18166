import { DrawListBuilder, Pack, demoFiles } from 'blockrig';
import { EntityObject } from 'blockrig/three';
import { Box3, MeshLambertMaterial, SkinnedMesh, Vector3 } from 'three';
import { expect, test } from 'vitest';

const pack = Pack.load(demoFiles());

function meshesOf(object: EntityObject): SkinnedMesh[] {
  object.updateMatrixWorld();
  return object.getObjectsByProperty('type', 'SkinnedMesh').filter((each) => each instanceof SkinnedMesh);
}

test('the skinned vertices fill the entity’s hit boxes, turned to face +Z', () => {
  const [dino, object] = [pack.rig().spawn(), new EntityObject()];
  dino.playAnimation('roar');
  for (const dt of [0, 0.7]) dino.advance(dt);
  object.follow(dino, new DrawListBuilder(pack));
  object.updateMatrixWorld();

  const expected = new Box3();
  for (const { matrix } of dino.hitBoxes()) {
    expected.union(
      new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1)).applyMatrix4(
        object.matrix.clone().fromArray(matrix),
      ),
    );
  }
  const { min, max } = new Box3().setFromObject(object, true);
  expect(min.distanceTo(new Vector3(-expected.max.x, expected.min.y, -expected.max.z))).toBeLessThan(1e-4);
  expect(max.distanceTo(new Vector3(-expected.min.x, expected.max.y, -expected.min.z))).toBeLessThan(1e-4);
  expect(object.bone('HEAD')?.getWorldPosition(new Vector3()).z).toBeGreaterThan(0.5);
});

test('equipment and textures come and go, and what is no longer shown is freed', () => {
  const [dino, object, builder] = [pack.rig().spawn(), new EntityObject(), new DrawListBuilder(pack)];
  const show = (): SkinnedMesh[] => {
    dino.advance(0.05);
    object.follow(dino, builder);
    return meshesOf(object);
  };
  dino.equip('body', 'demo:saddle');
  const [body, saddle] = show();
  const [material] = [body?.material].flat().filter((each) => each instanceof MeshLambertMaterial);
  const freed: string[] = [];
  material?.map?.addEventListener('dispose', () => freed.push('skin'));
  saddle?.geometry.addEventListener('dispose', () => freed.push('saddle'));
  expect([show().length, freed]).toEqual([2, []]);

  dino.equip('body');
  dino.set('variant', 1);
  expect([show(), freed]).toEqual([[body], ['saddle', 'skin']]);
  object.dispose();
  expect(meshesOf(object)).toEqual([]);
});

test('a clone keeps the pose, and outlives its original', () => {
  const [dino, object, builder] = [pack.rig().spawn(), new EntityObject(), new DrawListBuilder(pack)];
  for (const dt of [0, 0.7]) {
    dino.advance(dt);
    object.follow(dino, builder);
  }
  const boundsOf = (each: EntityObject): Box3 => {
    each.updateMatrixWorld();
    return new Box3().setFromObject(each, true);
  };
  const [bounds, clone] = [boundsOf(object), object.clone()];
  object.dispose();
  expect([meshesOf(clone).length, boundsOf(clone)]).toEqual([1, bounds]);
});
