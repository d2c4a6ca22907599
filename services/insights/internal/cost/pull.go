package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// A Pull names a pull request. Without a repository, it is that number in any.
type Pull struct{ Repository, Number string }

// ParsePull reads "482", "#482", "acme/shop#482" or a link. Empty text names none.
func ParsePull(text string) (Pull, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Pull{}, nil
	}
	if links := refs.Links(text); len(links) == 1 && links[0].GetKind() == refs.PullRequest {
		return Pull{strings.ToLower(links[0].GetRepository()), links[0].GetValue()}, nil
	}
	repository, digits, found := strings.Cut(text, "#")
	if !found {
		repository, digits = "", text
	}
	number, err := strconv.ParseUint(digits, 10, 32)
	if err != nil {
		return Pull{}, fmt.Errorf("pr: %q is not a pull request; use 482, acme/shop#482 or its link", text)
	}
	return Pull{strings.ToLower(repository), strconv.FormatUint(number, 10)}, nil
}

func (p Pull) admits(pull *chroniclev1.Ref) bool {
	if p.Number == "" {
		return true
	}
	return pull.GetValue() == p.Number && (p.Repository == "" || strings.HasSuffix("/"+strings.ToLower(pull.GetRepository()), "/"+p.Repository))
}

// pullsOf returns the pull request that each step worked towards, or nil. That is the one that its
// commits went into, where a clone says so.
func pullsOf(work *history.Work) []*chroniclev1.Ref {
	pulls := pullsInLogs(work)
	for i, step := range work.Steps {
		pulls[i] = cmp.Or(history.PullOf(step.Turn), pulls[i])
	}
	return pulls
}

// pullsInLogs is pullsOf without a clone. On a branch of its own a step's pull request is the first one
// not yet closed. On the trunk it is the next one that the same session made.
func pullsInLogs(work *history.Work) []*chroniclev1.Ref {
	own, _ := work.Refs()
	pulls := make([]*chroniclev1.Ref, len(work.Steps))
	if !work.OnTrunk() {
		for i, step := range work.Steps {
			for len(own) > 1 && own[0].GetCloseTime() != nil && own[0].GetCloseTime().AsTime().Before(step.Turn.GetTime().AsTime()) {
				own = own[1:]
			}
			if len(own) > 0 {
				pulls[i] = own[0]
			}
		}
		return pulls
	}
	var known refs.Set
	known.Add(own...)
	next := map[*chroniclev1.Session]*chroniclev1.Ref{}
	for i, step := range slices.Backward(work.Steps) {
		for _, ref := range slices.Backward(step.Turn.GetRefs()) {
			if ref.GetKind() == refs.PullRequest && ref.GetMade() {
				next[step.Session] = known.Get(ref)
			}
		}
		pulls[i] = next[step.Session]
	}
	return pulls
}
