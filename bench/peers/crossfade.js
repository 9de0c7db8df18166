// The animator workload on three's AnimationMixer: two clips in a cross-fade.

import * as THREE from 'three';

function makeTrack({ path, times, values }) {
  const Track = path.endsWith('quaternion') ? THREE.QuaternionKeyframeTrack : THREE.VectorKeyframeTrack;
  return new Track(path, times, values.flat());
}

/** A plain object, since an `Object3D` would also work out Euler angles at every write. */
const makeNode = (_, index) => ({
  name: `node${index}`,
  children: [],
  opacity: 0,
  position: new THREE.Vector3(),
  color: new THREE.Vector4(),
  quaternion: new THREE.Quaternion(),
});

const numbers = (node) => [...node.position, node.opacity, ...node.color, ...node.quaternion];

export function loadCrossfade({ clips, nodes, fade, starts, dt }) {
  const [from, to] = clips.map((tracks) => new THREE.AnimationClip('', -1, tracks.map(makeTrack)));
  const mixers = starts.map((start) => {
    const mixer = new THREE.AnimationMixer({ uuid: 'root', children: Array.from({ length: nodes }, makeNode) });
    mixer.clipAction(from).play().crossFadeTo(mixer.clipAction(to).play(), fade, false);
    return mixer.update(start);
  });
  function crossfade() {
    for (const mixer of mixers) mixer.update(dt);
  }
  crossfade();
  return { results: mixers.map((mixer) => mixer.getRoot().children.map(numbers)), passes: { crossfade } };
}
