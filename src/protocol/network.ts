import * as z from "zod";
import { saying } from "./issues.ts";
import { t } from "./text.ts";

const NAME = /^([a-z\d_-]{1,63}\.)*[a-z\d_-]{1,63}$|^\[[a-f\d:]+\]$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const PARTS = /^(?:https?:\/\/)?(\*\.)?(\[[^\]]+\]|[^\s:/\\?#@]+?)\.?(?::(\d{1,5}))?\/?$/i;

/** One spelling for each `name`, `*.name` or `name:port`. Undefined if the text is none of those. */
export function parseHost(text: string): string | undefined {
  const [, wildcard = "", given = "", port] = PARTS.exec(text.trim()) ?? [];
  const name = URL.canParse(`http://${given}`) ? new URL(`http://${given}`).hostname : "";
  if (!NAME.test(name) || name.length > 253 || (wildcard && /^\[|^[\d.]+$/.test(name))) return undefined;
  if (port === undefined) return wildcard + name;
  return Number(port) > 0 && Number(port) < 65_536 ? `${wildcard}${name}:${Number(port)}` : undefined;
}

const host = z.string().transform((text, context) => {
  const parsed = parseHost(text);
  if (parsed && !LOOPBACK.test(parsed)) return parsed;
  const { error, params } = saying(parsed ? t("input.host_port", { host: parsed }) : t("input.host"));
  context.addIssue({ code: "custom", message: error, params });
  return z.NEVER;
});

/**
 * What a goal's commands, checks and tools reach: everything, nothing, or the package registries and the listed hosts.
 * The model's own service is always reached. `on` is another word for `open`.
 */
export const networkSchema = z
  .union([z.enum(["on", "open", "off"]), z.array(z.string()).max(500)], 'Use "on", "off" or a list of hosts')
  // The hosts are parsed apart, because a union would not say which of them is wrong.
  .transform((value, context) => {
    if (!Array.isArray(value)) return value === "off" ? "off" : "open";
    const { data, error } = z.array(host).safeParse(value);
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
    return [...new Set(data)];
  });

export type Network = z.infer<typeof networkSchema>;
