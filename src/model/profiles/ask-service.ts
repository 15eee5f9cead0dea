import * as z from "zod";
import { type Model, reportOf, routeOf, type StatedFacts } from "../../protocol/index.ts";
import { askFor, ifValid, listModels, tokens } from "./listing.ts";
import { mayBeLocal } from "./presets.ts";

const ANSWER_MS = 4000;
const LOADING_MS = 120_000;

/** Calls one of a local server's own routes. Gives nothing unless the answer has that shape. */
type Ask = <Answer>(
  path: string,
  schema: z.ZodType<Answer>,
  input?: object,
  ms?: number,
) => Promise<Answer | undefined>;

/** What the service says of the model, which may be nothing. Undefined if it could not answer just now. */
export async function askService(model: Model, stop?: AbortSignal): Promise<StatedFacts | undefined> {
  const within = (ms: number): AbortSignal => AbortSignal.any([AbortSignal.timeout(ms), ...(stop ? [stop] : [])]);
  const listed = await listModels(model, within(ANSWER_MS)).then(
    (models) => models.get(model.model) ?? models.get(`${model.model}:latest`) ?? {},
    (error): StatedFacts | undefined => (reportOf(error).code === "provider" ? {} : undefined),
  );
  if (!listed || !mayBeLocal(model.baseUrl) || (listed.window && !listed.local)) return listed;

  const ask: Ask = async (path, schema, input, ms = ANSWER_MS) => {
    const url = new URL(model.baseUrl);
    url.pathname = new URL(routeOf(model.baseUrl).replace(/(\/v1)?$/, path)).pathname;
    const answer = await askFor(url, model, within(ms), input).catch(() => undefined);
    return answer?.status === 200 ? schema.safeParse(answer.body).data : undefined;
  };
  const answers = await Promise.all([askOllama, askLmStudio, askLlamaCpp].map((each) => each(ask, model.model)));
  const own = answers.find(Boolean);
  return own ? { window: own.window ?? listed.window, images: own.images, local: true } : listed;
}

const ollamaRunning = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const ollamaShown = z.object({ parameters: ifValid(z.string()), capabilities: ifValid(z.array(z.string())) });

/** The window that a model was trained for says nothing: only a loaded one shows the window that Ollama gave it. */
async function askOllama(ask: Ask, model: string): Promise<StatedFacts | undefined> {
  if (!(await ask("/api/ps", ollamaRunning))) return undefined;
  // With no prompt, this loads the model just as the first request would.
  await ask("/api/generate", z.unknown(), { model, stream: false }, LOADING_MS);
  const [running, shown] = await Promise.all([ask("/api/ps", ollamaRunning), ask("/api/show", ollamaShown, { model })]);
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const loaded = running?.models.find(({ name }) => names.includes(name.toLowerCase()));
  const configured = Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? "")?.[1]) || undefined;
  return { window: loaded?.context_length ?? configured, images: shown?.capabilities?.includes("vision") };
}

const lmStudioModels = z.object({
  data: z.array(
    z.object({ id: z.string(), type: ifValid(z.string()), state: z.string(), loaded_context_length: tokens }),
  ),
});

async function askLmStudio(ask: Ask, model: string): Promise<StatedFacts | undefined> {
  const found = (await ask("/api/v0/models", lmStudioModels))?.data.find(({ id }) => id === model);
  return found && { window: found.loaded_context_length, images: found.type ? found.type === "vlm" : undefined };
}

const llamaCppProperties = z.object({
  default_generation_settings: z.object({ n_ctx: tokens }),
  modalities: ifValid(z.object({ vision: z.boolean() })),
});

async function askLlamaCpp(ask: Ask): Promise<StatedFacts | undefined> {
  const found = await ask("/props", llamaCppProperties);
  return found && { window: found.default_generation_settings.n_ctx, images: found.modalities?.vision };
}
