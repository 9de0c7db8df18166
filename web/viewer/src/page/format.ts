import type { Value } from 'blockrig';

import { FRAMES_PER_SECOND } from '../engine/frame-rate.js';

/** A number with no more digits than help. */
export function rounded(number: number): number {
  return Number(Math.abs(number) < 1 ? number.toPrecision(3) : number.toFixed(2)) + 0;
}

/** A value as Molang would spell it. */
export function formatValue(value: Value): string {
  if (typeof value === 'number') return String(rounded(value));
  if (typeof value === 'string') return `'${value}'`;
  if (Array.isArray(value)) return `[${value.map(formatValue).join(', ')}]`;
  const members = Object.entries(value).map(([name, member]) => `${name}: ${formatValue(member)}`);
  return `{ ${members.join(', ')} }`;
}

export function formatTime(frame: number): string {
  return `${(frame / FRAMES_PER_SECOND).toFixed(2)} s`;
}

export function shortControllerName(name: string): string {
  return name.replace(/^controller\.animation\./, '');
}

export function includesText(text: string, search: string): boolean {
  return text.toLowerCase().includes(search.trim().toLowerCase());
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
