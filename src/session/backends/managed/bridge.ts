// Shared by Longhaul and by the code that it loads into a runtime, so it imports nothing.

/**
 * The only provider and model that a runtime knows of. The proxy puts the profile's model in their place,
 * so no name that a person chose is ever matched, fuzzily or not, against a runtime's catalogue.
 */
export const PROVIDER = "longhaul";
export const MODEL = "profile";

/** Stands in for a tool that the model made up, so that this call too comes back to Longhaul. */
export const UNKNOWN_TOOL = "unknown_tool";

/** Longhaul validates the arguments, and shows the model each tool's real schema. */
export const ANY_ARGUMENTS = { type: "object", properties: {} };

export const SETUP_VARIABLE = "LONGHAUL_BRIDGE";
export const TOKEN_VARIABLE = "LONGHAUL_PROXY_TOKEN";

export type BridgeSetup = {
  url: string;
  tools: string[];
  workspace: string;
  sessionId: string;
  resume: boolean;
  window: number;
};

export function proxyToken(): string {
  return process.env[TOKEN_VARIABLE] ?? "";
}

export function readSetup(): BridgeSetup {
  return JSON.parse(process.env[SETUP_VARIABLE] ?? "");
}

/** Waits while Longhaul gates and runs the call. */
export async function resultOf({ url }: BridgeSetup, callId: string, signal?: AbortSignal): Promise<string> {
  const headers = { authorization: `Bearer ${proxyToken()}` };
  const response = await fetch(`${url}/result`, { method: "POST", headers, body: JSON.stringify({ callId }), signal });
  return response.json();
}
