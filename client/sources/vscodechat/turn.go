package vscodechat

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// The values of modelState that are not a normal end.
const (
	stateCancelled = 2
	stateFailed    = 3
)

func (c *conversation) begin(request *node, prompt string, length int) {
	c.Prompt(prompt, length)
	c.Turn().Mode = mode(request)
	for variable := range request.field("variableData").field("variables").each() {
		c.addVariable(variable)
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
func (c *conversation) addVariable(variable rawjson.Value) {
	var v rawjson.Object
	v.Reset(variable)
	kind, id, name := extract.Label(v.Get("kind")), extract.Label(v.Get("id")), extract.Label(v.Get("name"))
	file, isPromptFile := strings.CutPrefix(name, "prompt:")
	switch {
	case v.Get("automaticallyAdded").IsTrue(), kind == "promptText", kind == "workspace", name == "":
		return
	case isPromptFile && strings.HasSuffix(file, ".prompt.md"):
		c.AddSkill(strings.TrimSuffix(file, ".prompt.md"))
		return
	case id == "vscode.implicit.selection":
		kind = "selection"
	case strings.HasPrefix(id, "vscode.implicit."):
		return
	}
	if value := v.Get("value"); value.IsObject() {
		name = cmp.Or(readURI(value).filePath(), readURI(value.Get("uri")).filePath(), name)
	}
	t := c.Turn()
	t.Attachments = turns.Append(t.Attachments, &chroniclev1.Attachment{Kind: kind, Name: name})
}

// addWork takes in the response to a request.
func (c *conversation) addWork(request *node) {
	t, reply, tools := c.Turn(), newReply(c.Builder, request), newToolCalls(request)
	var part rawjson.Object
	for v := range request.field("response").each() {
		if v.IsString() { // the oldest files
			reply.write(v.Body())
			continue
		}
		part.Reset(v)
		if string(part.Get("kind").Body()) == "autoModeResolution" {
			c.autoModel = extract.Label(part.Get("resolved").Get("id"))
		}
		reply.add(part)
		tools.add(part)
	}
	// The log does not say when a call was made, so StartTool would give its edits the wrong time.
	for _, call := range tools.close() {
		t.ToolCalls = turns.Append(t.ToolCalls, call)
		// A skill is invoked by reading its file.
		for _, file := range call.GetEvidence().GetPaths() {
			if dir, name := path.Split(strings.ReplaceAll(file, `\`, "/")); name == "SKILL.md" && call.Kind == kindRead {
				c.AddSkill(path.Base(dir))
			}
		}
	}
	for _, name := range tools.subagents {
		t.Subagents = turns.Append(t.Subagents, name)
	}
	c.addSummaries(request)
	c.moveTo(c.endOf(request))
	c.Extend()
	reply.end()
	c.addOutcome(request)
}

// endOf returns when a request's response ended, or the zero time.
func (c *conversation) endOf(request *node) time.Time {
	end := extract.Time(request.get("modelState", "completedAt"))
	if end.IsZero() && !c.sent.IsZero() {
		return c.sent.Add(cmp.Or(duration(request.get("elapsedMs")), duration(request.get("result", "timings", "totalElapsed"))))
	}
	return end
}

func (c *conversation) addOutcome(request *node) {
	t := c.Turn()
	state, _ := request.get("modelState", "value").Number()
	problem := request.get("result", "errorDetails")
	t.Outcome, t.Error = chroniclev1.TurnOutcome_TURN_OUTCOME_UNSPECIFIED, ""
	switch {
	case state == stateCancelled, request.get("isCanceled").IsTrue(), string(problem.Get("code").Body()) == "canceled":
		c.Abort()
	case state == stateFailed, problem.IsObject():
		c.Fail(extract.Label(problem.Get("message")))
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
func (c *conversation) addSummaries(request *node) {
	metadata := request.field("result").field("metadata")
	summaries := slices.Collect(metadata.field("summaries").each())
	if summary := metadata.get("summary"); len(summaries) == 0 && summary.IsObject() {
		summaries = append(summaries, summary)
	}
	for _, summary := range summaries {
		if t, text := c.Turn(), summary.Get("text").Body(); len(text) > 0 {
			t.Compactions = turns.Append(t.Compactions, &chroniclev1.Compaction{Time: c.Now()})
			c.Summarize(text)
		}
	}
}
