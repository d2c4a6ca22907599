package web

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"**a** `b`\nc":                      "<p><strong>a</strong> <code>b</code><br>\nc</p>",
		"```go\nif a < b {}\n```":           `<pre><code class="language-go">if a &lt; b {}` + "\n</code></pre>",
		"a List<T> of <b onclick=x>":        "<p>a List&lt;T&gt; of &lt;b onclick=x&gt;</p>",
		"<script>\nrun()\n</script>":        "<pre>&lt;script&gt;\nrun()\n&lt;/script&gt;</pre>",
		"![chart](https://example.com/a)":   "<p>[image: chart] (https://example.com/a)</p>",
		"[a](JavaScript:run())":             "<p>a (JavaScript:run())</p>",
		"[a](java&#115;cript:run())":        "<p>a (javascript:run())</p>",
		"[a]\n\n[a]: command:quit":          "<p>a (command:quit)</p>",
		"[a](/sessions/x/delete) [b](//h/)": "<p>a (/sessions/x/delete) b (//h/)</p>",
		"<command:quit>":                    "<p>command:quit</p>",
		`[a](https://h/?q="x)`:              `<p><a href="https://h/?q=&#34;x" title="https://h/?q=&#34;x" rel="nofollow noreferrer">a</a></p>`,
		"a\u202eb":                          "<p>a\ufffdb</p>",
	} {
		assert.Equal(t, want, strings.TrimSpace(string(markdown(text))), text)
	}
	assert.Contains(t, markdown("a|b\n-|-:\n1|2"), `<td align="right">2</td>`, "a style attribute would be blocked")
	vast := strings.Repeat("|a", 600) + "\n" + strings.Repeat("|-", 600) + "\n" + strings.Repeat("a\n", 1200)
	assert.Less(t, len(markdown(vast)), 2*len(vast))
}

func TestInline(t *testing.T) {
	assert.EqualValues(t, "run <code>a &lt;b&gt;</code> then `c", inline("run `a <b>` then `c"))
}
