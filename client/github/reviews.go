package github

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// reviews imports Copilot's reviews of the person's pull requests: a session for each pull request, and a
// turn for each review.
type reviews struct{ feed }

func (reviews) Name() string { return agent.CodeReview }

const reviewer = "copilot-pull-request-reviewer[bot]"

// Read implements sources.Reader.
func (r reviews) Read(ctx context.Context, _ sources.Log, keep sources.Keep, sink sources.Sink) error {
	client, _, err := r.connect(ctx)
	if err != nil {
		return err
	}
	query := "is:pr author:@me updated:>=" + r.now().AddDate(0, 0, -r.settings.ReviewDays).UTC().Format(time.DateOnly)
	var unread tally
	for page := 1; page != 0; {
		found, response, err := client.Search.Issues(ctx, query, &github.SearchOptions{Sort: "created", Order: "desc", ListOptions: github.ListOptions{Page: page, PerPage: 100}})
		if err != nil {
			return explain(err)
		}
		for _, issue := range found.Issues {
			id := fmt.Sprint("review-", issue.GetID())
			err := sources.IfChanged(sink, id, issue.GetUpdatedAt().String(), func() error { return r.send(ctx, client, id, issue, keep, sink) })
			if err := unread.note(err); err != nil {
				return err
			}
		}
		page = response.NextPage
	}
	return unread.err()
}

func (r reviews) send(ctx context.Context, client *github.Client, id string, issue *github.Issue, keep sources.Keep, sink sources.Sink) error {
	address := issue.GetRepositoryURL()
	owner, name, number := path.Base(path.Dir(address)), path.Base(address), issue.GetNumber()
	var made []*github.PullRequestReview
	for review, err := range client.PullRequests.ListReviewsIter(ctx, owner, name, number, &github.ListOptions{PerPage: 100}) {
		if err != nil {
			return err
		}
		if by := review.GetUser(); review.GetSubmittedAt().Unix() > 0 && (by.GetLogin() == reviewer || by.GetLogin() == "Copilot" && by.GetType() == "Bot") {
			made = append(made, review)
		}
	}
	if len(made) == 0 {
		return nil
	}
	comments := map[int64][]*github.PullRequestComment{}
	for comment, err := range client.PullRequests.ListCommentsIter(ctx, owner, name, number, &github.PullRequestListCommentsOptions{ListOptions: github.ListOptions{PerPage: 100}}) {
		if err != nil {
			return err
		}
		comments[comment.GetPullRequestReviewID()] = append(comments[comment.GetPullRequestReviewID()], comment)
	}
	pull, _, err := client.PullRequests.Get(ctx, owner, name, number)
	if err != nil {
		return err
	}
	ref := refOf(pull, owner+"/"+name, Host(r.settings), r.now())
	for _, review := range made {
		if err := sink.Turn(id, reviewTurn(review, comments[review.GetID()], ref, keep)); err != nil {
			return err
		}
	}
	return sink.Session(&chroniclev1.Session{
		Id: id, Agent: agent.CodeReview, Title: "Review: " + ref.Title, Repository: ref.Repository, RepositoryHost: ref.Host, Branch: ref.Branch,
		StartTime: timestamppb.New(made[0].GetSubmittedAt().Time), EndTime: timestamppb.New(made[len(made)-1].GetSubmittedAt().Time),
	}, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT)
}

// reviewTurn puts the comments before the overview, so that it is the overview that a cut shortens. Nobody
// types a review's prompt, so that names the pull request.
func reviewTurn(review *github.PullRequestReview, comments []*github.PullRequestComment, ref *chroniclev1.Ref, keep sources.Keep) *chroniclev1.Turn {
	at := review.GetSubmittedAt().Time
	turn := &chroniclev1.Turn{
		Time: timestamppb.New(at), EndTime: timestamppb.New(at), Repository: ref.Repository, Branch: ref.Branch,
		Prompt: fmt.Sprintf("Review PR #%s: %s", ref.Value, ref.Title), Refs: []*chroniclev1.Ref{proto.CloneOf(ref)},
	}
	if link := review.GetHTMLURL(); link != "" {
		turn.Attachments = []*chroniclev1.Attachment{{Kind: "link", Name: link}}
	}
	var text strings.Builder
	for _, comment := range comments {
		place := comment.GetPath()
		if !slices.ContainsFunc(turn.Files, func(file *chroniclev1.File) bool { return file.Path == place }) && place != "" {
			turn.Files = append(turn.Files, &chroniclev1.File{Path: place})
		}
		if line := cmp.Or(comment.GetLine(), comment.GetOriginalLine()); line > 0 {
			place += ":" + strconv.Itoa(line)
		}
		fmt.Fprintf(&text, "%s\n%s\n\n", place, strings.TrimSpace(comment.GetBody()))
	}
	response, length := extract.Plain(strings.TrimSpace(text.String()+review.GetBody()), keep.Response)
	turn.Response, turn.ResponseLength = response, int32(length)
	return turn
}
