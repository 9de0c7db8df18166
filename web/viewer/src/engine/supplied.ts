import type { ScenarioInput } from 'blockrig';

/** As in a scenario, except that `null` may also give a property its default again. */
export interface SessionInput extends Omit<ScenarioInput, 'properties'> {
  properties?: Record<string, number | boolean | string | null>;
}

/** The inputs that hold until they are changed. */
export type Supplied = Pick<SessionInput, 'queries' | 'variables' | 'properties' | 'equip' | 'motion'>;

const LASTING = ['queries', 'variables', 'properties', 'equip', 'motion'] as const;

/** What holds once `later` has followed `earlier`. */
export function withInput(earlier: Supplied, later: SessionInput): Supplied {
  const groups = LASTING.filter((group) => earlier[group] ?? later[group]);
  return Object.fromEntries(groups.map((group) => [group, { ...earlier[group], ...later[group] }]));
}
