// An edit that waits for the user: it is in doubt, would lose a proof, or is only offered.
import { useDraft } from "../../lib/hooks.js";
import { isRejected } from "../../lib/resume.js";
import { html } from "../../lib/view.js";
import { t, tagOf } from "../../lib/words.js";
import { button, Submit, TextBox } from "../../parts/controls.js";
import { Marked } from "../../parts/text.js";
import { describe, reasonFor, Sources } from "./change.js";
import { Findings } from "./versions.js";

export function Proposal({ edit, replaces, run, isBusy, onDecide, onRetype }) {
  const [text, keepText] = useDraft(`${run.id}:${edit.id}`, edit.after);
  const proposed = describe(edit, run.result);
  if (isRejected(edit)) {
    return html`
      <div class="actions">
        <p class="why">${t("proposals.dismissed", { text: proposed })}</p>
        ${button("quiet", "proposals.undo", () => onDecide(undefined, { undo: true }))}
      </div>
    `;
  }
  const language = tagOf(run.result.resume.language);
  const dismiss = button("small", "proposals.dismiss", () => onDecide("DECISION_REJECTED"));
  function add(event) {
    event.preventDefault();
    if (text === edit.after) onDecide("DECISION_ACCEPTED");
    else onDecide("DECISION_RETYPED", { typedText: text });
  }
  if (edit.verdict === "VERDICT_OFFERED") {
    const isHeld = edit.rule === "profile_held";
    const origin = edit.answer ? "proposals.offered" : "proposals.shown";
    const isOwnWords = edit.rule === "answer";
    return html`
      <form class="proposal" onSubmit=${add}>
        <p class="label">${t(isHeld ? "proposals.held" : origin)}</p>
        <p class="hint">${isOwnWords ? t("proposals.reword") : reasonFor(edit, run.result)}</p>
        <${TextBox}
          label=${t("proposals.line")}
          lang=${language}
          value=${text}
          onValue=${keepText}
          enterSends
          required
          maxlength="5000"
        />
        <${Findings} findings=${edit.findings} />
        <div class="actions">
          <${Submit} kind="primary small" isBusy=${isBusy}>
            ${t(isHeld ? "proposals.use" : replaces && !edit.before ? "proposals.instead" : "proposals.add")}
          <//>
          ${dismiss}
        </div>
      </form>
    `;
  }
  const [title, accept] =
    edit.verdict === "VERDICT_WITHDRAWN"
      ? ["proposals.withdrawn", "proposals.useAnyway"]
      : ["proposals.doubtful", "proposals.confirm"];
  return html`
    <div class="proposal">
      <p class="label">${t(title)}</p>
      <blockquote lang=${edit.after ? language : null}>
        <${Marked} text=${proposed} words=${edit.findings.map(({ span }) => span)} />
      </blockquote>
      <${Findings} findings=${edit.findings} />
      <${Sources} edit=${edit} resume=${run.result.resume} />
      <div class="actions">
        ${button("small", accept, () => onDecide("DECISION_ACCEPTED"))}${dismiss}
        ${onRetype && button("quiet", "edits.retype", () => onRetype(edit.after))}
      </div>
    </div>
  `;
}
