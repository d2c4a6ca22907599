// Package refs names, merges and links pull requests, issues and commits.
package refs

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// The kinds of reference, by shorter names.
const (
	PullRequest = chroniclev1.RefKind_REF_KIND_PULL_REQUEST
	Issue       = chroniclev1.RefKind_REF_KIND_ISSUE
	Commit      = chroniclev1.RefKind_REF_KIND_COMMIT
)

// Merged is the state of a pull request that was merged.
const Merged = chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED

const shortSHA = 7

// Name returns "PR #482", "issue acme/billing#77" or "commit 9f3c2ab". The repository is left
// out if it is the one being talked about.
func Name(ref *chroniclev1.Ref, repository string) string {
	where := ref.GetRepository()
	if strings.EqualFold(where, repository) {
		where = ""
	}
	switch ref.GetKind() {
	case Commit:
		return "commit " + ShortSHA(ref.GetValue())
	case Issue:
		return "issue " + where + "#" + ref.GetValue()
	default:
		return "PR " + where + "#" + ref.GetValue()
	}
}

// ShortSHA returns as much of a SHA as people write.
func ShortSHA(sha string) string { return sha[:min(len(sha), shortSHA)] }

// IsCopy reports whether a SHA, whole or shortened, names a copy of a commit.
func IsCopy(sha string, of *chroniclev1.Ref) bool {
	return slices.ContainsFunc(of.GetCopies(), func(other string) bool { return ShortSHA(other) == ShortSHA(sha) })
}

// IsTrunk reports whether a branch has one of the usual names of those that all kinds of work are merged into.
func IsTrunk(branch string) bool {
	return branch == "main" || branch == "master" || branch == "develop" || branch == "trunk"
}

// A Key is equal for references to the same thing.
type Key struct {
	commit            bool
	repository, value string
}

// KeyOf returns a reference's key. A pull request and an issue with one number share a key, as
// GitHub numbers them together and its issue tools work on both.
func KeyOf(ref *chroniclev1.Ref) Key {
	if ref.GetKind() == Commit {
		return Key{commit: true, value: ShortSHA(ref.GetValue())}
	}
	key := Key{repository: strings.ToLower(ref.GetRepository()), value: ref.GetValue()}
	if ref.GetKind() == Issue && strings.Contains(ref.GetHost(), "gitlab") {
		key.value = "issue " + key.value // GitLab numbers its issues apart
	}
	return key
}

// A Set holds each reference once, in order of first mention, with all that is known of it.
type Set struct {
	list  []*chroniclev1.Ref
	index map[Key]*chroniclev1.Ref
}

// Add merges references into the set. It does not keep or change its arguments.
func (s *Set) Add(refs ...*chroniclev1.Ref) {
	for _, ref := range refs {
		if known := s.Get(ref); known != nil {
			merge(known, ref)
			continue
		}
		if s.index == nil {
			s.index = map[Key]*chroniclev1.Ref{}
		}
		ref = proto.CloneOf(ref)
		s.index[KeyOf(ref)] = ref
		s.list = append(s.list, ref)
	}
}

// Get returns the set's reference to the same thing, or nil.
func (s *Set) Get(ref *chroniclev1.Ref) *chroniclev1.Ref { return s.index[KeyOf(ref)] }

// List returns the references.
func (s *Set) List() []*chroniclev1.Ref { return s.list }

func merge(into, from *chroniclev1.Ref) {
	if from.GetKind() == PullRequest {
		into.Kind = PullRequest
	}
	if len(from.GetValue()) > len(into.GetValue()) {
		into.Value = from.GetValue()
	}
	into.Made = into.GetMade() || from.GetMade()
	into.Repository = cmp.Or(into.GetRepository(), from.GetRepository())
	into.Host = cmp.Or(into.GetHost(), from.GetHost())
	into.Title = cmp.Or(into.GetTitle(), from.GetTitle())
	into.Branch = cmp.Or(into.GetBranch(), from.GetBranch())
	into.CreateTime, into.PushTime = earliest(into.GetCreateTime(), from.GetCreateTime()), earliest(into.GetPushTime(), from.GetPushTime())
	if into.GetKind() == Commit {
		into.CloseTime, into.LineCount = earliest(into.GetCloseTime(), from.GetCloseTime()), max(into.GetLineCount(), from.GetLineCount())
		for _, sha := range from.GetCopies() {
			if !slices.Contains(into.GetCopies(), sha) {
				into.Copies = append(into.Copies, sha)
			}
		}
	}
	seenLater := from.GetStateTime() != nil && !from.GetStateTime().AsTime().Before(into.GetStateTime().AsTime())
	switch {
	case into.GetState() == Merged && from.GetState() == Merged:
		// A log gives only the time at which it noticed the merge.
		into.CloseTime = earliest(into.GetCloseTime(), from.GetCloseTime())
	case into.GetState() == Merged: // a merge is final, whatever a stale sighting says
	case seenLater, from.GetState() == Merged:
		into.State, into.StateTime = from.GetState(), from.GetStateTime()
		into.CloseTime, into.ChecksFailing = from.GetCloseTime(), from.GetChecksFailing()
		into.Title = cmp.Or(from.GetTitle(), into.GetTitle())
		into.Branch = cmp.Or(from.GetBranch(), into.GetBranch())
	}
}

func earliest(a, b *timestamppb.Timestamp) *timestamppb.Timestamp {
	if a == nil || b != nil && b.AsTime().Before(a.AsTime()) {
		return b
	}
	return a
}
