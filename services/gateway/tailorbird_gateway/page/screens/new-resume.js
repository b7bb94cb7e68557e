// A first resume, from a few questions. A run gets it as JSON Resume, so nothing in it is guessed.
import { call } from "../lib/api.js";
import { go, useAction, useForm, useRequestId } from "../lib/hooks.js";
import { explainDate } from "../lib/resume.js";
import { html, useEffect, useRef, useState } from "../lib/view.js";
import { t } from "../lib/words.js";
import { Button, Check, Field, Heading, Submit, TextBox } from "../parts/controls.js";
import { bytesOf, saveFile } from "../parts/download.js";
import { PostingInput, WhereTextGoes } from "../parts/sources.js";
import { Notices, Problem } from "../parts/states.js";

const STEPS = ["person", "work", "education", "skills", "posting"];
const BLANK = { step: 0, person: {}, work: [{}], education: [{}], skills: "", job: undefined };
const DATE = { placeholder: "2021-06" };
const FIELDS = {
  person: {
    name: { required: true, autocomplete: "name" },
    email: { type: "email", autocomplete: "email" },
    phone: { type: "tel", autocomplete: "tel" },
    city: {},
  },
  work: { position: {}, employer: {}, start: DATE, end: DATE },
  education: { institution: {}, studyType: {}, area: {}, start: DATE, end: DATE },
};

export default function NewResume() {
  const [form, update, bind] = useForm("new-resume", BLANK);
  const name = STEPS[form.step];
  const heading = useRef();
  useEffect(() => heading.current.focus(), [form.step]);
  const requestId = useRequestId([form]);
  const next = useAction(async () => {
    // Making it at each step finds a mistyped date while that is still on the screen.
    const made = await compose(form, "JSON");
    if (name !== "posting") return update({ step: form.step + 1 });
    const file = new File([bytesOf(made.file)], `${t("newResume.fileName")}.json`);
    const run = await call("CreateRun", { resume: { file }, job: form.job, requestId });
    // The answers stay in this tab, in case the posting cannot be read.
    update({ job: undefined });
    go(`runs/${run.id}/reading`);
  });
  function back() {
    next.reset();
    update({ step: form.step - 1 });
  }
  const Step = { person: Fields, skills: Skills, posting: PostingInput }[name] ?? Entries;
  const key = name === "posting" ? "job" : name;
  return html`
    <form class="stack narrow new-resume" onSubmit=${next.submit}>
      <${Heading} title=${t("newResume.title")}>${t("newResume.lede")}<//>
      <p class="label">${t("newResume.step", { number: form.step + 1, count: STEPS.length })}</p>
      <h2 ref=${heading} tabindex="-1">${t(`newResume.steps.${name}`)}</h2>
      <${Step} key=${name} kind=${name} ...${bind(key)} />
      <${Problem} failure=${next.failure} />
      <div class="actions">
        ${form.step > 0 &&
        html`<${Button} onClick=${back}>${t("newResume.back")}<//>`}
        <${Submit} isBusy=${next.isBusy}>
          ${t(name === "posting" ? "newResume.submit" : "newResume.next")}
        <//>
      </div>
      ${name === "posting" && html`<${WithoutPosting} form=${form} /><${WhereTextGoes} />`}
    </form>
  `;
}

function WithoutPosting({ form }) {
  const [notices, setNotices] = useState([]);
  const download = useAction(async (format) => {
    const made = await compose(form, format);
    saveFile(made.file);
    setNotices(made.notices);
  });
  const button = (format) => html`
    <${Button} onClick=${() => download.run(format)}>${t(`newResume.download.${format}`)}<//>
  `;
  return html`
    <section class="card stack tight" aria-busy=${download.isBusy || null}>
      <p>${t("newResume.noPosting")}</p>
      <div class="actions">${["PDF", "DOCX"].map(button)}</div>
      <${Problem} failure=${download.failure} />
      <${Notices} notices=${notices} />
    </section>
  `;
}

function Fields({ kind, value, onValue }) {
  const field = ([name, more]) => html`
    <${Field}
      label=${t(`newResume.fields.${name}`)}
      value=${value[name] ?? ""}
      disabled=${name === "end" && value.ongoing}
      onValue=${(text) => onValue({ ...value, [name]: text })}
      ...${more}
    />
  `;
  return html`<div class="fields">${Object.entries(FIELDS[kind]).map(field)}</div>`;
}

function Entries({ kind, value, onValue }) {
  function entry(one, place) {
    const set = (changed) => onValue(value.with(place, changed));
    return html`
      <div class="card stack tight">
        <${Fields} kind=${kind} value=${one} onValue=${set} />
        <${Check} checked=${Boolean(one.ongoing)} onValue=${(ongoing) => set({ ...one, ongoing })}>
          ${t(`newResume.ongoing.${kind}`)}
        <//>
        ${kind === "work" &&
        html`<${Lines} name="did" value=${one.did ?? ""} onValue=${(did) => set({ ...one, did })} />`}
      </div>
    `;
  }
  return html`
    <p class="hint">${t("newResume.optional")}</p>
    ${value.map(entry)}
    <div class="actions">
      <${Button} kind="link" onClick=${() => onValue([...value, {}])}>
        ${t(`newResume.another.${kind}`)}
      <//>
    </div>
  `;
}

const Skills = ({ value, onValue }) => html`
  <${Lines} name="skills" value=${value} onValue=${onValue} />
`;

const Lines = ({ name, ...rest }) => html`
  <p class="hint">${t(`newResume.${name}`)}</p>
  <${TextBox}
    class="medium"
    label=${t(`newResume.${name}`)}
    placeholder=${t(`newResume.${name}Example`)}
    ...${rest}
  />
`;

/** The file that the answers up to this step make. */
async function compose({ step, person, work, education, skills }, format) {
  const entry = (one) => ({
    organization: one.employer ?? one.institution,
    role: one.position,
    degree: one.studyType,
    major: one.area,
    start: one.start,
    end: one.ongoing ? "present" : one.end,
    lines: one.did?.split("\n"),
  });
  const entries = (name, all) => (step < STEPS.indexOf(name) ? [] : all.map(entry));
  const { city: location, ...contact } = person;
  const answers = {
    ...contact,
    location,
    jobs: entries("work", work),
    schools: entries("education", education),
    skills: skills.split("\n"),
  };
  const options = { format: `EXPORT_FORMAT_${format}` };
  return call("ComposeResume", { answers, options }).catch((failure) => {
    throw explainDate(failure);
  });
}
