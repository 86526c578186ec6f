// A real OpenID provider on loopback: node provider.js PORT CALLBACK_URL
// Its login form takes any subject, and whichever name and groups that person is to have.

import { createServer } from "node:http";
import Provider from "oidc-provider";

const [port, callback] = process.argv.slice(2);
const people = new Map();
const FORM = `<!doctype html><link rel="icon" href="data:,"><form>
  <label>Subject <input name="subject"></label><label>Name <input name="name"></label>
  <label>Groups <input name="groups"></label><button>Go</button><button name="cancel">Cancel</button></form>`;

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "teamlore", client_secret: "secret", redirect_uris: [callback] }],
  claims: { openid: ["sub"], profile: ["preferred_username", "groups"] },
  features: { devInteractions: { enabled: false } }, // Those pages load fonts from the internet.
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
});

async function resultOf(form) {
  if (form.has("cancel")) return { error: "access_denied" };
  const accountId = form.get("subject");
  people.set(accountId, { preferred_username: form.get("name"), groups: form.get("groups").split(" ") });
  const grant = new provider.Grant({ accountId, clientId: "teamlore" });
  grant.addOIDCScope("openid profile");
  return { login: { accountId }, consent: { grantId: await grant.save() } };
}

createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, provider.issuer);
  if (!pathname.startsWith("/interaction/")) return provider.callback()(request, response);
  if (!searchParams.has("subject")) return response.writeHead(200, { "Content-Type": "text/html" }).end(FORM);
  await provider.interactionFinished(request, response, await resultOf(searchParams));
}).listen(port, "127.0.0.1", () => console.log("listening"));
