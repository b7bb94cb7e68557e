// The posting's own text, with each requirement marked, and the chosen one's proof beneath it.
import { isDuty, orIn, rowsOf } from "../../lib/requirements.js";
import { lineOf, placeOf } from "../../lib/resume.js";
import { html, useEffect, useMemo, useRef, useState } from "../../lib/view.js";
import { signed, t, tagOf } from "../../lib/words.js";
import { Button } from "../../parts/controls.js";
import { explainGap, Severity } from "../../parts/gaps.js";
import { Marked } from "../../parts/text.js";
import { Correct, RowCorrections } from "./corrections.js";
import { Settle } from "./perhaps.js";

const BULLET = /^([-•*·]|\d+[.、)）])/;
const HEADING = /^[^.。;；!！]{1,50}$/;
const VERDICTS = ["met", "perhaps", "missing"];

/** `rows` are the job's, with their verdicts. */
export function Posting({ run, rows, chosen, onChoose, change, refresh }) {
  const { job, resume, before } = run.result;
  const lines = useMemo(() => markedLines(job), [job]);
  const [struck, setStruck] = useState();
  const rowOf = (id) => rows.find(({ ids }) => ids.includes(id));
  const piece = ({ text, requirement, isFirst }) => {
    if (!requirement) return text;
    const { id } = requirement;
    const { proof, state: verdict } = rowOf(id);
    const state = proof && proof.requirementId !== id ? "spare" : verdict;
    const className = classes(`requirement is-${state}`, {
      "is-chosen": id === chosen,
      "is-duty": isDuty(requirement),
      "has-sign": requirement.quote.startsWith(text) && isFirst,
    });
    const choose = () => onChoose(id === chosen ? undefined : id);
    if (!isFirst) return html`<span class=${className} onClick=${choose}>${text}</span>`;
    // A real button cannot wrap with the text around it.
    return html`
      <span
        id="requirement-${id}"
        class=${className}
        role="button"
        tabindex="0"
        aria-expanded=${id === chosen}
        aria-label="${requirement.quote || text}: ${t(`match.states.${state}`)}"
        onClick=${choose}
        onKeyDown=${pressed(choose)}
      >
        ${text}
      </span>
    `;
  };
  const line = (pieces, place) => {
    const held = pieces.find(({ requirement, isFirst }) => isFirst && requirement.id === chosen);
    const row = held && rowOf(chosen);
    return html`
      <p class=${shapeOf(lines, place)} lang=${tagOf(job.language)}>${pieces.map(piece)}</p>
      ${row &&
      html`
        <${Evidence}
          key=${row.id}
          row=${row}
          wasMissing=${before.gaps.some((gap) => row.ids.includes(gap.requirementId))}
          resume=${resume}
          runId=${run.id}
        >
          <${Settle} row=${row} change=${change} refresh=${refresh} />
          <${RowCorrections}
            row=${row}
            change=${change}
            onStruck=${() => setStruck({ row, place })}
          />
        <//>
      `}
      ${struck?.place === place && !rowOf(struck.row.id) && justStruck}
    `;
  };
  const justStruck =
    struck && html`<${JustStruck} key=${struck.row.id} row=${struck.row} change=${change} />`;
  const count = (state) => html`
    <span class="requirement has-sign is-${state}">
      ${t(`match.${state}Count`, { count: rows.filter((row) => row.state === state).length })}
    </span>
  `;
  return html`
    <article class="sheet posting">
      <header>
        <h2 class="label">${t("sources.posting")}</h2>
        <p class="legend">${VERDICTS.map(count)}</p>
        <p class="hint">
          ${t("match.choose")}${t("common.space")}
          <${Button} kind="link" onClick=${() => document.getElementById("corrections").focus()}>
            ${t("corrections.heading")}
          <//>
        </p>
      </header>
      ${lines.map(line)}
      ${struck?.place >= lines.length && !rowOf(struck.row.id) && justStruck}
    </article>
  `;
}

/** A posting is plain text, in which a short line that opens a paragraph or a list is a heading. */
function shapeOf(lines, place) {
  const textAt = (index) => (lines[index] ?? []).map(({ text }) => text).join("").trim();
  if (BULLET.test(textAt(place))) return "is-bullet";
  const [before, after] = [textAt(place - 1), textAt(place + 1)];
  const opens = before ? BULLET.test(after) && !BULLET.test(before) : after;
  const isMarked = lines[place].some(({ requirement }) => requirement);
  return opens && !isMarked && HEADING.test(textAt(place)) ? "is-heading" : "";
}

const classes = (always, where) =>
  [always, ...Object.keys(where).filter((name) => where[name])].join(" ");

const pressed = (act) => (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  act();
};

/** It stands where the requirement was, so that a slip is undone at once. */
function JustStruck({ row, change }) {
  const note = useRef();
  useEffect(() => note.current.focus({ preventScroll: true }), []);
  return html`
    <div class="evidence actions" role="status" tabindex="-1" ref=${note}>
      <p>${t("corrections.wasStruck", { name: row.name })}</p>
      <${Correct} row=${row} how="restore" change=${change} />
    </div>
  `;
}

function Evidence({ row, wasMissing, resume, runId, children }) {
  const { state, proof, gap } = row;
  const nearest = gap && (gap.nearestLine || lineOf(resume, gap.nearestLineId)?.text);
  const quote = (text, words, lineId) => html`
    <blockquote lang=${tagOf(resume.language)}>
      <${Marked} text=${text} words=${[words]} />
    </blockquote>
    <p class="hint">${placeOf(resume, lineId)}</p>
  `;
  return html`
    <div class="evidence is-${state}" role="status">
      <p class="evidence-title">
        <strong>${t(`match.states.${state}`)}</strong>
        <span>${gap?.name ?? row.name}</span>
        ${gap && html`<${Severity} of=${gap} />`}
        ${row.added && html`<span class="tag">${t("corrections.yours")}</span>`}
      </p>
      ${proof &&
      html`
        ${proof.evidence && quote(proof.evidence, proof.words, proof.lineId)}
        ${proof.confirmed && !proof.lineId && html`<p>${t("perhaps.confirmed")}</p>`}
        ${!proof.confirmed &&
        html`
          <p>
            ${t(`match.${proof.onlyListed ? "onlyListed" : proof.wording}`)}
            ${wasMissing && ` ${t("match.newlyMet")}`}
          </p>
        `}
      `}
      ${gap &&
      html`
        ${!gap.perhaps && !gap.denied && html`<p>${explainGap(gap)}</p>`}
        ${nearest && quote(nearest, gap.shownInstead, gap.nearestLineId)}
        <p>
          ${t("match.worth", { points: signed(gap.pointsAtStake) })}${" "}
          ${!gap.perhaps &&
          !gap.denied &&
          html`<a href="#/runs/${runId}/edits">${t("match.sayIfYouHave")}</a>`}
        </p>
      `}
      ${!proof &&
      !gap &&
      html`<p>${t(state === "check" ? "match.checkYourself" : "match.notScored")}</p>`}
      ${children}
    </div>
  `;
}

/** Lines of pieces. A skill within a duty keeps its own words, and the duty has the rest. */
function markedLines({ text, requirements, language }) {
  const owners = Array(text.length);
  for (const requirement of requirements.toSorted(
    (one, other) => other.quote.length - one.quote.length,
  )) {
    const start = placeIn(text, requirement);
    if (start >= 0) owners.fill(requirement, start, start + requirement.quote.length);
  }
  const lines = [[]];
  const seen = new Set();
  for (let place = 0; place < text.length; place++) {
    const [line, requirement] = [lines.at(-1), owners[place]];
    if (text[place] === "\n") {
      lines.push([]);
    } else if (line.length && line.at(-1).requirement === requirement) {
      line.at(-1).text += text[place];
    } else {
      line.push({
        text: text[place],
        requirement,
        isFirst: Boolean(requirement) && !seen.has(requirement),
      });
      seen.add(requirement);
    }
  }
  // One that has no words of its own left is listed after the text.
  const rest = requirements.filter((requirement) => !seen.has(requirement));
  const between = { text: orIn(language) };
  const listed = rowsOf(rest, language).map(({ members }) =>
    members.flatMap((one) => [between, { text: one.name, requirement: one, isFirst: true }]).slice(1),
  );
  return rest.length ? [...lines, [], [{ text: t("match.alsoAsked") }], ...listed] : lines;
}

/** As a whole word if it can be, so that "SQL" is not found in "PostgreSQL". */
function placeIn(text, { quote, sentence, added }) {
  const isLetter = (character = "") => /[a-z0-9]/i.test(character);
  const from = Math.max(0, text.indexOf(sentence));
  for (
    let start = text.indexOf(quote, from);
    quote && start >= 0;
    start = text.indexOf(quote, start + 1)
  ) {
    if (!isLetter(text[start - 1]) && !isLetter(text[start + quote.length])) return start;
  }
  return quote && !added ? text.indexOf(quote, from) : -1;
}
