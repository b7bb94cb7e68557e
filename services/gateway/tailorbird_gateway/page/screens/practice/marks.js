// What an answer did about each key point, and the user's say in it.
import { call } from "../../lib/api.js";
import { useAction } from "../../lib/hooks.js";
import { html, useRef, useState } from "../../lib/view.js";
import { t, tagOf } from "../../lib/words.js";
import { Button } from "../../parts/controls.js";
import { Problem } from "../../parts/states.js";

const MADE = "POINT_OUTCOME_MADE";
const NOT_MADE = "POINT_OUTCOME_NOT_MADE";
const CONTRADICTED = "POINT_OUTCOME_CONTRADICTED";
const STYLES = { [CONTRADICTED]: "is-error", [MADE]: "is-made", [NOT_MADE]: "" };

/** Errors come first. The order is the interviewer's, so a disputed mark stays where it was. */
export function Marks({ turn, interview, onChange }) {
  const marks = turn.grade.marks.map((mark, place) => ({ ...mark, number: place + 1 }));
  const ordered = Object.keys(STYLES).flatMap((one) =>
    marks.filter(({ outcome }) => outcome === one),
  );
  return html`
    <ul class="marks">
      ${ordered.map(
        (mark) => html`
          <${Mark}
            key=${mark.number}
            mark=${mark}
            turn=${turn}
            interview=${interview}
            onChange=${onChange}
          />
        `,
      )}
    </ul>
  `;
}

function Mark({ mark, turn, interview, onChange }) {
  const { number, point, outcome, quote, disputedAs, isCorrection, unsaid } = mark;
  const isDisputed = disputedAs in STYLES;
  // A correction is no key point, so disputing it makes none.
  const counted = isDisputed ? (isCorrection ? "DISPUTED" : disputedAs) : outcome;
  const found = unsaid ? "IN_PART" : outcome;
  const claims = isCorrection ? [NOT_MADE] : [MADE, NOT_MADE].filter((one) => one !== outcome);
  const [isChoosing, setChoosing] = useState(false);
  const element = useRef();
  const dispute = useAction(async (chosen) => {
    const request = { interviewId: interview.id, turnNumber: turn.number, markNumber: number };
    onChange(await call("DisputeMark", { ...request, outcome: chosen }));
    setChoosing(false);
    element.current.querySelector("button").focus();
  });
  const action = t(isDisputed ? "marks.withdraw" : "marks.dispute");
  const choice = (chosen) => html`
    <${Button} kind="small" isBusy=${dispute.isBusy} onClick=${() => dispute.run(chosen)}>
      ${t(isCorrection ? "marks.noError" : `marks.claims.${chosen}`)}
    <//>
  `;
  const lang = tagOf(interview.language);
  return html`
    <li ref=${element} class=${STYLES[counted]}>
      <span class="tag">${t(`marks.outcomes.${isDisputed ? counted : found}`)}</span>
      <div class="stack tight">
        <p>
          ${outcome === CONTRADICTED && html`<span class="hint">${t("marks.expected")}</span>${" "}`}
          <span lang=${lang}>${point}</span>
        </p>
        ${quote &&
        html`
          <blockquote>
            <span class="hint">${t("marks.said")}</span>${" "}<span lang=${lang}>${quote}</span>
          </blockquote>
        `}
        ${unsaid &&
        html`
          <p>
            <span class="hint">${t("marks.unsaid")}</span>${" "}<span lang=${lang}>${unsaid}</span>
          </p>
        `}
        ${isDisputed &&
        html`
          <p class="hint" role="status">
            ${t("marks.disputed", { outcome: t(`marks.outcomes.${found}`) })}
          </p>
        `}
      </div>
      <${Button}
        kind="quiet"
        aria-label="${action}: ${point}"
        aria-expanded=${isDisputed ? null : isChoosing}
        onClick=${() => (isDisputed ? dispute.run(outcome) : setChoosing(!isChoosing))}
      >
        ${action}
      <//>
      ${isChoosing && html`<div class="actions">${claims.map(choice)}</div>`}
      <${Problem} failure=${dispute.failure} />
    </li>
  `;
}
