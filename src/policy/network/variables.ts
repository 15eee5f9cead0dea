/** What a command finds here is its own loopback, which needs no proxy. */
const DIRECT = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];

const PROXY_VARIABLES = [
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"],
  // These outrank a proxy in the program's own settings file, which is out of reach from here.
  ...["npm_config_proxy", "npm_config_https_proxy", "NPM_CONFIG_PROXY", "NPM_CONFIG_HTTPS_PROXY"],
  ...["YARN_HTTP_PROXY", "YARN_HTTPS_PROXY", "PIP_PROXY", "CARGO_HTTP_PROXY"],
];
const DIRECT_VARIABLES = ["NO_PROXY", "no_proxy", "npm_config_noproxy", "NPM_CONFIG_NOPROXY"];

/** The variables that send programs to the proxy on `port`. They replace the person's own, password and all. */
export function proxyVariables(port: number, inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const url = `http://127.0.0.1:${port}`;
  const java = [
    ...["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`),
    "-Daether.connector.http.useSystemProperties=true",
  ].join(" ");
  const gitSettings = Number(inherited.GIT_CONFIG_COUNT) || 0;
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, url])),
    ...Object.fromEntries(DIRECT_VARIABLES.map((name) => [name, DIRECT.join(",")])),
    // For the `fetch` of a recent Node.
    NODE_USE_ENV_PROXY: "1",
    MAVEN_OPTS: `${inherited.MAVEN_OPTS ?? ""} ${java}`.trim(),
    GRADLE_OPTS: `${inherited.GRADLE_OPTS ?? ""} ${java}`.trim(),
    GIT_CONFIG_COUNT: `${gitSettings + 1}`,
    [`GIT_CONFIG_KEY_${gitSettings}`]: "http.proxy",
    [`GIT_CONFIG_VALUE_${gitSettings}`]: url,
  };
}
