import { useEffect, useState } from "react";
import type { Asked } from "../../protocol/methods/history.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";

/** All that the person has said in a session. It loads after the session has opened, so as not to delay it. */
export function useQuestions(feed: Feed): Asked[] | undefined {
  const asked = useStore(feed.store, (state) => state.asked);
  const [questions, setQuestions] = useState<Asked[]>();
  useEffect(() => {
    if (asked > 0) void attempt(api["history/questions"]({ session: feed.session }).then(setQuestions));
  }, [feed, asked]);
  return questions;
}
