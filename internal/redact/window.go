package redact

import "unicode/utf8"

// windows appends the only parts of text in which the pattern can match, given
// the hits of its keywords. They are in order and do not overlap.
func windows(dst []span, shapes []outline, text string, hits []hit) []span {
	whole := span{0, len(text)}
	// Crowded keywords would have the same bytes read again and again. Past
	// this budget one run over the whole text is cheaper, and stays linear.
	budget := 4*len(text) + 256
	for i := range shapes {
		o := &shapes[i]
		if !o.pinned {
			if _, ok := walk(o.steps, text, 0, len(text), forwards); ok {
				return append(dst[:0], whole)
			}
			continue
		}
		for _, h := range hits {
			w, ok := o.fit(text, h.at)
			if budget -= w.end - w.start; budget < 0 {
				return append(dst[:0], whole)
			}
			if ok {
				// A byte to spare on each side lets \b, ^ and $ see what is really there.
				dst = append(dst, span{max(w.start-1, 0), min(w.end+1, len(text))})
			}
		}
	}
	return merge(dst)
}

// fit lays the outline over a keyword that starts at text[at]. The span covers
// every match with its keyword there or, if there can be none, what was read.
func (o *outline) fit(text string, at int) (span, bool) {
	earliest := max(at-o.slack, 0)
	end, ok := walk(o.steps[o.pivot:], text, earliest, at, forwards)
	if !ok {
		return span{earliest, end}, false
	}
	back, ok := walk(o.steps[:o.pivot], text, len(text)-at, len(text)-earliest, backwards)
	return span{len(text) - back, end}, ok
}

type direction bool

const forwards, backwards direction = false, true

// walk takes the steps from any position between near and far, and returns the
// farthest that they lead. It tracks just that range, never single paths, which
// keeps it linear and errs only towards fitting. Going backwards, positions
// count from the end of text and the last step is taken first.
func walk(steps []step, text string, near, far int, dir direction) (int, bool) {
	at := func(p int) byte {
		if dir == backwards {
			p = len(text) - 1 - p
		}
		return text[p]
	}
	for i := range steps {
		if dir == backwards {
			i = len(steps) - 1 - i
		}
		s := &steps[i]

		for run := 0; run < s.min; near++ {
			if near-run > far || near == len(text) {
				return max(near, far), false
			}
			if run++; !s.set[at(near)] {
				run = 0
			}
		}

		// Limits are in characters, so a continuation byte is free.
		for taken := 0; far < len(text) && s.set[at(far)]; far++ {
			if utf8.RuneStart(at(far)) {
				if taken++; taken > s.max {
					break
				}
			}
		}
		for s.min > 0 && far > near && !s.set[at(far-1)] {
			far--
		}
	}
	return far, true
}
