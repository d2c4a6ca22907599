package laptop

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/git/blame"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func (w *workplace) tryBlame(place string) (found *chroniclev1.Blame, err error) {
	w.refreshed(func(l *Laptop) {
		found, err = blame.Run(w.Context(), blame.Query{
			Place: place, Folder: w.repo.Dir, Home: w.Settings.Home, Local: l.Local(), History: l.Local(), Secrets: l.tracker.Secrets, Now: time.Now(),
		})
	})
	return found, err
}

// blame returns a line for each span.
func (w *workplace) blame(place string) (spans []string) {
	w.Helper()
	found, err := w.tryBlame(place)
	require.NoError(w, err)
	for _, s := range found.GetSpans() {
		spans = append(spans, fmt.Sprintf("%d-%d|%s|%s|%d", s.GetStartLine(), s.GetEndLine(), s.GetCommit().GetTitle(), s.GetPrompt(), s.GetTurnIndex()))
	}
	return spans
}

func TestBlame(t *testing.T) {
	const byHand = "// The auditor insists on this remark.\n"
	w := newWorkplace(t)
	file := w.repo.Path("pay/pay.go")
	logtest.In(w.repo.Dir, "main", 9*hour).Turn("Add gift cards", "Shall I?").Turn("yes", "Done.").Create(file, code("gift")).
		Turn("Add vouchers too", "Done.").Replace(file, "", code("voucher")).Write(t, w.Machine.Home)
	w.repo.Write("pay/pay.go", code("gift")+byHand+code("voucher")).Ago(8 * hour).Commit("Add payments")
	logtest.In(w.repo.Dir, "main", hour).Turn("Add coupons", "Done.").Replace(file, "", code("coupon")).Write(t, w.Machine.Home)
	w.repo.Write("pay/pay.go", strings.ReplaceAll(code("coupon")+byHand+code("gift")+byHand+code("voucher"), "\n", "\r\n"))

	assert.Equal(t, []string{
		"1-4||Add coupons|0", "5-5|||0", "6-9|Add payments|Add gift cards|1", "10-10|Add payments||0", "11-14|Add payments|Add vouchers too|2",
	}, w.blame("pay/pay.go"))
	for _, place := range []string{"pay/pay.go:11-12", file + ":11,12", "pay/../pay/pay.go#L11-L12"} {
		assert.Equal(t, []string{"11-12|Add payments|Add vouchers too|2"}, w.blame(place), place)
	}
	assert.Equal(t, []string{"14-14|Add payments|Add vouchers too|2"}, w.blame("pay/pay.go:14-99"), "a brace goes with the line before it")
	assert.Equal(t, []string{"1-1|Start||0"}, w.blame("README.md:1:5"))

	w.repo.Git("checkout", "--", ".")
	w.repo.Git("mv", "pay/pay.go", "pay/moved.go")
	w.repo.Commit("Rename")
	assert.Equal(t, []string{"2-2|Add payments|Add gift cards|1"}, w.blame("pay/moved.go:2"))

	for place, want := range map[string]string{
		"none.go:3": "no file none.go", "README.md:9": "no line 9", "README.md:0": "count from 1", "pay": "not a file", w.Settings.Home + "/machine.json": "not in a git repository",
	} {
		_, err := w.tryBlame(place)
		assert.ErrorContains(t, err, want)
	}
}
