// Package filter makes sessions fit to store: secrets are masked, then text is cut to size, and
// figures that cannot be true are dropped. Filtering twice gives the same result as once.
package filter

import (
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/internal/session/usage"
)

// A Filter works in place. Each of its methods returns the number of secrets that it masked.
type Filter struct {
	Secrets *redact.Filter
	Keep    config.Keep
}

// Version changes when what is stored must be filtered again: with the secret rules, and when messages are no longer kept.
func (f Filter) Version() string {
	if !f.Keep.Messages {
		return f.Secrets.Version() + "-previews"
	}
	return f.Secrets.Version()
}

// evidenceLength is the most characters of a tool's output that are looked at.
const evidenceLength = 16_000

// Evidence masks the output of failed calls before a line is picked from it, as a line on its
// own may no longer look like part of a secret.
func (f Filter) Evidence(turn *chroniclev1.Turn) int32 {
	p := pass{secrets: f.Secrets}
	turn.ToolCalls = bounded(turn.GetToolCalls())
	for _, call := range turn.GetToolCalls() {
		if evidence := call.GetEvidence(); evidence != nil && call.GetOutcome() == chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED {
			p.text(&evidence.Output, evidenceLength)
		}
	}
	return p.masked
}

// Copy filters what a copy says of its session, and drops what is computed from the turns.
func (f Filter) Copy(c *chroniclev1.Copy) int32 {
	p := pass{secrets: f.Secrets}
	s := c.GetSession()
	p.labels(&s.AgentVersion, &s.CustomAgent, &s.Title, &s.Repository, &s.RepositoryHost, &s.Branch)
	p.text(&s.Cwd, limits.Path)
	c.Session = &chroniclev1.Session{
		Id: s.GetId(), Agent: s.GetAgent(), AgentVersion: s.GetAgentVersion(), CustomAgent: s.GetCustomAgent(),
		Title:      strings.Join(strings.Fields(s.GetTitle()), " "),
		Repository: s.GetRepository(), RepositoryHost: s.GetRepositoryHost(), Branch: s.GetBranch(), Cwd: s.GetCwd(),
		StartTime: valid(s.GetStartTime()), EndTime: valid(s.GetEndTime()), Refs: p.refs(s.GetRefs()),
	}
	p.text(&c.Root, limits.Path)
	c.Repositories, c.Folders = p.list(c.GetRepositories(), limits.Line), p.list(c.GetFolders(), limits.Path)
	c.SubagentThreads, c.Notes = p.list(c.GetSubagentThreads(), limits.Line), bounded(c.GetNotes())
	for _, note := range c.GetNotes() {
		p.labels(&note.Repository, &note.Branch)
		note.TurnTime, note.Refs = valid(note.GetTurnTime()), p.refs(note.GetRefs())
		p.git(note.GetGit())
	}
	c.FilterVersion = f.Version()
	return p.masked
}

// Turn filters a turn, and drops its evidence.
func (f Filter) Turn(t *chroniclev1.Turn) int32 {
	p := pass{secrets: f.Secrets}
	f.messages(&p, t)
	t.Index, t.Workspace, t.EndTime, t.FilterVersion = 0, nil, valid(t.GetEndTime()), f.Version()
	t.ToolDefinitionTokens = max(0, t.GetToolDefinitionTokens())
	p.labels(&t.Repository, &t.Branch, &t.Mode, &t.Error)
	t.Skills, t.Subagents, t.Refs = p.list(t.GetSkills(), limits.Line), p.list(t.GetSubagents(), limits.Line), p.refs(t.GetRefs())
	t.ToolCalls, t.Files, t.Attachments = bounded(t.GetToolCalls()), bounded(t.GetFiles()), bounded(t.GetAttachments())
	t.Compactions, t.Checkpoints = bounded(t.GetCompactions()), bounded(t.GetCheckpoints())
	p.git(t.GetGit())

	for _, call := range t.GetToolCalls() {
		p.labels(&call.Name, &call.ErrorLine)
		p.text(&call.Command, limits.Command)
		p.text(&call.Target, limits.Command)
		call.Files, call.OutputSize, call.Evidence = p.list(call.GetFiles(), limits.Path), max(0, call.GetOutputSize()), nil
	}
	if list := t.GetTaskList(); list != nil {
		list.Tasks = list.GetTasks()[:min(len(list.GetTasks()), limits.Tasks)]
		for _, task := range list.GetTasks() {
			p.labels(&task.Text)
		}
	}
	for _, file := range t.GetFiles() {
		p.text(&file.Path, limits.Path)
	}
	for _, attachment := range t.GetAttachments() {
		p.labels(&attachment.Kind)
		p.text(&attachment.Name, limits.Path)
	}
	for _, compaction := range t.GetCompactions() {
		p.labels(&compaction.Trigger)
		compaction.Time = valid(compaction.GetTime())
	}
	for _, checkpoint := range t.GetCheckpoints() {
		p.labels(&checkpoint.Title)
		p.text(&checkpoint.Summary, limits.Checkpoint)
		checkpoint.Time = valid(checkpoint.GetTime())
	}
	t.Usage = nil
	for _, call := range t.GetModelCalls() {
		p.labels(&call.Id, &call.Model)
		call.Time = valid(call.GetTime())
		dropImpossible(call)
		t.Usage = usage.Add(t.GetUsage(), call.GetUsage())
	}
	t.ModelCalls = foldModelCalls(t.GetModelCalls())
	return p.masked
}

// Span filters a span, and drops its evidence.
func (f Filter) Span(s *chroniclev1.Span) int32 {
	p := pass{secrets: f.Secrets}
	p.labels(&s.AgentVersion, &s.AgentName, &s.RepositoryHost)
	return p.masked + f.Turn(s.GetPart())
}

// lengthOf returns a text's original length: the one stated by whoever cut it, else its own.
func lengthOf(text string, stated int32) int32 {
	if stated > 0 {
		return stated
	}
	return int32(utf8.RuneCountInString(text))
}

func valid(at *timestamppb.Timestamp) *timestamppb.Timestamp {
	if !at.IsValid() {
		return nil
	}
	return at
}

// bounded keeps the start and the end of a list that is too long, as those say how the work began and how it ended.
func bounded[T any](items []T) []T {
	if len(items) <= limits.TurnItems {
		return items
	}
	return append(items[:limits.TurnItems/2], items[len(items)-limits.TurnItems/2:]...)
}

// A pass masks and cuts texts, and counts the secrets.
type pass struct {
	secrets *redact.Filter
	masked  int32
}

func (p *pass) text(text *string, keep int) {
	if *text == "" {
		return
	}
	clean, masked := p.secrets.Redact(limits.CutWithLookAhead(*text, keep))
	*text, p.masked = limits.Cut(clean, keep), p.masked+int32(masked)
}

func (p *pass) labels(labels ...*string) {
	for _, label := range labels {
		p.text(label, limits.Line)
	}
}

func (p *pass) list(texts []string, keep int) []string {
	texts = bounded(texts)
	for i := range texts {
		p.text(&texts[i], keep)
	}
	return texts
}

func (p *pass) refs(refs []*chroniclev1.Ref) []*chroniclev1.Ref {
	refs = bounded(refs)
	for _, ref := range refs {
		p.labels(&ref.Value, &ref.Repository, &ref.Host, &ref.Title, &ref.Branch)
		ref.StateTime, ref.CloseTime = valid(ref.GetStateTime()), valid(ref.GetCloseTime())
		ref.CreateTime, ref.PushTime = valid(ref.GetCreateTime()), valid(ref.GetPushTime())
		ref.Copies = p.list(ref.GetCopies(), limits.Line)
	}
	return refs
}

func (p *pass) git(state *chroniclev1.GitState) {
	if state != nil {
		p.labels(&state.PullRequest)
		state.CommitTime = valid(state.GetCommitTime())
	}
}
