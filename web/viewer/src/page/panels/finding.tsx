import type { Diagnostic } from 'blockrig';
import { CircleX, Info, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };

/** A diagnostic, with its line of the source. */
export function Finding({ diagnostic }: { diagnostic: Diagnostic }): VNode {
  const { severity, message, hint, code, place, definition } = diagnostic;
  const Icon = ICONS[severity];
  return (
    <article class={`finding ${severity}`}>
      <Icon size={15} role="img" aria-hidden={false} aria-label={severity} />
      <div>
        <p>
          <WithCode text={message} /> <span class="aside">{code}</span>
        </p>
        <p class="place">{place ? `${place.file}:${place.line}:${place.column}` : definition}</p>
        {place && (
          <pre>
            <span class="line-number">{place.line}</span>
            {place.excerpt.text.slice(0, place.excerpt.start)}
            <mark>{place.excerpt.text.slice(place.excerpt.start, place.excerpt.end)}</mark>
            {place.excerpt.text.slice(place.excerpt.end)}
          </pre>
        )}
        {hint && (
          <p class="hint">
            <WithCode text={hint} />
          </p>
        )}
      </div>
    </article>
  );
}

/** Messages quote names between backticks. */
export function WithCode({ text }: { text: string }): VNode {
  return (
    <>
      {text
        .split(/`([^`]+)`/)
        .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </>
  );
}
