import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { routeTo } from "../../src/policy/network/allowlist.ts";
import { configuredRegistries } from "../../src/policy/network/registries.ts";
import { describeIssues } from "../../src/protocol/issues.ts";
import { networkSchema } from "../../src/protocol/network.ts";
import { scratchFolder } from "../support/folder.ts";

afterEach(() => vi.unstubAllEnvs());

test("hosts are read as people write them", () => {
  const written = [" Docs.Example.test ", "https://docs.example.test/", "*.a.test.", "bücher.test:08443", "[0::1]:80"];
  expect(networkSchema.parse(written)).toEqual([
    "docs.example.test",
    "*.a.test",
    "xn--bcher-kva.test:8443",
    "[::1]:80",
  ]);
  expect(["on", "open", "off", []].map((value) => networkSchema.parse(value))).toEqual(["open", "open", "off", []]);
});

test.each([
  ...["", "*", "a.*.test", "a.test/path", "a b", "ann@a.test", "a.test:0", "a.test:70000", "*.1.2.3.4"].map((host) => [
    host,
    "1: A host is written as",
  ]),
  ["localhost", "port by port"],
  ["127.1", "127.0.0.1:5432"],
])("%j is no host", (host, why) => {
  expect(describeIssues(networkSchema.safeParse(["a.test", host]).error)).toContain(why);
});

// Only judged: nothing connects to these.
test.each([
  ["https://a.test", "192.0.2.1", undefined],
  ["http://A.test.:8080", "192.0.2.1", undefined],
  ["https://x.y.b.test", "192.0.2.1", undefined],
  ["https://c.test:8443", "127.0.0.1", undefined],
  ["https://b.test", "192.0.2.1", "b.test"],
  ["https://notb.test", "192.0.2.1", "notb.test"],
  ["https://sub.a.test", "192.0.2.1", "sub.a.test"],
  ["https://c.test", "192.0.2.1", "c.test"],
  ["https://a.test", "127.0.0.2", "a.test:443"],
  ["https://a.test", "::ffff:127.0.0.1", "a.test:443"],
  ["https://a.test", "0.0.0.0", "a.test:443"],
  ["http://a.test", "fe80::2", "a.test:80"],
  ["http://localhost", "", "localhost:80"],
])("%s at %s asks for %s", async (url, address, asked) => {
  const refused = [];
  const allowlist = { hosts: ["a.test", "*.b.test", "c.test:8443"], onRefused: (host) => refused.push(host) };
  const route = routeTo(new URL(url), allowlist, async () => [{ address, family: address.includes(":") ? 6 : 4 }]);
  expect([
    await route.then(
      () => "reached",
      ({ code }) => code,
    ),
    refused,
  ]).toEqual(asked ? ["refused", [asked]] : ["reached", []]);
});

test("a wildcard in an address is not put to the person", async () => {
  const onRefused = vi.fn();
  await expect(routeTo(new URL("https://*.test"), { hosts: [], onRefused })).rejects.toThrow("not the name of a host");
  expect(onRefused).not.toHaveBeenCalled();
});

test("the registries come from each package manager's settings, and nothing else there does", async () => {
  const user = scratchFolder({
    ".npmrc": Buffer.from(
      `\ufeffregistry = https://npm.test/ ; https://no.test\r\n@a:registry=https://\${SCOPED}/\r\n#registry=https://no.test\r\nproxy=http://no.test`,
      "utf16le",
    ),
    ".yarnrc": 'registry "https://yarn1.test"',
    ".yarnrc.yml": "httpProxy: http://no.test\nnpmScopes:\n  a:\n    npmRegistryServer: https://yarn4.test",
    ".config/pip/pip.conf":
      "[global]\r\nindex-url = https://ann:pw@pip.test/simple\r\nextra-index-url =\r\n  http://pip2.test:3141\r\n  https://pip3.test\r\nproxy = http://no.test",
    ".config/uv/uv.toml": '[[index]]\nurl = "https://uv.test"\npublish-url = "https://no.test"',
    ".config/go/env": "GOPROXY=https://go.test|https://go2.test,direct",
    ".cargo/config.toml": '[source.mirror]\nregistry = "sparse+https://cargo.test/"',
    ".m2/settings.xml":
      "<!-- <mirror><url>http://no.test</url></mirror> --><mirror>\n<url>https://maven.test</url></mirror>",
    ".bunfig.toml": "not [toml",
  });
  const workspace = scratchFolder({
    "pyproject.toml": '[project.urls]\nhome = "https://no.test"\n[[tool.poetry.source]]\nurl = "https://poetry.test"',
    "requirements.txt": "--extra-index-url https://torch.test/whl\nleft @ https://no.test/left.whl",
    "pom.xml":
      "<url>http://no.test</url><distributionManagement><repository><url>http://no.test</url></repository></distributionManagement>",
    "build.gradle": "repositories {\n  maven {\n    url 'https://gradle.test'\n  }\n}",
  });
  const places = { XDG_CONFIG_HOME: join(user, ".config"), CARGO_HOME: "", HOME: user, USERPROFILE: user };
  const variables = { SCOPED: "scoped.test", UV_DEFAULT_INDEX: "https://env.test", HOMEPAGE: "https://no.test" };
  for (const [name, value] of Object.entries({ ...places, ...variables })) vi.stubEnv(name, value);
  const found = async (folder) =>
    (await configuredRegistries(folder))
      .filter((host) => host.includes(".test"))
      .map((host) => host.replace(".test:443", ""));

  const own = "cargo env go go2 maven npm pip pip2.test:3141 pip3 scoped uv yarn1 yarn4".split(" ");
  expect(await found()).toEqual(own);
  expect(await found(workspace)).toEqual([...own, "gradle", "poetry", "torch"].sort());
});
