import { send } from "../lib/api.js";
import { useAction } from "../lib/hooks.js";
import { tellOtherTabs } from "../lib/session.js";
import { html, useState } from "../lib/view.js";
import { t } from "../lib/words.js";
import { Field, Heading, Submit } from "../parts/controls.js";
import { Problem } from "../parts/states.js";

export default function SignIn({ standalone }) {
  const [secret, setSecret] = useState("");
  const words = standalone ? "signIn.standalone" : "signIn.hosted";
  const signIn = useAction(async () => {
    await send("session", { method: "POST", body: secret.split("token=").at(-1) });
    if (!standalone) tellOtherTabs();
    location.reload();
  });
  return html`
    <form class="narrow stack" onSubmit=${signIn.submit}>
      <${Heading} title=${t(`${words}.title`)}>${t(`${words}.lede`)}<//>
      <${Field}
        label=${t(`${words}.label`)}
        type="password"
        autocomplete="current-password"
        required
        value=${secret}
        onValue=${setSecret}
      />
      <${Problem} failure=${signIn.failure} />
      <div class="actions"><${Submit} isBusy=${signIn.isBusy}>${t("signIn.submit")}<//></div>
    </form>
  `;
}
