package totals

import storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"

// changed returns the number of people whose part differs between two editions, or who are in only one.
func changed(before, after *storagev1.Edition) int {
	differing := map[uint64]uint32{}
	for _, c := range before.GetPeople() {
		differing[c.GetPerson()] = c.GetFigures()
	}
	for _, c := range after.GetPeople() {
		if figures, counted := differing[c.GetPerson()]; counted && figures == c.GetFigures() {
			delete(differing, c.GetPerson())
		} else {
			differing[c.GetPerson()] = c.GetFigures()
		}
	}
	return len(differing)
}

// safeTogether reports whether all adding and subtracting of some editions leaves either nobody or
// at least the minimum. A person cancels out only where their part is the same, so each version of
// it counts as someone else. Spending is tested apart, or people who added only turns without usage
// would pass as cover for one who spent.
func safeTogether(minimum int, editions ...*storagev1.Edition) bool {
	type part struct {
		person  uint64
		version uint32
	}
	for _, versionOf := range []func(*storagev1.Contribution) uint32{(*storagev1.Contribution).GetFigures, (*storagev1.Contribution).GetSpending} {
		numbers, crowds := map[part]int{}, make([]crowd, len(editions))
		for i, edition := range editions {
			for _, c := range edition.GetPeople() {
				p := part{c.GetPerson(), versionOf(c)}
				if _, known := numbers[p]; !known {
					numbers[p] = len(numbers)
				}
				crowds[i] = append(crowds[i], numbers[p])
			}
		}
		if !(guard{people: len(numbers), minimum: minimum}).safe(crowds) {
			return false
		}
	}
	return true
}
