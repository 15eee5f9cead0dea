import { type ModelApi, type Profile, profileSchema } from "../../protocol/index.ts";
import { presetAt } from "./presets.ts";

/** The API that an address speaks best, or that its path names. */
function apiAt({ baseUrl, model }: Profile): ModelApi {
  const path = new URL(baseUrl).pathname.replace(/\/+$/, "");
  if (/\/(messages|anthropic(\/v1)?)$/.test(path)) return "anthropic";
  if (path.endsWith("/responses")) return "responses";
  const preset = presetAt(baseUrl);
  // Azure also hosts other makers' models, which may speak only Chat Completions.
  if (preset?.id === "azure" && !/^(gpt|o\d)/i.test(model)) return "chat";
  return preset?.api ?? "chat";
}

/**
 * A profile that names no API gets its address's. Its options may then have been written for Chat Completions, so those
 * that the other APIs refuse become the profile's own fields.
 */
export function withApi<Given extends Profile>(profile: Given): Given & { api: ModelApi } {
  const api = profile.api ?? apiAt(profile);
  if (profile.api || api === "chat" || !profile.options) return { ...profile, api };
  const { max_tokens, max_completion_tokens, reasoning_effort, stream_options: _, ...options } = profile.options;
  const { maxOutput, effort } = profileSchema.shape;
  return {
    ...profile,
    api,
    options,
    maxOutput: profile.maxOutput ?? maxOutput.safeParse(max_completion_tokens ?? max_tokens).data,
    effort: profile.effort ?? effort.safeParse(reasoning_effort).data,
  };
}
