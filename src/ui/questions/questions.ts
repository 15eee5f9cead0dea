import { useEffect, useState } from "react";
import { lineOf } from "../../protocol/ids.ts";
import { ASKED_CHARS, type Asked } from "../../protocol/methods/history.ts";
import { api, subscribe } from "../api.ts";
import { attempt } from "../app/toasts.ts";

function joined(earlier: Asked[] = [], later: Asked[] = []): Asked[] {
  const last = lineOf(earlier.at(-1)?.id ?? "m0");
  return [...earlier, ...later.filter(({ id }) => lineOf(id) > last)];
}

/** All that the person has said in a session. The engine reads the whole ledger for it, so it can be put off. */
export function useQuestions(session: string, delayMs = 0): Asked[] | undefined {
  const [questions, setQuestions] = useState<Asked[]>();

  useEffect(() => {
    async function load(): Promise<void> {
      const all = await attempt(api["history/questions"]({ session }));
      setQuestions((heard) => joined(all, heard));
    }

    const timer = setTimeout(load, delayMs);
    const unsubscribe = subscribe((event) => {
      if (event.type === "connection" && event.state === "restored") void load();
      if (event.type === "outdated" && event.session === session) void load();
      if (event.type !== "message" || event.session !== session) return;
      const { message } = event;
      if (message.role !== "user" || message.author !== "person") return;
      const asked = { id: message.id, at: message.at, text: message.content.slice(0, ASKED_CHARS) };
      setQuestions((known) => joined(known, [asked]));
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [session, delayMs]);

  return questions;
}
