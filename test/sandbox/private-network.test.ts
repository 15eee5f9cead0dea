import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { join, resolve } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { configuredRegistries } from "../../src/policy/network/registries.ts";
import { shellTools } from "../../src/session/tools/shell.ts";
import { openShell } from "../shell/support.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";
import { answers, serveLocally, startSite } from "../support/web.ts";

/** The DNS. Names that end in `.here.test` lead to this machine, and only the person's proxy knows the others. */
const lookedUp = vi.hoisted(() => []);
vi.mock("node:dns/promises", () => ({
  async lookup(name) {
    lookedUp.push(name);
    if (name.endsWith(".here.test")) return [{ address: "127.0.0.1", family: 4 }];
    throw new Error(`getaddrinfo ENOTFOUND ${name}`);
  },
}));

const PEM = resolve("test/model/self-signed.pem");
let user = "";

beforeEach(() => {
  user = scratchFolder({ ".gitconfig": "[user]\nname = A\nemail = a@example.com\n" });
  for (const name of Object.keys(process.env)) {
    if (/proxy|registry|^(npm_config|pip|uv|xdg|cargo)_|^LONGHAUL_SANDBOX$/i.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv("HOME", user);
  lookedUp.length = 0;
});
afterEach(() => vi.unstubAllEnvs());

/** A shell that is held to `hosts`. */
function openLane(hosts, files = {}) {
  const { shell, context, ...rest } = openShell({ files });
  const refused = [];
  async function run(command, options = {}, listed = hosts) {
    const allowlist = { hosts: listed, onRefused: (host) => refused.push(host) };
    const [tool] = shellTools(shell, { offline: true, allowlist });
    return (await tool.run(tool.input.parse({ command, ...options }), context)).text;
  }
  return { ...rest, shell, run, refused };
}

/** The person's own proxy, behind which every name is `port`. */
async function startUpstream(port) {
  const seen = [];
  const note = ({ method, url, headers }) =>
    seen.push(`${method} ${url} ${atob(headers["proxy-authorization"].slice(6))}`);
  const server = createServer((request, response) => response.end(`by proxy ${note(request)}`));
  server.on("connect", (request, socket) => {
    note(request);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const target = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    socket
      .on("error", () => target.destroy())
      .pipe(target)
      .pipe(socket);
  });
  const address = `127.0.0.1:${await serveLocally(server)}`;
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, `http://ann:open-sesame@${address}`);
  return { seen, address };
}

test("a listed host is reached, and another is refused by name without being looked up", async () => {
  const [listed, other] = [await startSite({ "/": "hello" }), await startSite({ "/": "secret" })];
  const { run, refused } = openLane([`docs.here.test:${listed.port}`]);
  expect(await run(`curl -sS docs.here.test:${listed.port}`)).toBe("hello");
  const fetches = `import urllib.request as u; print(u.urlopen('http://docs.here.test:${listed.port}').read().decode())`;
  expect(await run(`python3 -c "${fetches}"`)).toBe("hello\n");

  expect(await run(`curl -fsS other.here.test:${other.port}`)).toMatch(/403.*lacks other\.here\.test:\d+\./s);
  expect(await run(`curl -sS https://other.here.test:${other.port}`)).toMatch(/403.*the user will be asked/s);
  expect(new Set(refused)).toEqual(new Set([`other.here.test:${other.port}`]));
  expect([other.asked, new Set(lookedUp)]).toEqual([[], new Set(["docs.here.test"])]);
});

test("an unlisted port of this machine is out of reach, directly, by the proxy and by a listed name", async () => {
  const [site, { port, asked }] = [await startSite({ "/": "hello" }), await startSite({ "/": "secret" })];
  const { run, refused } = openLane(["docs.here.test", "*.here.test", `localhost:${site.port}`]);
  expect(await run(`curl -sS 127.0.0.1:${port}`)).toContain("Exit code 7");
  for (const host of [
    "localhost",
    "127.0.0.1",
    "127.1",
    "0.0.0.0",
    "[::ffff:127.0.0.1]",
    "docs.here.test",
    "a.here.test",
  ]) {
    for (const tunnel of ["", "--proxytunnel"]) {
      expect(await run(`curl -fsS --noproxy '' ${tunnel} 'http://${host}:${port}'`), host).toContain("403");
    }
  }
  expect(asked).toEqual([]);
  expect(refused).toEqual(expect.arrayContaining([`localhost:${port}`, `docs.here.test:${port}`]));
  expect(await run(`curl -sS docs.here.test:${site.port}`)).toBe("hello");
  expect(await run(`curl -sS -H 'Host: else.test' docs.here.test:${site.port}`)).toContain("names another host");
});

test("a listed loopback port carries any protocol, and closes when it leaves the list", async () => {
  const server = createTcpServer({ allowHalfOpen: true }, (socket) => {
    let heard = "";
    socket.on("data", (chunk) => (heard += chunk)).on("end", () => socket.end(`${heard.length} bytes`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const client = `import socket; s = socket.create_connection(('localhost', ${port})); s.sendall(b'x' * 3000000); s.shutdown(1); print(s.recv(99).decode())`;
  const { run } = openLane([]);
  expect(await run(`python3 -c "${client}"`)).toContain("Error");
  expect(await run(`python3 -c "${client}"`, {}, [`localhost:${port}`, `127.0.0.1:${port}`])).toBe("3000000 bytes\n");
  expect(await run(`python3 -c "${client}"`)).toContain("Error");
});

test("a lane's server is there for its next command, and two lanes and this machine use the same port", async () => {
  const { port, url } = await startSite({ "/who": "machine" });
  const lanes = ["one", "two"].map((who) => openLane([], { who }));
  for (const { run } of lanes) await run(`python3 -m http.server ${port} --bind 127.0.0.1`, { background: true });
  const ask = `curl -s --retry 20 --retry-delay 1 --retry-connrefused localhost:${port}/who`;
  expect(await Promise.all(lanes.map(({ run }) => run(ask)))).toEqual(["one", "two"]);
  expect(await (await fetch(`${url}/who`)).text()).toBe("machine");
});

test("commands keep their own user and no privileges, and closing the shell frees the network", async () => {
  const namespaces = () =>
    readdirSync("/proc/self/fd")
      .map((file) => `/proc/self/fd/${file}`)
      .filter((path) => existsSync(path) && /^(net|user):/.test(readlinkSync(path)));
  const { run, shell } = openLane([]);
  expect(await run("id -u; grep CapEff /proc/self/status; ls -l /proc/$$/fd | grep -c 'net:\\|user:'; true")).toMatch(
    new RegExp(`^${process.getuid()}\nCapEff:\\s+0+\n0\n$`),
  );
  expect(namespaces()).toHaveLength(2);
  await shell.close();
  expect(namespaces()).toEqual([]);
});

test("the person's proxy carries what is listed, and commands see neither it nor its password", async () => {
  const pem = readFileSync(PEM);
  const secure = await serveLocally(createSecureServer({ key: pem, cert: pem }, answers("over TLS")));
  const upstream = await startUpstream(secure);
  const { run, refused } = openLane(["model.test"], { "ca.pem": pem });
  expect(await run("curl -sS --cacert ca.pem https://model.test/")).toBe("over TLS");
  expect(await run("curl -sS http://model.test/a?b")).toBe("by proxy 2");
  expect(await run("curl -sS https://else.test/")).toContain("403");
  expect(await run(`curl -sS --proxy ${upstream.address} http://else.test/`)).toContain("Exit code 7");
  expect(await run("env")).not.toContain("open-sesame");
  expect(upstream.seen).toEqual([
    "CONNECT model.test:443 ann:open-sesame",
    "GET http://model.test/a?b ann:open-sesame",
  ]);
  expect(refused).toEqual(["else.test"]);
});

test("npm installs from the person's registry, whatever proxy its own settings name", async () => {
  const source = scratchFolder({
    "package/package.json": '{"name":"left","version":"1.0.0"}',
    "package/index.js": "console.log('left')",
  });
  const pages = { "/left.tgz": answers(execFileSync("tar", ["cz", "package"], { cwd: source })) };
  const registry = `http://npm.here.test:${(await startSite(pages)).port}`;
  const versions = { "1.0.0": { name: "left", version: "1.0.0", dist: { tarball: `${registry}/left.tgz` } } };
  pages["/left"] = answers(JSON.stringify({ name: "left", "dist-tags": { latest: "1.0.0" }, versions }));
  const settings = `registry=${registry}/\nproxy=${(await startSite({})).url}\naudit=false\nupdate-notifier=false\n`;
  writeFiles(user, { ".npmrc": settings });

  const hosts = (await configuredRegistries()).filter((host) => host.includes(".here.test"));
  const { run } = openLane(hosts, { "package.json": "{}" });
  expect(await run("npm install --silent left && node -e \"require('left')\"")).toBe("left\n");
});

test("pip installs from an index on this machine", async () => {
  const files = {
    "right.py": "print('right')",
    "right-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: right\nVersion: 1.0\n",
    "right-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "right-1.0.dist-info/RECORD": "",
  };
  const wheel = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  const name = "right-1.0-py3-none-any.whl";
  const index = await startSite({ "/simple/right/": `<a href="/${name}">${name}</a>`, [`/${name}`]: answers(wheel) });
  writeFiles(user, {
    ".config/pip/pip.conf": `[global]\nindex-url = ${index.url}/simple\ndisable-pip-version-check = true\n`,
  });

  const hosts = (await configuredRegistries()).filter((host) => host === index.host);
  // A version manager's shim would go on to write to its own folder.
  const python = "$(python3 -c 'import sys; print(sys.executable)')";
  const install = `${python} -m pip install -q --target . right && python3 -c 'import right'`;
  expect(await openLane(hosts).run(install)).toMatch(/^right$/m);
});

test("git clones from a listed host, and not from another", async () => {
  const origin = scratchFolder({ "a.txt": "cloned" });
  execFileSync("bash", ["-c", "git init -q && git add . && git commit -qm a && git update-server-info"], {
    cwd: origin,
  });
  const port = await serveLocally(
    createServer((request, response) => {
      const path = join(origin, ".git", new URL(request.url, "http://site").pathname);
      response.writeHead(existsSync(path) ? 200 : 404).end(existsSync(path) ? readFileSync(path) : "");
    }),
  );
  const { run, refused } = openLane([`git.here.test:${port}`]);
  expect(await run(`git clone -q http://git.here.test:${port}/ a && cat a/a.txt`)).toBe("cloned");
  expect(await run(`git clone -q http://hub.here.test:${port}/ b`)).toContain("403");
  expect(refused).toEqual([`hub.here.test:${port}`]);
});
