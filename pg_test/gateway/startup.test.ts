import { chmodSync, chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST, run, startCluster, temporaryDirectory, unprivileged } from "../harness/index.ts";
import { built } from "../harness/system.ts";
import { manual, serve } from "./gateway.ts";

const cluster = await startCluster();
const db = await cluster.database();
const role = await db.role("gateway");

/** What the gateway says as it refuses to start. */
async function refusal(url: string, ...args: string[]): Promise<string> {
  const flags = ["--database-url", url, ...(args.includes("--listen") ? [] : ["--listen", `${HOST}:0`]), ...args];
  const failure = await run(built("easy-ping-gateway"), flags, { timeout: 20_000 }).catch((error) => error);
  expect(failure.code).toBeGreaterThan(0);
  return failure.stderr;
}

test("--help shows no secret, and the manual has each of its flags", async () => {
  const env = { EASY_PING_JWT_SECRET: "hunter2", EASY_PING_DATABASE_URL: "postgres://a:hunter2@db" };
  const { stdout } = await run(built("easy-ping-gateway"), ["--help"], { env });
  expect(stdout).not.toContain("hunter2");
  const flags = stdout.match(/(?<=^ {6})--[a-z-]+/gm);
  expect(flags).toContain("--database-url");
  expect(flags?.filter((flag) => !manual.includes(`| \`${flag}\``))).toEqual([]);
});

const checked = ["--jwt-audience", "inbox", "--jwt-issuer", "acme"];

test.each([
  [["--jwt-secret", "short", ...checked], /at least 32 bytes/],
  [["--jwt-secret", "", ...checked], /at least 32 bytes/],
  [["--jwt-secret", "x".repeat(32)], /--jwt-audience/],
  [checked, /--jwt-secret/],
  [["--jwks-url", "http://issuer.invalid/jwks", ...checked], /must be https/],
  [["--allow-origin", "*"], /wildcard/],
  [["--allow-origin", "app.acme.test"], /https:\/\//],
  [["--poll-interval", "0"], /seconds/],
  [["--listen", "8080"], /host and a port/],
  [["--listen", `${HOST}:${cluster.port}`], /can't listen/],
])("refuses to start with %j", async (args, cause) => {
  expect(await refusal(role.url, ...args)).toMatch(cause);
});

test("says what is wrong with the database", async () => {
  expect(await refusal((await db.role()).url)).toMatch(/permission denied[^]*grant_access/);
  expect(await refusal(cluster.url("postgres"))).toMatch(/CREATE EXTENSION/);
  expect(await refusal(cluster.url("missing"))).toMatch(/"missing" does not exist/);
  expect(await refusal(`${role.url}?sslmode=sometimes`)).toMatch(/sslmode/);
  expect(await refusal(`${role.url}?sslmode=require`)).toMatch(/does not support TLS/);
});

describe("TLS to Postgres", () => {
  const directory = temporaryDirectory();
  const file = (name: string) => join(directory, name);

  async function certificate(name: string, ...more: string[]) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", file(`${name}.key`)];
    await run("openssl", ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", file(`${name}.crt`), ...more]);
    chmodSync(file(`${name}.key`), 0o600);
    if (unprivileged.uid) chownSync(file(`${name}.key`), unprivileged.uid, -1);
  }

  test("encrypts, and verifies as sslmode says", async () => {
    await Promise.all([certificate("ca"), certificate("other")]);
    const leaf = ["-addext", "basicConstraints=CA:FALSE", "-addext", `subjectAltName=IP:${HOST}`];
    await certificate("server", "-CA", file("ca.crt"), "-CAkey", file("ca.key"), ...leaf);
    await db.query(`alter role ${role.user} password 'p@ss?w&rd'`);
    writeFileSync(file("hba"), "host all postgres all trust\nhostssl all all all scram-sha-256\n");
    const keys = { ssl_cert_file: file("server.crt"), ssl_key_file: file("server.key") };
    await cluster.restart("fast", { ssl: "on", hba_file: file("hba"), ...keys });
    const url = role.url.replace("@", `:${encodeURIComponent("p@ss?w&rd")}@`);
    const verified = `?sslmode=verify-full&sslrootcert=${file("ca.crt")}`;

    for (const options of ["", "?sslmode=require&channel_binding=require", verified]) {
      await (await serve(db, { databaseUrl: url + options })).wakeUps("listening");
    }
    expect(await refusal(`${url}?sslmode=disable`)).toMatch(/no encryption/);
    expect(await refusal(`${url}?sslmode=verify-full`)).toMatch(/UnknownIssuer/);
    expect(await refusal(`${url}?sslrootcert=${file("other.crt")}`)).toMatch(/UnknownIssuer/);
    expect(await refusal(url.replace(HOST, "localhost") + verified)).toMatch(/not valid for name/);
    expect(await refusal(`${url}?sslrootcert=${file("hba")}`)).toMatch(/no PEM certificate/);
    const wrongPassword = await refusal(role.url.replace("@", ":hunter2@"));
    expect(wrongPassword).toMatch(/password authentication failed/);
    expect(wrongPassword).not.toContain("hunter2");
  });
});
