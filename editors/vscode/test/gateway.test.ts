// These run the real program: bin/chronicle, or the one that CHRONICLE_TEST_BINARY names.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { marked } from "marked";
import { Gateway, serverURL } from "../src/gateway";
import { withEditorLinks } from "../src/links";
import { Program } from "../src/program";

const binary = process.env.CHRONICLE_TEST_BINARY || resolve(__dirname, "../../../../bin/chronicle");

/** Gives the environment of a machine with one session on it. */
function machine(t: TestContext): NodeJS.ProcessEnv {
  const home = mkdtempSync(join(tmpdir(), "chronicle-"));
  t.after(() => {
    rmSync(home, { recursive: true, maxRetries: 10 });
  });
  const folder = join(home, ".copilot", "session-state", "s1");
  mkdirSync(folder, { recursive: true });
  const events = [
    { type: "session.start", data: { sessionId: "s1", context: { cwd: "/src/shop", repository: "acme/shop", branch: "main" } } },
    { type: "user.message", data: { content: "Calibrate the orrery & its gears `` <script> ![x](//host/a.png) `[x](command:quit)" } },
  ];
  const timestamp = new Date(Date.now() - 60_000);
  writeFileSync(join(folder, "events.jsonl"), events.map((event, i) => `${JSON.stringify({ ...event, id: String(i), timestamp })}\n`).join(""));
  return { HOME: home, CHRONICLE_HOME: join(home, "chronicle"), CHRONICLE_GITHUB_LOOKUP: "false" };
}

test("the local program answers, and is started again once it has ended", async (t) => {
  const program = new Program(binary, machine(t));
  try {
    const gateway = await program.gateway();
    assert.match(await gateway.report("/v1/standup", { tz: "Asia/Tokyo" }), /Explored\*\*\n- Calibrate the orrery/);
    assert.match(await gateway.report("/v1/search", { query: "orrery & gears" }), /\*\*orrery\*\*[^]*`copilot --resume=s1`/);
    assert.match(await gateway.transcript("s1", "Asia/Tokyo"), /## Turn 1[^]*Calibrate the orrery/);
    for (const markdown of [await gateway.report("/v1/search", { query: "gears" }), await gateway.answer("Which session was about the orrery?", "UTC")]) {
      const html = marked.parse(withEditorLinks(markdown), { async: false }); // the library that the editor's chat uses
      assert.match(html, /href="command:chronicle\.open\?%5B%22s1%22%5D"/);
      assert.doesNotMatch(html, /<(img|script)\b|href="(?!command:chronicle\.open\?)/);
    }
    await assert.rejects(gateway.report("/v1/tips", { since: "someday" }), /someday/);
    await assert.rejects(new Gateway(gateway.url, undefined).get("/v1/sessions", {}), { remedy: "sign-in" });

    program.dispose();
    while ((await program.gateway()) === gateway) {
      await pause(20);
    }
    assert.equal((await (await program.gateway()).get("/v1/sessions/{id}", { id: "s1" })).session?.turnCount, 1);
  } finally {
    program.dispose();
  }
});

test("a server answers with a good token, and each failure has its next step", async (t) => {
  const env = { ...machine(t), CHRONICLE_AUTH_SECRET: "x".repeat(32) };
  const server = spawn(binary, ["serve", "--http", "127.0.0.1:0"], { env });
  try {
    const [listening] = (await once(createInterface(server.stderr), "line")) as [string];
    const url = `http://${(JSON.parse(listening) as { address: string }).address}`;
    const token = (...flags: string[]) => new Program(binary, env).run(["token", "create", "--user", "alice", ...flags], {});
    const [good, brief] = [await token(), await token("--expires", "1s")];

    assert.match(await new Program(binary, machine(t)).run(["reindex"], { CHRONICLE_SERVER: url, CHRONICLE_TOKEN: good }), /Sent 1 turn/);
    assert.equal((await new Gateway(url, good).get("/v1/sessions", {})).sessions?.[0]?.id, "s1");
    await pause(1100);
    await assert.rejects(new Gateway(url, brief).get("/v1/tips", {}), { remedy: "sign-in", message: /has expired/ });
    await assert.rejects(new Gateway(`${url}/wrong`, good).get("/v1/tips", {}), { remedy: "settings", message: /not as Chronicle does/ });
    server.kill();
    await once(server, "exit");
    await assert.rejects(new Gateway(url, good).get("/v1/tips", {}), { remedy: "settings", message: /Cannot reach/ });
  } finally {
    server.kill();
  }
});

test("a missing program and a server without TLS are named", async () => {
  await assert.rejects(new Program("/nowhere/chronicle").gateway(), { remedy: "settings", message: /Cannot find/ });
  assert.equal(serverURL(" Chronicle.Example.com/ "), "https://chronicle.example.com");
  assert.throws(() => serverURL("http://chronicle.example.com"), /must be an https URL/);
});
