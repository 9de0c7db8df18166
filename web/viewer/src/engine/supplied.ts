import type { ScenarioInput } from 'blockrig';

/** The inputs that hold until they are changed. */
export type Supplied = Pick<ScenarioInput, 'queries' | 'variables' | 'properties' | 'equip' | 'motion'>;

const LASTING = ['queries', 'variables', 'properties', 'equip', 'motion'] as const;

/** What holds once `later` has followed `earlier`. */
export function withInput(earlier: Supplied, later: ScenarioInput): Supplied {
  const groups = LASTING.filter((group) => earlier[group] ?? later[group]);
  return Object.fromEntries(groups.map((group) => [group, { ...earlier[group], ...later[group] }]));
}
