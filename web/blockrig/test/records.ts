// The package's frames in the shape of the program's JSON, in which the conformance cases are written.

import type { Effect, Frame, PosedBones, Run, Value } from 'blockrig';

type Json = Record<string, unknown>;

export function bonesRecord({ bones, pose, matrices }: PosedBones): Json {
  const record = (bone: number): Json => ({
    rotation: [...pose.subarray(bone * 9, bone * 9 + 3)],
    position: [...pose.subarray(bone * 9 + 3, bone * 9 + 6)],
    scale: [...pose.subarray(bone * 9 + 6, bone * 9 + 9)],
    matrix: [...matrices.subarray(bone * 16, bone * 16 + 16)],
  });
  return Object.fromEntries(bones.map((name, bone) => [name, record(bone)]));
}

/** Gathers dotted names into structs. */
function nested(variables: Record<string, Value>): Json {
  const groups = new Map<string, Record<string, Value>>();
  const plain: Json = {};
  for (const [name, value] of Object.entries(variables)) {
    const [root = '', ...members] = name.split('.');
    if (members.length === 0) plain[root] = value;
    else groups.set(root, { ...groups.get(root), [members.join('.')]: value });
  }
  return { ...plain, ...Object.fromEntries([...groups].map(([root, members]) => [root, nested(members)])) };
}

function eventRecord({ kind, name, id, locator, position, entityEvent, emitter, variables }: Effect): Json {
  return {
    kind,
    effect: name,
    id: id ?? null,
    locator: locator ?? null,
    position: position ?? null,
    ...(kind === 'command' && { entity_event: entityEvent ?? null }),
    ...(emitter !== undefined && { emitter, variables: nested(variables) }),
  };
}

function entityRecord(frame: Frame): Json {
  return {
    states: frame.states,
    variables: frame.variables,
    bones: bonesRecord(frame),
    events: frame.effects.filter(({ slot }) => slot === undefined).map(eventRecord),
    draws: frame.draws.map(({ controller, geometry, textures, hidden, uvOffset, uvScale }) => ({
      controller: controller ?? null,
      geometry,
      textures,
      hidden,
      uv: { offset: uvOffset, scale: uvScale },
    })),
  };
}

/** Plays a run to its end. */
export function playRecords(run: Run): Json[] {
  using instance = run.instance();
  const records = [];
  for (let number = run.advance(); number !== undefined; number = run.advance()) {
    const frame = instance.frame();
    const equipment = Object.entries(frame.equipment).map(([slot, held]) => [
      slot,
      { attachable: held.identifier, ...entityRecord(held) },
    ]);
    records.push({
      frame: number,
      time: Math.fround(frame.time),
      scale: frame.scale,
      stopped: frame.stoppedEmitters,
      ...(Object.keys(frame.properties).length > 0 && { properties: frame.properties }),
      ...entityRecord(frame),
      equipment: Object.fromEntries(equipment),
    });
  }
  return records;
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

/** Where `got` departs from `want`. It may have more keys, keys ignore case, and `null` is also absent. */
export function differences(got: unknown, want: unknown, tolerance: number, at = ''): string[] {
  if (isObject(got) && isObject(want) && (!Array.isArray(want) || got.length === want.length)) {
    const folded = new Map(Object.entries(got).map(([key, value]) => [key.toLowerCase(), value]));
    return Object.entries(want).flatMap(([key, value]) =>
      differences(folded.get(key.toLowerCase()), value, tolerance, `${at}/${key}`),
    );
  }
  const areNumbers = typeof got === 'number' && typeof want === 'number';
  const isMet = areNumbers ? Math.abs(got - want) <= tolerance : (got ?? null) === want;
  return isMet ? [] : [`${at}: got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`];
}
