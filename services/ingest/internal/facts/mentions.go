package facts

import (
	"regexp"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// mostMentions bounds the references taken from one text, so that a pasted changelog does not become the work.
const mostMentions = 20

var (
	// beforeNumber matches what can stand before the # of a number whose kind is clear.
	beforeNumber = regexp.MustCompile(`(?i)\b(?:(pr|pull request|merge request|mr)|issue|fixes|closes|resolves)[ :*]*([\w.-]+/[\w.-]+)?$`)
	number       = regexp.MustCompile(`^\d{1,9}\b`)
)

// mentions finds the links in a text, and numbers such as "PR #482". A bare #482 could be a pull
// request, an issue or a colour; search finds it, but it is not a reference.
func (d *deriver) mentions(text string) {
	found := refs.Links(text)
	for at := 0; len(found) < mostMentions; at++ {
		i := strings.IndexByte(text[at:], '#')
		if i < 0 {
			break
		}
		at += i
		value := number.FindString(text[at+1 : min(len(text), at+12)])
		if value == "" {
			continue
		}
		if m := beforeNumber.FindStringSubmatch(text[max(0, at-100):at]); m != nil {
			ref := &chroniclev1.Ref{Kind: refs.Issue, Value: value, Repository: d.turn.GetRepository()}
			if m[1] != "" {
				ref.Kind = refs.PullRequest
			}
			if m[2] != "" {
				ref.Repository = m[2]
			}
			found = append(found, ref)
		}
	}
	d.refs.Add(found[:min(len(found), mostMentions)]...)
}
