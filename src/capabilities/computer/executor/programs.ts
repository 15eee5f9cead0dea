import { execFile } from "node:child_process";
import { promisify } from "node:util";

const ANSWER_MS = 10_000;

export async function output(program: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { windowsHide: true, timeout: ANSWER_MS })).stdout;
}

/** A method of a service on the session bus, whose path and interface are named after it. */
export function ask(service: string, method: string, path = `/${service.replaceAll(".", "/")}`): Promise<string> {
  return output("dbus-send", ["--session", "--print-reply", `--dest=${service}`, path, `${service}.${method}`]);
}
