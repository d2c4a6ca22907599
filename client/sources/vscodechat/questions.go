package vscodechat

import (
	"bytes"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// addQuestions adds the questions of a questionCarousel part, each with the person's answer.
func addQuestions(b *turns.Builder, part rawjson.Object) {
	// In autopilot, VS Code answers by itself.
	answers := part.Get("data")
	if part.Get("autoReply").IsTrue() {
		answers = nil
	}
	b.Say(turns.Question, markdown(part.Get("message")))
	for question := range part.Get("questions").Items() {
		text := slices.Clone(markdown(firstOf(question.Get("message"), question.Get("title"))))
		for option := range question.Get("options").Items() {
			text = append(append(text, `\n- `...), option.Get("label").Body()...)
		}
		b.Say(turns.Question, text)
		if answer := answerText(question, answers.Get(string(question.Get("id").Body()))); !toolcall.IsAutopilotAnswer(answer) {
			b.Say(turns.Answer, answer)
		}
	}
}

// answerText returns the options that the person picked and what they typed, one to a line.
func answerText(question, answer rawjson.Value) rawjson.String {
	if !answer.IsObject() {
		return answer.Body()
	}
	var lines [][]byte
	for _, picked := range append(slices.Collect(answer.Get("selectedValues").Items()), answer.Get("selectedValue")) {
		lines = append(lines, optionLabel(question, picked))
	}
	lines = append(lines, answer.Get("freeformValue").Body())
	return bytes.Join(slices.DeleteFunc(lines, func(line []byte) bool { return len(line) == 0 }), []byte(`\n`))
}

func optionLabel(question, value rawjson.Value) rawjson.String {
	for option := range question.Get("options").Items() {
		if value != nil && bytes.Equal(option.Get("value"), value) {
			return option.Get("label").Body()
		}
	}
	return value.Body()
}

// addPlan adds the plan of a planReview part, and what the person wrote about it.
func addPlan(b *turns.Builder, part rawjson.Object) {
	b.Say(turns.Plan, markdown(part.Get("content")))
	review, kind := part.Get("data"), turns.Refusal
	if isSet(review.Get("action")) && !review.Get("rejected").IsTrue() { // approved, with a comment
		kind = turns.Answer
	}
	b.Say(kind, review.Get("feedback").Body())
}

// markdown returns the text of a string, or of one of VS Code's MarkdownString objects.
func markdown(v rawjson.Value) rawjson.String {
	if v.IsObject() {
		v = v.Get("value")
	}
	return v.Body()
}
