// The values with which an entity starts, and how a save's changes to them reach one that is playing.

import type { Diagnostic, Frame, Instance, Rig, Run, ScenarioInput, Value } from 'blockrig';

import { diagnosticOf } from './diagnostics.js';
import type { SessionInput, Supplied } from './supplied.js';

export type StartingValues = Pick<Frame, 'variables' | 'properties'>;

/** What a run that has not begun would hold after its first frame, with each property at its default. */
export function startingValues(unplayed: Run, firstInput: SessionInput = {}): StartingValues {
  using run = unplayed.clone();
  using instance = run.instance();
  run.addInputs({ inputs: [{ ...firstInput, properties: undefined }] });
  run.advance();
  return instance.frame();
}

/** A scenario cannot unset a property, so it is given the default instead. */
export function toScenarioInput(
  { properties, ...others }: SessionInput,
  start: () => StartingValues,
): ScenarioInput {
  if (!properties) return others;
  const entries = Object.entries(properties).flatMap(([name, given]) => {
    const value = given ?? start().properties[name];
    return value === undefined || typeof value === 'object' ? [] : [[name, value] as const];
  });
  return { ...others, properties: Object.fromEntries(entries) };
}

/**
 * Applies what differs between two starts, except to the variables that the user has set. Those that the
 * rig leaves to its host are not set either, since motion would then stop deriving them.
 */
export function updateVariables(
  instance: Instance,
  rig: Rig,
  [before, after]: [StartingValues, StartingValues],
  { variables = {} }: Supplied,
): void {
  const [old, now] = [new Map(membersOf(before.variables)), new Map(membersOf(after.variables))];
  const given = new Map(Object.entries(variables));
  const hostNames = new Set(rig.inputs().map(({ name }) => name));
  const isFree = (name: string): boolean => (given.get(name) ?? null) === null;
  for (const name of old.keys()) if (isFree(name) && !now.has(name)) instance.unset(`v.${name}`);
  for (const [name, value] of now) {
    const isChanged = JSON.stringify(value) !== JSON.stringify(old.get(name));
    if (isChanged && isFree(name) && !hostNames.has(`variable.${name}`)) instance.set(`v.${name}`, value);
  }
}

/** Gives each property what the user has set, or else its default. It tells of each value that no longer fits. */
export function updateProperties(
  instance: Instance,
  start: StartingValues,
  { properties = {} }: Supplied,
): Diagnostic[] {
  const given = new Map(Object.entries(properties));
  const refusals: Diagnostic[] = [];
  for (const [name, initial] of Object.entries(start.properties)) {
    if (typeof initial === 'object') continue;
    try {
      instance.setProperty(name, given.get(name) ?? initial);
    } catch (error) {
      instance.setProperty(name, initial);
      refusals.push({ ...diagnosticOf(error), severity: 'warning' });
    }
  }
  return refusals;
}

/** Structs are taken apart, so that a change to one member leaves the others as they are. */
function membersOf(struct: Record<string, Value>, prefix = ''): [string, Value][] {
  return Object.entries(struct).flatMap(([name, value]): [string, Value][] =>
    typeof value === 'object' && !Array.isArray(value)
      ? membersOf(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}
