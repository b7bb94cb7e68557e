// An interview, as a chat while it lasts and then as its report.
import { call, Failure, follow } from "../../lib/api.js";
import { useAction, useDraft, useTitle } from "../../lib/hooks.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Button, Confirm, Submit, TextBox } from "../../parts/controls.js";
import { NotFound, Notices, Problem, Waiting } from "../../parts/states.js";
import { useDictation } from "./dictation.js";
import { ReadAloud } from "./read-aloud.js";
import { Report } from "./report.js";
import { sumDeliveries, Transcript } from "./transcript.js";

const INDENT = "    ";

export default function InterviewScreen({ path: [interviewId] }) {
  const { interview, remarks, callStream, show, isOffline } = useInterview(interviewId);
  const takeUp = useAction(async () => {
    show(await call("GetInterview", { interviewId }));
    await callStream("WatchInterview");
  });
  useEffect(() => void takeUp.run(), []);
  useTitle(interview?.title);
  const problem = html`
    <${Problem}
      failure=${takeUp.failure ?? (!takeUp.isBusy && interview?.failure)}
      onRetry=${takeUp.run}
    />
  `;
  if (takeUp.failure?.reason === "NOT_FOUND") return html`<${NotFound} />`;
  if (!interview) {
    return takeUp.failure
      ? problem
      : html`<${Waiting} />`;
  }
  if (interview.state === "INTERVIEW_STATE_ENDED") {
    return html`<${Report} interview=${interview} onChange=${show} />`;
  }
  const end = async () => show(await call("EndInterview", { interviewId }));
  return html`
    <div class="interview">
      <header>
        ${interview.company && html`<p class="label">${interview.company}</p>`}
        <h1>${interview.title || t("practise.title")}</h1>
      </header>
      <div class="run-bar">
        <${Progress}
          number=${Math.max(1, remarks.at(-1)?.turnNumber ?? 0)}
          count=${interview.questionCount}
        />
        <${Confirm}
          label=${t("interview.end")}
          question=${t("interview.confirmEnd")}
          onConfirm=${end}
        />
      </div>
      <${ReadAloud} interview=${interview} remarks=${remarks} />
      <${Notices} notices=${interview.notices} />
      <div role="log"><${Transcript} interview=${interview} remarks=${remarks} /></div>
      ${problem}
      <${Composer}
        interview=${interview}
        remarks=${remarks}
        callStream=${callStream}
        isOffline=${isOffline}
        onFailure=${takeUp.run}
      />
    </div>
  `;
}

/** The interview as last sent whole, and every remark, each once and in order. */
function useInterview(interviewId) {
  const [interview, setInterview] = useState();
  const [received, setReceived] = useState([]);
  const [isOffline, setOffline] = useState(false);
  const leaving = useRef(new AbortController()).current;
  useEffect(() => () => leaving.abort(), []);
  const addRemarks = (remarks) =>
    setReceived((old) => [
      ...new Map([...old, ...remarks].map((one) => [one.sequence, one])).values(),
    ]);
  function show(fresh) {
    // A stream that was under way when the interview ended may still send an older state.
    setInterview((old) => (old?.endTime && !fresh.endTime ? old : fresh));
    addRemarks(fresh.turns.flatMap((turn) => turn.remarks));
  }
  async function callStream(method, request) {
    const options = { signal: leaving.signal, onConnection: (isUp) => setOffline(!isUp) };
    for await (const update of follow(method, { interviewId, ...request }, options)) {
      if (update.remark) addRemarks([update.remark]);
      if (update.interview) show(update.interview);
    }
    // An answer that was left while it was being sent may not have arrived, so its draft stays.
    leaving.signal.throwIfAborted();
  }
  const remarks = received.toSorted((one, other) => one.sequence - other.sequence);
  return { interview, remarks, callStream, show, isOffline };
}

const Progress = ({ number, count }) => html`
  <div class="progress">
    <span>${t("interview.progress", { number, count })}</span>
    <span class="progress-marks" aria-hidden="true">
      ${Array.from(
        { length: count },
        (_, place) => html`
          <span
            class=${place + 1 < number ? "is-done" : place + 1 === number ? "is-current" : ""}
          />
        `,
      )}
    </span>
  </div>
`;

function Composer({ interview, remarks, callStream, isOffline, onFailure }) {
  const turn = interview.turns.at(-1);
  const replyTo = interview.awaitedSequence;
  const isCode = turn?.kind === "TURN_KIND_CODE";
  // A follow-up to code starts from the code as it was last sent.
  const sent = remarks.findLast(
    (one) => one.turnNumber === turn?.number && one.intent === "INTENT_ANSWER",
  );
  const [text, keepDraft] = useDraft(
    `${interview.id}:answer`,
    isCode ? (sent?.text ?? turn.starterCode) : "",
  );
  // How the words in the box were spoken, if they were. It goes when the box is emptied.
  const [spoken, keepSpoken] = useDraft(`${interview.id}:delivery`, "null");
  const delivery = JSON.parse(spoken) ?? undefined;
  function keepText(words) {
    if (!words?.trim()) keepSpoken(undefined);
    keepDraft(words);
  }
  const dictation = useDictation(interview.language, (words, more) => {
    keepText([text.trimEnd(), words].filter(Boolean).join(interview.language === "zh" ? "" : " "));
    keepSpoken(JSON.stringify(sumDeliveries([delivery, more])));
    form.current?.querySelector("textarea").focus();
  });
  const form = useRef();
  // There is a draft, if only an empty one, while the field for a question is open.
  const [question, keepQuestion] = useDraft(`${interview.id}:question`, null);
  function closeQuestion() {
    keepQuestion(undefined);
    form.current?.querySelector("textarea").focus({ preventScroll: true });
  }
  const reply = useAction(async (intent, words) => {
    if (!replyTo) return;
    // Spoken words are seen before they are sent, and stay with their own question.
    if (dictation.isUnderWay) return dictation.stop();
    const keepsDraft = ["INTENT_HINT", "INTENT_CLARIFY"].includes(intent);
    if (!keepsDraft) dictation.clear();
    try {
      await callStream("SubmitAnswer", { replyTo, ...(intent ? { intent, text: words } : { text, delivery }) });
    } catch (failure) {
      // Another tab may have answered first. The words stay in the box.
      onFailure();
      throw failure.reason === "WRONG_STATE" ? new Failure({ reason: "ANSWERED" }) : failure;
    }
    if (!keepsDraft) keepText(undefined);
    if (words) closeQuestion();
  });
  // The box is emptied once the server has its words, even if the page was reloaded meanwhile.
  const lastReply = remarks.findLast(({ kind }) => kind === "REMARK_KIND_REPLY");
  useEffect(() => {
    if (lastReply?.text.trim() === text.trim()) keepText(undefined);
  }, [lastReply?.sequence]);
  const isThinking = reply.isBusy || !replyTo;
  useLayoutEffect(
    () => form.current.scrollIntoView({ block: "end" }),
    [remarks.length, isThinking, dictation.phase],
  );

  /** Enter keeps the indent, and goes deeper after a colon. Tab is left for moving on. */
  function indent(event) {
    const box = event.target;
    if (event.key !== "Enter") return;
    event.preventDefault();
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
    const depth = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : "");
    box.setRangeText(`\n${depth}`, box.selectionStart, box.selectionEnd, "end");
    keepText(box.value);
  }
  const code = { class: "code", spellcheck: false, autocapitalize: "off", onKey: indent };
  const hasKeyboard = matchMedia("(hover: hover)").matches;
  return html`
    <form ref=${form} class="composer stack tight" onSubmit=${reply.submit}>
      ${(isOffline || (isThinking && !interview.failure)) &&
      html`<${Waiting}>${t(isOffline ? "common.reconnecting" : "interview.thinking")}<//>`}
      <${Problem} failure=${reply.failure} />
      ${dictation.panel}
      <${TextBox}
        key=${isCode}
        label=${t(isCode ? "interview.code" : "interview.answer")}
        placeholder=${t("interview.answer")}
        value=${text}
        onValue=${keepText}
        readonly=${reply.isBusy}
        required=${!dictation.isUnderWay}
        maxlength="20000"
        rows="3"
        takesFocus=${hasKeyboard && "quietly"}
        ...${isCode ? code : { enterSends: hasKeyboard }}
      />
      <div class="toolbar">
        <div class="actions">
          ${!isCode && dictation.button}
          <${Button}
            kind="small"
            aria-expanded=${question !== null}
            onClick=${() => keepQuestion(question === null ? "" : undefined)}
          >
            ${t("interview.clarify")}
          <//>
          <${Button} kind="small" onClick=${() => reply.run("INTENT_HINT")}>
            ${t("interview.hint")}
          <//>
          <${Button} kind="small" onClick=${() => reply.run("INTENT_SKIP")}>
            ${t("interview.skip")}
          <//>
        </div>
        <div class="actions">
          <span class="hint shortcuts">${t(isCode ? "interview.codeKeys" : "interview.keys")}</span>
          <${Submit} isBusy=${isThinking}>${t(isCode ? "interview.run" : "interview.send")}<//>
        </div>
      </div>
    </form>
    ${question !== null &&
    html`
      <${Clarify}
        question=${question}
        onValue=${keepQuestion}
        onAsk=${() => reply.run("INTENT_CLARIFY", question)}
        onClose=${closeQuestion}
        isBusy=${isThinking}
      />
    `}
  `;
}

/** A question about the question has a box of its own, so that the answer or the code stays. */
function Clarify({ question, onValue, onAsk, onClose, isBusy }) {
  function ask(event) {
    event.preventDefault();
    onAsk();
  }
  return html`
    <form class="card clarify stack tight" onSubmit=${ask}>
      <p class="hint">${t("interview.clarifyHint")}</p>
      <${TextBox}
        label=${t("interview.yourQuestion")}
        placeholder=${t("interview.yourQuestion")}
        value=${question}
        onValue=${onValue}
        onEscape=${onClose}
        rows="1"
        maxlength="2000"
        enterSends
        takesFocus
        required
      />
      <div class="actions">
        <${Submit} kind="primary small" isBusy=${isBusy}>${t("interview.ask")}<//>
        <${Button} kind="quiet" onClick=${onClose}>${t("common.cancel")}<//>
      </div>
    </form>
  `;
}
