// The tailored resume: how it looks, and every export.
import { downloadAddress } from "../../lib/api.js";
import { useDraft } from "../../lib/hooks.js";
import { fileNameOf } from "../../lib/resume.js";
import { html, useState } from "../../lib/view.js";
import { find, t } from "../../lib/words.js";
import { Button, Choices, Field } from "../../parts/controls.js";
import { Notices, Problem } from "../../parts/states.js";
import { MarkSent } from "../applications/sent.js";
import { chosenTheme, Preview, useExport, usePdf } from "./preview.js";
import { ReadingWarning } from "./editor.js";

const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];

const stemOf = (name) => name.replace(/\.\w+$/, "");

export function Downloads({ run }) {
  const [look, setLook] = useState({ theme: chosenTheme(), paper: "" });
  const isOwnDocx = run.result.resume.sourceFormat === "docx";
  const awaiting = run.result.awaitingEditIds.length;
  const leftOut = run.result.notices.filter(({ code }) => code === "PROFILE_LINES_UNUSED");
  const request = (options) => ({ runId: run.id, options });
  const pdf = usePdf(run, look);
  const { themes = [], theme, paper } = pdf.value?.preview ?? {};
  // Naming a theme asks for a new document, in place of the user's own.
  const word = { format: "EXPORT_FORMAT_DOCX", ...(!isOwnDocx && look) };
  // Made ahead, so that whatever the file leaves out is known before it is taken.
  const docx = useExport(run, word);
  const keepsLayout =
    isOwnDocx && !docx.value?.notices.some(({ code }) => code === "LAYOUT_NOT_KEPT");
  const suggested = stemOf((pdf.value ?? docx.value)?.file.name ?? "");
  const [name, keepName] = useDraft(`${run.id}:name`, suggested);
  const isForJob = name === suggested;
  const otherName = isForJob ? stemOf(fileNameOf(run.resume)) : suggested;

  function chooseTheme(chosen) {
    sessionStorage.setItem("theme", chosen);
    setLook({ ...look, theme: chosen });
  }
  const download = (kind, options, checked = {}) => html`
    <li>
      ${!checked.failure &&
      html`
        <a href=${downloadAddress("ExportRun", request(options), name)} download>
          <strong>${t(`download.${kind}`)}</strong>
          <span class="hint">${t(`download.${kind}Hint`)}</span>
        </a>
      `}
      ${checked === docx && html`<${Problem} failure=${docx.failure} onRetry=${docx.reload} />`}
      <${Notices} notices=${checked.value?.notices ?? []} resume=${run.result.resume} />
    </li>
  `;
  return html`
    <div class="split aside-first">
      <${Preview} pdf=${pdf} hint=${keepsLayout && t("download.previewIsPdf")} />
      <aside class="stack">
        <h2>${t("download.title")}</h2>
        ${awaiting > 0 &&
        html`<a href="#/runs/${run.id}/edits">${t("proposals.awaiting", { count: awaiting })}</a>`}
        ${themes.length > 0 &&
        html`
          <div class="options">
            <${Choices}
              label=${t("download.theme")}
              value=${look.theme || theme}
              onValue=${chooseTheme}
              options=${themes.map((one) => [one, find(`download.themes.${one}`) ?? one])}
            />
            <${Choices}
              label=${t("download.paper")}
              value=${look.paper || paper}
              options=${PAPERS}
              onValue=${(chosen) => setLook({ ...look, paper: chosen })}
            />
          </div>
        `}
        <div>
          <${Field} label=${t("download.name")} value=${name} onValue=${keepName} />
          ${otherName &&
          otherName !== name &&
          html`
            <${Button} kind="link" onClick=${() => keepName(otherName)}>
              ${isForJob ? t("download.nameAsUploaded") : t("download.nameForJob")}
            <//>
          `}
        </div>
        <${ReadingWarning} run=${run} />
        ${leftOut.length > 0 &&
        html`
          <section class="card stack tight reading-warning">
            <p><strong>${t("download.incomplete")}</strong></p>
            <${Notices} notices=${leftOut} />
            <a href="#/runs/${run.id}/reading">${t("reading.title")}</a>
          </section>
        `}
        <ul class="downloads">
          ${download("pdf", { format: "EXPORT_FORMAT_PDF", ...look }, pdf)}
          ${download(keepsLayout ? "ownDocx" : "docx", word, docx)}
          ${keepsLayout && download("tracked", { ...word, trackChanges: true })}
          ${isOwnDocx && theme && download("docx", { ...word, ...look, theme })}
          ${download("markdown", { format: "EXPORT_FORMAT_MARKDOWN" })}
          ${download("text", { format: "EXPORT_FORMAT_TEXT" })}
          ${download("json", { format: "EXPORT_FORMAT_JSON" })}
        </ul>
        <${MarkSent} run=${run} keepsLayout=${keepsLayout} />
        <h2>${t("download.next")}</h2>
        <div class="actions">
          <a class="button" href="#/practise/${run.id}">${t("download.practise")}</a>
          <a class="button" href="#/tailor/${run.resume.id}">${t("download.anotherJob")}</a>
        </div>
      </aside>
    </div>
  `;
}
