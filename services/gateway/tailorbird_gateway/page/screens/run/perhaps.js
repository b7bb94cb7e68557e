// What only the user can settle: whether a line of theirs shows a requirement.
import { useAction } from "../../lib/hooks.js";
import { lineOf, placeOf } from "../../lib/resume.js";
import { html, useEffect, useRef } from "../../lib/view.js";
import { signed, t, tagOf } from "../../lib/words.js";
import { Button } from "../../parts/controls.js";
import { Severity } from "../../parts/gaps.js";
import { Problem } from "../../parts/states.js";
import { sayOfSimilar } from "./question.js";

const isSettled = ({ proof, gap }) => Boolean((proof?.confirmed && proof.lineId) || gap?.denied);

/** A card stays in its place once it is settled, so that it can be undone. */
export function Perhaps({ rows, run, change, refresh }) {
  const shown = rows.filter((row) => row.state === "perhaps" || isSettled(row));
  if (!shown.length) return null;
  const { resume, job } = run.result;
  function card(row) {
    const { gap, proof } = row;
    const lineId = proof?.lineId ?? gap.nearestLineId;
    const line = proof?.evidence ?? (gap.nearestLine || lineOf(resume, lineId)?.text);
    return html`
      <div key=${row.id} class="card stack tight perhaps">
        <header>
          <h3 lang=${tagOf(job.language)}>${row.name}</h3>
          ${gap?.perhaps &&
          html`
            <span><${Severity} of=${gap} /> <span class="points">${signed(gap.pointsAtStake)}</span></span>
          `}
        </header>
        ${line &&
        html`
          <blockquote lang=${tagOf(resume.language)}>${line}</blockquote>
          <p class="hint">${placeOf(resume, lineId)}</p>
        `}
        ${gap?.perhaps &&
        gap.earlierNo &&
        html`<p>${t("questions.earlierNo", { earlier: gap.earlierNo })}</p>`}
        <${Settle} row=${row} change=${change} refresh=${refresh} />
      </div>
    `;
  }
  return html`
    <section class="stack tight">
      <h2>${t("perhaps.title")}</h2>
      <p class="hint">${t("perhaps.lede")}</p>
      ${shown.map(card)}
    </section>
  `;
}

/** Yes and no, a no to a proof, or what was said and a way back. */
export function Settle({ row, change, refresh }) {
  const controls = useRef();
  const settle = useAction((reply) => {
    const seenLine = row.proof?.evidence ?? row.gap?.nearestLine;
    const settlement = { requirementId: row.id, reply, seenLine };
    return change("SettleGaps", { settlements: [settlement] }).catch(async (failure) => {
      await refresh();
      throw failure;
    });
  });
  // The button that was pressed has gone, and the focus with it.
  useEffect(() => {
    if (settle.isDone) controls.current?.focus({ preventScroll: true });
  }, [settle.isDone]);
  if (row.state !== "perhaps" && !isSettled(row) && !row.proof?.lineId) return null;
  const button = (kind, words, reply) => html`
    <${Button}
      key=${reply}
      kind=${kind}
      aria-label="${t(words)}: ${row.name}"
      isBusy=${settle.isBusy}
      onClick=${() => settle.run(reply)}
    >
      ${t(words)}
    <//>
  `;
  return html`
    <div class="actions settle" ref=${controls} tabindex="-1">
      ${isSettled(row)
        ? html`
            <p>${t(row.proof ? "perhaps.confirmed" : "perhaps.denied")}</p>
            ${button("quiet", "perhaps.undo", "REPLY_UNSPECIFIED")}
          `
        : row.proof
          ? button("small", "perhaps.overrule", "REPLY_NO")
          : row.gap.similarDenied
            ? html`
                <p>${sayOfSimilar(row.gap, row.name)}</p>
                ${button("quiet", "questions.haveThis", "REPLY_YES")}
              `
            : html`
                <p>${row.gap.similarTo ? sayOfSimilar(row.gap, row.name) : t("perhaps.question")}</p>
                ${button("small", "replies.REPLY_YES", "REPLY_YES")}
                ${button("small", "replies.REPLY_NO", "REPLY_NO")}
              `}
    </div>
    <${Problem} failure=${settle.failure} />
  `;
}
