// Having the model redo a line as the user instructs.
import { useAction, useSetup } from "../../lib/hooks.js";
import { needsConfirmation, piecesOf } from "../../lib/resume.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Button, Submit, TextBox } from "../../parts/controls.js";
import { Problem, Waiting } from "../../parts/states.js";

export function Instruct({ name, entryId, line, run, change, onClose }) {
  const { model, standalone } = useSetup();
  const [words, setWords] = useState("");
  const [outcome, setOutcome] = useState();
  const close = useRef();
  useLayoutEffect(() => close.current?.querySelector("button").focus(), []);
  const redo = useAction(async () => {
    setOutcome(undefined);
    const instruction = t("edits.aboutLine", { line, words });
    const { result } = await change("ReviseEntry", { entryId, instruction });
    const known = new Set(run.result.edits.map(({ id }) => id));
    const { latest, proposal, others = [] } = piecesOf(result).get(name) ?? {};
    const made = [latest, proposal, ...others].filter((edit) => edit && !known.has(edit.id));
    const isShown = (edit) => edit.verdict === "VERDICT_SUPPORTED" || needsConfirmation(edit);
    if (made.some((edit) => isShown(edit) && edit.after !== line)) onClose();
    else setOutcome(made.some(({ findings }) => findings.length) ? "redoRefused" : "unchanged");
  });
  const cancel = html`<${Button} kind="quiet" onClick=${onClose}>${t("common.cancel")}<//>`;
  if (model === "") {
    return html`
      <div class="actions" ref=${close}>
        <span role="status">
          ${t("edits.redoNeedsModel")}${" "}${
            standalone &&
            html`<a href="#/model">${t("privacy.choose")}</a>`
          }
        </span>
        ${cancel}
      </div>
    `;
  }
  return html`
    <form class="stack tight" onSubmit=${redo.submit}>
      <${TextBox}
        label=${t("edits.instruction")}
        placeholder=${t("edits.instructionHint")}
        value=${words}
        onValue=${setWords}
        onEscape=${onClose}
        enterSends
        takesFocus
        required
        maxlength="1000"
      />
      <${Problem} failure=${redo.failure} />
      ${redo.isBusy && html`<${Waiting}>${t("edits.rewriting")}<//>`}
      ${outcome && html`<p role="status">${t(`edits.${outcome}`)}</p>`}
      <div class="actions">
        <${Submit} kind="primary small" isBusy=${redo.isBusy}>${t("edits.rewrite")}<//>
        ${cancel}
      </div>
    </form>
  `;
}
