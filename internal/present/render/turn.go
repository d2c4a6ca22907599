package render

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
)

var messageLabels = map[chroniclev1.MessageKind]string{
	chroniclev1.MessageKind_MESSAGE_KIND_INTERJECTION: "Said in mid-turn",
	chroniclev1.MessageKind_MESSAGE_KIND_REFUSAL:      "Refused",
	chroniclev1.MessageKind_MESSAGE_KIND_QUESTION:     "Asked",
	chroniclev1.MessageKind_MESSAGE_KIND_ANSWER:       "Answered",
	chroniclev1.MessageKind_MESSAGE_KIND_PLAN:         "Plan",
	chroniclev1.MessageKind_MESSAGE_KIND_COMMAND:      "Command",
}

// MessageLabel says how a message came about. It is empty for a prompt or a reply.
func MessageLabel(message *chroniclev1.Message) string { return messageLabels[message.GetKind()] }

func turnFacts(turn *chroniclev1.Turn) []fact {
	facts := []fact{{"edited", Some(Paths(turn.GetFiles(), true), listed)}}
	var commands []fact
	var targets []string
	for _, call := range turn.GetToolCalls() {
		switch {
		case call.GetTarget() != "" && call.GetKind() != chroniclev1.ToolKind_TOOL_KIND_SUBAGENT && !slices.Contains(targets, call.GetTarget()):
			targets = append(targets, call.GetTarget())
		case call.GetCommand() == "":
		case call.GetOutcome() == chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED:
			commands = append(commands, fact{"failed", join(" → ", call.GetCommand(), call.GetErrorLine())})
		default:
			commands = append(commands, fact{"ran", call.GetCommand()})
		}
	}
	if earlier := len(commands) - listed; earlier > 1 {
		commands = append([]fact{{"ran", Count(earlier, "earlier command")}}, commands[earlier:]...)
	}
	for _, target := range targets[:min(len(targets), listed)] {
		facts = append(facts, fact{"looked for", target})
	}
	if more := len(targets) - listed; more > 0 {
		facts = append(facts, fact{"looked for", Count(more, "more thing")})
	}
	return append(append(facts, commands...), fact{"ended", Outcome(turn)})
}

func (p Printer) turnHeading(turn *chroniclev1.Turn) string {
	var tools string
	if n := len(turn.GetToolCalls()); n > 0 {
		tools = Count(n, "tool call")
	}
	return Join(p.When(turn.GetTime().AsTime()), tools, Usage(turn.GetUsage()))
}

// Turn writes one turn of a session: its prompt, what its tools did, and the rest of what was said.
func (p Printer) Turn(turn *chroniclev1.Turn) { p.TurnFrom(turn, 0) }

// TurnFrom is like Turn, from the message that has an index on.
func (p Printer) TurnFrom(turn *chroniclev1.Turn, first int) {
	p.Printf("\n%s  %s", p.Paint(Bold, "Turn "+Number(turn.GetIndex()+1)), p.Paint(Dim, p.turnHeading(turn)))
	prompt, rest := splitPrompt(turn, first)
	if prompt != nil {
		p.message(prompt)
	}
	for _, f := range turnFacts(turn) {
		if f.value != "" && first == 0 {
			p.Printf("  %s", p.Paint(Dim, p.fit(f.label+": "+Line(f.value), 2)))
		}
	}
	for i, message := range rest {
		if i > 0 {
			p.Printf("")
		}
		p.message(message)
	}
	for _, checkpoint := range turn.GetCheckpoints() {
		p.Printf("\n  %s", p.Paint(Dim, "Compacted: "+Line(cmp.Or(checkpoint.GetTitle(), "the context"))))
		p.indented(p.Paint(Dim, "  |")+" ", checkpoint.GetSummary())
	}
}

// splitPrompt returns a turn's messages from an index on, with its opening prompt apart if that is among them.
func splitPrompt(turn *chroniclev1.Turn, first int) (prompt *chroniclev1.Message, rest []*chroniclev1.Message) {
	all := conversation.Of(turn)
	if first == 0 && len(all) > 0 && all[0].GetRole() == conversation.Person {
		return all[0], all[1:]
	}
	return nil, all[min(first, len(all)):]
}

func (p Printer) message(message *chroniclev1.Message) {
	prefix := "  "
	if message.GetRole() == conversation.Person {
		prefix = p.Paint(Cyan, ">") + " "
	}
	if label := MessageLabel(message); label != "" {
		p.Printf("%s%s", prefix, p.Paint(Dim, label+":"))
	}
	p.indented(prefix, message.GetText())
	if note := CutNote(message.GetText(), message.GetLength()); note != "" {
		p.Printf("%s%s", prefix, p.Paint(Dim, note))
	}
}

func (p Printer) indented(prefix, text string) {
	for line := range strings.Lines(strings.TrimSpace(Text(text))) {
		p.Printf("%s", strings.TrimRight(prefix+line, " \n"))
	}
}

// MarkdownTurn is like Turn, in Markdown. What was said is in code blocks, where no link, image or tag of its takes effect.
func (p Printer) MarkdownTurn(turn *chroniclev1.Turn) {
	say := func(message *chroniclev1.Message, label string) {
		text := join("\n", message.GetText(), CutNote(message.GetText(), message.GetLength()))
		p.Printf("**%s**\n\n%s\n", cmp.Or(MessageLabel(message), label), MarkdownBlock(text))
	}
	p.Printf("## Turn %s\n\n%s\n", Number(turn.GetIndex()+1), p.turnHeading(turn))
	prompt, rest := splitPrompt(turn, 0)
	say(prompt, "Prompt")
	p.markdownFacts(turnFacts(turn), MarkdownCode)
	for _, message := range rest {
		if message.GetRole() == conversation.Person {
			say(message, "Prompt")
		} else {
			say(message, "Response")
		}
	}
	for _, checkpoint := range turn.GetCheckpoints() {
		p.Printf("**Compacted**\n\n%s\n", MarkdownBlock(join("\n", checkpoint.GetTitle(), checkpoint.GetSummary())))
	}
}
