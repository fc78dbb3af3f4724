import { createECDH, randomBytes } from "node:crypto";
import type { BrowserContext } from "playwright-core";

/**
 * Stands in for the browser's push service, which only the internet reaches. Every subscription in this profile gets
 * the same `endpoint`, the worst case when users change.
 */
export async function fakePushService(profile: BrowserContext, endpoint: string): Promise<void> {
  const keys = {
    p256dh: createECDH("prime256v1").generateKeys("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  await profile.grantPermissions(["notifications"]);
  await profile.addInitScript(
    (json) => {
      const subscription: any = {
        toJSON: () => json,
        unsubscribe: async () => (localStorage.removeItem("subscribed"), true),
      };
      PushManager.prototype.getSubscription = async () => (localStorage.getItem("subscribed") ? subscription : null);
      PushManager.prototype.subscribe = async (options) => {
        const unpaddedPoint = /^B[\w-]{86}$/;
        if (!options?.userVisibleOnly || !unpaddedPoint.test(String(options.applicationServerKey))) {
          throw new DOMException("bad subscription options", "InvalidAccessError");
        }
        localStorage.setItem("subscribed", "yes");
        return subscription;
      };
      if (location.protocol === "http:") void navigator.serviceWorker.register("/sw.js", { type: "module" });
    },
    { endpoint, expirationTime: null, keys },
  );
}
