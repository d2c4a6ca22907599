// Package redact removes secrets from text before it is stored.
//
// It applies gitleaks' rules, its own for what people paste into chats and
// shells, and an organisation's. Only the secret is masked: its name, the host
// it opens and the words around it stay searchable.
package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"sync"
)

// Mask stands in for each secret.
const Mask = "[REDACTED]"

// revision is part of Version. Raise it when a change to the code, rather than
// to a pattern or keyword, alters what is masked.
const revision = 2

// maxPasses bounds the work on text built so that each mask uncovers another.
const maxPasses = 8

// A Rule is an organisation's own description of a secret.
type Rule struct {
	// ID names the rule in errors.
	ID string `yaml:"id"`
	// Pattern is an RE2 expression. Its first group is masked if it has one,
	// and otherwise the whole match.
	Pattern string `yaml:"pattern"`
	// Keywords, if any, limit the rule to texts that contain one of them,
	// ignoring ASCII case.
	Keywords []string `yaml:"keywords"`
}

// A Filter masks secrets. It is safe for concurrent use.
type Filter struct {
	scanner func() *scanner
	version func() string
}

// New returns a filter with the built-in rules and extra, or an error that
// names the first bad rule. It only checks extra: all else waits for first use.
func New(extra []Rule) (*Filter, error) {
	custom := make([]*rule, len(extra))
	for i, r := range extra {
		if err := r.validate(); err != nil {
			return nil, fmt.Errorf("redaction rule %d (%q): %w", i+1, r.ID, err)
		}
		custom[i] = prepare(rule{id: r.ID, keywords: lowerAll(r.Keywords), pattern: r.Pattern, secret: groupOrMatch})
	}
	return &Filter{
		scanner: sync.OnceValue(func() *scanner { return newScanner(slices.Concat(gitleaksRules(), ownRules(), custom)) }),
		version: sync.OnceValue(func() string { return fingerprint(slices.Concat(ownRules(), custom)) }),
	}, nil
}

// Redact returns text with each secret replaced by Mask, and how many it
// replaced. Text without secrets is returned as it is, not copied. Redacting
// the result again changes nothing, even after a cut in the middle of a mask.
func (f *Filter) Redact(text string) (clean string, masked int) {
	// A mask changes what its neighbours stand next to, so go on until the text settles.
	for range maxPasses {
		var n int
		if text, n = mask(text, append(f.scanner().secrets(text), f.scanner().secretsUnderColour(text)...)); n == 0 {
			break
		}
		masked += n
	}
	return text, masked
}

// Version changes whenever the built-in, gitleaks or extra rules do, so that
// text redacted under older rules can be found and redacted again.
func (f *Filter) Version() string { return f.version() }

func (r Rule) validate() error {
	switch {
	case r.ID == "":
		return errors.New("id is missing")
	case r.Pattern == "":
		return errors.New("pattern is missing")
	case slices.Contains(r.Keywords, ""):
		return errors.New("a keyword is empty")
	}
	_, err := syntax.Parse(r.Pattern, syntax.Perl)
	return err
}

func groupOrMatch(m match) span {
	if len(m.groups) > 2 {
		return m.group(1)
	}
	return m.group(0)
}

var ownRules = sync.OnceValue(func() []*rule {
	var rules []*rule
	for _, r := range slices.Concat(
		tokenRules(), privateKeyRules(), webRules(), assignmentRules(), shortNameRules(), blockRules(), tableRules(),
		callRules(), commandRules(), fileRules(), kubernetesRules(), proseRules(), languageRules(), nearbyRules(),
	) {
		rules = append(rules, prepare(r))
	}
	return rules
})

func fingerprint(rules []*rule) string {
	b := fmt.Appendln(nil, revision, gitleaksChecksum())
	for _, r := range rules {
		b = fmt.Appendf(b, "%q %q %q\n", r.id, r.pattern, r.keywords)
	}
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:8])
}
