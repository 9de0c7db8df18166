// The skeleton workload on three's AnimationMixer. A file's X axis is mirrored in the scene.

import * as THREE from 'three';

const point = ([x, y, z]) => [-x, y, z];

function quaternion(degrees) {
  const [x, y, z] = degrees.map(THREE.MathUtils.degToRad);
  return new THREE.Quaternion().setFromEuler(new THREE.Euler(-x, -y, z, 'ZYX')).toArray();
}

function makeClip({ length, tracks }, bones) {
  const times = (keys) => keys.map((key) => key.time);
  const boneTracks = ({ rotation, position }, index) => {
    const { name, offset } = bones[index];
    const turns = rotation.flatMap((key) => quaternion(key.value));
    const places = position.flatMap((key) => point(key.value.map((by, axis) => by + offset[axis])));
    return [
      new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, times(rotation), turns),
      new THREE.VectorKeyframeTrack(`${name}.position`, times(position), places),
    ];
  };
  return new THREE.AnimationClip('', length, tracks.flatMap(boneTracks));
}

function spawn(bones, clips, weight, start) {
  const nodes = [];
  for (const { name, parent } of bones) {
    const node = Object.assign(new THREE.Bone(), { name });
    nodes[parent]?.add(node);
    nodes.push(node);
  }
  const mixer = new THREE.AnimationMixer(nodes[0]);
  for (const clip of clips) mixer.clipAction(clip).setEffectiveWeight(weight).play();
  mixer.update(start);
  return { mixer, nodes };
}

/** The three axes and the translation. */
const affine = (node) => node.matrixWorld.elements.filter((_, index) => index % 4 < 3);

export function loadSkeleton({ skeleton: { bones, clips }, weight, starts, dt }) {
  const shared = clips.map((clip) => makeClip(clip, bones));
  const instances = starts.map((start) => spawn(bones, shared, weight, start));
  function pose() {
    for (const { mixer, nodes } of instances) {
      mixer.update(dt);
      nodes[0].updateMatrixWorld();
    }
  }
  pose();
  return { results: instances.map(({ nodes }) => nodes.map(affine)), passes: { pose } };
}
