package redact

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An outline is a loose copy of a pattern: a sequence of steps, each "so many
// characters from this set". Whatever the pattern matches fits its outline,
// and fitting is far cheaper than matching. Outlines are derived from the
// pattern, so they hold for rules that we have never seen.
type outline struct {
	steps []step
	// If pinned, every match has a keyword that starts between 0 and slack
	// bytes after the start of steps[pivot].
	pinned       bool
	pivot, slack int
}

type step struct {
	// set has all bytes above ASCII if the step takes any such character.
	set      [256]bool
	min, max int
	// spellings is all that the step can match, in lower case, if that is little.
	spellings []string
}

const (
	unbounded    = math.MaxInt32
	maxSpellings = 64
	// maxChoices lets a keyword start with any digit, or one character more.
	maxChoices = 11
)

// outlines returns one outline for each top-level alternative of re.
func outlines(re *syntax.Regexp, keywords []string) []outline {
	if re.Op == syntax.OpAlternate {
		var all []outline
		for _, sub := range re.Sub {
			all = append(all, outlines(sub, keywords)...)
		}
		return all
	}
	whole := outlineOf(re, keywords)
	if whole.pinned {
		return []outline{whole}
	}
	// A keyword inside a choice may pin each way of making that choice.
	var all []outline
	for _, variant := range variants(re) {
		if all = append(all, outlineOf(variant, keywords)); !all[len(all)-1].pinned {
			return []outline{whole}
		}
	}
	return all
}

// variants returns re with each alternative in place of its first choice, or just re if it has none.
func variants(re *syntax.Regexp) []*syntax.Regexp {
	if re.Op == syntax.OpAlternate {
		return re.Sub
	}
	for i := 0; i < len(re.Sub) && (re.Op == syntax.OpConcat || re.Op == syntax.OpCapture); i++ {
		if choices := variants(re.Sub[i]); len(choices) > 1 {
			all := make([]*syntax.Regexp, len(choices))
			for j, choice := range choices {
				all[j] = &syntax.Regexp{Op: syntax.OpConcat, Sub: slices.Concat(re.Sub[:i], []*syntax.Regexp{choice}, re.Sub[i+1:])}
			}
			return all
		}
	}
	return []*syntax.Regexp{re}
}

func outlineOf(re *syntax.Regexp, keywords []string) outline {
	o := outline{steps: flatten(re)}
	for i := range o.steps {
		if slack, ok := keywordAhead(o.steps[i:], keywords); ok && (!o.pinned || slack < o.slack) {
			o.pinned, o.pivot, o.slack = true, i, slack
		}
	}
	return o
}

// keywordAhead reports whether all that steps can match has a keyword in its
// fixed beginning, and how far in that keyword starts at most.
func keywordAhead(steps []step, keywords []string) (slack int, ok bool) {
	beginnings := []string{""}
	for i := range steps {
		longer := product(beginnings, steps[i].spellings)
		if longer == nil {
			break
		}
		beginnings = longer
	}
	for _, b := range beginnings {
		first := unbounded
		for _, k := range keywords {
			if at := strings.Index(b, k); at >= 0 {
				first = min(first, at)
			}
		}
		slack = max(slack, first)
	}
	return slack, slack < unbounded
}

func flatten(re *syntax.Regexp) []step {
	var steps []step
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			steps = append(steps, flatten(sub)...)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			ranges := []rune{r, r}
			for f := unicode.SimpleFold(r); f != r && re.Flags&syntax.FoldCase != 0; f = unicode.SimpleFold(f) {
				ranges = append(ranges, f, f)
			}
			steps = append(steps, oneOf(ranges))
		}
	case syntax.OpCharClass:
		steps = append(steps, oneOf(re.Rune))
	case syntax.OpAnyChar:
		steps = append(steps, oneOf([]rune{0, unicode.MaxRune}))
	case syntax.OpAnyCharNotNL:
		steps = append(steps, oneOf([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}))
	case syntax.OpAlternate:
		steps = append(steps, either(re.Sub))
	case syntax.OpQuest:
		steps = append(steps, repeat(re.Sub[0], 0, 1))
	case syntax.OpStar:
		steps = append(steps, repeat(re.Sub[0], 0, -1))
	case syntax.OpPlus:
		steps = append(steps, repeat(re.Sub[0], 1, -1))
	case syntax.OpRepeat:
		steps = append(steps, repeat(re.Sub[0], re.Min, re.Max))
	default: // Assertions take no characters.
	}
	return steps
}

// oneOf is the step for one character from the given first and last pairs.
func oneOf(ranges []rune) step {
	s := step{min: 1, max: 1}
	few := true
	for pair := range slices.Chunk(ranges, 2) {
		for c := pair[0]; c <= min(pair[1], unicode.MaxASCII); c++ {
			s.set[c] = true
		}
		if pair[1] > unicode.MaxASCII {
			for c := utf8.RuneSelf; c < len(s.set); c++ {
				s.set[c] = true
			}
			// (?i) lets the Kelvin sign stand for k and the long s for s. A
			// keyword spelled with them is not taken for a keyword.
			few = few && pair[0] == pair[1] && (pair[0] == '\u212a' || pair[0] == '\u017f')
		}
	}
	for c := byte(0); c < utf8.RuneSelf && few; c++ {
		if s.set[c] && !slices.Contains(s.spellings, string(lower(c))) {
			s.spellings = append(s.spellings, string(lower(c)))
			few = len(s.spellings) <= maxChoices
		}
	}
	if !few {
		s.spellings = nil
	}
	return s
}

// collapse loosens re to a single step.
func collapse(re *syntax.Regexp) step {
	all := step{spellings: []string{""}}
	steps := flatten(re)
	for i := range steps {
		s := &steps[i]
		all.include(s)
		all.min += s.min
		all.max = min(all.max+s.max, unbounded)
		all.spellings = product(all.spellings, s.spellings)
	}
	return all
}

func either(choices []*syntax.Regexp) step {
	all, few := step{min: unbounded}, true
	for _, re := range choices {
		s := collapse(re)
		all.include(&s)
		all.min, all.max = min(all.min, s.min), max(all.max, s.max)
		all.spellings = append(all.spellings, s.spellings...)
		few = few && s.spellings != nil
	}
	if !few {
		all.spellings = nil
	}
	return all
}

// repeat is the step for re taken least to most times; most is -1 for no limit.
func repeat(re *syntax.Regexp, least, most int) step {
	s := collapse(re)
	if least == 0 && most == 1 && s.spellings != nil {
		s.spellings = append(s.spellings, "")
	} else {
		s.spellings = nil
	}
	s.min *= least
	if most < 0 {
		s.max = unbounded
	} else {
		s.max = min(s.max*most, unbounded)
	}
	return s
}

func (s *step) include(other *step) {
	for c, in := range &other.set {
		s.set[c] = s.set[c] || in
	}
}

// product joins each head to each tail. It is nil if either is, or if there
// would be too many.
func product(heads, tails []string) []string {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	var all []string
	for _, h := range heads {
		for _, t := range tails {
			all = append(all, h+t)
		}
	}
	return all
}
