package redact

import (
	"cmp"
	"slices"
	"strings"
)

// A span is the bytes text[start:end]. The zero span means nothing was found.
type span struct{ start, end int }

func (s span) empty() bool { return s.start >= s.end }

func (s span) of(text string) string { return text[s.start:s.end] }

// merge sorts spans and joins those that overlap or touch, in place.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, s := range spans {
		if n := len(merged); n > 0 && s.start <= merged[n-1].end {
			merged[n-1].end = max(merged[n-1].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// mask replaces the secrets in text and counts them. What an earlier pass
// masked is neither masked nor counted again, whichever rule matches it now.
func mask(text string, secrets []span) (string, int) {
	if len(secrets) == 0 {
		return text, 0
	}
	var out strings.Builder
	done, count := 0, 0
	old := masksIn(text)
	for _, s := range merge(append(secrets, old...)) {
		for len(old) > 0 && old[0].start < s.start {
			old = old[1:]
		}
		if len(old) > 0 && old[0] == s {
			continue
		}
		out.WriteString(text[done:s.start])
		out.WriteString(Mask)
		done = s.end
		count++
	}
	if count == 0 {
		return text, 0
	}
	out.WriteString(text[done:])
	return out.String(), count
}

// masksIn finds the masks in text, including one that a cut left unfinished.
func masksIn(text string) []span {
	var masks []span
	uncut := strings.TrimSuffix(text, "…")
	for i := range len(uncut) {
		switch rest := uncut[i:]; {
		case strings.HasPrefix(rest, Mask):
			masks = append(masks, span{i, i + len(Mask)})
		case strings.HasPrefix(Mask, rest):
			masks = append(masks, span{i, len(text)})
		}
	}
	return merge(masks)
}
