package render

import (
	"regexp"
	"strings"
)

var (
	markdownEscapes = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "&", `\&`, "|", `\|`, "~", `\~`, "$", `\$`)
	blockStart   = regexp.MustCompile(`^(\d*)([#+=.)-])`)
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	backticks    = regexp.MustCompile("`+")
)

// Markdown returns one line of Markdown that shows text as it is.
func Markdown(text string) string {
	return asParagraph(markdownEscapes.Replace(Line(text)))
}

// asParagraph keeps the start of a line from making it a heading or a list.
func asParagraph(line string) string { return blockStart.ReplaceAllString(line, `$1\$2`) }

var codeSpan = regexp.MustCompile("`[^`]+`")

// markdownProse is like Markdown for a line of a report, whose only markup is backticks around code.
func markdownProse(text string) string {
	var line strings.Builder
	text = Line(text)
	at := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		// A span must stand apart, so that its backticks cannot join with others into a different one.
		before, after := text[:span[0]], text[span[1]:]
		if !strings.HasSuffix(before, "`") && !strings.HasSuffix(before, `\`) && !strings.HasPrefix(after, "`") {
			line.WriteString(markdownEscapes.Replace(text[at:span[0]]) + text[span[0]:span[1]])
			at = span[1]
		}
	}
	return asParagraph(line.String() + markdownEscapes.Replace(text[at:]))
}

// MarkdownCode returns text as a code span.
func MarkdownCode(text string) string {
	text = Line(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// MarkdownBlock returns text as a code block.
func MarkdownBlock(text string) string {
	fence := fenceFor(text, 3)
	return fence + "text\n" + strings.TrimRight(Text(text), "\n") + "\n" + fence
}

// fenceFor returns a run of backticks that is longer than any in the text.
func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Slack returns one line of Slack's markup in which text can neither link nor notify anyone.
func Slack(text string) string { return slackEscapes.Replace(Line(text)) }

// mention matches what chats and forges take for a call on someone, such as @channel or @acme/payments.
var mention = regexp.MustCompile(`(^|[^\pL\pN])@([\pL\pN])`)

// withoutMentions puts an invisible word joiner after each such @, so that pasting the text notifies nobody.
func withoutMentions(text string) string { return mention.ReplaceAllString(text, "$1@\u2060$2") }
