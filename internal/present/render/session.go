package render

import (
	"cmp"
	"fmt"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// listed is how many files or commands are named before the rest are counted.
const listed = 8

// A fact is a labelled line about a session or a turn. Its value is not yet safe to print.
type fact struct{ label, value string }

func (p Printer) sessionFacts(s *chroniclev1.Session) []fact {
	facts := []fact{
		{"Session", s.GetId()},
		{"Agent", Join(join(" ", agent.Name(s.GetAgent()), s.GetAgentVersion()), s.GetCustomAgent(), strings.Join(s.GetModels(), ", "))},
		{"Where", Join(join(" ", s.GetRepository(), s.GetBranch()), s.GetCwd())},
		{"When", Join(p.When(s.GetStartTime().AsTime())+" to "+p.When(s.GetEndTime().AsTime()), Count(s.GetTurnCount(), "turn"))},
		{"Usage", Usage(s.GetUsage())},
		{"Edited", Some(Paths(s.GetFiles(), true), listed)},
		{"Read", Some(Paths(s.GetFiles(), false), listed)},
	}
	for _, ref := range s.GetRefs() {
		label := "Mentions"
		if ref.GetMade() {
			label = "Made"
		}
		facts = append(facts, fact{label, Ref(ref, s.GetRepository())})
	}
	return append(facts, fact{"Resume", cmp.Or(s.GetResumeCommand(), s.GetResumeHint())})
}

func turnFacts(turn *chroniclev1.Turn) []fact {
	facts := []fact{{"edited", Some(Paths(turn.GetFiles(), true), listed)}}
	var commands []fact
	for _, call := range turn.GetToolCalls() {
		switch {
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
	facts = append(facts, commands...)
	for _, checkpoint := range turn.GetCheckpoints() {
		facts = append(facts, fact{"compacted", cmp.Or(checkpoint.GetTitle(), "the context")})
	}
	return append(facts, fact{"ended", Outcome(turn)})
}

func (p Printer) turnHeading(turn *chroniclev1.Turn) string {
	var tools string
	if n := len(turn.GetToolCalls()); n > 0 {
		tools = Count(n, "tool call")
	}
	return Join(p.When(turn.GetTime().AsTime()), tools, Usage(turn.GetUsage()))
}

// Session writes what is known of a session as a whole.
func (p Printer) Session(s *chroniclev1.Session) {
	p.Printf("%s\n", p.Paint(Bold, Line(s.GetTitle())))
	for _, f := range p.sessionFacts(s) {
		if f.value != "" {
			p.Printf("%s %s", p.Paint(Dim, fmt.Sprintf("%-9s", f.label)), Line(f.value))
		}
	}
}

// Turn writes one turn of a session.
func (p Printer) Turn(turn *chroniclev1.Turn) {
	indent := func(prefix, text, note string) {
		for line := range strings.Lines(strings.TrimSpace(Text(text))) {
			p.Printf("%s", strings.TrimRight(prefix+line, " \n"))
		}
		if note != "" {
			p.Printf("%s%s", prefix, p.Paint(Dim, note))
		}
	}
	p.Printf("\n%s  %s", p.Paint(Bold, "Turn "+Number(turn.GetIndex()+1)), p.Paint(Dim, p.turnHeading(turn)))
	indent(p.Paint(Cyan, ">")+" ", turn.GetPrompt(), CutNote(turn.GetPrompt(), turn.GetPromptLength()))
	for _, f := range turnFacts(turn) {
		if f.value != "" {
			p.Printf("  %s", p.Paint(Dim, p.fit(f.label+": "+Line(f.value), 2)))
		}
	}
	indent("  ", turn.GetResponse(), CutNote(turn.GetResponse(), turn.GetResponseLength()))
}

// MarkdownSession is like Session, in Markdown.
func (p Printer) MarkdownSession(s *chroniclev1.Session) {
	p.Printf("# %s\n", Markdown(s.GetTitle()))
	p.markdownFacts(p.sessionFacts(s), Markdown)
}

// MarkdownTurn is like Turn, in Markdown. Prompts and responses are in code blocks, where no
// link, image or tag of theirs takes effect.
func (p Printer) MarkdownTurn(turn *chroniclev1.Turn) {
	p.Printf("## Turn %s\n\n%s\n", Number(turn.GetIndex()+1), p.turnHeading(turn))
	p.Printf("**Prompt**\n\n%s\n", MarkdownBlock(join("\n", turn.GetPrompt(), CutNote(turn.GetPrompt(), turn.GetPromptLength()))))
	p.markdownFacts(turnFacts(turn), MarkdownCode)
	if turn.GetResponse() != "" {
		p.Printf("**Response**\n\n%s\n", MarkdownBlock(join("\n", turn.GetResponse(), CutNote(turn.GetResponse(), turn.GetResponseLength()))))
	}
}

func (p Printer) markdownFacts(facts []fact, escape func(string) string) {
	var list strings.Builder
	for _, f := range facts {
		if f.value != "" {
			fmt.Fprintf(&list, "- %s: %s\n", f.label, escape(f.value))
		}
	}
	if list.Len() > 0 {
		p.Printf("%s", list.String())
	}
}
