import { EntityObject } from 'blockrig/three';
import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  Matrix4,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { CSS2DRenderer } from 'three/addons/renderers/CSS2DRenderer.js';

import type { Picture } from '../../engine/subject.js';
import type { Marker } from '../state/signals.js';
import type { Theme } from '../state/theme.js';
import { Ground } from './ground.js';
import { MarkerObject, hitBoxEdges } from './markers.js';

const COLORS: Record<Theme, { background: string; grid: string }> = {
  light: { background: '#e9edf1', grid: '#8e9aa8' },
  dark: { background: '#1b2027', grid: '#66727f' },
};
const FIELD_OF_VIEW = 35;
const VIEW_DIRECTION = new Vector3(1, 0.45, 1.05).normalize();
const SUN_DIRECTION = new Vector3(0.35, 1, 0.6).normalize();
const UP = new Vector3(0, 1, 0);
/** How much of the view an entity fills at rest, which leaves it room to move. */
const FILL = 0.72;
/** In blocks. A small mob would otherwise leave the view as soon as it moved. */
const MIN_DISTANCE = 2.5;
/** The corners of what is framed when nothing is drawn. */
const STAND_IN = [new Vector3(-0.5, 0, -0.5), new Vector3(0.5, 2, 0.5)];
/** Blockbench's camera for the first person. */
const EYES = { height: 27.41 / 16, fieldOfView: 70.25 };
const KEY_TURN = Math.PI / 24;
const KEY_ZOOM = 0.85;

/** The 3D view. It draws only when something has changed. */
export class Stage {
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #labels = new CSS2DRenderer();
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #eyes = new PerspectiveCamera(EYES.fieldOfView, 1, 0.05, 100);
  readonly #controls = new OrbitControls(this.#camera, this.#renderer.domElement);
  readonly #sun = new DirectionalLight('white', 1.7);
  readonly #entity = new EntityObject();
  readonly #markers = new MarkerObject();
  readonly #ground = new Ground();
  #isFirstPerson = false;
  #isDrawDue = false;

  /** It throws if the browser has no WebGL. */
  constructor(parent: HTMLElement) {
    const canvas = this.#renderer.domElement;
    canvas.tabIndex = 0;
    canvas.ariaLabel = '3D view. The arrow keys orbit, and plus and minus zoom.';
    canvas.addEventListener('keydown', (event) => this.#onKey(event));
    canvas.addEventListener('webglcontextrestored', () => this.#drawSoon());
    this.#labels.domElement.className = 'labels';
    parent.append(canvas, this.#labels.domElement);

    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 3;
    const sky = new HemisphereLight('white', '#9aa0a8', 1.9);
    this.#scene.add(sky, this.#sun, this.#sun.target, this.#ground, this.#entity, this.#markers);
    this.#controls.addEventListener('change', () => this.#drawSoon());
    this.#aimAt(STAND_IN);
    new ResizeObserver(() => this.#resize(parent)).observe(parent);
  }

  setTheme(theme: Theme): void {
    this.#scene.background = new Color(COLORS[theme].background);
    this.#ground.setColor(COLORS[theme].grid);
    this.#drawSoon();
  }

  show(picture: Picture | undefined, markers: Record<Marker, boolean>, isFirstPerson: boolean): void {
    this.#entity.visible = this.#markers.visible = picture !== undefined;
    this.#isFirstPerson = isFirstPerson;
    this.#controls.enabled = !isFirstPerson;
    if (picture) {
      this.#entity.show(picture.drawList);
      this.#markers.show(picture.markers, this.#entity.body, markers);
      this.#ground.follow(picture.drawList.position);
      this.#eyes.position.set(0, EYES.height, 0);
      this.#eyes.rotation.y = MathUtils.degToRad(-picture.drawList.yaw);
    }
    this.#drawSoon();
  }

  /** Aims the camera so that all of the picture that is shown fits. */
  aim({ markers }: Picture): void {
    const { rotation } = this.#entity.body;
    const corners = markers ? hitBoxEdges(markers).map((corner) => corner.applyEuler(rotation)) : [];
    const { radius } = new Box3().setFromPoints(corners).getBoundingSphere(new Sphere());
    this.#aimAt(radius > 0.01 && radius < 1e6 ? corners : STAND_IN);
  }

  async toPng(): Promise<Blob | null> {
    // The canvas is cleared once it has been shown, so it is read straight after a draw.
    this.#draw();
    return new Promise((resolve) => this.#renderer.domElement.toBlob(resolve));
  }

  #aimAt(points: Vector3[]): void {
    const { center, radius } = new Box3().setFromPoints(points).getBoundingSphere(new Sphere());
    const slope = FILL * Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const toView = new Matrix4().lookAt(VIEW_DIRECTION, new Vector3(), UP).transpose();
    const distance = points.reduce(
      (least, point) => {
        const { x, y, z } = point.clone().sub(center).applyMatrix4(toView);
        return Math.max(least, z + Math.max(Math.abs(x) / this.#camera.aspect, Math.abs(y)) / slope);
      },
      Math.max(2 * radius, MIN_DISTANCE),
    );
    this.#camera.position.copy(center).addScaledVector(VIEW_DIRECTION, distance);
    Object.assign(this.#camera, { near: distance / 100, far: distance * 100 }).updateProjectionMatrix();
    Object.assign(this.#controls, { minDistance: distance / 20, maxDistance: distance * 20 });
    this.#controls.target.copy(center);
    this.#controls.update();

    const reach = 2 * radius + Math.abs(center.y);
    this.#sun.target.position.copy(center);
    this.#sun.position.copy(center).addScaledVector(SUN_DIRECTION, reach);
    const box = { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 3 * reach };
    Object.assign(this.#sun.shadow.camera, box).updateProjectionMatrix();
    this.#ground.setReach(Math.max(4, 3 * radius));
    this.#drawSoon();
  }

  #onKey(event: KeyboardEvent): void {
    const moves: Record<string, () => void> = {
      ArrowLeft: () => this.#controls.rotateLeft(KEY_TURN),
      ArrowRight: () => this.#controls.rotateLeft(-KEY_TURN),
      ArrowUp: () => this.#controls.rotateUp(KEY_TURN),
      ArrowDown: () => this.#controls.rotateUp(-KEY_TURN),
      '+': () => this.#controls.dollyIn(KEY_ZOOM),
      '=': () => this.#controls.dollyIn(KEY_ZOOM),
      '-': () => this.#controls.dollyOut(KEY_ZOOM),
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey || this.#isFirstPerson) return;
    event.preventDefault();
    move();
  }

  #resize({ clientWidth: width, clientHeight: height }: HTMLElement): void {
    if (width === 0 || height === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.#labels.setSize(width, height);
    for (const camera of [this.#camera, this.#eyes]) {
      Object.assign(camera, { aspect: width / height }).updateProjectionMatrix();
    }
    this.#draw();
  }

  #drawSoon(): void {
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#draw());
    this.#isDrawDue = true;
  }

  #draw(): void {
    this.#isDrawDue = false;
    const camera = this.#isFirstPerson ? this.#eyes : this.#camera;
    this.#renderer.render(this.#scene, camera);
    this.#labels.render(this.#scene, camera);
  }
}
