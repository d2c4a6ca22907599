import assert from "node:assert/strict";
import { test } from "node:test";
import { marked } from "marked";
import { block, code, highlighted, label, prose, text } from "../src/markdown";
import * as reports from "../src/reports";

/** Renders Markdown with the library that the editor's chat uses. */
const html = (markdown: string) => marked.parse(markdown, { async: false });
const acts = /<(img|script|b|h[1-6])\b|href="(?!https?:|mailto:|command:chronicle\.open\?)/;

const pieces = ["`", "``", "```", "\\", " ", "\n", "\r", "a", "# ", "**", "!", "[", "]", "(", ")", "<b>", "<script>", "[x](command:quit)", "![x](//host/a.png)", "<command:quit>"];

/** Gives the same mixtures of markup on every run. */
function* mixtures(): Generator<string> {
  let seed = 1;
  const next = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  for (let i = 0; i < 5000; i++) {
    yield Array.from({ length: 1 + next(9) }, () => pieces[next(pieces.length)]).join("");
  }
}

test("no mixture of markup gets through", () => {
  for (const mixture of mixtures()) {
    for (const wrap of [text, prose, code, block, (value: string) => highlighted(value, [{ start: 1, end: 3 }])]) {
      assert.doesNotMatch(html(wrap(mixture)), acts, `${wrap.name} ${JSON.stringify(mixture)}`);
    }
  }
});

test("text reads as it was written", () => {
  assert.equal(html(text("1. a_b *c* <T> $5")), "<p>1. a_b *c* &lt;T&gt; $5</p>\n");
  assert.equal(html(prose("`go test ./a_b` failed")), "<p><code>go test ./a_b</code> failed</p>\n");
  assert.equal(highlighted("😀 partial refunds", [{ start: 10, end: 17 }]), "😀 partial **refunds**");
  assert.doesNotMatch(label("[x](command:quit) $(zap)"), /\]\(|\$\(/);
});

test("only an id that the API allows becomes a link", () => {
  const found = (id: string) => html(reports.hits({ hits: [{ session: { id, title: "t" } }] }));
  assert.match(found("ab-1"), /href="command:chronicle\.open\?%5B%22ab-1%22%5D"/);
  for (const id of ["a; touch x", "--help", "a)[b](command:quit"]) {
    assert.doesNotMatch(found(id), /href/);
  }
});
