import {
  AdditiveBlending,
  BackSide,
  ClampToEdgeWrapping,
  Color,
  DataTexture,
  DoubleSide,
  FrontSide,
  Matrix3,
  MeshLambertMaterial,
  NormalBlending,
  RepeatWrapping,
  SRGBColorSpace,
  type Side,
  Vector4,
  type WebGLProgramParametersWithUniforms,
} from 'three';

import type { BakedImage, Pixels, Surface } from '../../wasm/runtime.js';

export interface SurfaceTextures {
  color: DataTexture;
  glow: DataTexture | undefined;
}

/** How many of a model's bones reverse the winding of their faces. */
export type Mirroring = 'none' | 'some' | 'all';

/** The grey of faces that have no texture. */
const PLAIN = 0.5;

export function makeTextures({ color, glow, repeats }: BakedImage): SurfaceTextures {
  const texture = ({ data, width, height }: Pixels): DataTexture => {
    const wrap = repeats ? RepeatWrapping : ClampToEdgeWrapping;
    const settings = { wrapS: wrap, wrapT: wrap, colorSpace: SRGBColorSpace, needsUpdate: true };
    return Object.assign(new DataTexture(data, width, height), settings);
  };
  return { color: texture(color), glow: glow && texture(glow) };
}

/** A matte material, with the overlay, glow and moving texture of a render controller. */
export class SurfaceMaterial extends MeshLambertMaterial {
  readonly #uniforms = {
    surfaceOverlay: { value: new Vector4() },
    surfaceUv: { value: new Matrix3() },
    surfaceUnlit: { value: 0 },
  };
  readonly #overlay = new Color();
  #variant = '';

  show(surface: Surface, textures: SurfaceTextures | undefined, mirroring: Mirroring): void {
    const { transparency, color, overlay } = surface;
    const [a, b, c, d, x, y] = surface.uvTransform;
    this.map = textures?.color ?? null;
    this.emissiveMap = textures?.glow ?? null;
    this.color.setRGB(color[0], color[1], color[2], SRGBColorSpace);
    this.emissive.copy(this.color).multiplyScalar(textures?.glow ? 1 : 0);
    if (!textures) this.color.multiplyScalar(PLAIN);

    this.transparent = transparency === 'translucent' || transparency === 'additive';
    this.blending = transparency === 'additive' ? AdditiveBlending : NormalBlending;
    this.opacity = this.transparent ? color[3] : 1;
    this.alphaTest = { opaque: 0, cutout: 0.5, translucent: 0.002, additive: 0 }[transparency];
    this.depthTest = !surface.ignoresDepth;
    this.depthWrite = surface.writesDepth && transparency !== 'additive';
    this.side = sideOf(surface.cull, mirroring);

    const { r, g, b: blue } = this.#overlay.setRGB(overlay[0], overlay[1], overlay[2], SRGBColorSpace);
    this.#uniforms.surfaceOverlay.value.set(r, g, blue, overlay[3]);
    this.#uniforms.surfaceUv.value.set(a, c, x, b, d, y, 0, 0, 1);
    this.#uniforms.surfaceUnlit.value = Number(surface.ignoresLighting || transparency === 'additive');

    const variant = `${!this.map} ${!this.emissiveMap} ${transparency} ${this.side}`;
    if (variant !== this.#variant) this.needsUpdate = true;
    this.#variant = variant;
  }

  // The stock shader has no overlay, and keeps the transform in the texture, which surfaces share.
  override onBeforeCompile(shader: WebGLProgramParametersWithUniforms): void {
    Object.assign(shader.uniforms, this.#uniforms);
    shader.vertexShader = `uniform mat3 surfaceUv;\n${shader.vertexShader}`.replace(
      '#include <uv_vertex>',
      `$&
      #ifdef USE_MAP
        vMapUv = (surfaceUv * vec3(uv, 1.0)).xy;
      #endif
      #ifdef USE_EMISSIVEMAP
        vEmissiveMapUv = vMapUv;
      #endif`,
    );
    shader.fragmentShader =
      `uniform vec4 surfaceOverlay;\nuniform float surfaceUnlit;\n${shader.fragmentShader}`
        .replace(
          '#include <alphatest_fragment>',
          '$&\ndiffuseColor.rgb = mix(diffuseColor.rgb, surfaceOverlay.rgb, surfaceOverlay.a);',
        )
        .replace(
          '#include <opaque_fragment>',
          `outgoingLight = max(outgoingLight - totalEmissiveRadiance, totalEmissiveRadiance);
        outgoingLight = mix(outgoingLight, diffuseColor.rgb, surfaceUnlit);
        $&`,
        );
  }
}

function sideOf(cull: Surface['cull'], mirroring: Mirroring): Side {
  if (cull === 'none' || mirroring === 'some') return DoubleSide;
  return (cull === 'back') === (mirroring === 'none') ? FrontSide : BackSide;
}
