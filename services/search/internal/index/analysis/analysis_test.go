package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func termsOf(tokens []Token) string {
	var terms []string
	for _, t := range tokens {
		terms = append(terms, t.Term)
	}
	return strings.Join(terms, " ")
}

func TestTerms(t *testing.T) {
	for text, want := range map[string][2]string{
		"Migrating LEDGERS":       {"migrat ledger", ""},
		"Café cafe\u0301 Straße":  {"cafe cafe strass", ""},
		"don't don’t":             {"dont dont", ""},
		"retry_after handler.go":  {"retri after handler go", ""},
		"parseHTTPBody":           {"parsehttpbodi", "pars http bodi ¦"},
		"URLs oauth2":             {"url oauth2", "oauth 2 ¦"},
		"修复login":                 {"修 复 login", ""},
		"see #482 in D41F7A9C03":  {"see 482 in d41f7a9c03", "#482 sha#d41f7a9"},
		"?! \x00 \xff 🙂":          {"", ""},
		strings.Repeat("z", 1000): {strings.Repeat("z", termLength), ""},
	} {
		a := Get()
		for range 2 { // the second time from the cache
			tokens := a.Analyze(text)
			assert.Equal(t, want, [2]string{termsOf(tokens.Words), termsOf(tokens.Extras)}, text)
		}
		a.Release()
	}
}

func TestTokensPointAtTheirText(t *testing.T) {
	const text = "é: parseRetry, 错 #7"
	tokens := Get().Analyze(text)
	var pieces []string
	for _, token := range append(tokens.Words, tokens.Extras...) {
		pieces = append(pieces, text[token.Start:token.End])
	}
	assert.Equal(t, []string{"é", "parseRetry", "错", "7", "parse", "Retry", "", "#7"}, pieces)
}

func TestAnalyzeForLosesNoTermThatIsWanted(t *testing.T) {
	const text = "dying skies lied: the parseRetryAfter of deadbeef, Éclair #482 and yesterday's 修复 ugly news"
	a := Get()
	defer a.Release()
	all := a.Analyze(text)
	words, extras := slices.Clone(all.Words), slices.Clone(all.Extras)
	for i, token := range slices.Concat(words, extras) {
		var wanted Initials
		wanted[token.Term[0]] = true
		got := a.AnalyzeFor(text, &wanted)
		assert.Len(t, got.Words, len(words), "phrases need every word's place")
		assert.Equal(t, token, slices.Concat(got.Words, got.Extras)[i])
	}
}
