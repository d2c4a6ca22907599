package blame

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/chronicle/chronicle/client/git"
)

// origins returns the commit that last changed each line that is asked about, or nil for one that is not committed.
// It compares the file with the last commit's itself, as git would run the repository's filters to do that.
func (f *file) origins(ctx context.Context) ([]*git.Origin, error) {
	tree := git.Clone{Dir: f.GitDir}
	var committed []string
	if err := tree.AtHead(ctx, []string{f.path}, func(_ string, contents []byte) { committed = splitLines(contents) }); err != nil {
		return nil, err
	}
	numbers := numbersIn(committed, f.lines)[f.first-1 : f.last]
	origins := make([]*git.Origin, len(numbers))
	kept := slices.DeleteFunc(slices.Clone(numbers), func(number int) bool { return number == 0 })
	if len(kept) == 0 {
		return origins, nil
	}
	byNumber, err := tree.Blame(ctx, f.path, kept[0], kept[len(kept)-1])
	for i, number := range numbers {
		origins[i] = byNumber[number]
	}
	return origins, err
}

// numbersIn returns the number that each line of a new text has in the old one, or zero if it is new.
func numbersIn(old, current []string) []int {
	join := func(lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return strings.Join(lines, "\n") + "\n"
	}
	differ := diffmatchpatch.New()
	before, after, _ := differ.DiffLinesToRunes(join(old), join(current))
	numbers, next := make([]int, 0, len(current)), 1
	for _, diff := range differ.DiffMainRunes(before, after, false) {
		for range utf8.RuneCountInString(diff.Text) { // each stands for a line
			switch diff.Type {
			case diffmatchpatch.DiffEqual:
				numbers, next = append(numbers, next), next+1
			case diffmatchpatch.DiffInsert:
				numbers = append(numbers, 0)
			case diffmatchpatch.DiffDelete:
				next++
			}
		}
	}
	return numbers
}
