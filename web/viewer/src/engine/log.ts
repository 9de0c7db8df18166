import type { Effect, Instance, TakenTransition } from 'blockrig';

export type LogEntry =
  | ({ kind: 'transition'; frame: number } & TakenTransition)
  | { kind: 'effect'; frame: number; effect: Effect };

/** What happened in the frame that an instance has just played. */
export function entriesOf(instance: Instance, frame: number): LogEntry[] {
  return [
    ...instance.transitions().map((taken): LogEntry => ({ kind: 'transition', frame, ...taken })),
    ...instance.effects().map((effect): LogEntry => ({ kind: 'effect', frame, effect })),
  ];
}
