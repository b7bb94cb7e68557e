import { isComposing, useAction, useTitle } from "../lib/hooks.js";
import { html, useEffect, useId, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { t } from "../lib/words.js";
import { Problem } from "./states.js";

const SEARCHED_FROM = 8;

export function Heading({ title, children }) {
  useTitle(title);
  return html`
    <header class="heading">
      <h1>${title}</h1>
      ${children && html`<p class="lede">${children}</p>`}
    </header>
  `;
}

/** A busy button is not disabled, since that would drop the focus. */
export const Button = ({ kind = "", isBusy, children, ...rest }) => html`
  <button type="button" class="button ${kind}" aria-busy=${isBusy || null} ...${rest}>
    ${children}
  </button>
`;

/** A button whose label is the phrase at `key`. */
export const button = (kind, key, onClick) =>
  html`<${Button} kind=${kind} onClick=${onClick}>${t(key)}<//>`;

export const Submit = (given) => html`
  <${Button} type="submit" kind="primary" ...${given} />
`;

export function Field({ label, hint, onValue, ...rest }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <input
        id=${id}
        aria-describedby=${hint && `${id}-hint`}
        onInput=${(event) => onValue(event.target.value)}
        ...${rest}
      />
      ${hint && html`<p class="hint" id="${id}-hint">${hint}</p>`}
    </div>
  `;
}

/** `options` are pairs of a value and its label. */
export function Select({ label, options, value, onValue, ...rest }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <select id=${id} value=${value} onChange=${(event) => onValue(event.target.value)} ...${rest}>
        ${options.map(([option, text]) => html`<option value=${option}>${text}</option>`)}
      </select>
    </div>
  `;
}

export function Choices({ label, options, value, onValue, required }) {
  const name = useId();
  const choice = ([option, text]) => html`
    <label>
      <input
        type="radio"
        name=${name}
        required=${required}
        checked=${option === value}
        onChange=${() => onValue(option)}
      />
      <span>${text}</span>
    </label>
  `;
  return html`
    <fieldset class="choices">
      <legend>${label}</legend>
      <div>${options.map(choice)}</div>
    </fieldset>
  `;
}

export const Check = ({ checked, onValue, children }) => html`
  <label class="check">
    <input
      type="checkbox"
      checked=${checked}
      onChange=${(event) => onValue(event.target.checked)}
    />
    <span>${children}</span>
  </label>
`;

/** It grows with its text. With `enterSends`, Enter submits its form; Ctrl+Enter always does. */
export function TextBox({
  label,
  value,
  onValue,
  enterSends,
  onEscape,
  takesFocus,
  onKey,
  ...rest
}) {
  const box = useRef();
  useLayoutEffect(() => {
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight + 2}px`;
  }, [value]);
  useLayoutEffect(() => {
    if (!takesFocus) return;
    box.current.focus({ preventScroll: takesFocus === "quietly" });
    box.current.setSelectionRange(value.length, value.length);
  }, []);
  function onKeyDown(event) {
    // Enter and Escape on a pinyin keyboard are about the word being typed.
    if (isComposing(event)) return;
    const sends = event.ctrlKey || event.metaKey || (enterSends && !event.shiftKey);
    if (event.key === "Enter" && sends) {
      event.preventDefault();
      event.target.form.requestSubmit();
    } else if (event.key === "Escape" && onEscape) {
      onEscape();
    } else {
      onKey?.(event);
    }
  }
  return html`
    <textarea
      ref=${box}
      rows="2"
      aria-label=${label}
      value=${value}
      onKeyDown=${onKeyDown}
      onInput=${(event) => onValue(event.target.value)}
      ...${rest}
    />
  `;
}

/** A button for what cannot be undone, which asks first. */
export function Confirm({ label, about, question, onConfirm, kind = "quiet" }) {
  const [isAsking, setAsking] = useState(false);
  const dialog = useRef();
  const id = useId();
  const action = useAction(async () => {
    await onConfirm();
    dialog.current?.close();
  });
  useEffect(() => void (isAsking && dialog.current.showModal()), [isAsking]);
  return html`
    <${Button}
      kind=${kind}
      aria-label=${about && `${label}: ${about}`}
      onClick=${() => setAsking(true)}
    >
      ${label}
    <//>
    ${isAsking &&
    html`
      <dialog ref=${dialog} aria-labelledby=${id} onClose=${() => setAsking(false)}>
        <p id=${id}>${question}</p>
        <${Problem} failure=${action.failure} />
        <div class="actions">
          <${Button} onClick=${() => dialog.current.close()}>${t("common.cancel")}<//>
          <${Button} kind="danger" isBusy=${action.isBusy} onClick=${action.run}>${label}<//>
        </div>
      </dialog>
    `}
  `;
}

/** `tabs` are an address, a label and perhaps a count. */
export const Tabs = ({ label, tabs, current }) => html`
  <nav class="tabs" aria-label=${label}>
    ${tabs.map(
      ([path, text, count]) => html`
        <a href="#/${path}" aria-current=${path === current ? "page" : null}>
          ${text}${
            count > 0 &&
            html`<span class="count">${count}</span>`
          }
        </a>
      `,
    )}
  </nav>
`;

/** The first items of a long list, and a button that shows them all. */
export function useFirstFew(items, few) {
  const [showsAll, setShowsAll] = useState(false);
  if (items.length <= few) return [items];
  const toggle = html`
    <${Button} kind="link" aria-expanded=${showsAll} onClick=${() => setShowsAll(!showsAll)}>
      ${t(showsAll ? "common.showFewer" : "common.showAll", { count: items.length })}
    <//>
  `;
  return [showsAll ? items : items.slice(0, few), toggle];
}

/** A search box for a long list, and the items that match it. */
export function useSearch(items = [], textOf) {
  const [query, setQuery] = useState("");
  const matches = (item) => textOf(item).toLowerCase().includes(query.trim().toLowerCase());
  const box = html`
    <div class="search">
      <${Field} type="search" label=${t("history.search")} value=${query} onValue=${setQuery} />
    </div>
  `;
  return {
    found: items.filter(matches),
    box: (items.length >= SEARCHED_FROM || query) && box,
    clear: () => setQuery(""),
  };
}
