import { once } from "node:events";

/** Starts with the options that the parent sends, and answers with what `start` returns. */
export async function serveParent<Options>(start: (options: Options) => Promise<unknown>): Promise<void> {
  const [options] = await once(process, "message");
  process.send?.((await start(options)) ?? "ready");
}
