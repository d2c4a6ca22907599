package pricing

import (
	"regexp"
	"strings"
	"sync"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	decoration    = lazily(`(?:-\d{8}|-\d{4}-\d\d-\d\d|-preview|-1m|-internal|-mode)+$`)
	dashedVersion = lazily(`-(\d)-(\d)(-|$)`)
	// route is what a gateway or a cloud puts before a model's name, and revision what it or an agent puts after.
	route    = lazily(`^(?:.*/)?(?:(?:[a-z-]+\.)?(?:anthropic|openai)\.)?`)
	revision = lazily(`(?:(?:-v\d+)?@\w+|-v\d+:\d+|\[\w+\])+$`)
	region   = lazily(`(?:^|/)(?:us|us-gov|eu|apac|au|jp|ca)\.(?:anthropic|openai)\.`)
)

// normalise evens out case, punctuation and dates.
func normalise(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '(' || r == ')' })
	name = strings.TrimPrefix(strings.Join(words, "-"), "copilot/")
	return dashedVersion().ReplaceAllString(decoration().ReplaceAllString(name, ""), "-$1.$2$3")
}

// Canonical returns a model's name without the marks of how it was reached: Bedrock's, Vertex's, a
// gateway's, or the [1m] of a long context.
func Canonical(name string) string {
	name = revision().ReplaceAllString(route().ReplaceAllString(strings.ToLower(name), ""), "")
	if strings.HasPrefix(name, "claude-") { // in other makers' names, this can be the model's own version
		name = strings.TrimSuffix(name, "-v1")
	}
	return normalise(name)
}

// namesRegion reports whether a name is that of a Bedrock profile which keeps to one region.
func namesRegion(name string) bool { return region().MatchString(name) }
