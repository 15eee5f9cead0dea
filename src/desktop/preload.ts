import { contextBridge, type IpcRendererEvent, ipcRenderer } from "electron";
import type { ClientEvent } from "../protocol/index.ts";
import { apiOver, EVENT_CHANNEL } from "../protocol/index.ts";

function subscribe(listener: (event: ClientEvent) => void): () => void {
  // Electron's own event leads to `ipcRenderer`, so the page must never see it.
  const relay = (_: IpcRendererEvent, event: ClientEvent): void => listener(event);
  ipcRenderer.on(EVENT_CHANNEL, relay);
  return () => {
    ipcRenderer.off(EVENT_CHANNEL, relay);
  };
}

// Every part of the page subscribes for itself.
ipcRenderer.setMaxListeners(0);
contextBridge.exposeInMainWorld("longhaul", {
  ...apiOver((name, input) => ipcRenderer.invoke(name, input)),
  subscribe,
});
