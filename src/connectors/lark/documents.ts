import { Failure, t } from "../../protocol/index.ts";
import type { Api } from "./api.ts";

type Heading = { revision: number; title: string };

const READS = 3;

/** The document's id, from that id or from a link. The link itself is never fetched. */
export async function documentId(api: Api, given: string): Promise<string> {
  if (/^\w+$/.test(given)) return given;
  const [, kind, token = ""] = /^https?:\/\/[^/]+\/(docx|wiki)\/(\w+)/.exec(given) ?? [];
  if (kind === "docx") return token;
  if (kind === "wiki") {
    type Data = { node: { obj_token: string; obj_type: string } };
    const { node } = await api.get<Data>("wiki/v2/spaces/get_node", { token });
    if (node.obj_type === "docx") return node.obj_token;
  }
  throw new Failure("bad_input", t("lark.not_a_document"));
}

export async function headingOf(api: Api, id: string): Promise<Heading> {
  const { document } = await api.get<{ document: { revision_id: number; title: string } }>(`docx/v1/documents/${id}`);
  return { revision: document.revision_id, title: document.title };
}

/** The body comes without its revision, so that is read on both sides of it. */
export async function readDocument(api: Api, id: string): Promise<Heading & { body: string }> {
  let before = await headingOf(api, id);
  for (let read = 0; read < READS; read++) {
    const { content } = await api.get<{ content: string }>(`docx/v1/documents/${id}/raw_content`);
    const after = await headingOf(api, id);
    if (after.revision === before.revision) return { ...after, body: content };
    before = after;
  }
  throw new Failure("unavailable", t("lark.document_busy"));
}
