package analysis

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A tag is a term that stands for a thing rather than a word. Every tag has a # in it, and no word does.

const shortSHA = 7

// IsNumber reports whether text could number a pull request or issue.
func IsNumber(text string) bool {
	return text != "" && len(text) <= 9 && strings.Trim(text, "0123456789") == ""
}

// IsSHA reports whether text could be a commit's SHA, whole or shortened.
func IsSHA(text string) bool {
	return len(text) >= shortSHA && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// Mention tags a number written as #482, which may be a pull request or an issue.
func Mention(number string) string { return "#" + number }

// Numbered tags a pull request or issue, in any repository.
func Numbered(kind chroniclev1.RefKind, number string) string {
	if kind == chroniclev1.RefKind_REF_KIND_ISSUE {
		return "issue#" + number
	}
	return "pr#" + number
}

// InRepository tags a pull request or issue of one repository.
func InRepository(repository, number string) string {
	return "in" + digest(repository) + "#" + number
}

// Commit tags a commit so that its SHA is found however far it was shortened.
func Commit(sha string) string {
	return "sha#" + strings.ToLower(sha[:min(len(sha), shortSHA)])
}

// File tags a whole path.
func File(path string) string { return "file#" + digest(path) }

func digest(text string) string {
	return strconv.FormatUint(xxhash.Sum64String(strings.ToLower(text)), 36)
}
