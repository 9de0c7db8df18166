import { effect, signal } from '@preact/signals';

export type Theme = 'light' | 'dark';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (prefersDark.matches ? 'dark' : 'light');

/** It follows the system's until it is switched. */
export const theme = signal(systemTheme());

prefersDark.addEventListener('change', () => (theme.value = systemTheme()));
effect(() => {
  document.documentElement.style.colorScheme = theme.value;
});
