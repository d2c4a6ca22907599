package query

import (
	"path"
	"regexp"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

const (
	pullRequest = chroniclev1.RefKind_REF_KIND_PULL_REQUEST
	issue       = chroniclev1.RefKind_REF_KIND_ISSUE
)

var (
	named     = regexp.MustCompile(`(?i)^(?:(prs?|mr|pull|pull[ -]?request|merge[ -]?request)|(issues?))[ :/-]*[#!]? ?(\d{1,9})$`)
	numbered  = regexp.MustCompile(`(?i)^(?:([\w./-]*)[#!]|gh-)(\d{1,9})$`)
	commit    = regexp.MustCompile(`(?i)^(?:commit[ :]+|sha[ :]+|[\w./-]+@)([0-9a-f]{7,64})$`)
	lineInfo  = regexp.MustCompile(`(:\d+){1,2}$|#L\d+$`)
	extension = regexp.MustCompile(`\w\.[A-Za-z]\w*$`)
	absolute  = regexp.MustCompile(`^(/|~/|[A-Za-z]:/|file://)`)
)

// reference reads a pull request, issue or commit from the start of words, and says how many it took.
func reference(analyzer *analysis.Analyzer, words []string) (Clause, int) {
	for n := min(3, len(words)); n > 0; n-- {
		text := strings.Trim(strings.Join(words[:n], " "), "(),.;?")
		clause := Clause{Text: text}
		if m := named.FindStringSubmatch(text); m != nil {
			kind := pullRequest
			if m[2] != "" {
				kind = issue
			}
			clause = literal(analyzer, text)
			return clause.or(analysis.Numbered(kind, m[3]), analysis.Mention(m[3])), n
		}
		if m := commit.FindStringSubmatch(text); m != nil {
			return clause.or(analysis.Commit(m[1])), n
		}
		if m := numbered.FindStringSubmatch(text); m != nil && m[1] != "" {
			return literal(analyzer, text).or(analysis.InRepository(m[1], m[2])), n
		} else if m != nil {
			return clause.or(analysis.Numbered(pullRequest, m[2]), analysis.Numbered(issue, m[2]), analysis.Mention(m[2])), n
		}
	}
	if strings.ContainsAny(words[0], `"“„`) {
		return Clause{}, 0
	}
	link := words[0]
	if !strings.Contains(link, "://") {
		link = "https://" + link
	}
	if links := refs.Links(link); len(links) > 0 {
		clause := Clause{Text: words[0]}
		if ref := links[0]; ref.GetKind() != chroniclev1.RefKind_REF_KIND_COMMIT {
			return clause.or(analysis.InRepository(ref.GetRepository(), ref.GetValue())), 1
		}
		return clause.or(analysis.Commit(links[0].GetValue())), 1
	}
	return Clause{}, 0
}

// withTags lets a word also match the number, commit or file that it may stand for.
func withTags(clause Clause) Clause {
	text := strings.Trim(clause.Text, "(),;?'`")
	file := strings.ReplaceAll(lineInfo.ReplaceAllString(text, ""), `\`, "/")
	switch {
	case len(clause.Any) == 0:
	case analysis.IsSHA(text):
		return clause.or(analysis.Commit(text))
	case analysis.IsNumber(text):
		return clause.or(analysis.Numbered(pullRequest, text), analysis.Numbered(issue, text))
	case absolute.MatchString(file):
		// Paths are stored relative to their repository, and any folder on the way may be its root.
		for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
			clause = clause.or(analysis.File(rest))
		}
	case strings.Contains(file, "/") || extension.MatchString(file):
		return clause.or(analysis.File(path.Clean(file)))
	}
	return clause
}

func (c Clause) or(tags ...string) Clause {
	for _, tag := range tags {
		c.Any = append(c.Any, Phrase{tag})
	}
	return c
}
