package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/codingagent"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// tasks imports the person's tasks of the coding agent, each as a session.
type tasks struct{ feed }

func (tasks) Name() string { return agent.CodingAgent }

// Read implements sources.Reader.
func (t tasks) Read(ctx context.Context, _ sources.Log, keep sources.Keep, sink sources.Sink) error {
	client, token, err := t.connect(ctx)
	if err != nil {
		return err
	}
	r := &taskReader{feed: t.feed, client: client, logs: &agentLogs{github: client, token: token}, repositories: map[int64]string{}}
	var unread tally
	for _, archived := range []bool{false, true} {
		// A task that is updated meanwhile must not move between the pages.
		all := &github.AgentTaskListOptions{Sort: "created_at", Direction: "desc", IsArchived: archived, ListOptions: github.ListOptions{PerPage: 100}}
		for listed, err := range client.AgentTasks.ListIter(ctx, all) {
			if err != nil {
				return explain(err)
			}
			revision := fmt.Sprint(listed.GetUpdatedAt(), listed.State, listed.GetSessionCount())
			if listed.State == "in_progress" { // its log grows whether or not the task changes
				revision = t.now().String()
			}
			err := sources.IfChanged(sink, extract.SessionID(listed.ID), revision, func() error {
				task, err := r.fetch(ctx, listed.ID)
				if err != nil {
					return err
				}
				return task.Send(ctx, keep, sink)
			})
			if err := unread.note(err); err != nil {
				return err
			}
		}
	}
	return cmp.Or(unread.err(), r.logs.refusal())
}

type taskReader struct {
	feed
	client *github.Client
	logs   *agentLogs
	// repositories has names by id.
	repositories map[int64]string
}

func (r *taskReader) fetch(ctx context.Context, id string) (task codingagent.Task, err error) {
	got, _, err := r.client.AgentTasks.Get(ctx, url.PathEscape(id))
	if err != nil {
		return task, err
	}
	task = codingagent.Task{ID: id, Title: got.GetName(), URL: got.GetHTMLURL()}
	slices.SortStableFunc(got.Sessions, func(a, b *github.AgentTaskSession) int { return a.GetCreatedAt().Compare(b.GetCreatedAt().Time) })
	for _, s := range got.Sessions {
		run := codingagent.Run{
			Prompt: cmp.Or(s.GetPrompt(), s.GetName(), got.GetName()), Model: s.GetModel(), State: s.GetState(), Error: s.GetError().GetMessage(),
			Start: extract.Plausible(s.GetCreatedAt().Time), End: extract.Plausible(cmp.Or(s.GetCompletedAt(), s.GetUpdatedAt()).Time),
		}
		if run.Log, run.PremiumRequests, err = r.logs.fetch(ctx, s.GetID()); err != nil {
			return task, err
		}
		task.Runs, task.Branch = append(task.Runs, run), cmp.Or(s.GetHeadRef(), task.Branch)
	}
	// A repository that is gone, or closed to this token, leaves the task without one.
	if err := r.locate(ctx, got, &task); !denied(err) {
		return task, err
	}
	return task, nil
}

// locate finds a task's repository and pull request, of which the task has only database ids.
func (r *taskReader) locate(ctx context.Context, got *github.AgentTask, task *codingagent.Task) error {
	var pullID int64
	for _, artifact := range got.Artifacts {
		if task.Branch = cmp.Or(artifact.GetData().GetHeadRef(), task.Branch); artifact.GetType() == "pull" {
			pullID = artifact.GetData().GetID()
		}
	}
	task.Branch = strings.TrimPrefix(task.Branch, "refs/heads/")
	id := got.GetRepository().GetID()
	if id == 0 {
		return nil
	}
	if r.repositories[id] == "" {
		repository, _, err := r.client.Repositories.GetByID(ctx, id)
		if err != nil {
			return err
		}
		r.repositories[id] = repository.GetFullName()
	}
	task.Remote = gitremote.Remote{Host: Host(r.settings), Repository: r.repositories[id]}
	if task.Branch == "" || pullID == 0 {
		return nil
	}
	owner, name, _ := strings.Cut(task.Remote.Repository, "/")
	pulls, _, err := r.client.PullRequests.List(ctx, owner, name, &github.PullRequestListOptions{Head: owner + ":" + task.Branch, State: "all"})
	if i := slices.IndexFunc(pulls, func(pull *github.PullRequest) bool { return pull.GetID() == pullID }); i >= 0 {
		task.PullRequest = refOf(pulls[i], task.Remote.Repository, task.Remote.Host, r.now())
		task.PullRequest.Made = true
	}
	return err
}
