package history

import (
	"path"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// Refs returns the work's own pull requests, which it made or went into or whose head is its branch, and then
// everything else that it made or mentioned. Each has the latest state that any of its sessions saw.
func (w *Work) Refs() (own, others []*chroniclev1.Ref) {
	var all, sessions refs.Set
	seen, towards := map[*chroniclev1.Session]bool{}, map[refs.Key]bool{}
	for _, step := range w.Steps {
		all.Add(step.Turn.GetRefs()...)
		if pull := PullOf(step.Turn); pull != nil {
			towards[refs.KeyOf(pull)] = true
		}
		if !seen[step.Session] {
			seen[step.Session] = true
			sessions.Add(step.Session.GetRefs()...)
		}
	}
	for _, ref := range sessions.List() {
		if known := all.Get(ref); known != nil || w.Heads(ref) {
			ref.Made = known.GetMade() // the session may have made it on another branch or day
			all.Add(ref)
		}
	}
	for _, ref := range all.List() {
		if ref.GetKind() == refs.PullRequest && ref.GetMade() || w.Heads(ref) || towards[refs.KeyOf(ref)] {
			own = append(own, ref)
		} else {
			others = append(others, ref)
		}
	}
	return own, others
}

// PullOf returns the pull request that the clone says a turn worked towards, or nil.
func PullOf(turn *chroniclev1.Turn) *chroniclev1.Ref {
	for _, ref := range turn.GetRefs() {
		if ref.GetKind() == refs.PullRequest && ref.GetValue() == turn.GetGit().GetPullRequest() {
			return ref
		}
	}
	return nil
}

// OnTrunk reports whether the work is on a branch that all kinds of work share, or on none.
func (w *Work) OnTrunk() bool { return w.Branch == "" || refs.IsTrunk(w.Branch) }

// Heads reports whether ref is a pull request from the work's branch, to its repository or to the one that it is
// a fork of. One from main is someone else's fork's.
func (w *Work) Heads(ref *chroniclev1.Ref) bool {
	return ref.GetKind() == refs.PullRequest && ref.GetBranch() == w.Branch && !w.OnTrunk() &&
		strings.EqualFold(path.Base(ref.GetRepository()), path.Base(w.Repository))
}

// gatherByPull moves together the turns that worked towards one pull request from different branches, as they
// do when a branch is renamed, or a pull request is merged from the trunk. It returns the works that are left.
func gatherByPull(all []*Work) []*Work {
	type ownersPull struct {
		owner string
		pull  refs.Key
	}
	homes := map[ownersPull]*Work{}
	key := func(step Step, pull *chroniclev1.Ref) ownersPull {
		return ownersPull{step.Session.GetOwner(), refs.KeyOf(pull)}
	}
	for _, work := range all {
		if work.OnTrunk() && !work.ofOnePull {
			continue
		}
		own, _ := work.Refs()
		for _, pull := range own {
			if k := key(work.Steps[0], pull); homes[k] == nil || work.Heads(pull) || homes[k].OnTrunk() {
				homes[k] = work
			}
		}
	}
	moved := map[*Work][]Step{}
	for _, work := range all {
		work.Steps = slices.DeleteFunc(work.Steps, func(step Step) bool {
			pull := PullOf(step.Turn)
			made := func(ref *chroniclev1.Ref) bool { return ref.GetKind() == refs.PullRequest && ref.GetMade() }
			if i := slices.IndexFunc(step.Turn.GetRefs(), made); pull == nil && i >= 0 && work.OnTrunk() {
				pull = step.Turn.GetRefs()[i]
			}
			home := homes[key(step, pull)]
			if pull == nil || home == nil || home == work {
				return false
			}
			moved[home] = append(moved[home], step)
			return true
		})
	}
	for home, steps := range moved {
		home.Steps = append(home.Steps, steps...)
	}
	return slices.DeleteFunc(all, func(work *Work) bool { return len(work.Steps) == 0 })
}
