package history

import (
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/refs"
)

// Refs returns the work's own pull requests, which it made or whose head is its branch, and then
// everything else that it made or mentioned. Each has the latest state that any of its sessions saw.
func (w *Work) Refs() (own, others []*chroniclev1.Ref) {
	var all, sessions refs.Set
	seen := map[*chroniclev1.Session]bool{}
	for _, step := range w.Steps {
		all.Add(step.Turn.GetRefs()...)
		if !seen[step.Session] {
			seen[step.Session] = true
			sessions.Add(step.Session.GetRefs()...)
		}
	}
	for _, ref := range sessions.List() {
		if known := all.Get(ref); known != nil || w.heads(ref) {
			ref.Made = known.GetMade() // the session may have made it on another branch or day
			all.Add(ref)
		}
	}
	for _, ref := range all.List() {
		if ref.GetKind() == refs.PullRequest && ref.GetMade() || w.heads(ref) {
			own = append(own, ref)
		} else {
			others = append(others, ref)
		}
	}
	return own, others
}

// OnTrunk reports whether the work is on a branch that all kinds of work share, or on none.
func (w *Work) OnTrunk() bool {
	switch w.Branch {
	case "", "main", "master", "develop", "trunk":
		return true
	}
	return false
}

// heads reports whether ref is a pull request from the work's branch. One from main is a fork's.
func (w *Work) heads(ref *chroniclev1.Ref) bool {
	return ref.GetKind() == refs.PullRequest && ref.GetBranch() == w.Branch && !w.OnTrunk() && strings.EqualFold(ref.GetRepository(), w.Repository)
}
