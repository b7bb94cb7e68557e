// Scores, drawn.
import { html } from "../lib/view.js";
import { signed, t } from "../lib/words.js";

const PARTS = ["skills", "experience", "education", "duties", "quantifiedResults"];
const TICKS = [0, 20, 40, 60, 80, 100];

const percent = (score) => `${Math.max(0, Math.min(100, score))}%`;

export const figure = (score, digits = 0) => (score === undefined ? "–" : score.toFixed(digits));

export function ScoreChange({ before, after }) {
  const gain = Number(figure(after, 1)) - Number(figure(before, 1));
  return html`
    <span class="score-change">
      <span class="unseen">${t("score.before")}</span>
      <span class="was">${figure(before, 1)}</span>
      <span class="arrow" aria-hidden="true">→</span>
      <span class="unseen">${t("score.after")}</span>
      <strong class="now">${figure(after, 1)}</strong>
      ${Math.abs(gain) > 0 &&
      html`<span class="gain ${gain < 0 ? "is-loss" : ""}">${signed(gain)}</span>`}
    </span>
  `;
}

/** A scale from 0 to 100, with a pin at the score. */
export const Gauge = ({ before, after }) => html`
  <div class="gauge" aria-hidden="true">
    <${Bar} before=${before} after=${after} />
    <span class="pin" style=${{ left: percent(after) }} />
    <div class="ticks">
      ${TICKS.map((tick) => html`<span>${tick}</span>`)}
    </div>
  </div>
`;

/** What was gained since `before` is drawn in a stronger colour. */
export const Bar = ({ after, before = after }) => html`
  <span class="bar" aria-hidden="true">
    <span class="gained" style=${{ width: percent(after ?? 0) }} />
    <span class="had" style=${{ width: percent(Math.min(before ?? 0, after ?? 0)) }} />
  </span>
`;

export function Breakdown({ before = {}, after = {} }) {
  const parts = PARTS.filter((part) => part in after);
  const rows = parts.map((part) => ({
    name: t(`score.${part}`),
    before: before[part],
    after: after[part],
  }));
  return html`<${BarChart} rows=${rows} />`;
}

export function BarChart({ rows }) {
  const row = ({ name, after, before = after }) => html`
    <div>
      <dt>${name}</dt>
      <dd>
        <${Bar} before=${before} after=${after} />
        <span class="figures">
          ${figure(before) !== figure(after) &&
          html`<span class="was">${`${figure(before)} → `}</span>`}
          ${figure(after)}
        </span>
      </dd>
    </div>
  `;
  return html`<dl class="breakdown">${rows.map(row)}</dl>`;
}
