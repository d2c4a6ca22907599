package github

import (
	"strconv"
	"time"

	"github.com/google/go-github/v93/github"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// refOf describes a pull request as it was seen at a time.
func refOf(pull *github.PullRequest, repository, host string, seen time.Time) *chroniclev1.Ref {
	ref := &chroniclev1.Ref{
		Kind: refs.PullRequest, Value: strconv.Itoa(pull.GetNumber()), Repository: repository, Host: host,
		Title: pull.GetTitle(), Branch: pull.GetHead().GetRef(),
		State: chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN, StateTime: timestamppb.New(seen),
	}
	if pull.CreatedAt != nil {
		ref.CreateTime = timestamppb.New(pull.GetCreatedAt().Time)
	}
	switch {
	case pull.MergedAt != nil:
		ref.State, ref.CloseTime = chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED, timestamppb.New(pull.GetMergedAt().Time)
	case pull.GetState() == "closed":
		ref.State, ref.CloseTime = chroniclev1.PullRequestState_PULL_REQUEST_STATE_CLOSED, timestamppb.New(pull.GetClosedAt().Time)
	case pull.GetDraft():
		ref.State = chroniclev1.PullRequestState_PULL_REQUEST_STATE_DRAFT
	}
	return ref
}
