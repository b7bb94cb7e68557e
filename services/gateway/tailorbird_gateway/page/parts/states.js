// Waiting, empty and failed, and the warnings that come with a result.
import { lineOf } from "../lib/resume.js";
import { html } from "../lib/view.js";
import { find, language, moment, t } from "../lib/words.js";

// The server's sentences for these name ids, commands or variables of the environment.
const TECHNICAL_REASONS = /^(MODEL_|KEY_|NOT_FOUND|WRONG_STATE|TIMED_OUT)/;

export const Waiting = ({ children }) => html`
  <p class="waiting" role="status">
    <span class="spinner" />
    ${children ?? t("common.loading")}
  </p>
`;

export const Empty = ({ title, children }) => html`
  <div class="empty">
    <p class="empty-title">${title}</p>
    ${children}
  </div>
`;

export function Problem({ failure, onRetry }) {
  if (!failure) return null;
  if (!failure.reason) console.error(failure);
  const { reason, message } = failure.reason ? failure : { reason: "PAGE_FAULT" };
  const sentence =
    (language === "en" && !TECHNICAL_REASONS.test(reason) && message) ||
    (find(`errors.${reason}`) ?? t("errors.INTERNAL"));
  return html`
    <div class="problem" role="alert">
      <p>${sentence}</p>
      ${failure.retryTime &&
      html`<p>${t("common.retryAt", { time: moment(failure.retryTime) })}</p>`}
      ${message && message !== sentence && html`<${ServerMessage}>${message}<//>`}
      ${onRetry &&
      html`<button type="button" class="button" onClick=${onRetry}>${t("common.retry")}</button>`}
    </div>
  `;
}

export const NotFound = () => html`
  <${Empty} title=${t("errors.NOT_FOUND")}>
    <a class="button" href="#/history">${t("frame.history")}</a>
  <//>
`;

/** Shows what useLoad gave: its child is a function of the value. */
export function Loaded({ from, waiting, children }) {
  if (from.failure?.reason === "NOT_FOUND") return html`<${NotFound} />`;
  if (from.failure) return html`<${Problem} failure=${from.failure} onRetry=${from.reload} />`;
  return from.value === undefined
    ? html`<${Waiting}>${waiting}<//>`
    : children(from.value);
}

/** Notices that come to the same words are told once. Their particulars and lines are quoted. */
export function Notices({ notices, resume, group = "notices" }) {
  const worded = Map.groupBy(notices, (notice) => wordNotice(notice, group));
  if (!worded.size) return null;
  function item([sentence, alike]) {
    const messages = new Set(alike.map(({ message }) => message));
    if (messages.has(sentence)) return html`<li>${sentence}</li>`;
    const lines = new Set(alike.flatMap(({ targetId }) => lineOf(resume, targetId)?.text ?? []));
    for (const { particulars } of alike) if (particulars) lines.add(particulars);
    return html`
      <li>
        ${sentence}
        ${lines.size
          ? [...lines].map((line) => html`<blockquote>${line}</blockquote>`)
          : html`<${ServerMessage}>${[...messages].join("\n")}<//>`}
      </li>
    `;
  }
  return html`
    <ul class="notices">
      ${[...worded].map(item)}
    </ul>
  `;
}

const wordNotice = ({ code, message }, group) =>
  language === "en" && !TECHNICAL_REASONS.test(code)
    ? message
    : (find(`${group}.${code}`) ?? t("notices.OTHER"));

/** The server's English, which may name a file or a limit that the page's phrase does not. */
const ServerMessage = ({ children }) => html`
  <details class="original">
    <summary>${t("common.details")}</summary>
    <span lang="en">${children}</span>
  </details>
`;
