import { call, downloadAddress } from "../lib/api.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { Problem } from "./states.js";

/** A link to a file. A browser says little when one fails, so a call checks the connection first. */
export function Download({ method, request, kind = "button", children }) {
  const href = downloadAddress(method, request);
  const download = useAction(async () => {
    await call("DescribeSetup", { callerOnly: true });
    clickLink(href, "");
  });
  return html`
    <a class=${kind} href=${href} download onClick=${download.submit}>${children}</a>
    <${Problem} failure=${download.failure} />
  `;
}

/** A File of the API has its content in base64. */
export const bytesOf = ({ content }) => Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0));

export function saveFile(file) {
  const href = URL.createObjectURL(new Blob([bytesOf(file)]));
  clickLink(href, file.name);
  URL.revokeObjectURL(href);
}

const clickLink = (href, download) =>
  Object.assign(document.createElement("a"), { href, download }).click();
