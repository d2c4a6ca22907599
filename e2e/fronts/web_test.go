package fronts

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestTheDemoInABrowser(t *testing.T) {
	b := newBrowser(t)
	url, link := ui(t, cluster.NewLaptop(t), "demo")

	b.step("only the printed link opens it", func(t *testing.T) {
		assert.Equal(t, http.StatusUnauthorized, b.open(url+"/?token=guess"))
		b.see("main", "the link that chronicle ui printed")
		assert.Equal(t, http.StatusUnauthorized, cluster.Get(url+"/v1/sessions", "").Status)
		assert.Equal(t, http.StatusOK, b.open(link))
		assert.Equal(t, url+"/", eval[string](b, "location.href"), "the token leaves the address")
		assert.NotContains(t, eval[string](b, "document.cookie"), "chr_")
	})

	b.step("search works by keyboard, and its address holds its state", func(t *testing.T) {
		b.keys("/" + kb.Backspace) // unlike a keyboard, chromedp types a key that the page has taken
		b.keys("refund" + kb.Enter)
		b.see("mark", "refund")
		assert.Equal(t, "?q=refund", eval[string](b, "location.search"))
		b.click("summary", "Filters")
		b.click("[name=repo]", "")
		b.keys("acme/web" + kb.Enter)
		b.see(".empty", "No session matches")
		assert.Equal(t, "?q=refund&repo=acme%2Fweb", eval[string](b, "location.search"))
	})

	b.step("a question is answered with links to its sources", func(*testing.T) {
		b.open(url)
		b.click("#query", "")
		b.keys("Which files did I edit in acme/infra?")
		b.click("button", "Ask")
		b.see(".answer", "monitoring/webhooks.tf")
		b.click(".answer a", "1")
		b.see(".turn:target", "Turn")
	})

	b.step("a session has its turns, calls, charts and resume command", func(t *testing.T) {
		b.open(url + "/?q=webhook+storm")
		b.click("h3 a", "Webhook retry storm")
		b.click("summary", "tool calls")
		b.see(".calls li", "webhook/handler.go")
		b.see("aside", "PR #476 merged")
		assert.Equal(t, []int{4, 8}, []int{b.count(".turn"), b.count(".column")})
		b.click("button", "Copy resume command")
		b.see("button", "Copied")
		assert.Regexp(t, `^copilot --resume=[0-9a-f-]{36}$`, b.clipboard())
	})

	b.step("a standup is copied in either markup", func(t *testing.T) {
		b.open(url + "/standup?since=7d")
		for button, want := range map[string]string{"Markdown": "[PR #482](https://github.com/acme/shop/pull/482)", "Slack": "<https://github.com/acme/shop/pull/482|PR #482>"} {
			b.click("button", button)
			b.await("!%s", matching("button", button))
			assert.Contains(t, b.clipboard(), want)
		}
	})

	b.step("tips lead to their evidence, and costs to their parts", func(*testing.T) {
		for _, page := range []string{"/tips", "/cost-tips"} {
			b.open(url + page)
			b.click(".tips a.chip", "")
			b.see(".turn", "Turn 1")
		}
		b.open(url + "/cost")
		b.see(".bars", "claude-opus")
		b.click(".bars a", "acme/web")
		b.see(".bars", "fix/search-crash")
	})

	b.step("a bad filter names its fault", func(t *testing.T) {
		assert.Equal(t, http.StatusBadRequest, b.open(url+"/standup?since=someday"))
		b.see("main", "someday")
		assert.Equal(t, http.StatusNotFound, b.open(url+"/sessions/nothing"))
	})

	b.step("the theme is kept, and times are the browser's", func(t *testing.T) {
		const background = "getComputedStyle(document.body).backgroundColor"
		b.open(url)
		before := eval[string](b, background)
		b.click("#theme", "")
		_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
		require.NoError(t, err)
		b.open(url + "/standup")
		b.await(`document.documentElement.dataset.zone === "Asia/Tokyo"`)
		assert.NotEqual(t, before, eval[string](b, background))
	})

	b.step("every page fits a phone, and every control has a name", func(t *testing.T) {
		run(b, chromedp.EmulateViewport(360, 740))
		b.open(url)
		session := eval[string](b, `document.querySelector("h3 a").pathname`)
		for _, page := range []string{"/", "/?q=refund&repo=shop", "/ask", session, session + "/delete", "/standup", "/tips", "/cost", "/cost?by=pr", "/cost-tips", "/connect"} {
			assert.Equal(t, http.StatusOK, b.open(url+page), page)
			assert.LessOrEqual(t, eval[int](b, "document.documentElement.scrollWidth"), 360, page)
			assert.Empty(t, eval[[]string](b, `[...document.querySelectorAll("a, button, select, input:not([type=hidden])")]
				.filter(e => !e.textContent.trim() && !e.ariaLabel && !e.labels?.length).map(e => e.outerHTML)`), page)
		}
	})
	assert.Empty(t, b.scriptFaults())
}

func longSession(turns int) *logtest.Log {
	log := logtest.New("acme/shop", "main")
	for i := 1; i <= turns; i++ {
		log.Turn(fmt.Sprintf("Move step%d of the importer to the new `Queue`, and keep its tests passing.", i),
			"Done. Two things changed:\n\n- **Retries** now go through `Queue.Push`.\n- The old worker is gone.\n\n```go\nq.Push(ctx, job)\n```\n\nAll the tests pass.").
			Edit("/src/acme/shop/importer/queue.go").Shell("go test ./importer", "ok", 0)
	}
	return log
}

func TestALaptopsOwnHistoryInABrowser(t *testing.T) {
	b := newBrowser(t)
	laptop := cluster.NewLaptop(t)
	url, link := ui(t, laptop)
	b.open(link)
	b.see(".empty", "No sessions yet")

	marked := logtest.New("acme/shop", "<b>main</b>").Turn(markup, markup+"\n\n<script>document.title='ran'</script>\n\n[docs](https://example.com/docs)").Shell(markup, markup, 1)
	long := longSession(1000)
	laptop.Write(marked, long)
	b.await(`document.querySelectorAll(".entries > li").length === 2 || location.reload()`)

	b.step("a session's text stays text", func(t *testing.T) {
		for _, page := range []string{"/", "/?q=quokka", "/standup", "/cost?by=session", "/sessions/" + marked.ID} {
			b.open(url + page)
			b.see("main", "uokka <script>") // a summary starts with a capital
			assert.Zero(t, b.count(`main :is(script, img, [onerror], a[href^="javascript:"], a[href^="command:"])`), page)
		}
		assert.Equal(t, "docs", b.text(".prose a"))
		assert.Contains(t, cluster.Get(url, "").Header.Get("Content-Security-Policy"), "default-src 'none'")
	})

	b.step("a long session opens a page at a time, at any turn", func(t *testing.T) {
		b.open(url + "/sessions/" + long.ID)
		assert.Equal(t, []int{25, 25}, []int{b.count(".turn"), b.count(".turn pre code.language-go")})
		b.click("a", "Later")
		b.see(".pager", "Turns 26 to 50 of 1,000")
		b.open(url + "/?q=step777")
		b.click(".excerpt", "step777")
		b.see(".message:target", "step777")
		b.click("a", "Earlier")
		b.see(".pager", "Turns 751 to 775")
		assert.Equal(t, http.StatusBadRequest, b.open(url+"/sessions/"+long.ID+"?turn=2000"))
	})

	b.step("deleting asks first, and is for good", func(t *testing.T) {
		b.open(url + "/sessions/" + marked.ID)
		b.click("a", "Delete")
		b.click("button", "Delete for good")
		b.see(".banner", "The session was deleted.")
		laptop.Run("reindex", "--force")
		assert.Equal(t, []string{long.ID}, laptop.Listed())
	})
	assert.Empty(t, b.scriptFaults())
}
