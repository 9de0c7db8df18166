import type { ControllerInfo, Effect, Frame, Instance } from 'blockrig';

export type LogEntry =
  | {
      kind: 'transition';
      frame: number;
      controller: string;
      from: string;
      to: string;
      /** The condition that fired. If that cannot be told afterwards, these are the ones that may have. */
      conditions: string[];
    }
  | { kind: 'effect'; frame: number; effect: Effect };

/** What happened between two frames. `instance` has just given the later one. */
export function entriesBetween(
  [before, after]: [Frame, Frame],
  frame: number,
  instance: Instance,
  controllers: readonly ControllerInfo[],
): LogEntry[] {
  const entries: LogEntry[] = [];
  const earlierStates = new Map(Object.entries(before.states));
  for (const [controller, to] of Object.entries(after.states)) {
    const info = controllers.find(({ name }) => name === controller);
    // A controller may leave its initial state in the very update that starts it.
    const from = earlierStates.get(controller) ?? info?.states[info.initialState]?.name;
    if (from === undefined || from === to) continue;
    const conditions = info ? conditionsThatFired(info, [from, to], instance) : [];
    entries.push({ kind: 'transition', frame, controller, from, to, conditions });
  }
  return [...entries, ...after.effects.map((effect): LogEntry => ({ kind: 'effect', frame, effect }))];
}

function conditionsThatFired(
  info: ControllerInfo,
  [from, to]: [string, string],
  instance: Instance,
): string[] {
  const origin = info.states.findIndex(({ name }) => name === from);
  const all = info.states[origin]?.transitions ?? [];
  const direct = all.filter(({ target }) => info.states[target]?.name === to);
  if (direct.length === 1) return direct.map(({ condition }) => condition);

  // Several lead there, or a chain has passed through other states.
  const candidates = direct.length > 0 ? direct : all;
  const values = instance.controllers().find(({ name }) => name === info.name)?.conditions[origin];
  const holding = all.find((transition, index) => values?.[index]?.holds && candidates.includes(transition));
  return (holding ? [holding] : candidates).map(({ condition }) => condition);
}
