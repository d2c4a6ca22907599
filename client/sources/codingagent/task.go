package codingagent

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// A Task is what GitHub's API says of a piece of work that the agent was given.
type Task struct {
	ID, Title, Branch string
	// URL is the task's page, where it can be carried on.
	URL         string
	Remote      gitremote.Remote
	PullRequest *chroniclev1.Ref
	Runs        []Run
}

// A Run is what GitHub calls a session of a task: the agent's work on one prompt.
type Run struct {
	Prompt, Model string
	// State and Error say how it ended.
	State, Error string
	Start, End   time.Time
	// PremiumRequests is nil if it is unknown, and Log if it could not be had.
	PremiumRequests *float64
	Log             []byte
}

// Send sends a task as a session with a turn for each run.
func (task Task) Send(ctx context.Context, keep sources.Keep, sink sources.Sink) error {
	session := &chroniclev1.Session{Id: extract.SessionID(task.ID), Agent: agent.CodingAgent, Title: extract.PlainLabel(task.Title)}
	b := turns.New(session, time.Now(), keep, sink)
	b.SetRemote(task.Remote)
	b.SetBranch(task.Branch)
	for i, described := range task.Runs {
		b.At(described.Start)
		b.Prompt(extract.Plain(described.Prompt, keep.Prompt))
		r := newRun(b, keep)
		r.begun = true
		if err := r.read(ctx, logfile.Of(described.Log, described.End), sink.Damaged); errors.Is(err, sources.ErrNotALog) {
			sink.Damaged(1, err.Error())
		} else if err != nil {
			return err
		}
		b.At(described.End)
		r.end(described)
		if task.PullRequest != nil {
			b.Turn().Refs = []*chroniclev1.Ref{proto.CloneOf(task.PullRequest)}
		}
		if i == 0 && task.URL != "" {
			b.Turn().Attachments = []*chroniclev1.Attachment{{Kind: "link", Name: task.URL}}
		}
	}
	return b.Close(chroniclev1.Fidelity_FIDELITY_LOG)
}

func (r *run) end(described Run) {
	t := r.Turn()
	if len(t.ModelCalls) == 0 && (described.Model != "" || described.PremiumRequests != nil) {
		r.AddCall(&chroniclev1.ModelCall{Model: Model(described.Model)})
	}
	// The charge is for the run, however many calls it took.
	for i, call := range t.ModelCalls {
		if described.PremiumRequests == nil {
			break
		}
		if call.Usage == nil {
			call.Usage, call.Basis = &chroniclev1.Usage{}, chroniclev1.UsageBasis_USAGE_BASIS_TURN
		}
		if call.Usage.PremiumRequests = new(0.0); i == 0 {
			call.Usage.PremiumRequests = described.PremiumRequests
		}
	}
	r.Reply(nil) // stretches the turn to the run's end
	switch described.State {
	case "completed":
		t.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_TASK_COMPLETED
	case "cancelled":
		r.Abort()
	case "failed", "timed_out":
		r.Fail(cmp.Or(extract.PlainLabel(described.Error), strings.ReplaceAll(described.State, "_", " ")))
	}
}
