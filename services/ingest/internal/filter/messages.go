package filter

import (
	"slices"
	"unicode/utf8"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// complete gives messages to a new turn whose source has only a prompt and a response, and picks the response of one that has more.
func complete(t *chroniclev1.Turn) {
	if len(t.GetMessages()) == 0 {
		t.Messages = conversation.Of(t)
		return
	}
	// The last reply is usually the answer, unless it only signs off after one that says much more.
	const signOff, answer = 120, 400
	for _, m := range slices.Backward(t.GetMessages()) {
		if len(t.GetResponse()) < signOff && m.GetRole() == conversation.Agent && (len(m.GetText()) >= answer || t.GetResponse() == "") {
			t.Response, t.ResponseLength = m.GetText(), m.GetLength()
		}
	}
}

// messages filters a turn's messages and its previews.
func (f Filter) messages(p *pass, t *chroniclev1.Turn) {
	if t.GetFilterVersion() == "" {
		complete(t)
	}
	t.PromptLength = lengthOf(t.GetPrompt(), t.GetPromptLength())
	t.ResponseLength = lengthOf(t.GetResponse(), t.GetResponseLength())
	if t.Messages = bounded(t.GetMessages()); !f.Keep.Messages {
		conversation.KeepPreviews(t)
	}
	keepPerson, keepAgent := f.Keep.OfMessages()
	// A preview that is also a message is filtered once, as that.
	prompt, response := t.GetPrompt(), t.GetResponse()
	var hasPrompt, hasResponse bool
	for _, m := range t.GetMessages() {
		keep, raw := keepPerson, m.GetText()
		if m.GetRole() == conversation.Agent {
			keep = keepAgent
		}
		length := lengthOf(raw, m.GetLength())
		p.text(&m.Text, keep)
		if m.Time, m.Length = valid(m.GetTime()), 0; int(length) > keep || int(length) > utf8.RuneCountInString(raw) {
			m.Length = length
		}
		if raw == prompt && m.GetRole() == conversation.Person {
			t.Prompt, hasPrompt = limits.Cut(m.GetText(), f.Keep.Prompt), true
		} else if raw == response && m.GetRole() == conversation.Agent {
			t.Response, hasResponse = limits.Cut(m.GetText(), f.Keep.Response), true
		}
	}
	if !hasPrompt {
		p.text(&t.Prompt, f.Keep.Prompt)
	}
	if !hasResponse {
		p.text(&t.Response, f.Keep.Response)
	}
}
