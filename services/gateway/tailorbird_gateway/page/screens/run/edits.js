// The resume with each edit in its place.
import { useAction } from "../../lib/hooks.js";
import {
  adviceOnLines,
  docxNoticesOf,
  editOf,
  HEADLINE,
  isItem,
  isRefused,
  piecesOf,
  SECTIONS,
  seenAs,
  undecidedEdits,
} from "../../lib/resume.js";
import { reviewLayout } from "../../lib/review-layout.js";
import { html, useState } from "../../lib/view.js";
import { t, tagOf } from "../../lib/words.js";
import { Button, Choices } from "../../parts/controls.js";
import { Notices, Problem } from "../../parts/states.js";
import { Advice, Plan } from "./advice.js";
import { Chat } from "./chat.js";
import { Piece } from "./piece.js";

const ABOUT_EDITS = ["MODEL_FALLBACK", "TOO_MANY_PAGES"];

export function Edits({ run, change, refresh }) {
  const { awaitingEditIds: awaiting, notices } = run.result;
  const pieces = piecesOf(run.result);
  const undecided = undecidedEdits(run.result);
  const [only, filter, showAll] = useFilter(pieces, run.result);
  const acceptAll = useAction(async () => {
    const decisions = undecided.map((edit) => ({
      editId: edit.id,
      decision: "DECISION_ACCEPTED",
      seen: seenAs(edit),
    }));
    await change("DecideEdits", { decisions }).catch(async (failure) => {
      await refresh();
      throw failure;
    });
  });
  const asked = run.result.advice?.questions.length;
  const state = undecided.length ? "toReview" : pieces.size ? "allReviewed" : "none";
  return html`
    <div class="split">
      <section class="stack">
        <h2 class="unseen">${t("run.tabs.edits")}</h2>
        <${Chat} run=${run} change=${(...given) => (showAll(), change(...given))} />
        <${Plan} result=${run.result} />
        <div class="toolbar">
          <p>
            ${(undecided.length > 0 || !awaiting.length) &&
            t(`edits.${state}`, { count: undecided.length }) + t("common.space")}
            ${awaiting.length > 0 &&
            html`<strong>${t("proposals.awaiting", { count: awaiting.length })}</strong>`}
          </p>
          ${undecided.length > 0
            ? html`
                <${Button} isBusy=${acceptAll.isBusy} onClick=${acceptAll.run}>
                  ${t("edits.acceptAll")}
                <//>
              `
            : html`
                <a class="button link" href="#/runs/${run.id}/download">${t("edits.toDownload")}</a>
                <a class="button primary" href="#/runs/${run.id}/letters">
                  ${t("run.next.letters")}
                </a>
              `}
        </div>
        ${asked > 0 &&
        html`
          <${Button}
            kind="link to-advice"
            onClick=${() => document.getElementById("advice").focus()}
          >
            ${t("edits.toAdvice", { count: asked })}
          <//>
        `}
        <${Problem} failure=${acceptAll.failure} />
        <${Notices} notices=${notices.filter(({ code }) => ABOUT_EDITS.includes(code))} />
        ${filter}
        <${Sheet} pieces=${pieces} only=${only} run=${run} change=${change} refresh=${refresh} />
        <p class="hint shortcuts">${t("edits.shortcuts")}</p>
      </section>
      <${Advice} run=${run} change=${change} />
    </div>
  `;
}

/** The pieces to show, or undefined for all; the control that chooses them; and its reset. */
function useFilter(pieces, result) {
  // The pieces are fixed when the choice is made, so that one stays in view once it is decided.
  const [{ name, only }, choose] = useState({ name: "all" });
  const keysOf = (test) => [...pieces.values()].filter(test).map(({ key }) => key);
  const groups = {
    waiting: keysOf(
      ({ latest, proposal }) =>
        result.awaitingEditIds.includes(proposal?.id) || docxNoticesOf(latest, result).length,
    ),
    refused: keysOf(({ others }) => others.some(isRefused)),
  };
  const options = Object.entries(groups)
    .filter(([group, keys]) => keys.length || group === name)
    .map(([group, keys]) => [group, t(`edits.filters.${group}`, { count: keys.length })]);
  const control = html`
    <${Choices}
      label=${t("edits.filter")}
      value=${name}
      options=${[["all", t("edits.filters.all")], ...options]}
      onValue=${(group) => choose({ name: group, only: groups[group] })}
    />
  `;
  return [only, options.length > 0 && control, () => choose({ name: "all" })];
}

function Sheet({ pieces, only, run, change, refresh }) {
  const { header, sections } = reviewLayout(run.result, pieces);
  const advice = Map.groupBy(adviceOnLines(run.result), ({ lineId }) => `text:${lineId}`);
  const items = [...pieces.values()].filter((one) => isItem(editOf(one)));
  const piece = (entryId, key, line) =>
    only && !only.includes(key)
      ? []
      : html`
          <${Piece}
            key=${key}
            name=${key}
            piece=${pieces.get(key)}
            entryId=${entryId}
            line=${line}
            advice=${line?.now && advice.get(key)}
            run=${run}
            change=${change}
            refresh=${refresh}
          />
        `;
  const ifEdited = (entryId, key, line) => (pieces.has(key) ? piece(entryId, key, line) : []);
  // A line that is merged within its entry is shown under the line that took it in.
  const hasOwnPlace = (line, entryId) => line.now || (line.host && line.host.entryId !== entryId);
  const piecesOfEntry = ({ id, body }) =>
    [
      ifEdited(id, `order:${id}`),
      ...body.flatMap((line) => [
        (hasOwnPlace(line, id) ? piece : ifEdited)(id, `text:${line.id}`, line),
        ifEdited(id, `presence:${line.id}`, line),
        ...items
          .filter((one) => editOf(one).lineId === line.id)
          .map(({ key }) => piece(id, key, line)),
      ]),
    ].flat();
  function entry(one) {
    const shown = piecesOfEntry(one);
    if (only && !shown.length) return [];
    return html`
      <div class="entry" key=${one.id}>
        ${one.heading.map((line) => html`<p class="entry-heading">${line.text}</p>`)}${shown}
      </div>
    `;
  }
  function section({ id, title, entries, isLeftOut }) {
    const shown = entries.flatMap(entry);
    if (only && !shown.length) return [];
    return html`
      <section key=${id}>
        ${title?.text &&
        html`
          <h3>
            ${title.text}${isLeftOut && html` <span class="tag">${t("edits.notIncluded")}</span>`}
          </h3>
        `}
        ${shown}
      </section>
    `;
  }
  const headerLine = (line) =>
    pieces.has(`text:${line.id}`)
      ? piece(HEADLINE, `text:${line.id}`, line)
      : html`<p>${line.now}</p>`;
  return html`
    <article class="sheet resume" lang=${tagOf(run.result.resume.language)}>
      <header>${header.flatMap(headerLine)}</header>
      ${ifEdited(SECTIONS, `order:${SECTIONS}`)}${sections.flatMap(section)}
    </article>
  `;
}
