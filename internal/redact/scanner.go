package redact

import (
	"cmp"
	"slices"
	"sync"
)

// A scanner finds what its rules plainly would, but runs each pattern only
// where a keyword stands and the pattern's outline fits around it.
type scanner struct {
	rules    []*rule
	keywords *keywordIndex
	always   []*rule // the rules without keywords
}

// scratch is reused between scans, so that ordinary text costs no allocation.
type scratch struct {
	hits    []hit
	windows []span
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newScanner(rules []*rule) *scanner {
	s := &scanner{rules: rules, keywords: newKeywordIndex(rules)}
	for _, r := range rules {
		if len(r.keywords) == 0 {
			s.always = append(s.always, r)
		}
	}
	return s
}

// secrets returns the secrets in text, in no order and possibly overlapping.
func (s *scanner) secrets(text string) []span {
	buf, _ := scratches.Get().(*scratch)
	defer scratches.Put(buf)

	var found []span
	run := func(r *rule, hits []hit) {
		buf.windows = windows(buf.windows[:0], r.outlines(), text, hits)
		found = r.find(found, text, buf.windows)
	}
	for _, r := range s.always {
		run(r, nil)
	}
	buf.hits = s.keywords.scan(buf.hits[:0], text)
	slices.SortFunc(buf.hits, func(a, b hit) int { return cmp.Compare(a.rule, b.rule) })
	for hits := buf.hits; len(hits) > 0; {
		n := 1
		for n < len(hits) && hits[n].rule == hits[0].rule {
			n++
		}
		run(s.rules[hits[0].rule], hits[:n])
		hits = hits[n:]
	}
	return found
}
