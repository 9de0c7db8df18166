// `blockrig`: packs, the checker, rigs, instances and crowds. The classes are those of `rust/runtime`.

/// <reference lib="esnext.disposable" preserve="true" />

import initialise, * as wasm from '../wasm/runtime.js';
import { guardDisposal } from './disposal.js';
import { loadModule } from './load-module.js';

await initialise({ module_or_path: loadModule(new URL('../wasm/runtime_bg.wasm', import.meta.url)) });
guardDisposal([
  wasm.Crowd,
  wasm.DrawListBuilder,
  wasm.Instance,
  wasm.Member,
  wasm.Pack,
  wasm.Rig,
  wasm.Run,
  wasm.Sampler,
]);

export { BlockrigError } from './blockrig-error.js';
export {
  Crowd,
  DrawListBuilder,
  Instance,
  Member,
  Pack,
  Rig,
  Run,
  Sampler,
  check,
  demoFiles,
  isPackFile,
} from '../wasm/runtime.js';
export type {
  BakedImage,
  BoneInfo,
  ClipInfo,
  Condition,
  ControllerInfo,
  ControllerStatus,
  CrowdBuffer,
  CrowdEffect,
  Diagnostic,
  Draw,
  DrawList,
  Dyes,
  Effect,
  EntityInfo,
  EntityKind,
  EquipmentSlot,
  Excerpt,
  Fade,
  FileData,
  Frame,
  GeometryInfo,
  HitBox,
  InputInfo,
  InputType,
  MeshData,
  Model,
  Motion,
  MotionEvent,
  PackOptions,
  PackSource,
  Pixels,
  Place,
  PlayAnimationOptions,
  PosedBones,
  RigOptions,
  Rules,
  RunOptions,
  SamplerOptions,
  Scenario,
  ScenarioInput,
  StateInfo,
  Surface,
  TakenTransition,
  TransitionInfo,
  Value,
  ValueInput,
} from '../wasm/runtime.js';
