package copilotcli

import (
	"strings"
	"unicode/utf8"

	"github.com/chronicle/chronicle/internal/logparse/extract"
)

// typedText returns the text of a user.message if a person typed it, and nothing if the runtime sent it
// on behalf of a skill, a subagent or autopilot.
func typedText(e *event, keep int) (text string, length int) {
	source := e.data.Get("source").Body()
	if e.bySubagent() || len(source) > 0 && string(source) != "user" || e.data.Get("isAutopilotContinuation").IsTrue() {
		return "", 0
	}
	// More is read than is kept, so that the blocks around a prompt are seen whole.
	text, length = extract.Text(e.data.Get("content").Body(), keep+longestBlocks)
	typed := withoutBlocks(text)
	if strings.TrimSpace(typed) == "" {
		return "", 0
	}
	return extract.Cut(typed, keep), length - utf8.RuneCountInString(text) + utf8.RuneCountInString(typed)
}

const longestBlocks = 1 << 20

// injectedTags name the blocks that the runtime or an editor puts before and after what was typed.
var injectedTags = []string{"reminder", "current_datetime", "system_reminder", "system_notification", "skill-context", "attachments"}

// withoutBlocks cuts the injected blocks off both ends of a prompt. One in the middle may be a quotation, and stays.
func withoutBlocks(text string) string {
	// VS Code ends a prompt that has attachments with the request, in a tag of its own.
	if rest, ok := strings.CutSuffix(strings.TrimSpace(text), "</userRequest>"); ok {
		if start := strings.LastIndex(rest, "<userRequest>"); start >= 0 && strings.Contains(rest[:start], "</reminder>") {
			return strings.TrimSpace(rest[start+len("<userRequest>"):])
		}
	}
	for before := -1; len(text) != before; {
		before = len(text)
		for _, tag := range injectedTags {
			text = cutLastBlock(cutFirstBlock(text, tag), tag)
		}
	}
	return text
}

func cutFirstBlock(text, tag string) string {
	rest, opened := strings.CutPrefix(strings.TrimLeft(text, space), "<"+tag)
	if opened && (strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, " ")) {
		if _, after, closed := strings.Cut(rest, "</"+tag+">"); closed {
			return strings.TrimLeft(after, space)
		}
	}
	return text
}

func cutLastBlock(text, tag string) string {
	if strings.HasSuffix(strings.TrimRight(text, space), "</"+tag+">") {
		if start := strings.LastIndex(text, "<"+tag+">"); start >= 0 {
			return strings.TrimRight(text[:start], space)
		}
	}
	return text
}

const space = " \t\r\n"
