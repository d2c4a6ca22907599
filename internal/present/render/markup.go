package render

import (
	"regexp"
	"strings"
)

var (
	markdownEscapes = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "&", `\&`, "|", `\|`, "~", `\~`)
	blockStart   = regexp.MustCompile(`^(\d*)([#+=.)-])`)
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	backticks    = regexp.MustCompile("`+")
)

// Markdown returns one line of Markdown that shows text as it is.
func Markdown(text string) string {
	return blockStart.ReplaceAllString(markdownEscapes.Replace(Line(text)), `$1\$2`)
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
