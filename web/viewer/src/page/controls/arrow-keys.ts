const STEPS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/** Lets the arrow keys move among the buttons of a list that takes only one stop of the Tab key. */
export function moveAmongButtons(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (step === undefined || !(event.currentTarget instanceof Element)) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const next = buttons[buttons.findIndex((button) => button === event.target) + step];
  // More items come in front of this button, and the next press goes to the first of those.
  if (!next?.matches('.more')) next?.focus();
  next?.click();
}
