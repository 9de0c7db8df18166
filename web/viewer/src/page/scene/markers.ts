import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  type Object3D,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import { CSS2DObject } from 'three/addons/renderers/CSS2DRenderer.js';

import type { Markers } from '../../engine/subject.js';
import type { Marker } from '../state/signals.js';

const MAX_LABELS = 100;
const ON_TOP = { depthTest: false, transparent: true, fog: false };

const cube = new EdgesGeometry(new BoxGeometry(2, 2, 2)).getAttribute('position');
const CUBE_EDGES = Array.from({ length: cube.count }, (_, index) =>
  new Vector3().fromBufferAttribute(cube, index),
);

/** The ends of the edges of all the hit boxes, before the body's yaw. */
export function hitBoxEdges({ hitBoxes }: Markers): Vector3[] {
  return hitBoxes.flatMap(({ matrix }) => {
    const transform = new Matrix4().fromArray(matrix);
    return CUBE_EDGES.map((corner) => corner.clone().applyMatrix4(transform));
  });
}

/** Bones, locators and hit boxes, drawn over an entity. */
export class MarkerObject extends Group {
  readonly #links = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: '#ffb224', ...ON_TOP }),
  );
  readonly #joints = dots('#ffb224', 7);
  readonly #locators = dots('#e93d82', 9);
  readonly #boxes = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: '#1d9bf0', opacity: 0.4, ...ON_TOP }),
  );
  readonly #labels: CSS2DObject[] = [];

  constructor() {
    super();
    for (const part of [this.#boxes, this.#links, this.#joints, this.#locators]) {
      this.add(Object.assign(part, { frustumCulled: false, renderOrder: Number.MAX_SAFE_INTEGER }));
    }
  }

  /** It takes the yaw and the scale of the entity's body. Hit boxes have that scale already. */
  show(markers: Markers | undefined, { rotation, scale }: Object3D, shown: Record<Marker, boolean>): void {
    this.rotation.copy(rotation);
    const bones = shown.bones && markers ? markers.bones : [];
    const pivot = (bone: number): Vector3 =>
      new Vector3().fromArray(markers?.matrices ?? [], bone * 16 + 12).multiply(scale);
    const locators = Object.entries(shown.locators && markers ? markers.locators : {}).map(
      ([name, point]) => ({
        name,
        point: new Vector3(...point).multiply(scale),
      }),
    );

    setPoints(
      this.#joints,
      bones.map((_, bone) => pivot(bone)),
    );
    setPoints(
      this.#links,
      bones.flatMap(({ parent }, bone) => (parent === undefined ? [] : [pivot(parent), pivot(bone)])),
    );
    setPoints(
      this.#locators,
      locators.map(({ point }) => point),
    );
    setPoints(this.#boxes, shown.hitBoxes && markers ? hitBoxEdges(markers) : []);
    this.#setLabels(locators.slice(0, MAX_LABELS));
  }

  #setLabels(locators: readonly { name: string; point: Vector3 }[]): void {
    for (const label of this.#labels.splice(locators.length)) label.removeFromParent();
    for (const [index, { name, point }] of locators.entries()) {
      const label = (this.#labels[index] ??= this.#newLabel());
      label.element.textContent = name;
      label.position.copy(point);
    }
  }

  #newLabel(): CSS2DObject {
    const label = new CSS2DObject(
      Object.assign(document.createElement('span'), { className: 'locator-label' }),
    );
    label.center.set(0.5, 1.4);
    this.add(label);
    return label;
  }
}

function dots(color: string, size: number): Points {
  return new Points(
    new BufferGeometry(),
    new PointsMaterial({ color, size, sizeAttenuation: false, ...ON_TOP }),
  );
}

function setPoints(object: Points | LineSegments, points: readonly Vector3[]): void {
  object.visible = points.length > 0;
  if (!object.visible) return;
  // A buffer cannot change its size once it is on the GPU.
  object.geometry.dispose();
  const numbers = new Float32Array(points.flatMap((point) => point.toArray()));
  object.geometry.setAttribute('position', new BufferAttribute(numbers, 3));
}
