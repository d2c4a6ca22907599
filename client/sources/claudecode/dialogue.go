package claudecode

import (
	"bytes"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// The tools through which the agent talks with the person.
const (
	askTool  = "AskUserQuestion"
	planTool = "ExitPlanMode"
)

// addAsked takes what the agent says in a tool's arguments.
func (c *conversation) addAsked(name string, input rawjson.Value) {
	switch name {
	case planTool:
		c.Say(turns.Plan, input.Get("plan").Body())
	case askTool:
		c.Say(turns.Question, toolcall.Questions(input))
	}
}

// addAnswered takes what the person says in a tool's result. details is the record's own account of that result.
func (c *conversation) addAnswered(call *chroniclev1.ToolCall, result rawjson.String, details rawjson.Value) {
	switch {
	case call.GetOutcome() == toolcall.Denied:
		_, reason, _ := bytes.Cut(result, []byte(`the user said:\n`))
		reason, _, _ = bytes.Cut(reason, []byte(`\n\nNote: The user`))
		// Choosing to talk the questions over sends these words, which the person never typed.
		if !bytes.HasPrefix(reason, []byte("The user wants to clarify")) {
			c.Say(turns.Refusal, withoutContext(reason))
		}
	case call.GetName() == askTool && call.GetOutcome() == toolcall.Succeeded:
		var answers [][]byte
		for _, answer := range details.Get("answers").Members() {
			answers = turns.Append(answers, []byte(answer.Body()))
		}
		if len(answers) == 0 { // the result has them too, each after its question
			_, all, _ := bytes.Cut(result, []byte("answered your questions: "))
			all, _, _ = bytes.Cut(all, []byte(". You can now continue"))
			answers = append(answers, all)
		}
		c.Say(turns.Answer, bytes.Join(answers, []byte(`\n`)))
	}
}
