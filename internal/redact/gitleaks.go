package redact

import (
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// gitleaksConfig is the part of gitleaks' configuration that applies to text.
// Its own loader would compile every pattern up front.
type gitleaksConfig struct {
	Allowlist allowlist
	Rules     []gitleaksRule
}

type gitleaksRule struct {
	ID, Regex, Path string
	Keywords        []string
	Entropy         float64
	SecretGroup     int
	Allowlists      []allowlist
}

// superseded are the gitleaks rules that mask too much of a conversation. Our
// own rules find the same secrets.
var superseded = []string{
	"curl-auth-header",         // takes idempotency keys and placeholders for secrets
	"curl-auth-user",           // masks the user's name too
	"private-key",              // masks any prose between a BEGIN and an END line
	"sourcegraph-access-token", // masks every commit SHA once Sourcegraph is mentioned
}

// ungrouped are the gitleaks rules whose groups are only fragments of the secret.
var ungrouped = []string{"jwt-base64", "microsoft-teams-webhook"}

var gitleaksRules = sync.OnceValue(func() []*rule {
	var c gitleaksConfig
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &c); err != nil {
		panic(fmt.Errorf("parse gitleaks' embedded rules: %w", err))
	}
	global := c.Allowlist.compile()
	var rules []*rule
	for _, g := range c.Rules {
		// A rule with a path is for one type of file, and our text comes from none.
		if g.Path == "" && !slices.Contains(superseded, g.ID) {
			rules = append(rules, g.rule(global))
		}
	}
	return rules
})

func gitleaksChecksum() uint32 { return crc32.ChecksumIEEE([]byte(config.DefaultConfig)) }

func (g gitleaksRule) rule(global allower) *rule {
	allowers := []allower{global}
	for _, a := range g.Allowlists {
		allowers = append(allowers, a.compile())
	}
	secret := func(m match) span {
		s := g.secret(m)
		value := s.of(m.text)
		if placeholder(value) || g.Entropy > 0 && entropy(value) <= g.Entropy {
			return span{}
		}
		if g.ID == "generic-api-key" && evidentlyPublic(m.text, s) {
			return span{}
		}
		if slices.ContainsFunc(allowers, func(allows allower) bool { return allows(m, value) }) {
			return span{}
		}
		return toTokenEnd(m.text, s)
	}
	return prepare(rule{id: g.ID, keywords: lowerAll(g.Keywords), pattern: g.Regex, secret: secret})
}

func (g gitleaksRule) secret(m match) span {
	switch {
	case slices.Contains(ungrouped, g.ID):
		return m.group(0)
	case g.SecretGroup > 0:
		return m.group(g.SecretGroup)
	}
	return m.firstGroup()
}

// evidentlyPublic narrows gitleaks' catch-all rule, which takes whatever follows
// a word such as "key" or "api": a model's name, a commit, a go.sum checksum.
func evidentlyPublic(text string, s span) bool {
	before := lineBefore(text, s.start, 24)
	return !random(s.of(text)) || publicID(s.of(text)) || strings.HasSuffix(before, " h1:") || mentions(before, publicWords)
}

// An allowlist describes matches that are not secrets.
type allowlist struct {
	Condition, RegexTarget    string
	Regexes, StopWords, Paths []string
}

type allower func(m match, secret string) bool

func (a allowlist) compile() allower {
	patterns := make([]func() *regexp.Regexp, len(a.Regexes))
	for i, p := range a.Regexes {
		patterns[i] = lazyRegexp(p)
	}
	return func(m match, secret string) bool {
		lowered := strings.ToLower(secret)
		stopped := slices.ContainsFunc(a.StopWords, func(w string) bool { return strings.Contains(lowered, w) })
		target := a.target(m, secret)
		matched := slices.ContainsFunc(patterns, func(p func() *regexp.Regexp) bool { return p().MatchString(target) })
		if a.Condition == "AND" {
			return len(a.Paths) == 0 && (matched || len(patterns) == 0) && (stopped || len(a.StopWords) == 0)
		}
		return matched || stopped
	}
}

func (a allowlist) target(m match, secret string) string {
	switch whole := m.group(0); a.RegexTarget {
	case "match":
		return strings.Trim(whole.of(m.text), "\n")
	case "line":
		const reach = 200 // A pasted line can be the whole text.
		after, _, _ := strings.Cut(m.text[whole.end-1:min(whole.end+reach, len(m.text))], "\n")
		return lineBefore(m.text, whole.start, reach) + m.text[whole.start:whole.end-1] + after
	}
	return secret
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	var bits float64
	for _, n := range &counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
