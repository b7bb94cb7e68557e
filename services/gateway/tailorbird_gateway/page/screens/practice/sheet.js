// The preparation sheet: what to have ready, without taking an interview.
import { call } from "../../lib/api.js";
import { useAction, useLoad } from "../../lib/hooks.js";
import { html, useEffect, useMemo, useRef } from "../../lib/view.js";
import { dotted, t, tagOf } from "../../lib/words.js";
import { Button, Heading } from "../../parts/controls.js";
import { saveFile } from "../../parts/download.js";
import { Loaded, Problem } from "../../parts/states.js";

export default function SheetScreen({ path: [runId, language = ""] }) {
  return html`
    <${Heading} title=${t("sheet.title")}>
      ${t("sheet.lede")}${" "}
      <a href="#/practise/${runId}">${t("download.practise")}</a>
    <//>
    <${Sheet} intake=${useMemo(() => ({ runId, language }), [runId, language])} />
  `;
}

export function Sheet({ intake, takesFocus }) {
  const prepared = useLoad(() => call("PrepareInterview", { intake }), [intake]);
  const element = useRef();
  useEffect(() => void (takesFocus && element.current.focus()), [prepared.value]);
  // Not a link, since the resume may be a file that only this page holds.
  const save = useAction(async (format) =>
    saveFile((await call("PrepareInterview", { intake, format })).export.file),
  );
  const list = (items) => html`
    <ul>
      ${items.map((item) => html`<li>${item}</li>`)}
    </ul>
  `;
  const part = (name, items, show) =>
    items.length > 0 &&
    html`
      <section>
        <h3>${t(`sheet.${name}`)}</h3>
        ${show(items)}
      </section>
    `;
  const sheetOf = ({ sheet }) => html`
    <div class="split aside-first">
      <article class="sheet prose" lang=${tagOf(sheet.language)}>
        <h2>${sheet.title || t("sheet.title")}</h2>
        <p class="hint">${dotted(sheet.candidate, sheet.company)}</p>
        ${part("introduction", sheet.introduction, (text) => html`<p>${text}</p>`)}
        ${part("questions", sheet.questions, (questions) =>
          questions.map(
            ({ question, material, advice, keyPoints }, at) => html`
              <h4>${at + 1}. ${question}</h4>
              ${material.map(
                ({ text, place }) => html`
                  <blockquote>${text}${" "}<span class="hint">${place}</span></blockquote>
                `,
              )}
              <p>${advice}</p>
              ${keyPoints.length > 0 && list(keyPoints)}
            `,
          ),
        )}
        ${part("lines", sheet.lines, (lines) =>
          lines.map(
            ({ line, questions }) => html`
              <blockquote>${line}</blockquote>
              ${list(questions)}
            `,
          ),
        )}
        ${part("gaps", sheet.gaps, (gaps) =>
          gaps.map(
            ({ question, postingWords, advice }) => html`
              <h4>${question}</h4>
              <p class="hint">${t("sheet.posting", { words: postingWords })}</p>
              <p>${advice}</p>
            `,
          ),
        )}
        ${part("toAsk", sheet.questionsToAsk, list)}
      </article>
      <aside class="stack">
        <div class="actions">
          <${Button} onClick=${() => save.run("EXPORT_FORMAT_PDF")}>${t("common.savePdf")}<//>
          <${Button} onClick=${() => save.run("EXPORT_FORMAT_MARKDOWN")}>
            ${t("common.saveMarkdown")}
          <//>
        </div>
        <${Problem} failure=${save.failure} />
      </aside>
    </div>
  `;
  // While a new sheet is written, the last one may be another person's.
  const shown = prepared.isLoading ? {} : prepared;
  return html`
    <div class="prepared" ref=${element} tabindex="-1">
      <${Loaded} from=${shown} waiting=${t("sheet.writing")}>${sheetOf}<//>
    </div>
  `;
}
