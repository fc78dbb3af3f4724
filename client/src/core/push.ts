import { type Gateway, refused } from "./gateway.js";
import { Resource, type Session } from "./resource.js";

/** `unavailable`: the browser has no push, the page no service worker, or the database no `web_push` provider. */
export type PushState = "unavailable" | "denied" | "off" | "on";

/** Whether this browser gets the recipient's pushes. */
export class Push extends Resource<PushState> {
  readonly #gateway: Gateway;

  constructor(session: Session, gateway: Gateway) {
    super(session, "unavailable", async () => {
      const worker = await serviceWorker();
      if (!worker || !(await serverKey(gateway))) return "unavailable";
      if (Notification.permission === "denied") return "denied";
      return (await worker.pushManager.getSubscription()) ? "on" : "off";
    });
    this.#gateway = gateway;
  }

  enable(): Promise<void> {
    return this.optimistically(() => "on", subscribe(this.#gateway));
  }

  disable(): Promise<void> {
    return this.optimistically(() => "off", unsubscribe(this.#gateway));
  }

  /** Keeps the device from being pruned, and ends a subscription left by a user who never signed out. */
  async renew(): Promise<void> {
    const subscription = await (await serviceWorker())?.pushManager.getSubscription();
    if (!subscription || !(await serverKey(this.#gateway))) return;
    if (!(await claim(this.#gateway, subscription))) this.refresh();
  }
}

/** Ends this browser's subscription, and takes down the pushes that it still shows. */
export async function unsubscribe(gateway: Gateway): Promise<void> {
  const worker = await serviceWorker();
  const subscription = await worker?.pushManager.getSubscription();
  if (!worker || !subscription) return;
  for (const notification of await worker.getNotifications()) notification.close();
  const endings = [subscription.unsubscribe(), gateway.request("DELETE", "devices", device(subscription))];
  await Promise.allSettled(endings);
  // Either one stops the pushes, and the second needs a session that may be over.
  await Promise.any(endings);
}

async function subscribe(gateway: Gateway): Promise<void> {
  // First, as browsers ask only while the user's click is fresh.
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("the browser does not allow notifications");
  const [worker, key] = await Promise.all([serviceWorker(), serverKey(gateway)]);
  if (!worker) throw new Error("push needs a service worker: register one that calls handlePush");
  if (!key) throw new Error("push needs a provider: add one of type web_push with notify.set_provider");

  // One that exists may be another user's, or made with another key.
  await unsubscribe(gateway);
  const subscription = await worker.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  try {
    await gateway.request("POST", "devices", device(subscription));
  } catch (error) {
    await subscription.unsubscribe();
    throw error;
  }
}

/** Registers the subscription again. If it is somebody else's, ends it and returns false. */
async function claim(gateway: Gateway, subscription: PushSubscription): Promise<boolean> {
  try {
    await gateway.request("POST", "devices", device(subscription));
    return true;
  } catch (error) {
    if (!refused(error, 409)) throw error;
    await subscription.unsubscribe();
    return false;
  }
}

function device(subscription: PushSubscription) {
  return { type: "web_push", subscription };
}

async function serviceWorker(): Promise<ServiceWorkerRegistration | undefined> {
  if (!("PushManager" in globalThis && "serviceWorker" in navigator)) return undefined;
  // `ready` alone never settles on a page that has none.
  return (await navigator.serviceWorker.getRegistration()) && navigator.serviceWorker.ready;
}

async function serverKey(gateway: Gateway): Promise<string | undefined> {
  try {
    return (await gateway.request<{ key: string }>("GET", "push-key")).key;
  } catch (error) {
    if (refused(error, 404)) return undefined;
    throw error;
  }
}
