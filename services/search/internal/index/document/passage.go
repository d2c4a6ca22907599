// Package document says what is searchable in a turn. The index and the snippets both read it
// from here, so a hit can always show why it matched.
package document

import (
	"iter"
	"path"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

// A Passage is one searchable text.
type Passage struct {
	Field chroniclev1.MatchField
	Text  string
	// Tags find the passage as a whole.
	Tags []string
	// Label is shown before the text, and is what the tags highlight. It is not searchable.
	Label string
	// Made is true for a file that was edited or a reference that was created, which ranks higher.
	Made bool
	// Message is the index of the message that it is, if it is one.
	Message *int32
}

// Passages returns what is searchable in a turn, in the order in which people want to see it.
func Passages(turn *chroniclev1.Turn) iter.Seq[Passage] {
	return func(yield func(Passage) bool) {
		more := true
		add := func(p Passage) {
			more = more && (p.Text == "" && p.Tags == nil || yield(p))
		}
		text := func(field chroniclev1.MatchField, text string) { add(Passage{Field: field, Text: text}) }

		said := func(role chroniclev1.MessageRole, field chroniclev1.MatchField) {
			for i, message := range conversation.Of(turn) {
				if p := (Passage{Field: field, Text: message.GetText()}); message.GetRole() == role {
					if len(turn.GetMessages()) > 0 {
						p.Message = new(int32(i))
					}
					add(p)
				}
			}
		}

		said(conversation.Person, chroniclev1.MatchField_MATCH_FIELD_PROMPT)
		for _, ref := range turn.GetRefs() {
			add(refPassage(ref))
		}
		for _, file := range turn.GetFiles() {
			add(Passage{
				Field: chroniclev1.MatchField_MATCH_FIELD_FILE, Text: file.GetPath(),
				Tags: []string{analysis.File(file.GetPath())}, Made: file.GetEdited(),
			})
		}
		text(chroniclev1.MatchField_MATCH_FIELD_ERROR, turn.GetError())
		for line := range distinct(turn.GetToolCalls(), (*chroniclev1.ToolCall).GetErrorLine) {
			text(chroniclev1.MatchField_MATCH_FIELD_ERROR, line)
		}
		said(conversation.Agent, chroniclev1.MatchField_MATCH_FIELD_RESPONSE)
		for _, checkpoint := range turn.GetCheckpoints() {
			text(chroniclev1.MatchField_MATCH_FIELD_CHECKPOINT, checkpoint.GetTitle())
			text(chroniclev1.MatchField_MATCH_FIELD_CHECKPOINT, checkpoint.GetSummary())
		}
		for command := range distinct(turn.GetToolCalls(), (*chroniclev1.ToolCall).GetCommand) {
			text(chroniclev1.MatchField_MATCH_FIELD_COMMAND, command)
		}
		for target := range distinct(turn.GetToolCalls(), (*chroniclev1.ToolCall).GetTarget) {
			text(chroniclev1.MatchField_MATCH_FIELD_COMMAND, target)
		}
		for name := range distinct(turn.GetAttachments(), (*chroniclev1.Attachment).GetName) {
			text(chroniclev1.MatchField_MATCH_FIELD_FILE, name)
		}
		text(chroniclev1.MatchField_MATCH_FIELD_BRANCH, turn.GetBranch())
		text(chroniclev1.MatchField_MATCH_FIELD_REPOSITORY, turn.GetRepository())
	}
}

// SessionPassages returns what is searchable in a session apart from its turns.
func SessionPassages(session *chroniclev1.Session) []Passage {
	var passages []Passage
	if title := session.GetTitle(); title != "" {
		passages = append(passages, Passage{Field: chroniclev1.MatchField_MATCH_FIELD_TITLE, Text: title})
	}
	for _, ref := range session.GetRefs() {
		passages = append(passages, refPassage(ref))
	}
	return passages
}

func refPassage(ref *chroniclev1.Ref) Passage {
	p := Passage{Field: chroniclev1.MatchField_MATCH_FIELD_REF, Text: ref.GetTitle(), Label: refs.Name(ref, ""), Made: ref.GetMade()}
	if ref.GetKind() == chroniclev1.RefKind_REF_KIND_COMMIT {
		for _, sha := range append([]string{ref.GetValue()}, ref.GetCopies()...) {
			p.Tags = append(p.Tags, analysis.Commit(sha))
		}
		return p
	}
	p.Tags = []string{analysis.Numbered(ref.GetKind(), ref.GetValue())}
	if repository := ref.GetRepository(); repository != "" {
		p.Tags = append(p.Tags, analysis.InRepository(repository, ref.GetValue()), analysis.InRepository(path.Base(repository), ref.GetValue()))
	}
	return p
}

// distinct returns each item's text once, so that a command run fifty times does not outrank a prompt.
func distinct[T any](items []T, text func(T) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{"": true}
		for _, item := range items {
			if t := text(item); !seen[t] {
				if seen[t] = true; !yield(t) {
					return
				}
			}
		}
	}
}
