package redact

import (
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// plainSecrets is what the scanner must agree with: each rule whose keyword is
// present, run over the whole text.
func plainSecrets(rules []*rule, text string) []span {
	lowered := lowerAll([]string{text})[0]
	var found []span
	for _, r := range rules {
		if len(r.keywords) == 0 || slices.ContainsFunc(r.keywords, func(k string) bool { return strings.Contains(lowered, k) }) {
			found = r.find(found, text, []span{{0, len(text)}})
		}
	}
	return found
}

func requirePlainResult(t require.TestingT, s *scanner, text string) {
	require.Equal(t, merge(plainSecrets(s.rules, text)), merge(s.secrets(text)), "%q", text)
}

// unjudged masks every match of its rules, so that no filter can hide a lost one.
func unjudged(rules ...*rule) *scanner {
	all := make([]*rule, len(rules))
	for i, r := range rules {
		copied := *r
		copied.secret, copied.secrets = func(m match) span { return m.group(0) }, nil
		all[i] = &copied
	}
	return newScanner(all)
}

func labelledTexts(tb testing.TB) []string {
	tb.Helper()
	var texts []string
	for _, s := range slices.Concat(samples(tb, "secrets.txt", 1), samples(tb, "places.txt", 1), samples(tb, "lookalikes.txt", 1)) {
		texts = append(texts, s.text)
	}
	return texts
}

func TestScannerAgreesWithPlainRulesOnLabelledSet(t *testing.T) {
	s := newFilter(t).scanner()
	raw := unjudged(s.rules...)
	texts := labelledTexts(t)
	for _, text := range append(texts, strings.Join(texts, "\n")) {
		requirePlainResult(t, s, text)
		requirePlainResult(t, raw, text)
	}
}

// Text is drawn from each pattern itself, so a rule that a new release of
// gitleaks brings is covered too.
func TestScannerAgreesWithPlainRulesOnEveryRule(t *testing.T) {
	for _, r := range newFilter(t).scanner().rules {
		s := unjudged(r)
		piece := rapid.OneOf(
			matching(t, r.pattern),
			rapid.SampledFrom(r.keywords),
			rapid.StringOfN(rapid.RuneFrom([]rune(" \n\"'=:,_aZ9é世")), 0, 6, -1),
			rapid.Just(strings.Repeat("~", 400)),
		)
		for seed := range 25 {
			requirePlainResult(t, s, strings.Join(rapid.SliceOfN(piece, 1, 6).Example(seed), ""))
		}
	}
}

// matching draws text from a pattern, ignoring its assertions.
func matching(t *testing.T, pattern string) *rapid.Generator[string] {
	t.Helper()
	re, err := syntax.Parse(pattern, syntax.Perl)
	require.NoError(t, err)
	var loosen func(*syntax.Regexp)
	loosen = func(re *syntax.Regexp) {
		if slices.Contains([]syntax.Op{syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText}, re.Op) {
			re.Op = syntax.OpEmptyMatch
		}
		for _, sub := range re.Sub {
			loosen(sub)
		}
	}
	loosen(re)
	// These two fold to ASCII letters in a pattern, but not in a keyword.
	return rapid.Map(rapid.StringMatching(re.String()), strings.NewReplacer("\u212a", "k", "\u017f", "s").Replace)
}

func TestScannerAgreesWithPlainRulesOnAnyPattern(t *testing.T) {
	atom := rapid.SampledFrom([]string{
		"ab", "ab", "(?:ab|cab)", "(ab{2,}|c+ab)", "(?i:ab)", "b?", "c", "é", "[^a]", "[aé]{2}", ".{0,3}", "[bc]+", "c*?", "(?:c ){1,2}", `\b`, `\B`, "^", "$", "(?m:$)", "|",
	})
	char := rapid.SampledFrom([]string{"ab", "AB", "a", "b", "c", " ", "\n", "é", "\xa9", "\xc3"})
	for seed := range 2000 {
		pattern := strings.Join(rapid.SliceOfN(atom, 1, 5).Example(seed), "")
		s := unjudged(prepare(rule{pattern: pattern, keywords: [][]string{{"ab"}, {"b", "ca"}, nil}[seed%3]}))
		for _, chars := range rapid.SliceOfN(rapid.SliceOfN(char, 0, 24), 10, 10).Example(seed) {
			text := strings.Join(chars, "")
			require.Equal(t, merge(plainSecrets(s.rules, text)), merge(s.secrets(text)), "%q in %q", pattern, text)
		}
	}
}

func TestKeywordIndexFindsOverlappingKeywords(t *testing.T) {
	x := newKeywordIndex([]*rule{{keywords: []string{"he", "hers"}}, {keywords: []string{"she", "he"}}})
	require.ElementsMatch(t, []hit{{1, 1}, {0, 2}, {1, 2}, {0, 2}}, x.scan(nil, "uSHErs"))
	// The bytes of é and á share their columns.
	require.Equal(t, []hit{{0, 5}}, newKeywordIndex([]*rule{{keywords: []string{"clé"}}}).scan(nil, "clá CLé"))
}

func TestBuiltInPatternsCompile(t *testing.T) {
	require.Greater(t, len(gitleaksRules()), 200)
	for _, r := range newFilter(t).scanner().rules {
		require.NotPanics(t, func() { r.regexp() }, r.id)
	}
}
