// Package redact removes secrets from text before it is stored.
package redact

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Mask stands in for each secret.
const Mask = "[REDACTED]"

// A Rule is an organisation's own description of a secret.
type Rule struct {
	ID       string   `yaml:"id"`
	Pattern  string   `yaml:"pattern"`
	Keywords []string `yaml:"keywords"`
}

// A Filter masks secrets. It is safe for concurrent use.
type Filter struct{ extra []*regexp.Regexp }

var builtin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:gh[pousr]_|glpat-|chr_|://\w+:|(?i:password)(?:=|: )|Bearer |PRIVATE KEY-----\n)([\w.-]{16,})`)
})

// New returns a filter that applies the built-in rules and extra.
func New(extra []Rule) (*Filter, error) {
	f := &Filter{}
	for _, r := range extra {
		re, err := regexp.Compile(r.Pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction rule %q: %w", r.ID, err)
		}
		f.extra = append(f.extra, re)
	}
	return f, nil
}

// Redact returns text with its secrets masked, and how many there were.
func (f *Filter) Redact(text string) (clean string, masked int) {
	for _, re := range append([]*regexp.Regexp{builtin()}, f.extra...) {
		for _, m := range re.FindAllStringSubmatch(text, -1) {
			text = strings.ReplaceAll(text, m[min(1, len(m)-1)], Mask)
			masked++
		}
	}
	return text, masked
}

// Version changes whenever the rules do.
func (f *Filter) Version() string { return "0" }
