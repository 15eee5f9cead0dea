import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { watchEnvFiles } from "./env-files.ts";

export type Secrets = {
  /** Replaces each known secret by a marker that names it. */
  mask(text: string): string;
  /** Whether the text holds such a marker, so that writing it would destroy the real value. */
  holdsMask(text: string): boolean;
  holdsSecret(text: string): boolean;
  /** Says that files may have changed. They are looked at on the next use. */
  refresh(): void;
  /** Learns the secrets in these files, which a call is about to read. */
  learnFiles(realPaths: string[]): void;
};

const MIN_LENGTH = 8;
const SECRET_NAME =
  /SECRET|TOKEN|PASS|PWD|CREDENTIAL|PRIVATE|KEY(?![A-Z])|KEYS|SALT|AUTH(?![A-Z])|DSN|WEBHOOK|COOKIE$/i;
/** A name such as TOKEN_URL or NEXT_PUBLIC_KEY speaks of a secret without holding one. */
const HARMLESS_NAME = /PUBLIC|PUBLISHABLE|(?<!WEBHOOK)_(URL|URI|ENDPOINT|HOST|PATH|FILE|DIR|NAME|TYPE|HEADER|TTL)$/i;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/;
const MARKER = /\[masked secret: [^\]\s]+\]/g;

export function createSecrets(workspace: string, keys: string[]): Secrets {
  const markers = new Map<string, string>();
  const changedVariables = watchEnvFiles(workspace);
  let pattern: RegExp | undefined;
  let stale = true;

  function learn(name: string, value: string): void {
    if (value.length < MIN_LENGTH || markers.has(value)) return;
    markers.set(value, `[masked secret: ${name}]`);
    pattern = undefined;
  }

  function currentPattern(): RegExp {
    if (stale) {
      stale = false;
      for (const [name, value] of changedVariables()) {
        for (const secret of secretsIn(name, value)) learn(name, secret);
      }
    }
    pattern ??= anyOf([...markers.keys()]);
    return pattern;
  }

  for (const key of keys) learn("API_KEY", key);
  return {
    mask(text) {
      const secrets = currentPattern();
      return markers.size === 0 ? text : text.replace(secrets, (value) => markers.get(value) ?? value);
    },
    holdsMask: (text) => text.search(MARKER) >= 0,
    holdsSecret: (text) => text.search(currentPattern()) >= 0,
    refresh() {
      stale = true;
    },
    learnFiles(realPaths) {
      for (const path of realPaths) {
        for (const line of readFileSync(path, "utf8").split(/\r?\n/)) {
          if (holdsSecrets(path, line)) learn(basename(path), line.trim());
        }
      }
    },
  };
}

/** Whether this text, as all or some of the lines of a secret file, holds a secret. When in doubt, it does. */
export function holdsSecrets(_path: string, text: string): boolean {
  return text.split(/\r?\n/).some((line) => {
    const [, name, value = ""] = /^\s*([^\s=]+)\s*=(.+)/.exec(line) ?? [];
    return name ? isSecretVariable(name, value) : line.trim() !== "";
  });
}

/** Whether a variable's name, or a password in its value, marks it as a secret. */
export function isSecretVariable(name: string, value: string): boolean {
  return secretsIn(name, value).length > 0;
}

/** The secret parts of a variable, in each spelling that a program is likely to print. */
function secretsIn(name: string, value: string): string[] {
  const password = URL_PASSWORD.exec(value)?.[1];
  const secrets = password ? [password] : [];
  if (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) secrets.push(value, ...value.split(/\r?\n/));
  return secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
}

/** Longest first, so that a secret which starts with another is masked whole. */
function anyOf(values: string[]): RegExp {
  const longestFirst = values.sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(escaped.join("|") || "(?!)", "g");
}
