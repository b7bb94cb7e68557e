// Text with marks in it.
import { html, useEffect, useState } from "../lib/view.js";

const TYPING_MS = 16;
// However fast the text arrives, the typewriter is never more than this many strokes behind.
const STROKES_BEHIND = 25;

/** `words` are marked where they are unchanged. */
export const Diff = ({ diff, words }) =>
  diff.hunks.map(({ kept, removed, added }) => [
    html`<${Marked} text=${kept} words=${words} />`,
    marked("del", removed),
    marked("ins", added),
  ]);

/** The spaces around the words stay outside the mark. */
function marked(Tag, text) {
  const [, before, words, after] = text.match(/^(\s*)(.*?)(\s*)$/s);
  return [before, words && html`<${Tag}>${words}<//>`, after];
}

/** The text, with the first place of each of `words` marked. */
export function Marked({ text, words = [] }) {
  const spans = words
    .filter(Boolean)
    .map((word) => ({ start: text.indexOf(word), length: word.length }))
    .filter(({ start }) => start >= 0);
  return splice(text, spans, (words) => html`<mark>${words}</mark>`);
}

/** The text in pieces, with `wrap` around each span. Of spans that overlap, the first is kept. */
export function splice(text, spans, wrap) {
  const pieces = [];
  let end = 0;
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    if (span.start < end) continue;
    pieces.push(text.slice(end, span.start));
    end = span.start + span.length;
    pieces.push(wrap(text.slice(span.start, end), span));
  }
  return [...pieces, text.slice(end)];
}

export function Typewriter({ text }) {
  const letters = [...text];
  const [typed, setTyped] = useState(0);
  const left = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : letters.length - typed;
  useEffect(() => {
    if (left <= 0) return;
    const timer = setTimeout(() => setTyped(typed + Math.ceil(left / STROKES_BEHIND)), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, left]);
  return left > 0
    ? html`<span class="typing">${letters.slice(0, typed).join("")}</span>`
    : text;
}
