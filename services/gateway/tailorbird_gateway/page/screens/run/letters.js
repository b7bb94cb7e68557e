// A run's cover letter, greeting and form answers: asking for one, and those that are stored.
import { call } from "../../lib/api.js";
import { useAction, useDraft, useForm, useLoad, useSetup } from "../../lib/hooks.js";
import { html, useState } from "../../lib/view.js";
import { LANGUAGES, language, t } from "../../lib/words.js";
import { Button, Choices, Field, Select, Submit, TextBox } from "../../parts/controls.js";
import { Prompt } from "../../parts/prompt.js";
import { Loaded, Problem, Waiting } from "../../parts/states.js";
import { kindOf, LetterSheet } from "./letter-sheet.js";

const KINDS = ["letter", "greeting", "answer"];
const BLANK = { question: "", why: "", recipient: "", language: "", limit: "", unit: "characters" };

export function Letters({ run }) {
  const stored = useLoad(() => call("ListLetters", { runId: run.id }), [run.id]);
  return html`
    <${Loaded} from=${stored}>${({ letters }) => html`<${LetterList} run=${run} first=${letters} />`}<//>
  `;
}

function LetterList({ run, first }) {
  const [letters, setLetters] = useState(first);
  const [kind, setKind] = useState(first[0] ? kindOf(first[0]) : "letter");
  const [chosenId, choose] = useState();
  const [isAsking, setAsking] = useState(false);
  const ofKind = letters.filter((each) => kindOf(each) === kind);
  const letter = ofKind.find(({ id }) => id === chosenId) ?? ofKind[0];
  function onWritten(written) {
    setLetters([written, ...letters]);
    choose(written.id);
    setAsking(false);
    scrollTo({ top: 0 });
  }
  const onChanged = (fresh) =>
    setLetters((all) => all.map((each) => (each.id === fresh.id ? fresh : each)));
  const onDeleted = () => setLetters(letters.filter(({ id }) => id !== letter.id));
  const version = (each, place) => [
    each.id,
    each.options.question || t("letters.version", { number: ofKind.length - place }),
  ];
  const showsForm = isAsking || !letter;
  return html`
    <div class="stack letters">
      <div class="options">
        <${Choices}
          label=${t("letters.what")}
          value=${kind}
          options=${KINDS.map((one) => [one, t(`letters.kinds.${one}`)])}
          onValue=${(one) => (setKind(one), setAsking(false))}
        />
        ${!showsForm &&
        ofKind.length > 1 &&
        html`
          <${Select}
            label=${t("letters.which")}
            value=${letter.id}
            options=${ofKind.map(version)}
            onValue=${choose}
          />
        `}
      </div>
      ${showsForm
        ? html`
            <${Request}
              key=${kind}
              run=${run}
              kind=${kind}
              earlierWhy=${letters.find((each) => kindOf(each) !== "answer")?.options.why}
              onWritten=${onWritten}
              onCancel=${letter && (() => setAsking(false))}
            />
          `
        : html`
            <${LetterSheet}
              key=${letter.id}
              letter=${letter}
              onChanged=${onChanged}
              onDeleted=${onDeleted}
              onAgain=${() => setAsking(true)}
            />
          `}
    </div>
  `;
}

const withSentence = (text, sentence) =>
  text.includes(sentence) ? text : `${withStop(text.trim())} ${sentence}`.replace(/^ |(?<=[。！？]) /g, "");

const withStop = (text) =>
  /[\p{L}\d]$/u.test(text) ? text + (/\p{sc=Han}/u.test(text) ? "。" : ".") : text;

function Request({ run, kind, earlierWhy, onWritten, onCancel }) {
  const hasModel = useSetup().model !== "";
  const [form, , bind] = useForm(`${run.id}:${kind}`, BLANK);
  const [reply, keepReply] = useDraft(`${run.id}:${kind}:reply`);
  // A job's letter and greeting have one reason, and all of a person's jobs one start date.
  const isAnswer = kind === "answer";
  const [reason, keepReason] = useDraft(`${run.id}:why`, earlierWhy);
  const [start, keepStart] = useDraft(`${run.candidateId}:start`);
  const why = isAnswer ? form.why : withSentence(reason, start.trim());
  const { question, recipient, limit, unit } = form;
  const request = {
    runId: run.id,
    kind: `LETTER_KIND_${kind.toUpperCase()}`,
    options: {
      ...{ question, why, recipient, language: form.language },
      [unit === "words" ? "maxWords" : "maxCharacters"]: Number(limit),
    },
  };
  async function store(more) {
    const written = await call("WriteLetter", { ...request, ...more });
    if (more) keepReply(undefined);
    onWritten(written);
  }
  const write = useAction(() => store());
  const check = useAction(() => store({ reply }));
  const box = (words, more) => html`
    <label class="field">
      <span>${t(`letters.${words}`)}</span>
      <${TextBox} label=${t(`letters.${words}`)} maxlength="2000" ...${more} />
      <span class="hint">${t(`letters.${words}Hint`)}</span>
    </label>
  `;
  const languages = [["", t("letters.asResume")], ...Object.entries(LANGUAGES)];
  const units = ["characters", "words"].map((one) => [one, t(`letters.units.${one}`)]);
  // The page's phrase for this reason speaks of a resume.
  const isMismatch = check.failure?.reason === "DRAFT_MISMATCH" && language !== "en";
  return html`
    <form class="stack letter-form" onSubmit=${write.submit}>
      <p class="hint">${t(`letters.ledes.${kind}`)}</p>
      ${isAnswer
        ? [
            box("question", { ...bind("question"), required: true }),
            box("ownWords", bind("why")),
          ]
        : [
            box("why", { value: reason, onValue: keepReason, maxlength: 1800 }),
            box("start", { value: start, onValue: keepStart, rows: 1, maxlength: 100 }),
          ]}
      <details>
        <summary>${t("letters.more")}</summary>
        <div class="options">
          ${!isAnswer &&
          html`<${Field} label=${t("letters.to")} maxlength="100" ...${bind("recipient")} />`}
          <${Field}
            label=${t("letters.limit")}
            type="number"
            min="1"
            max="99999"
            ...${bind("limit")}
          />
          <${Select} label=${t("letters.unit")} options=${units} ...${bind("unit")} />
          <${Select} label=${t("letters.language")} options=${languages} ...${bind("language")} />
        </div>
      </details>
      <${Problem} failure=${write.failure} />
      ${write.isBusy && hasModel && html`<${Waiting}>${t("letters.writing")}<//>`}
      <div class="actions">
        <${Submit} kind=${reply ? "" : "primary"} isBusy=${write.isBusy}>
          ${t(hasModel ? "letters.write" : "letters.outline")}
        <//>
        ${onCancel && html`<${Button} kind="quiet" onClick=${onCancel}>${t("common.cancel")}<//>`}
      </div>
    </form>
    <details class="card chat letter-form" open=${!hasModel || Boolean(reply)}>
      <summary>${t("chat.title")}</summary>
      <p class="hint">${t("letters.chatLede")}</p>
      <div class="stack tight">
        <h3>${t("chat.first")}</h3>
        <${Prompt}
          fetchPrompt=${async () => (await call("GetLetterPrompt", request)).text}
          language=${form.language || run.result.resume.language}
        />
      </div>
      <form class="stack tight" onSubmit=${check.submit}>
        <h3>${t("chat.second")}</h3>
        <${TextBox}
          class="medium"
          label=${t("chat.reply")}
          value=${reply}
          onValue=${keepReply}
          required
        />
        ${isMismatch
          ? html`<p class="problem" role="alert">${t("letters.mismatch")}</p>`
          : html`<${Problem} failure=${check.failure} />`}
        <div class="actions">
          <${Submit} kind=${reply ? "primary" : ""} isBusy=${check.isBusy}>${t("chat.check")}<//>
        </div>
      </form>
    </details>
  `;
}
