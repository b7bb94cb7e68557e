// One piece of the resume, with its edit to accept, reject, retype or have redone.
import { useAction, useDraft, useSetup } from "../../lib/hooks.js";
import {
  docxNoticesOf,
  editOf,
  HEADLINE,
  isLeavingOut,
  isRejected,
  isUndecided,
  needsConfirmation,
  piecesOf,
  placeOf,
  seenAs,
  textOf,
} from "../../lib/resume.js";
import { html, useRef, useState } from "../../lib/view.js";
import { find, language, t, tagOf } from "../../lib/words.js";
import { Button, Submit, TextBox } from "../../parts/controls.js";
import { Problem } from "../../parts/states.js";
import { LineAdvice } from "./advice.js";
import { Change, reasonFor, showsDiff, Sources } from "./change.js";
import { Instruct } from "./instruct.js";
import { Proposal } from "./proposal.js";
import { Findings, OtherVersions } from "./versions.js";

export function Piece({ name, piece, entryId, line, advice = [], run, change, refresh }) {
  const { latest: edit, proposal } = piece ?? {};
  const isAwaiting = proposal && isUndecided(proposal);
  const isConfirmed = edit && needsConfirmation(edit);
  const isText = name.startsWith("text:");
  const canRetype = isText || name.startsWith("item:");
  const isApplied = edit && !isRejected(edit);
  const { model } = useSetup();
  const { resume } = run.result;
  const [typed, keepTyped] = useDraft(`${run.id}:${name}`, null);
  const [isInstructing, setInstructing] = useState(false);
  // How the piece stood when the user began to type.
  const [seen, keepSeen] = useDraft(`${run.id}:${name}:seen`, null);
  const element = useRef();
  // A headline may share its line with details that no edit touches.
  const original = entryId === HEADLINE ? editOf(piece).before : isText && line?.text;
  const standing = isApplied ? textOf(edit) : original;

  const decide = useAction(async (decision, more, chosen = edit) => {
    const target = piece ? { editId: (chosen ?? editOf(piece)).id } : { lineId: line.id };
    try {
      await change("DecideEdits", {
        decisions: [{ ...target, decision, seen: seenAs(chosen), ...more }],
      });
    } catch (failure) {
      if (failure.reason === "CONFLICT") {
        // The other tab's version is shown now, so a second try is made knowingly.
        const { result } = await refresh();
        keepSeen(JSON.stringify(seenAs(piecesOf(result).get(name)?.latest)));
      }
      throw failure;
    }
    // The button that was pressed goes, so the piece takes the focus.
    if (more || needsConfirmation(chosen) || isLeavingOut(chosen)) stopTyping();
  });
  const decideProposal = (decision, more) => decide.run(decision, more, proposal);
  function startTyping(text = standing || textOf(editOf(piece))) {
    keepSeen(JSON.stringify(seenAs(edit)));
    keepTyped(text);
    setInstructing(false);
  }
  function stopTyping() {
    keepTyped(undefined);
    keepSeen(undefined);
    decide.reset();
    setInstructing(false);
    element.current.focus({ preventScroll: true });
  }
  /** An offered line is added as its box has it. */
  function confirm() {
    const form = element.current.querySelector("form.proposal");
    if (form) form.requestSubmit();
    else if (!isOpen) decideProposal("DECISION_ACCEPTED");
  }
  function startInstructing() {
    stopTyping();
    setInstructing(true);
  }
  // A proposal has keys of its own, so that accepting one edit after another confirms none.
  const keys = {
    a: () => edit && decide.run("DECISION_ACCEPTED"),
    r: () => edit && decide.run("DECISION_REJECTED"),
    c: () => isAwaiting && confirm(),
    d: () => isAwaiting && decideProposal("DECISION_REJECTED"),
    e: () => canRetype && startTyping(),
    j: () => moveFocus(element.current, 1),
    k: () => moveFocus(element.current, -1),
  };
  function onKeyDown(event) {
    if (event.target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  }
  function save(event) {
    event.preventDefault();
    decide.run("DECISION_RETYPED", { typedText: typed, seen: JSON.parse(seen) });
  }

  const hasConflict = decide.failure?.reason === "CONFLICT";
  const redo =
    isText &&
    entryId !== HEADLINE &&
    html`<${Button} kind="quiet" onClick=${startInstructing}>${t("edits.redo")}<//>`;
  const retype = html`<${Button} kind="quiet" onClick=${keys.e}>${t("edits.retype")}<//>`;
  const confirmed = html`
    <${Button} kind="small" onClick=${() => decide.run(undefined, { undo: true })}>
      ${t("proposals.undo")}
    <//>
  `;
  const verdicts = () => html`
    <${Button} kind="quiet accept" aria-pressed=${isApplied && !isUndecided(edit)} onClick=${keys.a}>
      ${t("edits.accept")}
    <//>
    <${Button} kind="quiet reject" aria-pressed=${!isApplied} onClick=${keys.r}>
      ${t("edits.reject")}
    <//>
  `;
  const putBack = html`
    <${Button} kind="link small" onClick=${isApplied ? keys.r : keys.a}>
      ${t(isApplied ? "edits.putBack" : "edits.leaveOutAgain")}
    <//>
  `;
  const decisions = edit && (isConfirmed ? confirmed : isLeavingOut(edit) ? putBack : verdicts());
  const why = edit && (isConfirmed ? t("proposals.confirmed") : reasonFor(edit, run.result));
  const retyping = html`
    <form class="stack tight" onSubmit=${save}>
      <${TextBox}
        label=${t("edits.yourWording")}
        value=${typed}
        onValue=${keepTyped}
        onEscape=${stopTyping}
        enterSends
        takesFocus
        required
        maxlength="5000"
      />
      ${isText && html`<p class="hint">${t("edits.keptInProfile")}</p>`}
      <div class="actions">
        <${Submit} kind="primary small" isBusy=${decide.isBusy}>
          ${t(hasConflict ? "edits.useMine" : "common.save")}
        <//>
        <${Button} kind="quiet" onClick=${stopTyping}>
          ${t(hasConflict ? "edits.keepTheirs" : "common.cancel")}
        <//>
        ${!edit && typed === standing && redo}
      </div>
    </form>
  `;
  const problem = hasConflict
    ? html`
        <p class="problem" role="alert">
          ${t(typed === null ? "edits.conflict" : "edits.conflictTyping")}
        </p>
      `
    : html`<${Problem} failure=${decide.failure} />`;
  const isOpen = typed !== null || isInstructing;
  const hasPencil =
    !edit && isText && !isOpen && Boolean(line.text && line.now) && !advice.length && !isAwaiting;
  const docxNotices = docxNoticesOf(edit, run.result);
  const words = advice.map(({ span }) => span);
  return html`
    <div
      ref=${element}
      id=${(proposal ?? edit) && `edit-${(proposal ?? edit).id}`}
      class="piece ${stateOf(piece)} ${line?.marker && isText ? "has-marker" : ""}"
      tabindex="-1"
      onKeyDown=${onKeyDown}
      aria-busy=${decide.isBusy || null}
    >
      <p class="piece-text">
        <${Change} piece=${piece} line=${line} words=${words} result=${run.result} />
      </p>
      <div class="piece-notes" lang=${tagOf(language)}>
        ${isText &&
        line.host &&
        html`<p class="why">${t("edits.mergedInto", { place: placeOf(resume, line.host.entryId) })}</p>`}
        ${isApplied &&
        !isLeavingOut(edit) &&
        html`
          <${Sources}
            edit=${edit}
            showsBefore=${isText && !showsDiff(edit, line, run.result)}
            resume=${resume}
          />
        `}
        ${isApplied &&
        edit.typedText &&
        html`<${Findings} title=${t("edits.typedWarning")} findings=${edit.findings} />`}
        ${advice.map((one) => html`<${LineAdvice} advice=${one} resume=${resume} />`)}
        ${docxNotices.length > 0 &&
        html`
          <div class="proposal">
            <p class="label">${t("edits.notInDocx")}</p>
            ${docxNotices.map(
              ({ code, message }) => html`
                <p>${(resume.language !== language && find(`notices.${code}`)) || message}</p>
              `,
            )}
            <div class="actions">
              ${isText && html`<${Button} kind="small" onClick=${keys.e}>${t("edits.shorten")}<//>`}
              <a class="button small" href="#/runs/${run.id}/download">${t("edits.newDocument")}</a>
            </div>
          </div>
        `}
        ${problem}${typed !== null && retyping}
        ${isInstructing &&
        html`
          <${Instruct}
            name=${name}
            entryId=${entryId}
            line=${standing || textOf(editOf(piece))}
            run=${run}
            change=${change}
            onClose=${stopTyping}
          />
        `}
        ${!isOpen &&
        (edit || advice.length > 0) &&
        html`
          <div class="piece-foot">
            ${why && html`<p class="why">${why}</p>`}
            <div class="actions">${decisions}${canRetype && [retype, model !== "" && redo]}</div>
          </div>
        `}
        ${!isOpen &&
        proposal &&
        html`
          <${Proposal}
            key=${proposal.id}
            edit=${proposal}
            replaces=${isApplied}
            run=${run}
            isBusy=${decide.isBusy}
            onDecide=${decideProposal}
            onRetype=${canRetype && startTyping}
          />
        `}
        ${!isOpen &&
        [edit, proposal].some(comesBack) &&
        html`
          <p class="hint">
            ${t("edits.onlyHere")} <a href="#/profile/${run.candidateId}">${t("edits.openProfile")}</a>
          </p>
        `}
        ${piece &&
        html`
          <${OtherVersions}
            piece=${piece}
            result=${run.result}
            onRetype=${canRetype && startTyping}
          />
        `}
      </div>
      ${hasPencil &&
      html`
        <${Button}
          kind="quiet pencil"
          lang=${tagOf(language)}
          aria-label="${t("edits.retype")}: ${line.text}"
          onClick=${keys.e}
        >
          ${t("edits.retype")}
        <//>
      `}
    </div>
  `;
}

/** What the profile holds is in the next application, even if it was rejected in this one. */
const comesBack = (edit) =>
  edit && isRejected(edit) && Boolean(edit.factId || edit.rule === "skills_answered");

function stateOf(piece) {
  if (!piece) return "";
  if (piece.proposal && isUndecided(piece.proposal)) return "has-edit is-awaiting";
  if (!piece.latest) return piece.proposal ? "has-edit is-rejected" : "has-edit is-refused";
  if (isLeavingOut(piece.latest) && !isRejected(piece.latest)) return "has-edit is-left-out";
  if (isUndecided(piece.latest)) return "has-edit is-open";
  return isRejected(piece.latest) ? "has-edit is-rejected" : "has-edit is-accepted";
}

function moveFocus(from, by) {
  const all = [...document.querySelectorAll(".piece")];
  const ahead =
    by > 0 ? all.slice(all.indexOf(from) + 1) : all.slice(0, all.indexOf(from)).reverse();
  ahead.find((piece) => piece.matches(".has-edit"))?.focus();
}
