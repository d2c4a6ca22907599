package analysis

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAppendGivesTheTermsOfAnalyze(t *testing.T) {
	pieces := []string{
		" ", " ", "\n", "\r\n", "\t", "'", "’", "#", "_", ".", ",", ":", "/", "-", "\"", "\u0301", "\u200d", "é", "修复", "ー", "😀",
		"a", "B", "7", "482", "running", "parseRetryAfter", "HTTPServer", "oauth2", "9fceb02d0ae598e9", strings.Repeat("long", 20),
	}
	random := rand.New(rand.NewPCG(1, 2))
	a := Get()
	defer a.Release()
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		var got, want Terms
		a.Append(&got, text.String())
		want.add(a.Analyze(text.String()))
		require.Equal(t, string(want.Words)+"|"+string(want.Extras), string(got.Words)+"|"+string(got.Extras), "%q", text.String())
	}
}
