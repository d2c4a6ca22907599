package web

import (
	"context"
	"fmt"
	"html/template"
	"regexp"
	"strconv"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/filter"
)

type answerView struct {
	*chroniclev1.AskResponse
	Text    template.HTML
	Entries []entry
}

func (s *site) askPage(ctx context.Context, v *visit) error {
	question, f := v.get("q"), v.Filter
	if v.Title, v.Section = question, "sessions"; question == "" {
		v.Title = "Ask"
		return v.show("ask", nil)
	}
	answer, err := chroniclev1.NewAskServiceClient(s.Services).Ask(ctx, filter.Apply(f.Fields, &chroniclev1.AskRequest{Question: question, Scope: f.Scope}))
	if err != nil {
		return err
	}
	view := answerView{AskResponse: answer, Text: v.cited(answer)}
	for _, source := range answer.GetSources() {
		e := v.entryOf(source.GetSession())
		for _, quote := range source.GetQuotes() {
			e.Excerpts = append(e.Excerpts, excerpt{
				Label: fmt.Sprint("turn ", source.GetTurnIndex()+1, " ", quote.GetField()),
				URL:   v.sourceURL(source), Text: inline(quote.GetText()),
			})
		}
		view.Entries = append(view.Entries, e)
	}
	return v.show("ask", view)
}

// sourceURL leads to the message that a source is quoted from, or else to its turn.
func (v *visit) sourceURL(source *chroniclev1.Source) string {
	var message *int32
	if quotes := source.GetQuotes(); len(quotes) > 0 {
		message = quotes[0].MessageIndex
	}
	return v.messageURL(source.GetSession(), source.GetTurnIndex(), message)
}

var citation = regexp.MustCompile(`\B\[\d\d?\]`)

// cited renders an answer with each number in brackets as a link to its source.
func (v *visit) cited(answer *chroniclev1.AskResponse) template.HTML {
	return template.HTML(citation.ReplaceAllStringFunc(string(inline(answer.GetAnswer())), func(mark string) string {
		n, _ := strconv.Atoi(mark[1 : len(mark)-1]) // they are digits
		if n < 1 || n > len(answer.GetSources()) {
			return mark
		}
		source := answer.GetSources()[n-1]
		return fmt.Sprintf(`<a class="chip id" href="%s" title="%s">%d</a>`,
			template.HTMLEscapeString(v.sourceURL(source)),
			template.HTMLEscapeString(render.Line(source.GetSession().GetTitle())), n)
	}))
}
