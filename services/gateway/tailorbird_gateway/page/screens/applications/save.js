// Saving a posting, to tailor for later or only to keep track of.
import { call } from "../../lib/api.js";
import { go, useAction, useForm } from "../../lib/hooks.js";
import { html } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Field, Heading, Submit } from "../../parts/controls.js";
import { isLink } from "../../parts/posting-link.js";
import { PostingInput } from "../../parts/sources.js";
import { Refusal } from "./refusal.js";

const BLANK = { posting: undefined, title: "", company: "" };

export function SavePosting() {
  const [form, update, bind] = useForm("posting", BLANK);
  const save = useAction(async () => {
    const fields = {};
    for (const name of ["title", "company"]) if (form[name].trim()) fields[name] = form[name];
    // A link that could not be fetched is still worth keeping.
    const link = form.posting?.text?.trim() ?? "";
    const posting = isLink(link) ? { link } : form.posting;
    const saved = await call("CreateApplication", { posting, fields });
    update(BLANK);
    go(`applications/${saved.id}`);
  });
  return html`
    <form class="narrow stack" onSubmit=${save.submit}>
      <${Heading} title=${t("applications.save")}>${t("applications.saveLede")}<//>
      <${PostingInput} ...${bind("posting")} isRequired=${!form.title.trim()} />
      <${Field} label=${t("applications.title")} ...${bind("title")} />
      <${Field}
        label=${t("applications.company")}
        hint=${t("applications.namesHint")}
        ...${bind("company")}
      />
      <${Refusal} failure=${save.failure} />
      <div class="actions"><${Submit} isBusy=${save.isBusy}>${t("common.save")}<//></div>
    </form>
  `;
}
