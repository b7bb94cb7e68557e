// Using the chat that one has: a prompt to copy, and a box for the reply.
import { call } from "../../lib/api.js";
import { useAction, useDraft, useSetup } from "../../lib/hooks.js";
import { isRefused } from "../../lib/resume.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Submit, TextBox } from "../../parts/controls.js";
import { Prompt } from "../../parts/prompt.js";
import { Notices, Problem, Waiting } from "../../parts/states.js";

/** Whether only rules have edited the run, and no model is set that could do more. */
export const useNeedsChat = ({ result }) =>
  useSetup().model === "" && result.edits.every(({ maker }) => maker !== "MAKER_MODEL");

export function Chat({ run, change }) {
  const needsChat = useNeedsChat(run);
  const [reply, keepReply] = useDraft(`${run.id}:reply`);
  const [isToggledOpen, setOpen] = useState(reply ? true : undefined);
  const isOpen = isToggledOpen ?? needsChat;
  const [outcome, setOutcome] = useState();
  const status = useRef();
  useLayoutEffect(() => status.current?.focus(), [outcome]);
  const check = useAction(async (source = { text: reply }) => {
    setOutcome(undefined);
    const { result } = await change("SubmitDraft", { reply: source });
    if (source.text) keepReply(undefined);
    setOpen(false);
    const known = run.result.notices.map(({ message }) => message);
    const unused = result.notices.filter(
      ({ code, message }) => code.startsWith("DRAFT_") && !known.includes(message),
    );
    setOutcome({ sentence: outcomeOf(run.result, result), unused });
  });
  // Fetched each time, as an answer or a correction changes it.
  const fetchPrompt = async () => (await call("GetPrompt", { runId: run.id })).text;
  function onPick({ target }) {
    if (target.files.length) check.run({ file: target.files[0] });
    // So that the same file can be picked again.
    target.value = "";
  }
  function toggle(event) {
    event.preventDefault();
    setOpen(!isOpen);
  }
  return html`
    <details class="card chat" open=${isOpen}>
      <summary onClick=${toggle}>${t("chat.title")}</summary>
      <p class="hint">${t("chat.lede")}</p>
      <div class="stack tight">
        <h3>${t("chat.first")}</h3>
        <${Prompt} fetchPrompt=${fetchPrompt} language=${run.result.resume.language} kind="primary" />
      </div>
      <form class="stack tight" onSubmit=${check.submit}>
        <h3>${t("chat.second")}</h3>
        <${TextBox}
          class="medium"
          label=${t("chat.reply")}
          placeholder=${t("chat.replyHint")}
          value=${reply}
          onValue=${keepReply}
          required
        />
        <${Problem} failure=${check.failure} />
        ${check.isBusy && html`<${Waiting}>${t("chat.checking")}<//>`}
        <div class="actions">
          <${Submit} kind=${reply ? "primary" : ""} isBusy=${check.isBusy}>${t("chat.check")}<//>
          <label class="button link">
            <input type="file" class="unseen" onChange=${onPick} />
            ${t("sources.useFile")}
          </label>
        </div>
        <p class="hint">${t("chat.replaces")}</p>
      </form>
    </details>
    ${outcome &&
    html`
      <p class="banner" role="status" tabindex="-1" ref=${status}>${outcome.sentence}</p>
      <${Notices} notices=${outcome.unused} />
    `}
  `;
}

function outcomeOf(earlier, { edits, appliedEditIds, awaitingEditIds }) {
  const known = new Set(earlier.edits.map(({ id }) => id));
  const count = (ids) => ids.filter((id) => !known.has(id)).length;
  if (edits.every(({ id }) => known.has(id))) return t("chat.unchanged");
  return t("chat.outcome", {
    applied: count(appliedEditIds),
    waiting: count(awaitingEditIds),
    refused: count(edits.filter(isRefused).map(({ id }) => id)),
  });
}
