package redact

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// A rule finds one kind of secret. Its plain meaning is: if the text has one of
// the keywords, or there are none, hand every match of the pattern to secret.
type rule struct {
	id       string
	keywords []string // in lower case
	pattern  string
	// secret returns what to mask for a match, if anything. It may look, and
	// reach, beyond the match.
	secret func(match) span
	// secrets is set instead if one match can lead to several, as a table's heading does.
	secrets func(match) []span

	// Most rules never meet their keyword, and fewer still fit their outline,
	// so each of these waits for its first use.
	outlines func() []outline
	regexp   func() *regexp.Regexp
}

// prepare readies a rule whose pattern is known to be valid.
func prepare(r rule) *rule {
	r.regexp = lazyRegexp(r.pattern)
	r.outlines = sync.OnceValue(func() []outline {
		re, err := syntax.Parse(r.pattern, syntax.Perl)
		if err != nil {
			panic(err)
		}
		return outlines(re, r.keywords)
	})
	return &r
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// find appends the secrets whose matches lie in the given windows of text.
func (r *rule) find(secrets []span, text string, windows []span) []span {
	var last span
	for _, w := range windows {
		for _, groups := range r.regexp().FindAllStringSubmatchIndex(w.of(text), -1) {
			m := match{text, w.start, groups}
			if m.group(0).end < last.end {
				continue // Inside the last secret; reading it again would be quadratic.
			}
			if r.secrets != nil {
				secrets = append(secrets, slices.DeleteFunc(r.secrets(m), span.empty)...)
			} else if s := r.secret(m); !s.empty() {
				secrets, last = append(secrets, s), s
			}
		}
	}
	return secrets
}

// A match is one match of a rule's pattern, in the whole text.
type match struct {
	text   string
	offset int // of the window to which groups refer
	groups []int
}

// group returns the zero span for a group that took no part.
func (m match) group(i int) span {
	if m.groups[2*i] < 0 {
		return span{}
	}
	return span{m.offset + m.groups[2*i], m.offset + m.groups[2*i+1]}
}

// firstGroup returns the first group that is not empty, or else the whole match.
func (m match) firstGroup() span {
	for i := 1; i < len(m.groups)/2; i++ {
		if s := m.group(i); !s.empty() {
			return s
		}
	}
	return m.group(0)
}

// when returns s if ok, and nothing otherwise.
func when(ok bool, s span) span {
	if !ok {
		return span{}
	}
	return s
}
