package totals

import (
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// span is the people from first up to, but not including, end.
func span(first, end int) (c crowd) {
	for person := first; person < end; person++ {
		c = append(c, person)
	}
	return c
}

// admit says of each crowd in turn whether it is safe beside those admitted before it.
func admit(g guard, crowds []crowd) (admitted []bool) {
	var shown []crowd
	for _, c := range crowds {
		safe := len(c) > 0 && g.safe(append(slices.Clone(shown), c))
		if admitted = append(admitted, safe); safe {
			shown = append(shown, c)
		}
	}
	return admitted
}

func TestAdmit(t *testing.T) {
	for name, c := range map[string]struct {
		crowds []crowd
		want   []bool
	}{
		"too few":                       {[]crowd{span(0, 4), span(0, 5)}, []bool{false, true}},
		"the whole less one":            {[]crowd{span(0, 6), span(0, 5)}, []bool{true, false}},
		"the whole less enough":         {[]crowd{span(0, 10), span(0, 5)}, []bool{true, true}},
		"the same people":               {[]crowd{span(0, 5), span(0, 5)}, []bool{true, true}},
		"teams that make up the whole":  {[]crowd{span(0, 10), span(0, 5), span(5, 10)}, []bool{true, true, true}},
		"and one person in no team":     {[]crowd{span(0, 11), span(0, 5), span(5, 10)}, []bool{true, true, false}},
		"one person in two teams":       {[]crowd{span(0, 6), span(5, 11)}, []bool{true, true}},
		"whom the whole would give out": {[]crowd{span(0, 11), span(0, 6), span(5, 11)}, []bool{true, true, false}},
		"a part before its department":  {[]crowd{span(0, 5), span(0, 10), span(0, 20)}, []bool{true, true, true}},
	} {
		assert.Equal(t, c.want, admit(guard{people: 20, minimum: 5}, c.crowds), name)
	}
}

func TestNoSumOfAdmittedFiguresIsOfTooFew(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	const people, minimum = 12, 3
	rapid.Check(t, func(t *rapid.T) {
		var crowds, shown []crowd
		for range 5 {
			first := rapid.IntRange(0, people-1).Draw(t, "first")
			crowds = append(crowds, span(first, rapid.IntRange(first, people).Draw(t, "end")))
		}
		for i, admitted := range admit(guard{people, minimum}, crowds) {
			if admitted {
				shown = append(shown, crowds[i])
			}
		}
		var try func(crowds []crowd, weights [people]int)
		try = func(crowds []crowd, weights [people]int) {
			if len(crowds) == 0 {
				if left := slices.DeleteFunc(span(0, people), func(p int) bool { return weights[p] == 0 }); len(left) > 0 && len(left) < minimum {
					t.Fatalf("%v can be reduced to %v", shown, left)
				}
				return
			}
			for factor := -2; factor <= 2; factor++ {
				next := weights
				for _, person := range crowds[0] {
					next[person] += factor
				}
				try(crowds[1:], next)
			}
		}
		try(shown, [people]int{})
	})
}
