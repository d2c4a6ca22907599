package vscodechat

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// The values of modelState that are not a normal end.
const (
	stateCancelled = 2
	stateFailed    = 3
)

// A turn is a Turn that is still being built: a typed request, and the untyped ones after it.
type turn struct {
	*chroniclev1.Turn
	keep       sources.Keep
	start, end time.Time
	// autoModel is the model that Auto chose, if the reply says.
	autoModel string
}

// appendItem drops what ingest would, so that one endless turn cannot fill memory.
func appendItem[T any](items []T, item T) []T {
	if len(items) >= limits.TurnItems {
		return items
	}
	return append(items, item)
}

func (t *turn) begin(request *node, prompt string, length int, at time.Time) {
	t.Prompt, t.PromptLength, t.start = prompt, int32(length), at
	t.Mode = mode(request)
	for variable := range request.field("variableData").field("variables").each() {
		t.addVariable(variable)
	}
}

var agentModes = map[string]string{
	"github.copilot.editsAgent":     "agent",
	"github.copilot.editingSession": "edit",
	"github.copilot.editor":         "inline",
	"github.copilot.default":        "ask",
}

func mode(request *node) string {
	id := extract.Label(request.get("modeInfo", "modeId"))
	if id == "custom" {
		id = ""
	}
	return cmp.Or(id, extract.Label(request.get("modeInfo", "kind")), agentModes[extract.Label(request.get("agent", "id"))])
}

// addVariable notes what the person attached, and passes over the context that VS Code adds by itself.
func (t *turn) addVariable(variable rawjson.Value) {
	var v rawjson.Object
	v.Reset(variable)
	kind, id, name := extract.Label(v.Get("kind")), extract.Label(v.Get("id")), extract.Label(v.Get("name"))
	file, isPromptFile := strings.CutPrefix(name, "prompt:")
	switch {
	case v.Get("automaticallyAdded").IsTrue(), kind == "promptText", kind == "workspace", name == "":
		return
	case isPromptFile && strings.HasSuffix(file, ".prompt.md"):
		t.addSkill(strings.TrimSuffix(file, ".prompt.md"))
		return
	case id == "vscode.implicit.selection":
		kind = "selection"
	case strings.HasPrefix(id, "vscode.implicit."):
		return
	}
	if value := v.Get("value"); value.IsObject() {
		name = cmp.Or(readURI(value).filePath(), readURI(value.Get("uri")).filePath(), name)
	}
	t.Attachments = appendItem(t.Attachments, &chroniclev1.Attachment{Kind: kind, Name: name})
}

func (t *turn) addSkill(name string) {
	if name != "" && !slices.Contains(t.Skills, name) {
		t.Skills = appendItem(t.Skills, name)
	}
}

// addWork takes in the reply to a request that was sent at a time.
func (t *turn) addWork(request *node, at time.Time) {
	reply := newReply(t, request)
	tools := newToolCalls(request)
	var part rawjson.Object
	for v := range request.field("response").each() {
		if v.IsString() { // the oldest files
			reply.write(v.Body())
			continue
		}
		part.Reset(v)
		reply.add(part)
		tools.add(part)
	}
	reply.close()
	for _, call := range tools.close() {
		t.ToolCalls = appendItem(t.ToolCalls, call)
		// A skill is invoked by reading its file.
		for _, file := range call.GetEvidence().GetPaths() {
			if dir, name := path.Split(strings.ReplaceAll(file, `\`, "/")); name == "SKILL.md" && call.Kind == kindRead {
				t.addSkill(path.Base(dir))
			}
		}
	}
	for _, name := range tools.subagents {
		t.Subagents = appendItem(t.Subagents, name)
	}
	t.addSummaries(request, at)
	t.addEnding(request, at)
}

func (t *turn) addEnding(request *node, at time.Time) {
	end := extract.Time(request.get("modelState", "completedAt"))
	if end.IsZero() && !at.IsZero() {
		end = at.Add(cmp.Or(duration(request.get("elapsedMs")), duration(request.get("result", "timings", "totalElapsed"))))
	}
	t.end = extract.Latest(t.end, end)

	state, _ := request.get("modelState", "value").Number()
	problem := request.get("result", "errorDetails")
	t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
	switch {
	case state == stateCancelled, request.get("isCanceled").IsTrue(), string(problem.Get("code").Body()) == "canceled":
		t.Outcome = chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED
	case state == stateFailed, problem.IsObject():
		t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED, extract.Label(problem.Get("message"))
	}
}

func duration(milliseconds rawjson.Value) time.Duration {
	const week = 7 * 24 * 3600 * 1000
	if n, _ := milliseconds.Number(); 0 < n && n < week {
		return time.Duration(n) * time.Millisecond
	}
	return 0
}

// addSummaries notes the times that the extension summarised the conversation to make room.
func (t *turn) addSummaries(request *node, at time.Time) {
	metadata := request.field("result").field("metadata")
	summaries := slices.Collect(metadata.field("summaries").each())
	if summary := metadata.get("summary"); len(summaries) == 0 && summary.IsObject() {
		summaries = append(summaries, summary)
	}
	for _, summary := range summaries {
		text, _ := extract.Text(summary.Get("text").Body(), limits.Checkpoint)
		if text = strings.TrimSpace(text); text != "" {
			t.Compactions = appendItem(t.Compactions, &chroniclev1.Compaction{Time: extract.Timestamp(at)})
			t.Checkpoints = appendItem(t.Checkpoints, &chroniclev1.Checkpoint{Time: extract.Timestamp(at), Summary: text})
		}
	}
}
