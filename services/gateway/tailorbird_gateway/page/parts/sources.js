// Giving a resume or a posting. Each input's value is a Source, or undefined while it is empty.
import { call, MAX_UPLOAD_BYTES } from "../lib/api.js";
import { REPLACED, useLoad, useSetup } from "../lib/hooks.js";
import { fileNameOf } from "../lib/resume.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { day, dotted, listOf, t } from "../lib/words.js";
import { Button, TextBox, useFirstFew } from "./controls.js";
import { isLink, usePostingLink } from "./posting-link.js";
import { Problem } from "./states.js";

const EARLIER_SHOWN = 4;

export const useRecentRuns = () =>
  useLoad(() => call("ListRuns", { pageSize: 200 })).value?.runs ?? [];

export function ResumeInput({ value, onValue, runs }) {
  const [isPasting, setPasting] = useState(false);
  const drop = useFiles(([file]) => onValue({ file }));
  const [last, ...earlier] = newestOfEach("resume", runs);
  const nameOf = (run) => fileNameOf(run.resume) || t("sources.pasted");
  const picked = runs.find((run) => run.resume.id === value?.documentId);
  const name = picked ? nameOf(picked) : value?.file?.name;
  const clear = () => {
    setPasting(false);
    onValue(undefined);
  };
  if (isPasting || value?.text) {
    return html`
      <${TextBox}
        class="long"
        label=${t("sources.resumeText")}
        placeholder=${t("sources.resumeText")}
        value=${value?.text ?? ""}
        takesFocus=${isPasting}
        onValue=${(text) => {
          setPasting(true);
          onValue(text ? { text } : undefined);
        }}
      />
      <div class="actions"><${Button} kind="link" onClick=${clear}>${t("sources.useFile")}<//></div>
    `;
  }
  const choice = (run) => html`
    <li>
      <button
        type="button"
        aria-pressed=${value?.documentId === run.resume.id}
        onClick=${() => onValue({ documentId: run.resume.id })}
      >
        <span>${nameOf(run)}</span>
        <small>${dotted(run.candidate, day(run.createTime))}</small>
      </button>
    </li>
  `;
  return html`
    ${last &&
    html`
      <div class="earlier last-used">
        <p class="label">${t("sources.lastUsed")}</p>
        <ul>
          ${choice(last)}
        </ul>
      </div>
    `}
    <label class="drop ${drop.isOver ? "is-over" : ""} ${name ? "is-filled" : ""}" ...${drop.zone}>
      <input type="file" class="unseen" onChange=${drop.onPick} />
      <strong>${name ?? t("sources.drop")}</strong>
      <span class="hint">${t(name ? "sources.replace" : "sources.formats")}</span>
    </label>
    <${Problem} failure=${drop.failure} />
    <div class="actions">
      <${Button} kind="link" onClick=${() => (onValue(undefined), setPasting(true))}>
        ${t("sources.pasteInstead")}
      <//>
    </div>
    ${earlier.length > 0 &&
    html`<${Earlier} label=${t("sources.earlier")} choices=${earlier.map(choice)} />`}
  `;
}

export function Earlier({ label, choices }) {
  const [shown, showAll] = useFirstFew(choices, EARLIER_SHOWN);
  return html`
    <div class="earlier">
      <p class="label">${label}</p>
      <ul>
        ${shown}
      </ul>
      ${showAll}
    </div>
  `;
}

/** The newest scored run of each "resume", or of each "job". */
export function newestOfEach(document, runs) {
  const scored = runs.filter((run) => run.scoreBefore !== undefined);
  return [...Map.groupBy(scored, (run) => run[document].id).values()].map(([newest]) => newest);
}

export const sourceOfFiles = (files) => ({
  parts: { name: listOf(files.map((file) => file.name)), files },
});

export const isPicture = (file) => file.type.startsWith("image/");

/** With `onSeveral`, links on lines of their own, and files but screenshots, are a posting each. */
export function PostingInput({
  value,
  onValue,
  onSeveral,
  title,
  label = t("sources.posting"),
  isRequired = true,
  size = "long",
}) {
  const files = value?.parts?.files ?? [];
  const replaced = files.length ? value[REPLACED] : value;
  const keep = (kept) =>
    onValue(kept.length ? { ...sourceOfFiles(kept), [REPLACED]: replaced } : replaced);
  const drop = useFiles((added) =>
    onSeveral && added.length > 1 && !added.every(isPicture)
      ? onSeveral(added.map((file) => sourceOfFiles([file])))
      : keep([...files, ...added]),
  );
  const link = usePostingLink(value, onValue);
  function onText(text) {
    const words = [...new Set(text.trim().split(/\s+/))];
    if (!onSeveral || words.length < 2 || !words.every(isLink)) return link.onText(text);
    onValue(undefined);
    onSeveral(words.map((address) => ({ text: address })));
  }
  const frame = useRef();
  useLayoutEffect(() => {
    const problem = isRequired && link.address ? t("sources.onlyLink") : "";
    frame.current?.querySelector("textarea")?.setCustomValidity(problem);
  });
  const item = (file) => html`
    <li>
      <span>${file.name}</span>
      <${Button}
        kind="quiet"
        aria-label="${t("common.remove")}: ${file.name}"
        onClick=${() => keep(files.filter((other) => other !== file))}
      >
        ${t("common.remove")}
      <//>
    </li>
  `;
  if (value?.documentId) {
    return html`
      <div class="files toolbar">
        <span>${title ?? t("sources.samePosting")}</span>
        <${Button} kind="quiet" onClick=${() => onValue(undefined)}>${t("common.change")}<//>
      </div>
    `;
  }
  return html`
    <div
      ref=${frame}
      class="posting-input ${drop.isOver ? "is-over" : ""}"
      ...${drop.zone}
      onPaste=${drop.onPaste}
    >
      ${files.length
        ? html`
            <ol class="files" tabindex="0" aria-label=${label}>
              ${files.map(item)}
            </ol>
          `
        : html`
            <${TextBox}
              class=${size}
              label=${label}
              placeholder=${t(onSeveral ? "sources.postingsHint" : "sources.postingHint")}
              required=${isRequired}
              value=${value?.text ?? ""}
              onValue=${onText}
            />
          `}
      ${link.status}
      <${Problem} failure=${drop.failure} />
      <div class="actions">
        <label class="button link">
          <input type="file" class="unseen" multiple onChange=${drop.onPick} />
          ${t(files.length ? "sources.addMore" : "sources.addScreenshots")}
        </label>
      </div>
    </div>
  `;
}

export const runTitle = (run) => dotted(run.jobTitle || t("run.untitled"), run.company);

/** Files that are picked, dropped or pasted. */
export function useFiles(onFiles) {
  const [isOver, setOver] = useState(false);
  const [failure, setFailure] = useState();
  function take(event, list) {
    const files = [...list];
    setOver(false);
    if (!files.length) return;
    event.preventDefault();
    const isTooLarge = files.some((file) => file.size > MAX_UPLOAD_BYTES);
    setFailure(isTooLarge ? { reason: "UPLOAD_TOO_LARGE" } : undefined);
    if (!isTooLarge) onFiles(files);
  }
  const zone = {
    onDragOver(event) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop: (event) => take(event, event.dataTransfer.files),
  };
  function onPick(event) {
    take(event, event.target.files);
    // So that the same file can be picked again.
    event.target.value = "";
  }
  // Text copied from a word processor comes with a picture of itself.
  const onPaste = (event) =>
    void (event.clipboardData.getData("text") || take(event, event.clipboardData.files));
  return { isOver, failure, zone, onPick, onPaste };
}

/** Whether a model is in use, and where text is sent. */
export function WhereTextGoes({ hasLink = true }) {
  const { model, writerModel, modelHost, standalone } = useSetup();
  if (model === undefined) return html`<p class="privacy is-unknown">${t("privacy.unknown")}</p>`;
  const models = listOf([...new Set([model, writerModel])]);
  const without = standalone ? "privacy.standalone" : "privacy.hosted";
  return html`
    <p class="privacy">
      ${model ? t("privacy.model", { models, host: modelHost }) : t(without)}${" "}
      ${standalone &&
      hasLink &&
      html`<a href="#/model">${t(model ? "privacy.change" : "privacy.choose")}</a>`}
    </p>
  `;
}
