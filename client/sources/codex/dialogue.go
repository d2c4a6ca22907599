package codex

import (
	"bytes"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// askTool is the one through which the agent puts questions to the person.
const askTool = "request_user_input"

func (c *conversation) addQuestions(arguments rawjson.Value) {
	c.Say(turns.Question, toolcall.Questions(arguments))
	c.masked = nil
	for question := range arguments.Get("questions").Items() {
		if question.Get("isSecret").IsTrue() {
			c.masked = append(c.masked, string(question.Get("id").Body()))
		}
	}
}

func (c *conversation) addAnswers(output rawjson.Value) {
	var lines [][]byte
	for id, question := range output.Get("answers").Members() {
		if slices.Contains(c.masked, string(id)) {
			continue
		}
		for answer := range question.Get("answers").Items() {
			lines = turns.Append(lines, []byte(answer.Body()))
		}
	}
	c.Say(turns.Answer, bytes.Join(lines, []byte(`\n`)))
}
