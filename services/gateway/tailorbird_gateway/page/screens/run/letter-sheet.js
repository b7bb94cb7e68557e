// One stored letter: what waits for the user, its text, and the ways to take it away.
import { call, downloadAddress } from "../../lib/api.js";
import { useAction, useDraft } from "../../lib/hooks.js";
import { html, useRef, useState } from "../../lib/view.js";
import { dotted, t, tagOf } from "../../lib/words.js";
import { Button, Confirm, Submit, TextBox } from "../../parts/controls.js";
import { Notices, Problem } from "../../parts/states.js";
import { Marked } from "../../parts/text.js";
import { chosenTheme } from "./preview.js";
import { Findings } from "./versions.js";

const FORMATS = ["pdf", "docx", "markdown", "text"];

export const kindOf = ({ kind }) => kind.replace("LETTER_KIND_", "").toLowerCase();
const stateOf = ({ state }) => state.replace("SENTENCE_STATE_", "").toLowerCase();
const isPlace = (text) => /^(\[[^\]]+\]|【[^】]+】)$/.test(text);
const waits = (sentence) =>
  stateOf(sentence) === "held" || (stateOf(sentence) === "included" && sentence.blanks.length > 0);

export function LetterSheet({ letter, onChanged, onDeleted, onAgain }) {
  const [typed, keepTyped] = useDraft(`${letter.id}:text`, null);
  const { id: letterId, revision, sentences, options } = letter;
  async function edit(changes) {
    try {
      onChanged(await call("EditLetter", { letterId, revision, ...changes }));
    } catch (failure) {
      if (failure.reason === "CONFLICT") onChanged(await call("GetLetter", { letterId }));
      throw failure;
    }
  }
  const save = useAction(async () => {
    await edit({ text: typed });
    keepTyped(undefined);
  });
  const lang = tagOf(options.language);
  const card = (each) => html`
    <${Sentence} key=${each.id + each.text} letter=${letter} sentence=${each} edit=${edit} />
  `;
  const waiting = sentences.filter(waits);
  const warned = sentences.filter((each) => each.typed && each.findings.length && !waits(each));
  const leftOut = sentences.filter((each) => !["held", "included"].includes(stateOf(each)));
  const places = sentences.flatMap(({ blanks, standIn }) => (isPlace(standIn) ? standIn : blanks));
  const sheet = useRef();
  const reading = html`
    ${waiting.map(card)}
    <div class="letter-sheet serif" lang=${lang} ref=${sheet}>
      <${Marked} text=${letter.text} words=${places} />
    </div>
    <div class="toolbar">
      <${Button} onClick=${() => keepTyped(letter.text)}>${t("letters.edit")}<//>
      <p class="hint">${lengthOf(letter)}</p>
    </div>
    ${warned.map(
      ({ text, findings }) => html`
        <div class="proposal">
          <blockquote lang=${lang}>${text}</blockquote>
          <${Findings} title=${t("edits.typedWarning")} findings=${findings} />
        </div>
      `,
    )}
    ${leftOut.length > 0 &&
    html`
      <details>
        <summary>${t("letters.leftOut", { count: leftOut.length })}</summary>
        <div class="stack tight">${leftOut.map(card)}</div>
      </details>
    `}
  `;
  const editing = html`
    <form class="stack tight" onSubmit=${save.submit}>
      <${TextBox}
        class="letter-sheet serif"
        lang=${lang}
        label=${t("letters.text")}
        value=${typed}
        onValue=${keepTyped}
        maxlength="20000"
        takesFocus="quietly"
        required
      />
      <p class="hint">${dotted(lengthOf({ text: typed ?? "", options }), t("letters.editHint"))}</p>
      <${Problem} failure=${save.failure} />
      <div class="actions">
        <${Submit} isBusy=${save.isBusy}>${t("common.save")}<//>
        <${Button} kind="quiet" onClick=${() => keepTyped(undefined)}>${t("common.cancel")}<//>
      </div>
    </form>
  `;
  async function remove() {
    await call("DeleteLetter", { letterId });
    onDeleted();
  }
  return html`
    <div class="split">
      <section class="stack">
        ${options.question && html`<h2>${options.question}</h2>`}
        ${typed === null ? reading : editing}
      </section>
      <aside class="stack">
        <h2>${t("letters.take")}</h2>
        <${Notices} notices=${letter.notices} />
        ${typed === null &&
        html`
          <${CopyAndDownload}
            letter=${letter}
            sheet=${sheet}
            isReady=${!waiting.length}
            unfilled=${places.find((place) => letter.text.includes(place))}
            undecided=${waiting.find((each) => stateOf(each) === "held")?.text}
          />
        `}
        ${letter.maker === "MAKER_CODE" && html`<p class="hint">${t("letters.isOutline")}</p>`}
        <div class="actions">
          <${Button} onClick=${onAgain}>${t(`letters.again.${kindOf(letter)}`)}<//>
          <${Confirm}
            label=${t("common.delete")}
            question=${t("letters.sure")}
            onConfirm=${remove}
          />
        </div>
      </aside>
    </div>
  `;
}

function lengthOf({ text, options: { maxCharacters, maxWords } }) {
  const count = [...text].length;
  const characters = maxCharacters
    ? t("letters.charactersOf", { count, most: maxCharacters })
    : t("letters.characters", { count });
  return dotted(characters, maxWords > 0 && t("letters.mostWords", { most: maxWords }));
}

function CopyAndDownload({ letter, sheet, isReady, unfilled, undecided }) {
  const unfinished = unfilled ?? undecided;
  const warning = t(unfilled ? "letters.unfilled" : "letters.undecided");
  const dialog = useRef();
  const [wanted, setWanted] = useState();
  const [copied, setCopied] = useState({});
  async function copy() {
    try {
      await navigator.clipboard.writeText(letter.text);
      setCopied({ text: letter.text, words: "letters.copied" });
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(sheet.current);
      setCopied({ text: letter.text, words: "letters.selected" });
    }
  }
  function askFirst(event) {
    event.preventDefault();
    setWanted(event.currentTarget.href);
    dialog.current.showModal();
  }
  const close = () => dialog.current.close();
  function download(format) {
    const options = { format: `EXPORT_FORMAT_${format.toUpperCase()}`, theme: chosenTheme() };
    return html`
      <li>
        <a
          href=${downloadAddress("ExportLetter", { letterId: letter.id, options })}
          data-revision=${letter.revision}
          download
          onClick=${unfinished && askFirst}
        >
          <strong>${t(`letters.formats.${format}`)}</strong>
        </a>
      </li>
    `;
  }
  const downloads = html`<ul class="downloads">${FORMATS.map(download)}</ul>`;
  return html`
    <${Button} kind=${isReady ? "primary" : ""} onClick=${copy}>${t("letters.copy")}<//>
    <p class=${copied.text === letter.text ? "" : "unseen"} role="status">
      ${copied.text === letter.text && t(copied.words)}
    </p>
    ${kindOf(letter) === "letter"
      ? downloads
      : html`<details><summary>${t("letters.asFile")}</summary>${downloads}</details>`}
    ${unfinished &&
    html`
      <dialog ref=${dialog} aria-label=${warning}>
        <p>${warning}</p>
        <blockquote lang=${tagOf(letter.options.language)}>${unfinished}</blockquote>
        <div class="actions">
          <${Button} kind="primary" onClick=${close}>${t(unfilled ? "letters.fillIn" : "letters.decideFirst")}<//>
          <a class="button" href=${wanted} download onClick=${close}>${t("letters.anyway")}</a>
        </div>
      </dialog>
    `}
  `;
}

/** A marked place, a sentence that is held back, or one that is left out. */
function Sentence({ letter, sentence, edit }) {
  const { id: sentenceId, text, blanks, standIn, findings } = sentence;
  const state = stateOf(sentence);
  const isBlank = state === "included" && blanks.length > 0;
  const [typed, keepTyped] = useDraft(`${letter.id}:${sentenceId}`, null);
  const decide = useAction(async (decision, typedText) => {
    const made = decision === "UNDO" ? { undo: true } : { decision: `DECISION_${decision}` };
    await edit({ decisions: [{ sentenceId, ...made, typedText }] });
    keepTyped(undefined);
  });
  const button = (kind, words, onClick) =>
    html`<${Button} kind=${kind} onClick=${onClick}>${t(`letters.${words}`)}<//>`;
  const reject = button("quiet", "leaveOut", () => decide.run("REJECTED"));
  const lang = tagOf(letter.options.language);
  const value = typed ?? (isPlace(text) ? "" : text);
  const isRefused = sentence.verdict === "VERDICT_REFUSED";
  const standing = state === "held" && isRefused ? "refused" : state;
  const title = t(`letters.states.${isBlank ? "blank" : standing}`);
  function submit(event) {
    event.preventDefault();
    decide.run("RETYPED", value);
  }
  if (isBlank || typed !== null) {
    const asked = isPlace(text) ? text.slice(1, -1) : t("letters.yourWords");
    return html`
      <form class="proposal" onSubmit=${submit}>
        <p class="label">${title}</p>
        <p lang=${isPlace(text) ? lang : null}>${asked}</p>
        <${TextBox}
          label=${asked}
          lang=${lang}
          value=${value}
          onValue=${keepTyped}
          maxlength="5000"
          required
        />
        <${Problem} failure=${decide.failure} />
        <div class="actions">
          <${Submit} kind="primary small" isBusy=${decide.isBusy}>${t("letters.putIn")}<//>
          ${isBlank ? reject : button("quiet", "back", () => keepTyped(undefined))}
        </div>
      </form>
    `;
  }
  const accept = () => decide.run("ACCEPTED");
  return html`
    <div class="proposal">
      <p class="label">${title}</p>
      <blockquote lang=${lang}>
        <${Marked} text=${text} words=${findings.map(({ span }) => span)} />
      </blockquote>
      <${Findings} findings=${findings} />
      ${standIn &&
      state === "held" &&
      html`<p class="hint">${t("letters.standIn", { text: standIn })}</p>`}
      <${Problem} failure=${decide.failure} />
      <div class="actions">
        ${state === "held" && !isRefused && button("small", "confirm", accept)}
        ${state === "over_limit" && button("small", "putBack", accept)}
        ${state === "rejected" && button("small", "putBack", () => decide.run("UNDO"))}
        ${button(standing === "refused" ? "small" : "quiet", "retype", () => keepTyped(isPlace(standIn) ? "" : text))}
        ${state === "held" && reject}
      </div>
    </div>
  `;
}
