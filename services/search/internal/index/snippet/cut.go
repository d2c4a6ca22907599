package snippet

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A snippet is about width bytes long, with about lead of them before its first highlight.
const (
	width = 160
	lead  = 40
)

// cut returns the stretch of text with the most clauses in it, as one line.
func cut(text string, spans []span) (string, []*chroniclev1.Highlight) {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	first := densest(spans)
	start := wordStart(text, max(0, min(first.start-lead, len(text)-width)), first.start)
	end := wordEnd(text, min(len(text), max(start+width, first.end)), first.end)

	var line []rune
	var highlights []*chroniclev1.Highlight
	if start > 0 {
		line = append(line, '…')
	}
	reach := 0 // the end of the spans that have begun
	for i, r := range strings.TrimRightFunc(text[start:end], isGap) {
		for ; len(spans) > 0 && spans[0].start <= start+i; spans = spans[1:] {
			reach = max(reach, spans[0].end)
		}
		if isGap(r) {
			if len(line) == 0 || line[len(line)-1] == ' ' {
				continue
			}
			r = ' '
		}
		line = append(line, r)
		if at, last := int32(len(line)-1), len(highlights)-1; start+i >= reach {
			continue
		} else if last >= 0 && highlights[last].End == at {
			highlights[last].End++
		} else {
			highlights = append(highlights, &chroniclev1.Highlight{Start: at, End: at + 1})
		}
	}
	if end < len(text) {
		line = append(line, '…')
	}
	return string(line), highlights
}

// densest returns the span after which the most different clauses fit in a snippet.
func densest(spans []span) span {
	best, most := spans[0], 0
	for i, first := range spans {
		clauses := uint64(1) << first.clause
		for _, s := range spans[i:] {
			if s.start > first.start+width-lead {
				break
			}
			clauses |= 1 << s.clause
		}
		if n := bits.OnesCount64(clauses); n > most {
			best, most = first, n
		}
	}
	return best
}

// wordStart moves at forward to the start of a word, but not past limit.
func wordStart(text string, at, limit int) int {
	if i := strings.IndexAny(text[at:limit], " \n"); at > 0 && i >= 0 {
		return at + i + 1
	}
	for at < limit && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}

// wordEnd moves at back to the end of a word, but not before limit.
func wordEnd(text string, at, limit int) int {
	if at == len(text) {
		return at
	}
	if i := strings.LastIndexAny(text[limit:at], " \n"); i >= 0 {
		return limit + i
	}
	for at > limit && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

func isGap(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
