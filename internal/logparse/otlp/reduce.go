// Package otlp rebuilds sessions from the spans that Copilot exports. Reduce takes from each span the
// little that its turn needs, and Fold makes a session of whichever of those have arrived. The receiver and
// the reader of exported files share both.
package otlp

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"

	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/gitremote"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// Keep is how many characters of each text ingest will keep.
type Keep struct {
	Prompt, Response int
}

const (
	runsAgent  = chroniclev1.SpanOperation_SPAN_OPERATION_AGENT
	callsModel = chroniclev1.SpanOperation_SPAN_OPERATION_MODEL
	callsTool  = chroniclev1.SpanOperation_SPAN_OPERATION_TOOL
)

var operations = map[string]chroniclev1.SpanOperation{"invoke_agent": runsAgent, "chat": callsModel, "execute_tool": callsTool}

// Reduce returns the spans that stand for a run, a model call or a tool call, with their text bounded but
// not yet filtered. invalid counts those of them that have no ids or no believable time.
func Reduce(batch *tracev1.ResourceSpans, keep Keep) (spans []*chroniclev1.Span, invalid int) {
	resource := attributes(batch.GetResource().GetAttributes())
	service, version := resource.text("service.name"), limits.Cut(resource.label("service.version"), limits.Line)
	for _, scope := range batch.GetScopeSpans() {
		for _, raw := range scope.GetSpans() {
			a := attributes(raw.GetAttributes())
			operation, ok := operations[a.text("gen_ai.operation.name")]
			if !ok {
				continue
			}
			start := instant(raw.GetStartTimeUnixNano())
			if !validID(raw.GetTraceId()) || !validID(raw.GetSpanId()) || start.IsZero() {
				invalid++
				continue
			}
			span := &chroniclev1.Span{
				TraceId: hex.EncodeToString(raw.GetTraceId()), SpanId: hex.EncodeToString(raw.GetSpanId()),
				Operation: operation, Agent: agentOf(service, a), AgentVersion: version,
				Part: &chroniclev1.Turn{
					Time: timestamppb.New(start), EndTime: timestamppb.New(extract.Latest(start, instant(raw.GetEndTimeUnixNano()))),
				},
			}
			if validID(raw.GetParentSpanId()) {
				span.ParentSpanId = hex.EncodeToString(raw.GetParentSpanId())
			}
			describe(span, raw, keep)
			spans = append(spans, span)
		}
	}
	return spans, invalid
}

func validID(id []byte) bool { return len(id) <= 16 && len(bytes.Trim(id, "\x00")) > 0 }

func instant(unixNano uint64) time.Time {
	return extract.Plausible(time.Unix(0, int64(min(unixNano, math.MaxInt64))))
}

// agentOf goes by the attributes where the service's name was overridden.
func agentOf(service string, a attributes) string {
	switch {
	case service == "github-copilot":
		return agent.CopilotCLI
	case service == "vs-copilot":
		return agent.VisualStudio
	case service == "copilot-chat", a.anyUnder("copilot_chat."):
		return agent.VSCode
	}
	return agent.CopilotCLI
}

func describe(span *chroniclev1.Span, raw *tracev1.Span, keep Keep) {
	a, part := attributes(raw.GetAttributes()), span.Part
	parent := a.text("copilot_chat.parent_chat_session_id")
	if id := cmp.Or(parent, a.text("copilot_chat.chat_session_id", "gen_ai.conversation.id", "copilot_chat.session_id")); id != "" {
		span.SessionId = extract.SessionID(id)
	}
	span.Delegated = parent != ""
	part.Repository, part.Branch = a.label("github.copilot.git.repository", "copilot_chat.repo.remote_url"), a.label("github.copilot.git.branch", "copilot_chat.repo.head_branch_name")
	if remote, ok := gitremote.Parse(part.Repository); ok {
		part.Repository, span.RepositoryHost = remote.Repository, remote.Host
	}

	switch span.Operation {
	case runsAgent:
		describeRun(span, raw, keep)
	case callsModel:
		part.ModelCalls = []*chroniclev1.ModelCall{modelCall(a, part.Time)}
		// These stand in for a root that never comes.
		setText(part, promptIn(a.text("gen_ai.input.messages"), true), replyIn(a.text("gen_ai.output.messages")), keep)
	case callsTool:
		part.ToolCalls = []*chroniclev1.ToolCall{toolCall(a, failed(raw))}
		addSkill(part, a.label("github.copilot.tool.parameters.skill_name"))
	}
	for _, event := range raw.GetEvents() {
		addEvent(part, event)
	}
}

func failed(raw *tracev1.Span) bool {
	return raw.GetStatus().GetCode() == tracev1.Status_STATUS_CODE_ERROR || attributes(raw.GetAttributes()).text("error.type") != ""
}

func describeRun(span *chroniclev1.Span, raw *tracev1.Span, keep Keep) {
	a, part := attributes(raw.GetAttributes()), span.Part
	span.AgentName, part.Mode = a.label("gen_ai.agent.name"), strings.ToLower(a.label("copilot_chat.mode_name", "copilot_chat.mode"))
	typed, byPerson := a.text("copilot_chat.user_request"), false
	for _, event := range raw.GetEvents() {
		switch about := attributes(event.GetAttributes()); event.GetName() {
		case "user_message":
			typed = cmp.Or(typed, about.text("content"))
		case "github.copilot.user.message":
			byPerson = byPerson || cmp.Or(about.text("github.copilot.user.message.source"), "user") == "user"
			span.Automatic = !byPerson
		}
	}
	prompt := rawjson.Escape(typed)
	if typed == "" {
		prompt = promptIn(a.text("gen_ai.input.messages"), false)
	}
	setText(part, prompt, replyIn(a.text("gen_ai.output.messages")), keep)

	// The run repeats its calls' totals, which count only if none of the calls came.
	total := modelCall(a, part.Time)
	if total.Id, total.RequestCount = "", 0; total.Usage != nil {
		total.Basis, total.Usage.PremiumRequests = chroniclev1.UsageBasis_USAGE_BASIS_TURN, nil
	}
	if total.Model != "" || total.Usage != nil {
		part.ModelCalls = []*chroniclev1.ModelCall{total}
	}
	switch {
	case a.text("copilot_chat.canceled") == "true":
		part.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED
	case failed(raw):
		part.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED
		part.Error = cmp.Or(extract.PlainLabel(raw.GetStatus().GetMessage()), a.label("error.type"))
	}
}

func setText(part *chroniclev1.Turn, prompt, response rawjson.String, keep Keep) {
	var length int
	part.Prompt, length = extract.Text(prompt, keep.Prompt)
	part.PromptLength = int32(length)
	part.Response, length = extract.Text(response, keep.Response)
	part.ResponseLength = int32(length)
}

func addEvent(part *chroniclev1.Turn, event *tracev1.Span_Event) {
	a := attributes(event.GetAttributes())
	switch name := strings.TrimPrefix(event.GetName(), "github.copilot."); name {
	case "skill.invoked":
		addSkill(part, a.label("github.copilot.skill.name"))
	case "session.abort":
		part.Outcome, part.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED, ""
	case "session.compaction_complete", "session.truncation":
		if a.text("github.copilot.success") == "false" || len(part.Compactions) == limits.TurnItems {
			return
		}
		compaction := &chroniclev1.Compaction{
			Time:         extract.Timestamp(instant(event.GetTimeUnixNano())),
			TokensBefore: extract.OrZero(a.tokens("github.copilot.pre_tokens")),
			TokensAfter:  extract.OrZero(a.tokens("github.copilot.post_tokens")),
		}
		if name == "session.truncation" {
			compaction.Trigger = "truncation"
		}
		part.Compactions = append(part.Compactions, compaction)
	}
}

func addSkill(part *chroniclev1.Turn, name string) {
	if name != "" && len(part.Skills) < limits.TurnItems && !slices.Contains(part.Skills, name) {
		part.Skills = append(part.Skills, name)
	}
}

// WithoutText leaves of a span only its place, times, usage and the names and outcomes of its tools.
func WithoutText(span *chroniclev1.Span) {
	p := span.GetPart()
	span.Part = &chroniclev1.Turn{
		Time: p.Time, EndTime: p.EndTime, Repository: p.Repository, Mode: p.Mode, Outcome: p.Outcome,
		ModelCalls: p.ModelCalls, Compactions: p.Compactions,
	}
	for _, c := range p.ToolCalls {
		span.Part.ToolCalls = append(span.Part.ToolCalls, &chroniclev1.ToolCall{
			Name: c.Name, Kind: c.Kind, Outcome: c.Outcome, ExitCode: c.ExitCode, OutputSize: c.OutputSize,
		})
	}
}
