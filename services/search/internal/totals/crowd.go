package totals

import (
	"cmp"
	"slices"
)

// A crowd is the people behind a figure, each once, by number.
type crowd []int

// A guard decides which figures may be shown side by side.
type guard struct{ people, minimum int }

// safe reports whether all adding and subtracting of the crowds' figures leaves either nobody or
// at least the minimum. It may err towards false, and uses up its argument.
//
// A crowd with enough people who are in no other can be set aside, since nothing cancels them out.
// So can one that is just a sum of others, since it tells nothing new.
func (g guard) safe(crowds []crowd) bool {
	memberships := make([]int, g.people)
	for _, c := range crowds {
		for _, person := range c {
			memberships[person]++
		}
	}
	hasItsOwn := func(c crowd) bool {
		own := 0
		for _, person := range c {
			if memberships[person] == 1 {
				if own++; own == g.minimum {
					return true
				}
			}
		}
		return false
	}
	// Largest first suits isSum, and finds the crowd that holds the others soonest.
	slices.SortStableFunc(crowds, func(a, b crowd) int { return cmp.Compare(len(b), len(a)) })
	for len(crowds) > 0 {
		i := slices.IndexFunc(crowds, hasItsOwn)
		for j := 0; i < 0 && j < len(crowds); j++ {
			if g.isSum(crowds[j], crowds[j+1:]) {
				i = j
			}
		}
		if i < 0 {
			return false
		}
		for _, person := range crowds[i] {
			memberships[person]--
		}
		crowds = slices.Delete(crowds, i, i+1)
	}
	return true
}

// isSum reports whether it finds some parts that have each person of a whole exactly once.
func (g guard) isSum(whole crowd, parts []crowd) bool {
	missing, left := make([]bool, g.people), len(whole)
	for _, person := range whole {
		missing[person] = true
	}
	for _, part := range parts {
		if !slices.ContainsFunc(part, func(person int) bool { return !missing[person] }) {
			for _, person := range part {
				missing[person] = false
			}
			left -= len(part)
		}
	}
	return left == 0
}
