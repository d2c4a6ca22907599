package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/conversation"
)

type turnView struct {
	Number           string
	Details, Outcome string
	// Prompt is the message that began the turn, if it has one, and Messages are the others.
	Prompt   *messageView
	Messages []messageView
	// Work sums up the tool calls, and Failures counts those that failed.
	Work, Failures string
	Calls          few[callView]
	Checkpoints    []*chroniclev1.Checkpoint
}

type messageView struct {
	// Anchor is its place on the page, which a search hit links to.
	Anchor, Label string
	ByPerson      bool
	Text          template.HTML
}

func messageAnchor(turn, message int32) string { return fmt.Sprintf("turn-%d-%d", turn+1, message+1) }

// A callView is a tool call, and how many times it was made in a row.
type callView struct {
	callFacts
	Times int
}

type callFacts struct{ Name, Target, Outcome, Error string }

func (v *visit) turnOf(turn *chroniclev1.Turn) turnView {
	t := turnView{
		Number: strconv.Itoa(int(turn.GetIndex()) + 1), Outcome: render.Line(render.Outcome(turn)), Checkpoints: turn.GetCheckpoints(),
		Details: render.Join(v.When(turn.GetTime().AsTime()), render.Usage(turn.GetUsage())),
	}
	for i, m := range conversation.Of(turn) {
		t.Messages = append(t.Messages, messageView{
			Anchor: messageAnchor(turn.GetIndex(), int32(i)), Label: render.MessageLabel(m), ByPerson: m.GetRole() == conversation.Person, Text: kept(m.GetText(), m.GetLength()),
		})
	}
	if len(t.Messages) > 0 && t.Messages[0].ByPerson {
		t.Prompt, t.Messages = &t.Messages[0], t.Messages[1:]
	}
	if turn.GetInherited() {
		t.Details = render.Join(t.Details, "inherited from the session that this one forked")
	}
	var calls []callView
	failed := 0
	for _, call := range turn.GetToolCalls() {
		if call.GetOutcome() == chroniclev1.ToolOutcome_TOOL_OUTCOME_FAILED {
			failed++
		}
		facts := callFacts{
			Name: render.Line(call.GetName()), Target: render.Line(cmp.Or(call.GetCommand(), call.GetTarget(), render.Some(call.GetFiles(), 5))),
			Outcome: word(call.GetOutcome(), "TOOL_OUTCOME_"), Error: render.Line(call.GetErrorLine()),
		}
		if last := len(calls) - 1; last >= 0 && calls[last].callFacts == facts {
			calls[last].Times++
		} else {
			calls = append(calls, callView{facts, 1})
		}
	}
	t.Calls, t.Work = fewOf(calls), render.Count(len(turn.GetToolCalls()), "tool call")
	if edited := render.Paths(turn.GetFiles(), true); len(edited) > 0 {
		t.Work = render.Join(t.Work, "edited "+render.Line(render.Some(edited, 2)))
	}
	if failed > 0 {
		t.Failures = fmt.Sprint(failed, " failed")
	}
	return t
}

// kept renders as much of a text as was stored, and says if there was more.
func kept(text string, length int32) template.HTML {
	if text == "" {
		return ""
	}
	html := markdown(text)
	if note := render.CutNote(text, length); note != "" {
		html += template.HTML(`<p class="quiet">` + template.HTMLEscapeString(note) + "</p>")
	}
	return html
}

// turnCharts draws how the context grew and what each turn cost, as far as the log recorded either.
func turnCharts(turns []*chroniclev1.Turn) (charts []*chart) {
	if len(turns) < 2 {
		return nil
	}
	draw := func(title string, value func(*chroniclev1.Turn) float64, format func(float64) string) *chart {
		var points []point
		for _, turn := range turns {
			number, amount := strconv.Itoa(int(turn.GetIndex())+1), value(turn)
			points = append(points, point{
				Value: amount, Label: number, Detail: "Turn " + number + ": " + format(amount), URL: "#turn-" + number, Marked: len(turn.GetCompactions()) > 0,
			})
		}
		return columns(title, points, format)
	}
	tokens := func(n float64) string { return strings.Replace(render.Tokens(int64(n)), ".0", "", 1) }
	context := draw("Context by turn, in tokens", contextOf, tokens)
	cost := draw("Cost by turn, in AI credits", func(t *chroniclev1.Turn) float64 { return float64(t.GetUsage().GetNanoAiu()) / 1e9 }, figure)
	if cost == nil {
		cost = draw("Cost by turn, in premium requests", func(t *chroniclev1.Turn) float64 { return t.GetUsage().GetPremiumRequests() }, figure)
	}
	if cost == nil {
		cost = draw("Tokens by turn", func(t *chroniclev1.Turn) float64 {
			return float64(t.GetUsage().GetInputTokens()) + float64(t.GetUsage().GetOutputTokens())
		}, tokens)
	}
	for _, c := range []*chart{context, cost} {
		if c != nil {
			charts = append(charts, c)
		}
	}
	for _, turn := range turns {
		if len(turn.GetCompactions()) > 0 && len(charts) > 0 {
			charts[0].Note = "compacted"
		}
	}
	return charts
}

// contextOf is the largest input of the main agent's calls. A total over several calls does not tell it.
func contextOf(turn *chroniclev1.Turn) (largest float64) {
	for _, call := range turn.GetModelCalls() {
		if call.GetBasis() == chroniclev1.UsageBasis_USAGE_BASIS_CALL && !call.GetBySubagent() {
			largest = max(largest, float64(call.GetUsage().GetInputTokens()))
		}
	}
	return largest
}
