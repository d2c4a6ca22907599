package copilotcli

import (
	"bytes"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// The tools through which the agent talks to the person.
const (
	askUser      = "ask_user"
	askQuestions = "vscode_askQuestions"
	exitPlanMode = "exit_plan_mode"
)

// addToolSpeech adds the question or plan that is in a call's arguments.
func (c *conversation) addToolSpeech(call *chroniclev1.ToolCall, arguments rawjson.Value) {
	paths := call.GetEvidence().GetPaths()
	switch {
	case call.Name == askUser:
		question := slices.Clone(arguments.First("question", "message").Body())
		for choice := range arguments.Get("choices").Items() {
			question = append(append(question, `\n- `...), choice.Body()...)
		}
		c.Say(turns.Question, question)
	case call.Name == askQuestions:
		c.Say(turns.Question, toolcall.Questions(arguments))
	case call.BySubagent:
	case call.Name == exitPlanMode:
		c.Say(turns.Plan, arguments.Get("summary").Body())
	case call.Kind == toolcall.Edit && len(paths) == 1 && c.folder.isPlan(paths[0]):
		c.Say(turns.Plan, writtenText(arguments))
	}
}

// writtenText returns the text that a call puts into its one file.
func writtenText(arguments rawjson.Value) rawjson.String {
	if text := arguments.First("file_text", "new_str"); text != nil {
		return text.Body()
	}
	if arguments.IsObject() {
		arguments = arguments.First("input", "patch")
	}
	var text rawjson.String
	for line := range arguments.Body().Lines() {
		if added, ok := bytes.CutPrefix(line, []byte("+")); ok {
			text = append(append(text, added...), `\n`...)
		}
	}
	return text
}

// addResultSpeech adds the person's words, which the runtime hands to the model as a call's result.
func (c *conversation) addResultSpeech(call *chroniclev1.ToolCall, output rawjson.String) {
	reason, rejected := bytes.CutPrefix(output, []byte("The user rejected this tool call."))
	switch {
	case rejected && call.Outcome != toolcall.Succeeded:
		call.Outcome = toolcall.Denied
		c.sayAfter(turns.Refusal, reason, " User feedback:")
	case call.Name == exitPlanMode:
		feedback, _, _ := bytes.Cut(output, []byte(`\n\nPlease update the plan based on this feedback`))
		c.sayAfter(turns.Refusal, feedback, "Plan not approved. User feedback:")
	case call.Name == askUser && !toolcall.IsAutopilotAnswer(output):
		c.sayAfter(turns.Answer, output, "User responded:")
		c.sayAfter(turns.Answer, output, "User selected:")
	}
}

// sayAfter adds what follows the runtime's own opening words. Text that opens otherwise is not the person's.
func (c *conversation) sayAfter(kind chroniclev1.MessageKind, text rawjson.String, opening string) {
	if said, ok := bytes.CutPrefix(text, []byte(opening)); ok {
		c.Say(kind, rawjson.Escape(strings.TrimSpace(rawjson.String(said).Decode())))
	}
}
