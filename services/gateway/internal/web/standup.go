package web

import (
	"context"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/filter"
	"github.com/chronicle/chronicle/internal/session/refs"
)

type standupView struct {
	Heading, Markdown, Slack string
	Groups                   []*standupGroup
	// LastDay and LastDate are the last active day before an empty period.
	LastDay, LastDate string
}

type standupGroup struct {
	Heading, Status string
	Items           []standupItem
}

type standupItem struct {
	*chroniclev1.StandupItem
	Place, Evidence string
	Links           []ref
	// Sessions are links to the sessions, the latest first.
	Sessions []option
}

func (s *site) standupPage(ctx context.Context, v *visit) error {
	v.Title, v.Section = "Standup", "standup"
	f := v.Filter
	standup, err := s.insights.GetStandup(ctx, filter.Apply(f.Fields, &chroniclev1.GetStandupRequest{Scope: f.Scope}))
	if err != nil {
		return err
	}
	var markdown, slack strings.Builder
	render.Printer{Out: &markdown, Now: v.Now}.MarkdownStandup(standup)
	render.Printer{Out: &slack, Now: v.Now}.SlackStandup(standup)
	view := standupView{Heading: v.StandupTitle(standup.GetPeriod()), Markdown: markdown.String(), Slack: slack.String()}
	if last := standup.GetLastActiveTime(); last != nil {
		view.LastDay, view.LastDate = v.Day(last.AsTime()), last.AsTime().In(v.Now.Location()).Format(time.DateOnly)
	}
	var group *standupGroup
	for _, item := range standup.GetItems() {
		if status := word(item.GetStatus(), "WORK_STATUS_"); group == nil || group.Status != status {
			group = &standupGroup{Heading: render.StatusHeading(item.GetStatus()), Status: status}
			view.Groups = append(view.Groups, group)
		}
		shown := standupItem{StandupItem: item, Place: render.ItemPlace(item), Evidence: render.Evidence(item)}
		for _, r := range item.GetRefs() {
			if r.GetKind() != refs.Commit {
				shown.Links = append(shown.Links, refOf(r, item.GetRepository()))
			}
		}
		for _, id := range item.GetSessionIds() {
			shown.Sessions = append(shown.Sessions, option{Name: render.ShortID(id), URL: v.sessionURL(&chroniclev1.Session{Id: id, Owner: item.GetOwner()}, 0)})
		}
		group.Items = append(group.Items, shown)
	}
	return v.show("standup", view)
}
