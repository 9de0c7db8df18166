import {
  Group,
  LineBasicMaterial,
  LineSegments,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Mesh,
  PlaneGeometry,
  ShadowMaterial,
} from 'three';

/** A grid of blocks that fades into the background, and takes the entity's shadow. */
export class Ground extends Group {
  readonly #grid = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  readonly #shadow = new Mesh(new PlaneGeometry(), new ShadowMaterial({ opacity: 0.18, depthWrite: false }));

  constructor() {
    super();
    this.#shadow.rotation.x = -Math.PI / 2;
    this.#shadow.receiveShadow = true;
    this.add(this.#grid, this.#shadow);
    // Some models reach below the ground, and must not be cut by it.
    for (const part of this.children) part.renderOrder = -1;
    this.position.y = -0.002;
    this.setReach(8);
  }

  setColor(color: string): void {
    this.#grid.material.color = new Color(color);
  }

  /** Sets how many blocks it spans each way. */
  setReach(blocks: number): void {
    const reach = Math.min(Math.ceil(blocks), 64);
    const [positions, colors]: [number[], number[]] = [[], []];
    const addEnd = (x: number, z: number): void => {
      positions.push(x, 0, z);
      colors.push(1, 1, 1, Math.max(0, 1 - Math.hypot(x, z) / reach));
    };
    for (let across = -reach; across <= reach; across++) {
      for (let along = -reach; along < reach; along++) {
        // An entity stands in the middle of a block.
        for (const end of [along, along + 1]) addEnd(across + 0.5, end + 0.5);
        for (const end of [along, along + 1]) addEnd(end + 0.5, across + 0.5);
      }
    }
    this.#grid.geometry.dispose();
    this.#grid.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(positions, 3))
      .setAttribute('color', new Float32BufferAttribute(colors, 4));
    this.#shadow.scale.setScalar(2 * reach);
  }

  /** The entity stays in the middle, and the ground moves beneath it. */
  follow([x, , z]: readonly [number, number, number]): void {
    this.#grid.position.set(Math.round(x) - x, 0, Math.round(z) - z);
  }
}
