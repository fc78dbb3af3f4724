import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { describe, expect, test } from "vitest";
import { type Row, startCluster, startSink, until } from "../harness/index.ts";
import { Caller, serve, setUp } from "./gateway.ts";

const { db, gateway, publish } = await setUp(await startCluster());
await publish("ann", "everywhere");
await publish("ann", "acme shop", { tenant: "acme", app: "shop" });
await publish("ann", "acme blog", { tenant: "acme", app: "blog" });

const SECRET = "k7Qm2vX9pL4zR8tW1nB6yH3cF5jD0sAe";
const CHECKED = ["--jwt-audience", "inbox", "--jwt-issuer", "acme"];
const now = () => Math.floor(Date.now() / 1000);
const claims = (more: Row = {}) => ({ sub: "ann", aud: "inbox", iss: "acme", exp: now() + 600, ...more });
const sign = (more?: Row, secret = SECRET, header = {}) =>
  new SignJWT(claims(more)).setProtectedHeader({ alg: "HS256", ...header }).sign(Buffer.from(secret));
const status = async (url: string, token: string) => (await new Caller(url, token).get("/v1/counts")).status;

describe("notify.token", () => {
  test("works as a bearer or a cookie", async () => {
    const { token } = await gateway.as("ann");
    for (const headers of [{ authorization: `bearer ${token}` }, { cookie: `a=b; easy_ping_token=${token}; c=d` }]) {
      expect((await gateway.anonymous.get("/v1/counts", headers)).body.unread).toBe(1);
    }
  });

  test("is refused when altered, expired or from another database", async () => {
    const token = (await gateway.as("ann")).token!;
    const altered = token.slice(0, 10) + (token[10] === "A" ? "B" : "A") + token.slice(11);
    const foreign = await (await db.cluster.database()).call("token", { recipient: "ann", ttl: "1 hour" });
    for (const bad of [altered, foreign, "ep_"]) expect(await status(gateway.url, bad)).toBe(401);

    const brief = await gateway.as("ann", { ttl: "2 seconds" });
    const stream = await brief.stream();
    await until(() => stream.end);
    expect(stream.end).toBe("finished");
    await until(async () => (await brief.get("/v1/counts")).status === 401, { timeout: 1000 });
  });

  test("is all that a gateway with no JWT settings accepts", async () => {
    expect(await status(gateway.url, await sign())).toBe(401);
  });
});

describe("a JWT signed with a secret", async () => {
  const { url, as } = await serve(db, { args: CHECKED, env: { EASY_PING_JWT_SECRET: SECRET } });

  test("names the recipient, tenant and app, beside notify.token", async () => {
    expect(await new Caller(url, await sign()).titles()).toEqual(["everywhere"]);
    const shopper = new Caller(url, await sign({ tenant: "acme", app: "shop", aud: ["other", "inbox"] }));
    expect(await shopper.titles()).toEqual(["acme shop", "everywhere"]);
    expect(await (await as("ann")).titles()).toEqual(["everywhere"]);
  });

  test.each([
    { aud: "other" },
    { aud: undefined },
    { iss: "other" },
    { iss: undefined },
    { exp: now() - 1 },
    { exp: undefined },
    { nbf: now() + 3600 },
    { sub: undefined },
    { sub: "" },
    { tenant: ["acme"] },
  ])("is refused with %o", async (change) => {
    expect(await status(url, await sign(change))).toBe(401);
  });

  test("is refused with another secret, or no signature", async () => {
    expect(await status(url, await sign({}, `${SECRET}x`))).toBe(401);
    expect(await status(url, new UnsecuredJWT(claims()).encode())).toBe(401);
  });

  test("ends its stream when it expires, however far off that is", async () => {
    const lasting = await new Caller(url, await sign({ exp: 9e15 })).stream();
    const brief = await new Caller(url, await sign({ exp: now() + 2 })).stream();
    expect(await until(() => brief.end)).toBe("finished");
    expect(lasting.end).toBeUndefined();
  });
});

describe("a JWT signed with a published key", () => {
  async function key(alg: string, kid: string) {
    const { publicKey, privateKey } = await generateKeyPair(alg);
    const token = await new SignJWT(claims()).setProtectedHeader({ alg, kid }).sign(privateKey);
    return { jwk: { ...(await exportJWK(publicKey)), kid }, token };
  }

  async function issuer(keys: Row[]) {
    const source = await startSink(() => ({ body: { keys } }));
    return { source, ...(await serve(db, { args: ["--jwks-url", `${source.url}/jwks`, ...CHECKED] })) };
  }

  test("may use RSA, ECDSA or EdDSA, and the keys are fetched once", async () => {
    const keys = await Promise.all(["RS256", "PS256", "ES256", "EdDSA"].map((alg) => key(alg, alg)));
    const { url, source } = await issuer([{ kty: "new-fangled" }, ...keys.map(({ jwk }) => jwk)]);
    await source.received();
    for (const { token } of keys) expect(await status(url, token)).toBe(200);
    expect(source.requests).toHaveLength(1);
  });

  test("follows a rotation at once, while unknown key ids share a fetch", async () => {
    const [old, fresh, stranger] = [await key("ES256", "1"), await key("ES256", "2"), await key("ES256", "3")];
    const keys = [old.jwk];
    const { url, source } = await issuer(keys);
    expect(await status(url, old.token)).toBe(200);
    keys[0] = fresh.jwk;
    expect(await status(url, fresh.token)).toBe(200);

    const fetches = source.requests.length;
    const refused = await Promise.all([old, ...Array(30).fill(stranger)].map(({ token }) => status(url, token)));
    expect(new Set(refused)).toEqual(new Set([401]));
    expect(source.requests.length - fetches).toBeLessThan(5);
  });

  test("is refused if it is forged, or keyed by something public", async () => {
    const [real, forged] = [await key("RS256", "1"), await key("RS256", "1")];
    const { url } = await issuer([real.jwk, { kty: "oct", kid: "2", k: Buffer.from(SECRET).toString("base64url") }]);
    expect(await status(url, forged.token)).toBe(401);
    expect(await status(url, await sign({}, real.jwk.n, { kid: "1" }))).toBe(401);
    expect(await status(url, await sign({}, SECRET, { kid: "2" }))).toBe(401);
  });

  test("gives 503 while the source is broken, unless its key is known", async () => {
    const [known, unknown] = [await key("ES256", "1"), await key("ES256", "2")];
    const { url, source } = await issuer([known.jwk]);
    expect(await status(url, known.token)).toBe(200);
    for (const reply of [500, { body: "<html>" }, { status: 302, headers: { location: `${source.url}/moved` } }]) {
      source.reply = () => reply;
      expect(await status(url, unknown.token)).toBe(503);
      expect(await status(url, known.token)).toBe(200);
    }
    expect(source.requests.map((request) => request.path)).not.toContain("/moved");
    source.reply = () => ({ body: { keys: [unknown.jwk] } });
    expect(await status(url, unknown.token)).toBe(200);
  });
});
