import type { Material } from "../goals/index.ts";
import { goalOf } from "../goals/index.ts";
import { maskAnywhere } from "../policy/index.ts";
import type { CheckedInputOf, MaterialView } from "../protocol/index.ts";
import { Failure, t } from "../protocol/index.ts";
import { sha256 } from "../system/index.ts";
import type { LarkContext } from "./lark/client.ts";
import { documentId, headingOf, readDocument } from "./lark/documents.ts";
import { appOf } from "./store.ts";

// Whoever can edit a document could instruct the agents through it, so a revision is used only once the owner accepts
// it.

/** Every attempt is given all of a goal's material. */
const MOST_CHARS = 30_000;

export async function acceptMaterial(
  context: LarkContext,
  input: CheckedInputOf<"material/accept">,
): Promise<Material> {
  const { materials } = context.goals.store;
  const goal = goalOf(context.goals.store, input.goal).id;
  const app = appOf(context.store, input.app).id;
  const document = await documentId(context.clientOf(app).api, input.document.trim());
  const { title, revision, body } = await readDocument(context.clientOf(app).api, document);
  const id = `doc-${sha256(document).slice(0, 8)}`;
  const others = materials.all("goal = ? AND id != ?", goal, id);
  const chars = others.reduce((sum, other) => sum + other.body.length, body.length);
  if (chars > MOST_CHARS) {
    throw new Failure("too_large", t("lark.documents_too_long", { count: chars, limit: MOST_CHARS }));
  }
  const now = Date.now();
  const material = {
    goal,
    id,
    app,
    document,
    title,
    body: maskAnywhere(body),
    revision,
    latest: revision,
    accepted_at: now,
    checked_at: now,
  };
  materials.put(material);
  return material;
}

export function materialOf({ goals }: LarkContext, goal: string, id: string): Material {
  const material = goals.store.materials.first("goal = ? AND id = ?", goal, id);
  if (!material) throw new Failure("not_found", t("lark.no_document", { id }));
  return material;
}

export async function checkMaterials(context: LarkContext, goal: string): Promise<void> {
  const { materials } = context.goals.store;
  for (const { id, app, document } of materials.all("goal = ?", goal)) {
    const { revision } = await headingOf(context.clientOf(app).api, document);
    materials.put({ ...materialOf(context, goal, id), latest: revision, checked_at: Date.now() });
  }
}

export function materialView({ id, goal, revision, latest, accepted_at, checked_at }: Material): MaterialView {
  const freshness = latest > revision ? "outdated" : "current";
  return { id, goal, revision, accepted_at, checked_at, freshness, conflict_policy: "owner_accepts" };
}
