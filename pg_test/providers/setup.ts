import { type Fake, makeCertificate } from "../fakes/index.ts";
import { type Cluster, type Database, type Row, startCluster, until } from "../harness/index.ts";

const CHANNELS: Record<string, string> = {
  smtp: "email",
  resend: "email",
  web_push: "push",
  fcm: "push",
  apns: "push",
  twilio: "sms",
};

/** A cluster, and a certificate that it trusts. */
export async function startTrustingCluster(env: NodeJS.ProcessEnv = {}) {
  const certificate = await makeCertificate();
  return { certificate, cluster: await startCluster({}, { SSL_CERT_FILE: certificate.file, ...env }) };
}

/** A database whose kind `note` goes through one provider, called `main`. */
export class App {
  private people = 0;
  readonly db: Database;
  private readonly service: Pick<Fake, "type" | "config"> & { subscribe?: () => Row };

  constructor(db: Database, service: Pick<Fake, "type" | "config"> & { subscribe?: () => Row }) {
    this.db = db;
    this.service = service;
  }

  get channel(): string {
    return CHANNELS[this.service.type] ?? this.service.type;
  }

  async setProvider(config: Row = {}): Promise<void> {
    const { type, config: base } = this.service;
    await this.db.call("set_provider", { name: "main", type, config: { ...base, ...config } });
  }

  /** Gives a recipient every kind of address, and returns the one by which this service knows them. */
  async enrol(recipient: string): Promise<string> {
    const n = 1000 + this.people++;
    const [email, phone, slack] = [`${recipient}@example.com`, `+1415555${n}`, `U0000${n}`];
    await this.db.call("set_recipient", { recipient, email, phone, addresses: { slack } });
    const subscription = this.service.subscribe?.();
    if (subscription) await this.db.call("add_device", { recipient, type: this.service.type, subscription });
    return subscription?.endpoint ?? subscription?.token ?? { email, sms: phone, slack }[this.channel] ?? recipient;
  }

  publish(recipient: string, data: Row = {}, more: Row = {}): Promise<string> {
    const defaults = { title: "Dana replied", body: "Agreed", url: "https://acme.test/c/7" };
    return this.db.call("publish", { recipient, kind: "note", data: { ...defaults, ...data }, ...more });
  }

  /** Waits until a notification's delivery meets an SQL condition, and returns it with the seconds it must wait. */
  delivery(id: string, condition = "status not in ('pending', 'sending')"): Promise<Row> {
    const sql = `select *, extract(epoch from next_attempt_at - updated_at)::float as wait
                 from notify.deliveries where notification_id = $1 and ${condition}`;
    return until(async () => (await this.db.rows(sql, [id]))[0], { what: condition });
  }

  /** Waits until an attempt has failed and the delivery is queued again. */
  setback(id: string): Promise<Row> {
    return this.delivery(id, "status = 'pending' and last_error is not null");
  }

  /** Moves the clock past any backoff or pause that one failure causes. */
  async later(minutes = 10): Promise<void> {
    await this.db.setClock(new Date(Date.now() + minutes * 60_000));
  }
}

export async function startApp(cluster: Cluster, service: ConstructorParameters<typeof App>[1], config: Row = {}) {
  const app = new App(await cluster.database(), service);
  await app.setProvider(config);
  const template = { title: "{{ title }}", body: "{{ body }}", url: "{{ url }}" };
  await app.db.call("define_kind", { kind: "note", channels: [app.channel], ...template });
  return app;
}
