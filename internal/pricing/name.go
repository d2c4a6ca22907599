package pricing

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

var (
	decoration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:-\d{8}|-\d{4}-\d\d-\d\d|-preview|-1m|-internal|-mode)+$`)
	})
	dashedVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(\d)-(\d)(-|$)`) })
)

// Name returns the one spelling of a model that logs and price lists spell in many ways.
func (t *Table) Name(logged string) string {
	f := t.merged()
	if _, known := f.Models[logged]; known {
		return logged
	}
	name := normalise(logged)
	return cmp.Or(f.Aliases[name], name)
}

func normalise(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '(' || r == ')' })
	name = strings.TrimPrefix(strings.Join(words, "-"), "copilot/")
	return dashedVersion().ReplaceAllString(decoration().ReplaceAllString(name, ""), "-$1.$2$3")
}
