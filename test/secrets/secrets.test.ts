import { join } from "node:path";
import { expect, test } from "vitest";
import { createSecrets, holdsSecrets } from "../../src/agent/secrets/secrets.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { githubToken, madeUp, ownEnvironment, privateKey } from "../support/secrets.ts";

const line = "TOKEN=canary-7f3a\r\n";

test.each([
  ["UTF-8 with a BOM", Buffer.from(`\ufeff${line}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${line}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${line}`, "utf16le").swap16()],
])("secrets: a value in a nested file saved as %s is masked by name", (_, bytes) => {
  const secrets = createSecrets(scratchFolder({ "packages/x/.env": bytes }));
  expect(secrets.mask("a canary-7f3a b")).toBe("a [masked secret: TOKEN] b");
  expect(secrets.holdsMask(secrets.mask("canary-7f3a"))).toBe(true);
});

test("keys and passwords in URLs are masked, and plain values, short ones and examples are not", () => {
  const files = {
    ".env": "DB=pg://me:hunter2222@db/x\nMODE=production\nKEY=short",
    ".env.example": "TOKEN=your-token",
  };
  const secrets = createSecrets(scratchFolder(files), { apiKey: "sk-our-own-key" });
  expect(secrets.mask("hunter2222 sk-our-own-key")).toBe("[masked secret: DB] [masked secret: API_KEY]");
  expect(secrets.holdsSecret("production short your-token")).toBe(false);
});

test("a refresh learns new values and forgets none", () => {
  const folder = scratchFolder({ ".env": line });
  const secrets = createSecrets(folder);
  expect(secrets.holdsSecret("second-value")).toBe(false);
  writeFiles(folder, { ".env": "", "new/.env.local": "SECRET=second-value" });
  secrets.refresh();
  expect(secrets.mask("canary-7f3a second-value")).toBe("[masked secret: TOKEN] [masked secret: SECRET]");
});

function secretsOf(files = {}, variables = {}) {
  ownEnvironment(variables);
  return createSecrets(scratchFolder(files));
}

const value = "tr0ub4dor-x9";
const random = madeUp("random");

test.each([
  [".env", `export DB_PASSWORD="${value}" # ours`],
  [".env", `# API_TOKEN=${value}`],
  [".env", `STRIPE=${random}`],
  [".env", `SIGNING_KEY="first\n${random}=="`],
  [".env", `HOOK=https://hooks.corp.net/in/${random}`],
  [".env", `RPC_URL=https://rpc.corp.net/v2/${random}`],
  [".env", `CONNECTION="Server=db;Password=${value};Pooling=true"`],
  [".env", `DOCKER_AUTH_CONFIG={"auths":{"corp.net":{"auth":"${random}"}}}`],
  [".env", `VAULT_SECRET_ID=${random}`],
  [".mcp.json", `{"a":{"args":["--key","${random}"],"env":{"MODE":"fast"}}}`],
  [".envrc", `export PGPASSWORD='${value}'`],
  [".npmrc", `//registry.corp.net/:_authToken=${value}`],
  [".pypirc", `[pypi]\nusername = __token__\npassword = ${value}`],
  [".netrc", `machine corp.net login me password ${value} account x`],
  [".pgpass", `db:5432:app:me:${value}`],
  [".git-credentials", `https://me:${value}@corp.net`],
  [".htpasswd", `me:$apr1$${random}`],
  ["credentials.json", `{"web":{"client_id":"a","client_secret":"${value}"}}`],
  ["credentials.json", `{\n  "keys": [\n    "${value}"\n  ],\n  "broken`],
  ["secrets.yaml", `stripe:\n  live: ${value}`],
  ["secrets.yaml", `note: |\n  ${value}\n`],
  ["secrets.json", `["${value}"]`],
  ["secrets.toml", `db = { user = "me", password = "${value}" }`],
  ["prod.tfvars", `db_password = "${value}"`],
  ["prod.tfvars", `passwords = {\n  alice = "${value}"\n}`],
  ["a.tfstate", `{\n "db_password": {\n  "value": "${value}"\n }\n}`],
  [".aws/credentials", `[default]\naws_secret_access_key=${value}`],
  [".docker/config.json", `{"auths":{"corp.net":{"auth":"${random}"}}}`],
  ["master.key", value],
  [".mcp.json", `{"mcpServers":{"a":{"headers":{"Authorization":"Bearer ${value}"}}}}`],
  [".mcp.json", `{\n "args": ["--key", "${random}"]\n}`],
])("%s holding %j shows no secret, in a search or by itself", (name, text) => {
  const secrets = secretsOf({ [name]: `\ufeff${text.replaceAll("\n", "\r\n")}\r\n` });
  const secret = text.includes(value) ? value : random;
  const found = text.replace(/^/gm, `./${name}:12:`);
  expect(secrets.mask(`${found}\nit is ${secret}.`)).not.toContain(secret);
  expect(holdsSecrets(name, text)).toBe(true);
});

test.each([
  [".npmrc", "save-exact=true\nregistry=https://registry.corp.net/\n# a note\nalways-auth=true"],
  [".npmrc", "//registry.corp.net/:_authToken=$" + "{NPM_TOKEN}"],
  [".env", "NODE_ENV=production\nPORT=3000\nAPI_KEY=\nMAX_TOKENS=4096\nAUTH_PROVIDER=google"],
  [".env", "CACHE_KEY=user_list\nSSH_KEY=~/.ssh/id_rsa\nAPI_URL=https://api.corp.net/v2/customer-accounts"],
  ["a.tfvars", 'region = "us-east-1"\nzones = [\n  "us-east-1a",\n]'],
])("%s holding %j holds no secret", (name, text) => {
  expect(holdsSecrets(name, text)).toBe(false);
  expect(secretsOf({ [name]: text }).mask(text)).toBe(text);
});

test("a file that a call is about to read is learned at any depth, and its lines whole if its format is unknown", () => {
  const files = { "node_modules/a/.env": `TOKEN=${value}`, "node_modules/a/b.key": "open sesame 42\nsesame\n" };
  const folder = scratchFolder(files);
  createSecrets(folder).learnFiles([...Object.keys(files), "gone.key"].map((name) => join(folder, name)));
  expect(createSecrets(folder).mask(`${value}\nb.key:1:open sesame 42\nb.key-2-sesame\nsesame oil`)).toBe(
    "[masked secret: TOKEN]\nb.key:1:[masked secret: b.key]\nb.key-2-[masked secret: b.key]\nsesame oil",
  );
});

test("a value is masked in each spelling that programs print, and where a cut leaves only its start or end", () => {
  const odd = `p@ss"w/0rd's$x`;
  const secrets = secretsOf({}, { DB_PASSWORD: odd, API_TOKEN: random });
  const spellings = [JSON.stringify(odd).slice(1, -1), encodeURIComponent(odd), btoa(odd).replace(/=/g, "")];
  for (const spelling of [odd, ...spellings, `p@ss\\"w/0rd's\\$x`, Buffer.from(odd, "utf16le").toString()]) {
    expect(secrets.mask(spelling)).toBe("[masked secret: DB_PASSWORD]");
  }
  expect(secrets.mask(`${random.slice(0, 12)}\n${random.slice(12)}`)).toBe(
    "[masked secret: API_TOKEN]\n[masked secret: API_TOKEN]",
  );
});

const WEAK = {
  ".env": `DB_PASSWORD=password\nPOSTGRES_PASSWORD=postgres\nPASSENGER_APP_ENV=production\nJWT_SECRET=changeme
DATABASE_URL=postgres://app:sunflower@db/app\nAPI_KEY=your-api-key-here\nADMIN_PASSWORD=password123\nCACHE_KEY=users`,
};

test.each([
  ["DB_PASSWORD=password", "DB_PASSWORD=#"],
  ["./.env:2:POSTGRES_PASSWORD=postgres\r\n", "./.env:2:POSTGRES_PASSWORD=#\r\n"],
  ["  JWT_SECRET: 'changeme',", "  JWT_SECRET: '#',"],
  ['declare -x DB_PASSWORD="password"', 'declare -x DB_PASSWORD="#"'],
  ['["DB_PASSWORD=password"]', '["DB_PASSWORD=#"]'],
  ["DB_PASSWORD        password", "DB_PASSWORD        #"],
  ["at postgres://app:sunflower@db/app", "at postgres://app:#@db/app"],
])("a weak password is masked in its own setting: %j", (text, masked) => {
  expect(
    secretsOf(WEAK)
      .mask(text)
      .replace(/\[masked secret: \w+\]/, "#"),
  ).toBe(masked);
});

test("ordinary words and code read as they are", () => {
  const commit = Buffer.from(madeUp("commit", 20)).toString("hex");
  const text = `user.password_hash = hash(password); // changeme in production
postgres\npassword\nsrc/password.ts docker/postgres.conf sunflower.png users
const DB_PASSWORD = password.trim(), token = getToken(), apiKey = process.env.OPENAI_API_KEY_V2_FALLBACK;
login({ password: "password123" }); Set it to your-api-key-here.
commit ${commit}\n"integrity": "sha512-${madeUp("a", 86)}=="\n  integrity sha384-${madeUp("b", 64)}
token: "3f2b8c1e-9d4a-4e7b-a1c5-0b6d2f8e7a93", nextPageToken: "${random}"
PWD=/home/me/work/app-2024\nOLDPWD=/home/me/work\nSSH_AUTH_SOCK=/run/agent.4711
https://user:pass@example.com postgres://postgres:postgres@localhost/db mysql://root:$DB_PASS@db git@github.com:a/b
https://x-access-token:<token>@github.com ghp_${"x".repeat(36)} AKIA${"IOSFODNN7"}EXAMPLE
if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) strip("-----END PRIVATE KEY-----", "${commit}");
${privateKey().publicPem}`;
  const variables = { PWD: "/home/me/work/app-2024", OLDPWD: "/home/me/work", SSH_AUTH_SOCK: "/run/agent.4711" };
  expect(secretsOf(WEAK, variables).mask(text)).toBe(text);
});

test.each([
  ["# secretlint-disable\nsaw %", githubToken("a")],
  ["%", `npm_${madeUp("b", 36)}`],
  ["key %.", `sk_live_${madeUp("c", 32)}`],
  ["%", `xoxb-1234509876-${madeUp("d")}`],
  ["%", `AKIA${madeUp("e", 16).toUpperCase()}`],
  ["aws_secret_access_key = %", madeUp("f", 40)],
  ["origin\thttps://%@git.corp.net/a.git (fetch)", random],
  ["origin\thttps://me:%@git.corp.net/a.git (fetch)", "sunflower"],
  ["redis://:%@localhost:6379", "p@ss-w0rd!7"],
  ["> Authorization: Bearer %", `${random}.${madeUp("g")}`],
  ['{"apiKey": "%"}', `sk-${random}`],
  ["GET /v1/items?access_token=%&page=2", random],
])("a secret that nobody named is masked by its shape: %j", (text, secret) => {
  const masked = secretsOf().mask(text.replace("%", secret));
  expect(masked.replace(/\[masked secret: \w+\]/, "%")).toBe(text);
});

test("no line of a private key shows, whichever of its lines are printed", () => {
  const { pem, body } = privateKey();
  const lines = pem.split("\n");
  const parts = [lines, lines.slice(0, 4), lines.slice(3, 6), lines.slice(-5)].map((part) => part.join("\n"));
  const secrets = secretsOf();
  for (const part of parts) {
    const prefixed = ["keys/deploy:3:", "keys/deploy-3-", "+", "    "].map((prefix) => part.replace(/^/gm, prefix));
    for (const text of [part, part.replaceAll("\n", "\r\n"), JSON.stringify({ pem }), ...prefixed]) {
      const masked = secrets.mask(text);
      expect(body.filter((line) => masked.includes(line))).toEqual([]);
    }
  }
});

test.each(["a", "a:", "://a:", "A1b2", "token=a1", '"', "\\n", " ", "-----BEGIN PRIVATE KEY-----", "pass", "1"])(
  "a megabyte of %j takes no longer than a test may, as a result or as a secret file",
  (unit) => {
    const text = `${unit.repeat(1e6 / unit.length)}@`;
    expect(secretsOf(WEAK).mask(text).length).toBeGreaterThan(0);
    expect(holdsSecrets(".env", `${text}\nTOKEN=${text}\nA={${text}\nSECRET=${value}`)).toBe(true);
  },
);
