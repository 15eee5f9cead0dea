// Outside events, such as Lark messages, on their way to a goal.

export { attach, configure, detach, rebind } from "./connections.ts";
export type { PendingRequest, Requests } from "./context.ts";
export { createHub, type Hub } from "./hub.ts";
export { cancel, resolveDeadLetter } from "./ingress/dead-letters.ts";
export { answerToolsFor, recordDecision } from "./ingress/decision.ts";
export { isOutOfTokens } from "./ingress/session.ts";
export { addApp, appView, checkScopes, listChats, removeApp } from "./lark/apps.ts";
export { acceptMaterial, checkMaterials, materialOf, materialView } from "./materials.ts";
export { postProgress } from "./progress.ts";
export { appOf, connectionOf, eventKeyOf, IN_ORDER, openConnectorStore } from "./store.ts";
export { connectionView, eventViewOf, isBound, receiptOf } from "./views.ts";
