// Why the score is what it is.
import { isCondition, isDuty, verdictsOf } from "../../lib/requirements.js";
import { html, useState } from "../../lib/view.js";
import { listOf, signed, t } from "../../lib/words.js";
import { useFirstFew } from "../../parts/controls.js";
import { explainGap, gapName, Severity, verdictOf } from "../../parts/gaps.js";
import { Breakdown } from "../../parts/scores.js";
import { Notices } from "../../parts/states.js";
import { useNeedsChat } from "./chat.js";
import { AskForHeadings, Corrections } from "./corrections.js";
import { Perhaps } from "./perhaps.js";
import { Posting } from "./posting.js";

const GAPS_SHOWN = 8;
// The verdict is on the original's low score, and goes once the score is no longer low.
const LOW_BELOW = 60;
// These are shown in the posting itself, and above it.
const SHOWN_ELSEWHERE = ["CONDITION_TO_CHECK", "MUST_HAVE_MISSING"];

export function Match({ run, change, refresh }) {
  const { resume, job, before, after, gapAnalysis, notices } = run.result;
  const [chosen, setChosen] = useState();
  const needsChat = useNeedsChat(run);
  const rows = verdictsOf(job, after);
  const dutyIds = job.requirements.filter(isDuty).map(({ id }) => id);
  const missing = after.gaps.filter(({ perhaps }) => !perhaps);
  const mustHaves = (gaps) => gaps.filter((gap) => gap.severity === "SEVERITY_BLOCKING");
  const banner = (gaps, kind, words) =>
    gaps.length > 0 && html`<p class=${kind}>${t(words, { names: listOf(gaps.map(gapName)) })}</p>`;
  const conditions = job.requirements.filter(isCondition);
  // Those about the resume stand at the top of the run.
  const shown = [...SHOWN_ELSEWHERE, ...resume.notices.map(({ code }) => code)];
  const warnings = [...notices, ...after.notices].filter(({ code }) => !shown.includes(code));
  function show(requirementId) {
    setChosen(requirementId);
    const mark = document.getElementById(`requirement-${requirementId}`);
    mark.focus({ preventScroll: true });
    mark.scrollIntoView({ block: "center" });
  }
  const gap = (one) => html`
    <li>
      <div>
        ${one.requirementId
          ? html`
              <button type="button" onClick=${() => show(one.requirementId)}>${one.name}</button>
            `
          : html`
              <span>${gapName(one)}</span>
              <p class="hint">${explainGap(one)}</p>
            `}
      </div>
      <${Severity} of=${one} />
      <span class="points">${signed(one.pointsAtStake)}</span>
    </li>
  `;
  return html`
    <div class="split">
      <section class="stack">
        <${AskForHeadings} run=${run} change=${change} />
        ${banner(mustHaves(missing), "problem", "match.mustHave")}
        ${banner(
          mustHaves(after.gaps.filter(({ perhaps }) => perhaps)),
          "banner is-warning",
          "perhaps.mustHave",
        )}
        ${gapAnalysis &&
        after.score < LOW_BELOW &&
        html`<p class="banner is-warning">${verdictOf(gapAnalysis)}</p>`}
        <${Notices} notices=${warnings} resume=${resume} />
        <${Posting}
          run=${run}
          rows=${rows}
          chosen=${chosen}
          onChoose=${setChosen}
          change=${change}
          refresh=${refresh}
        />
        <${Corrections} run=${run} change=${change} />
      </section>
      <aside class="stack roomy">
        ${needsChat &&
        html`
          <section class="card stack tight">
            <p>${t("chat.offer")}</p>
            <a href="#/runs/${run.id}/edits">${t("chat.title")}</a>
          </section>
        `}
        ${after.score !== undefined &&
        html`
          <section>
            <h2>${t("match.parts")}</h2>
            <${Breakdown} before=${before.breakdown} after=${after.breakdown} />
            <p class="hint">
              ${t(after.maker === "MAKER_MODEL" ? "match.byModel" : "match.byCode")}
            </p>
          </section>
          <${Perhaps} rows=${rows} run=${run} change=${change} refresh=${refresh} />
          <${Gaps}
            title=${t("match.missing")}
            gaps=${missing.filter((one) => !dutyIds.includes(one.requirementId))}
            row=${gap}
          />
          <${Gaps}
            title=${t("match.missingDuties")}
            gaps=${missing.filter((one) => dutyIds.includes(one.requirementId))}
            row=${gap}
          />
          ${!after.gaps.length && html`<p class="hint">${t("match.nothingMissing")}</p>`}
        `}
        ${conditions.length > 0 &&
        html`
          <section>
            <h2>${t("match.conditions")}</h2>
            <ul class="notices">
              ${conditions.map(({ quote }) => html`<li>${quote}</li>`)}
            </ul>
          </section>
        `}
        ${resume.atsProblems.length > 0 &&
        html`
          <section>
            <h2>${t("match.tracking")}</h2>
            <${Notices} notices=${resume.atsProblems} group="tracking" />
          </section>
        `}
        <div class="actions">
          <a class="button primary" href="#/runs/${run.id}/edits">${t("match.toEdits")}</a>
          <a class="button" href="#/runs/${run.id}/steps">${t("steps.changePosting")}</a>
        </div>
      </aside>
    </div>
  `;
}

function Gaps({ title, gaps, row }) {
  const [shown, showAll] = useFirstFew(gaps, GAPS_SHOWN);
  if (!gaps.length) return null;
  return html`
    <section>
      <h2>${title}</h2>
      <ul class="gaps">
        ${shown.map(row)}
      </ul>
      ${showAll}
    </section>
  `;
}
