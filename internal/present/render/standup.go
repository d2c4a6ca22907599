package render

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

var statuses = map[chroniclev1.WorkStatus]struct {
	heading string
	style   Style
}{
	chroniclev1.WorkStatus_WORK_STATUS_DONE:        {"Done", Green},
	chroniclev1.WorkStatus_WORK_STATUS_IN_PROGRESS: {"In progress", Yellow},
	chroniclev1.WorkStatus_WORK_STATUS_EXPLORED:    {"Explored", Cyan},
}

// StatusHeading names a status.
func StatusHeading(status chroniclev1.WorkStatus) string { return statuses[status].heading }

// StandupTitle names the period that a standup covers.
func (p Printer) StandupTitle(period *chroniclev1.Period) string {
	start, end := period.GetStartTime().AsTime(), p.Now
	if period.GetEndTime() != nil {
		end = period.GetEndTime().AsTime()
	}
	switch current := end.Sub(p.Now).Abs() < time.Minute; {
	case current && (end.Sub(start)-24*time.Hour).Abs() < time.Minute:
		return fmt.Sprintf("Standup for %s (last 24 hours)", p.Day(end))
	case current:
		return fmt.Sprintf("Standup for %s (since %s)", p.Day(end), p.exactly(start))
	}
	if !p.isMidnight(start) || !p.isMidnight(end) {
		return fmt.Sprintf("Standup from %s to %s", p.exactly(start), p.exactly(end))
	}
	// The period does not include its end.
	if first, last := p.Day(start), p.Day(end.Add(-time.Second)); first != last {
		return fmt.Sprintf("Standup for %s to %s", first, last)
	}
	return "Standup for " + p.Day(start)
}

// eachItem calls visit with each item, and says whether it is the first with its status.
func eachItem(standup *chroniclev1.GetStandupResponse, visit func(item *chroniclev1.StandupItem, first bool)) {
	for i, item := range standup.GetItems() {
		visit(item, i == 0 || standup.GetItems()[i-1].GetStatus() != item.GetStatus())
	}
}

// homeFolder matches the usual places of a person's home folder.
var homeFolder = regexp.MustCompile(`^(?:/root|(?:[A-Za-z]:)?/(?:home|Users)/[^/]+)?/?$`)

// ItemPlace says where the work was: its repository, else its folder's name. The path would say whose it is.
func ItemPlace(item *chroniclev1.StandupItem) string {
	var name string
	if folder := strings.ReplaceAll(item.GetFolder(), `\`, "/"); !homeFolder.MatchString(folder) {
		name = path.Base(folder)
	}
	return cmp.Or(item.GetRepository(), name, "no repository")
}

// Evidence is an item's reason, the pull requests and issues that it does not name, and its files.
func Evidence(item *chroniclev1.StandupItem) string {
	const namedRefs, namedFiles = 3, 2
	var others []string
	for _, ref := range item.GetRefs() {
		name := refs.Name(ref, item.GetRepository())
		if ref.GetKind() != refs.Commit && !strings.Contains(item.GetReason()+" ", name+" ") {
			others = append(others, name)
		}
	}
	if len(others) > namedRefs { // the work went through a list, and no one of them is what it was about
		others = nil
	}
	return Join(item.GetReason(), Some(others, namedRefs), Some(Paths(item.GetFiles(), true), namedFiles))
}

// Standup writes a standup for a terminal.
func (p Printer) Standup(standup *chroniclev1.GetStandupResponse) {
	quiet := func(text string) string { return withoutMentions(Line(text)) }
	p.Printf("%s", p.Paint(Bold, p.StandupTitle(standup.GetPeriod())))
	eachItem(standup, func(item *chroniclev1.StandupItem, first bool) {
		if status := statuses[item.GetStatus()]; first {
			p.Printf("\n%s", p.Paint(status.style, status.heading))
		}
		p.Printf("  %s", p.Paint(Bold, join("  ", Line(item.GetOwner()), quiet(ItemPlace(item)), quiet(item.GetBranch()))))
		p.Printf("    %s", quiet(item.GetSummary()))
		for _, also := range item.GetAlso() {
			p.Printf("    also: %s", quiet(also))
		}
		p.Printf("    %s", p.Paint(Dim, quiet(Evidence(item))))
		if item.GetStatus() == chroniclev1.WorkStatus_WORK_STATUS_IN_PROGRESS && item.GetResumeCommand() != "" {
			p.Printf("    %s", p.Paint(Dim, Line(item.GetResumeCommand())))
		}
	})
}

// A dialect is a chat's markup.
type dialect struct {
	bold, item, detail string
	text, code         func(string) string
	link               func(name, url string) string
}

// MarkdownStandup writes a standup in Markdown.
func (p Printer) MarkdownStandup(standup *chroniclev1.GetStandupResponse) {
	p.markupStandup(standup, dialect{
		bold: "**", item: "- ", detail: "  - ", code: func(text string) string { return MarkdownCode(withoutMentions(text)) },
		text: func(text string) string { return Markdown(withoutMentions(text)) },
		link: func(name, url string) string { return "[" + Markdown(name) + "](" + url + ")" },
	})
}

// SlackStandup writes a standup in Slack's markup.
func (p Printer) SlackStandup(standup *chroniclev1.GetStandupResponse) {
	p.markupStandup(standup, dialect{
		bold: "*", item: "• ", detail: "    ◦ ", text: func(text string) string { return Slack(withoutMentions(text)) },
		code: func(text string) string {
			return "`" + Slack(withoutMentions(strings.ReplaceAll(text, "`", "'"))) + "`"
		},
		link: func(name, url string) string { return "<" + url + "|" + Slack(name) + ">" },
	})
}

func (p Printer) markupStandup(standup *chroniclev1.GetStandupResponse, d dialect) {
	p.Printf("%s%s%[1]s", d.bold, p.StandupTitle(standup.GetPeriod()))
	eachItem(standup, func(item *chroniclev1.StandupItem, first bool) {
		if first {
			p.Printf("\n%s%s%[1]s", d.bold, StatusHeading(item.GetStatus()))
		}
		p.Printf("%s%s (%s)", d.item, d.text(join(": ", item.GetOwner(), item.GetSummary())), d.code(join(" ", ItemPlace(item), item.GetBranch())))
		for _, also := range item.GetAlso() {
			p.Printf("%sAlso: %s", d.detail, d.text(also))
		}
		p.Printf("%s%s", d.detail, d.evidence(item))
	})
}

// special finds the commands and the references in an item's evidence.
var special = regexp.MustCompile("`[^`]+`|(?:PR|issue) [\\w./-]*#\\d+")

func (d dialect) evidence(item *chroniclev1.StandupItem) string {
	links := map[string]string{}
	for _, ref := range item.GetRefs() {
		links[refs.Name(ref, item.GetRepository())] = refs.URL(ref)
	}
	// Escaping trims spaces, so a letter stands guard at each end of a piece.
	plain := func(text string) string {
		guarded := d.text("x" + text + "x")
		return guarded[1 : len(guarded)-1]
	}
	var line strings.Builder
	text, at := Evidence(item), 0
	for _, span := range special.FindAllStringIndex(text, -1) {
		line.WriteString(plain(text[at:span[0]]))
		switch piece := text[span[0]:span[1]]; {
		case piece[0] == '`':
			line.WriteString(d.code(strings.Trim(piece, "`")))
		case links[piece] != "":
			line.WriteString(d.link(piece, links[piece]))
		default:
			line.WriteString(plain(piece))
		}
		at = span[1]
	}
	return line.String() + plain(text[at:])
}
