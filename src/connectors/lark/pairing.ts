import { randomBytes } from "node:crypto";

export type Pairing = { code: string; expires_at: number };

const LIFE_MS = 10 * 60_000;

export function newPairing(): Pairing {
  return { code: `LH-${randomBytes(6).toString("hex").toUpperCase()}`, expires_at: Date.now() + LIFE_MS };
}

/** Whatever looks like a code is kept from the agent, also when catching up finds it later. */
export function isPairingCode(text: string): boolean {
  return /^LH-[\dA-F]{12}$/i.test(text);
}

export function matchesPairing(pairing: Pairing | undefined, text: string): boolean {
  return pairing !== undefined && pairing.expires_at > Date.now() && text.toUpperCase() === pairing.code;
}
