// Extensions and computer use, as tools for a goal's agents.

export { bind, bindingViews, boundWrites, setBinding } from "./bindings.ts";
export { createDrafts, type Drafts } from "./computer/drafts.ts";
export { allow, readDesktop, termsOf } from "./computer/terms.ts";
export { disable, doctor, enable, install, rollBack, uninstall } from "./extensions.ts";
export { createProviders } from "./providers.ts";
export { extensionView, listExtensions } from "./registry.ts";
export { boundTools, type Capabilities, callFromOutside } from "./tools.ts";
