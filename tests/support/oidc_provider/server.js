// oidc-provider on loopback. A test sets it up by POST /setup. Its own pages load fonts from the
// internet, so these take their place.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { createMemoryAdapter } from "oidc-provider/lib/adapters/memory_adapter.js";

const realNow = Date.now;
// One for all providers, so that sessions and grants outlast a change of keys.
const adapter = createMemoryAdapter(0);
let setup, provider, handle, key;
let grants = [];

function newKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return { ...privateKey.export({ format: "jwk" }), kid: randomUUID() };
}

function configure(issuer) {
  const client = (id) => ({
    client_id: id,
    redirect_uris: setup.redirects,
    grant_types: ["authorization_code", "refresh_token"],
    ...(setup.secret ? { client_secret: setup.secret } : { token_endpoint_auth_method: "none" }),
  });
  provider = new Provider(issuer, {
    adapter,
    clients: setup.clients.map(client),
    jwks: { keys: [key] },
    cookies: { keys: ["for tests"] },
    clockTolerance: 0,
    pkce: { required: () => true },
    claims: { openid: ["sub"], profile: ["name", "org"], groups: ["groups"] },
    conformIdTokenClaims: !setup.fat_id_token,
    issueRefreshToken: () => setup.refresh_tokens,
    rotateRefreshToken: true,
    ttl: { IdToken: setup.id_seconds, AccessToken: setup.access_seconds, Grant: 86400, Session: 86400, RefreshToken: 86400 },
    findAccount: (_, sub) => setup.people[sub] && { accountId: sub, claims: () => ({ sub, ...setup.people[sub] }) },
    extraTokenClaims: (_, token) => setup.people[token.accountId],
    renderError: (context, out) => void (context.body = out),
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: (_, resource) => ({ scope: "", audience: resource.replace("urn:", ""), accessTokenFormat: "jwt" }),
      },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `<html>${form}<button form="op.logoutForm" name="logout" value="yes">Leave the company account</button>`;
        },
        postLogoutSuccessSource: (context) => void (context.body = "<html><h1>You have left</h1>"),
      },
    },
  });
  provider.on("grant.success", (context) => grants.push(context.oidc.params.grant_type));
  provider.on("grant.revoked", () => grants.push("revoked"));
  handle = provider.callback();
}

async function logIn(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("content-type", "text/html");
    return response.end('<form method="post"><label>Who <input name="sub"></label><button>Log in</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("sub");
  if (!setup.people[accountId]) {
    return provider.interactionFinished(request, response, { error: "access_denied", error_description: "Not one of ours" });
  }
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const server = createServer(async (request, response) => {
  if (request.url === "/setup") {
    setup = await json(request);
    Date.now = () => realNow() + setup.ahead * 1000;
    if (!key || setup.new_key) key = newKey();
    configure(issuer());
    response.end(JSON.stringify(grants));
    grants = [];
  } else if (setup.is_down) {
    response.writeHead(503).end();
  } else if (request.url.startsWith("/interaction/")) {
    await logIn(request, response);
  } else {
    await handle(request, response);
  }
});
// By another name than the console's, so that a browser takes it for another site.
const issuer = () => `http://localhost:${server.address().port}`;
server.listen(0, "127.0.0.1", () => console.log(issuer()));
