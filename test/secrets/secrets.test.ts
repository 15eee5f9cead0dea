import { join } from "node:path";
import { expect, test } from "vitest";
import { createSecrets, holdsSecrets } from "../../src/policy/secrets/secrets.ts";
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
  ["db.password=%\r\n", "x7(Kq,2L;p<Z9w"],
  ["token=%。", random],
  ["vault_token: %", "hvs.pwVJuGXDbXu4EAMaYWjnIqBx"],
  ["Authorization: Bearer %", `${random}a-z${madeUp("h", 700)}`],
  ["GET /v1/items?access_token=%&page=2", random],
])("a secret that nobody named is masked by its shape: %j", (text, secret) => {
  const masked = secretsOf().mask(text.replace("%", secret));
  expect(masked.replace(/\[masked secret: [\w.]+\]/, "%")).toBe(text);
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

test.each([
  "a",
  "a:",
  "://a:",
  "A1b2",
  "token=a1",
  '"',
  "\\n",
  " ",
  "-----BEGIN PRIVATE KEY-----",
  "pass",
  "pass=",
  "pw ",
  "1",
])("a megabyte of %j takes no longer than a test may, as a result or as a secret file", (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}@`;
  expect(secretsOf(WEAK).mask(text).length).toBeGreaterThan(0);
  expect(holdsSecrets(".env", `${text}\nTOKEN=${text}\nA={${text}\nSECRET=${value}`)).toBe(true);
});

test.each([
  "define('DB_PASSWORD', '%');",
  "define( 'DB_PASSWORD', '%' );",
  '"Default": "Server=x;User Id=sa;Password=%;"',
  '"Default": "Server=x;Uid=sa;Pwd=%"',
  "spring.datasource.password=%",
  "      POSTGRES_PASSWORD: %\r\n",
  "      - MYSQL_ROOT_PASSWORD=%",
  "config/database.yml:7:  password: % # ours",
  "- name: DB_PASSWORD\n  value: %",
  'a.yml:3:- name: DB_PASSWORD\na.yml-4-  value: "%"',
  '{"name":"DB_PASSWORD","value":"%"}',
  '{\\"password\\":\\"%\\",\\"user\\":\\"me\\"}',
  "$config['db']['password'] = '%';",
  "'password' => '%',",
  "'password' => env('DB_PASSWORD', '%'),",
  'const dbPassword: string = "%";',
  'clientSecret := "%"',
  'source.setPassword("%");',
  "<password>%</password>",
  '<db:Password type="plain">\n  %\n</db:Password>',
  "<password><![CDATA[%]]></password>",
  '<Resource username="me" password="%"/>',
  '<add key="SmtpPassword" value="%" />',
  '<property name="hibernate.connection.password">%</property>',
  "<key>ApiToken</key>\n<string>%</string>",
  "ENV DB_PASSWORD %",
  "requirepass %",
  "mysql --password=% -h db",
  "CREATE USER me IDENTIFIED BY '%';",
  "jdbc:mysql://db/app?password=%&ssl=true",
])("a random password in an ordinary file is masked: %j", (text) => {
  const secrets = secretsOf();
  for (const password of ["Gh7kP2mQx9Lw4Rt8Zs1V", "Pq7!rTz29wLm", "Jd82kLq0Zp", "k3x9vq27mz0d", "qZ#wKx-LpRt@v"]) {
    expect(secrets.mask(text.replace("%", password)).replace(/\[masked secret: [\w.]+\]/, "%")).toBe(text);
  }
});

test.each([
  "password = sha256(input2x9);",
  "password: req.body.pw2,",
  "const token = ctx.jwt.v2Str;",
  "password = base64Password",
  "password: $DB_PASSWORD_V2",
  "password: <%= ENV['DB_PW_2'] %>",
  "secretName: tls-cert-2024-v2",
  'secret: "prod/db/v2-2024-07-18"',
  "passwordEncoder: pbkdf2-sha256-v1",
  'token: "--color-gray-100"',
  'fields = ["password", "address_line2"]',
  "password_file: /run/s3/db_pw1",
  "The password 2024-07-18T10:00:00Z expired.",
  'password: "请输入6到20位的登录密码abc"',
  "PWD=/tmp/tmp.x7Kq2LpZ9w",
  'key: "Xk29dnQ0pLz7"',
  "const password = md5PwdHash;",
  "login(password=db_pwd_v2_str, token=oauth2Token1)",
  "def sign(private_key: ed25519.Ed25519PrivateKey, data):",
  'token_range = "%d,%d-%d,%d:" % span',
  'const TOKEN_STRINGS = "[A-Za-z0-9._~+/-]+=*";',
  "cookie-set remember_me token123 --expires=1893456000",
])("code and names beside a word such as password read as they are: %j", (text) => {
  expect(secretsOf().mask(text)).toBe(text);
});

test.each(["SLACK_WEBHOOK", "SLACK_WEBHOOK_URL", "ALERTS_URL", "NOTIFY"])(
  "the key in an address is masked when the environment's %s holds it",
  (name) => {
    const address = "https://hooks.example.com/services/T01/B02/";
    const secrets = secretsOf({}, { [name]: `${address}xYz12AbC34dEf56GhI78jKl9` });
    expect(secrets.mask(`${address}xYz12AbC34dEf56GhI78jKl9`)).toBe(`${address}[masked secret: ${name}]`);
  },
);

test("a webhook's key is masked in an ordinary file, and a commit in an address is not", () => {
  const commit = Buffer.from(madeUp("commit", 20)).toString("hex");
  const secrets = secretsOf({}, { BUILD_URL: `https://ci.corp.net/commit/${commit}` });
  expect(secrets.mask(`${commit}\nwebhook_url: https://corp.net/in/${random}`)).toBe(
    `${commit}\nwebhook_url: https://corp.net/in/[masked secret: webhook_url]`,
  );
});

test.each([
  "gpt-4o-mini-2024-07-18",
  "claude-sonnet-4-20250514",
  "claude-3-5-sonnet-20241022",
  "us.anthropic.claude-3-5-sonnet-20241022-v2:0",
  "Qwen/Qwen3-235B-A22B-FP8",
  "mistralai/Mixtral-8x7B-v0.1",
  "DeepSeek-R1-0528-Q4_K_M",
  "us-gov-west-1-lax-1a",
  "ghcr.io/acme/app:main-3f2b8c1-20240718",
  "12.4.1-cudnn9-ubuntu22.04-x86_64",
  "s3-logs-123456789012-eu-west-1",
  "ec2-54-210-167-204.compute-1.amazonaws.com",
  "https://api.corp.net/models/gpt-4o-mini-2024-07-18/run",
  "2024-07-18T10-30-00Z",
])("%s is no secret under a name that does not say so, and is one under a name that does", (plain) => {
  const settings = { OPENAI_MODEL: plain, TARGET: plain };
  const file = `OPENAI_MODEL=${plain}\nTARGET=${plain}`;
  expect(secretsOf({ ".env": file }, settings).mask(`use("${plain}")`)).toBe(`use("${plain}")`);
  expect(holdsSecrets(".env", file)).toBe(false);
  expect(secretsOf({ ".env": `DB_PASSWORD=${plain}` }).holdsSecret(plain)).toBe(!plain.includes("://"));
});

test.each([
  `acme-live-eu-west-1-2024-${random}`,
  "3f2b8c1e-9d4a-4e7b-a1c5-0b6d2f8e7a93",
  "QK7X-M2PD-9WZT-4HBN",
  "x7Kq-2LpZ9w_Rt4mB8",
])("the key %s is masked under any name in .env, though it has separators", (key) => {
  expect(secretsOf({ ".env": `ACME=${key}` }).mask(key)).toBe("[masked secret: ACME]");
});

test("at least 97 in 100 random passwords of 12 characters are masked", () => {
  const secrets = secretsOf();
  const passwords = Array.from({ length: 1000 }, (_, index) => madeUp(`password ${index}`, 12));
  for (const spelled of [passwords, passwords.map((password) => password.replace(/^(.{5})./, "$1!"))]) {
    expect(spelled.filter((password) => secrets.mask(`password: ${password}`).includes(password)).length).toBeLessThan(
      31,
    );
  }
});
