export type Article = { title: string; markdown: string };

/** A page's main content, with links resolved against `url`. It blocks while it works, so callers bound `html`. */
export async function htmlToMarkdown(html: string, url: string): Promise<Article> {
  const [{ Defuddle }, { parseHTML }] = await Promise.all([import("defuddle/node"), import("linkedom")]);
  // Browsers supply these tags where a page leaves them out, and linkedom does not.
  const whole = /<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`;
  // With `useAsync`, Defuddle would send the address to other services.
  const { title, content } = await Defuddle(parseHTML(whole).document, url, { markdown: true, useAsync: false });
  return { title, markdown: content };
}
