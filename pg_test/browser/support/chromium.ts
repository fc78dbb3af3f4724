import { type BrowserContextOptions, chromium } from "playwright-core";
import { expect } from "vitest";
import { defer, run } from "../../harness/index.ts";

/** Starts the Chromium on the PATH, or the one that CHROMIUM names. Returns what opens a fresh profile in it. */
export async function startChromium() {
  const executablePath = process.env.CHROMIUM ?? (await run("sh", ["-c", "command -v chromium"])).stdout.trim();
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  const browser = await chromium.launch({ executablePath, args });
  defer(() => browser.close());

  /** The tabs of one profile share cookies, locks and connections. An uncaught error in any fails the test. */
  return async function newProfile(options: BrowserContextOptions = {}) {
    const profile = await browser.newContext({ locale: "en-US", ...options });
    const errors: string[] = [];
    profile.on("weberror", (error) => errors.push(String(error.error())));
    defer(async () => {
      await profile.close();
      expect(errors).toEqual([]);
    });
    return profile;
  };
}
