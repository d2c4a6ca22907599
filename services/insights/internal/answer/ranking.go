package answer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
	"github.com/chronicle/chronicle/services/insights/internal/question"
)

// A member names a group that a turn is in. The key is the one that a cost report has for it.
type member struct{ key, name string }

// A group is the turns that have something in common, and how they measure.
type group struct {
	member
	// first is its earliest turn.
	first history.Step
	value float64
	// atLeast is true if some of its cost is unknown.
	atLeast bool
}

var rankingNames = map[question.Measure][2]string{
	question.ByCost: {"most expensive", "cheapest"}, question.ByStart: {"latest", "first"}, question.ByDuration: {"longest", "shortest"},
	question.ByEdits: {"most edited", "least edited"}, question.ByTurns: {"busiest", "quietest"},
}

// rankingName is such as "most expensive session".
func (d *Draft) rankingName() string {
	names := rankingNames[d.Ranking.By]
	if d.Ranking.By == question.ByEdits && d.Ranking.Group != question.File {
		names[0] = "largest"
	}
	if d.Ranking.Least {
		return names[1] + " " + string(d.Ranking.Group)
	}
	return names[0] + " " + string(d.Ranking.Group)
}

// CanRank reports whether the history has what the question's ranking needs, and says so if it does not.
func (d *Draft) CanRank() bool {
	// A turn's cost and time are not divided among its files or its commits.
	whole := d.Ranking.By == question.ByCost || d.Ranking.By == question.ByDuration
	if whole && d.Ranking.Group == question.File || d.Ranking.Group == question.Commit && d.Ranking.By != question.ByStart {
		d.say("The history cannot tell the %s. Ask that of sessions, branches or pull requests.", d.rankingName())
		return false
	}
	return true
}

func (d *Draft) ranked(h history.History, prices *pricing.Table) {
	groups := d.grouped(h, prices)
	if d.Ranking.By == question.ByCost {
		groups = d.priced(groups, h, prices)
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return g.value == 0 })
	slices.SortStableFunc(groups, func(a, b *group) int {
		if d.Ranking.Least {
			return cmp.Compare(a.value, b.value)
		}
		return cmp.Compare(b.value, a.value)
	})
	if len(groups) == 0 {
		d.say("No %s is known%s.", d.rankingName(), d.about())
		return
	}
	if d.Ranking.Limit == 1 {
		d.say("The %s%s, of %d:", d.rankingName(), d.about(), len(groups))
	} else {
		d.say("Starting with the %s%s, of %d:", d.rankingName(), d.about(), len(groups))
	}
	d.list(min(len(groups), d.Ranking.Limit), func(i int) string {
		g := groups[i]
		return g.name + ": " + d.amount(g) + d.cite(g.first.Session, g.first.Turn)
	})
}

func (d *Draft) amount(g *group) string {
	switch d.Ranking.By {
	case question.ByCost:
		if g.atLeast {
			return "at least " + prose.Dollars(g.value)
		}
		return prose.Dollars(g.value)
	case question.ByStart:
		return d.date(g.first.Turn.GetTime().AsTime())
	case question.ByDuration:
		minutes := int(time.Duration(g.value).Round(time.Minute).Minutes())
		if minutes < 60 {
			return prose.Count(minutes, "minute") + " of work"
		}
		return prose.Count(minutes/60, "hour") + " " + prose.Count(minutes%60, "minute") + " of work"
	case question.ByEdits:
		return prose.Count(int(g.value), "edit")
	}
	return prose.Count(int(g.value), "turn")
}

// grouped measures every group by anything but cost.
func (d *Draft) grouped(h history.History, prices *pricing.Table) (groups []*group) {
	byKey := map[string]*group{}
	for _, s := range h {
		for _, turn := range s.GetTurns() {
			step := history.Step{Session: s.GetSession(), Turn: turn}
			for _, m := range d.membersOf(step, prices) {
				g := byKey[m.key]
				if g == nil {
					g = &group{member: m, first: step}
					byKey[m.key], groups = g, append(groups, g)
				} else if turn.GetTime().AsTime().Before(g.first.Turn.GetTime().AsTime()) {
					g.first = step
				}
				d.measure(g, turn)
			}
		}
	}
	return groups
}

func (d *Draft) measure(g *group, turn *chroniclev1.Turn) {
	switch d.Ranking.By {
	case question.ByStart:
		g.value = float64(g.first.Turn.GetTime().AsTime().UnixMilli())
	case question.ByDuration:
		g.value += float64(workingTime(turn))
	case question.ByEdits:
		for _, call := range turn.GetToolCalls() {
			for _, path := range history.Edits(call) {
				if d.Ranking.Group != question.File || g.key == turn.GetRepository()+":"+path {
					g.value++
				}
			}
		}
	case question.ByTurns:
		g.value++
	case question.ByCost:
	}
}

// workingTime is how long a turn took, without its long waits for the person.
func workingTime(turn *chroniclev1.Turn) (total time.Duration) {
	const longestStep = 15 * time.Minute
	times := []time.Time{turn.GetTime().AsTime(), history.End(turn)}
	for _, call := range turn.GetModelCalls() {
		if at := call.GetTime().AsTime(); at.After(times[0]) && at.Before(times[1]) {
			times = append(times, at)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	for i, at := range times[1:] {
		total += min(at.Sub(times[i]), longestStep)
	}
	return total
}

// priced gives the groups the costs that `cost` reports for them.
func (d *Draft) priced(groups []*group, h history.History, prices *pricing.Table) []*group {
	by := string(d.Ranking.Group)
	if d.Ranking.Group == question.PullRequest {
		by = "pr"
	}
	costs := map[string]*chroniclev1.Cost{}
	for _, row := range d.report(h, prices, by).GetRows() {
		costs[strings.ToLower(row.GetKey())] = row.GetCost()
	}
	for _, g := range groups {
		c := costs[strings.ToLower(g.key)]
		g.value, g.atLeast = c.GetDollars(), isLowerBound(c)
	}
	return groups
}

func (d *Draft) membersOf(step history.Step, prices *pricing.Table) (members []member) {
	turn, repository := step.Turn, step.Turn.GetRepository()
	add := func(key, name string) {
		if name != "" && !slices.ContainsFunc(members, func(m member) bool { return m.key == key }) {
			members = append(members, member{key, name})
		}
	}
	switch d.Ranking.Group {
	case question.Session:
		add(step.Session.GetId(), title(step.Session))
	case question.File:
		for _, path := range pathsOf(turn, true) {
			add(repository+":"+path, path+labelled(" in ", repository))
		}
	case question.PullRequest, question.Commit:
		for _, ref := range turn.GetRefs() {
			if ref.GetMade() && ref.GetKind() != refs.Issue && history.IsCommit(ref) == (d.Ranking.Group == question.Commit) {
				add(ref.GetRepository()+"#"+ref.GetValue(), describe(latest(step.Session, ref)))
			}
		}
	case question.Branch:
		if turn.GetBranch() != "" {
			add(repository+":"+turn.GetBranch(), turn.GetBranch()+labelled(" in ", repository))
		}
	case question.Repository:
		add(strings.ToLower(repository), repository)
	case question.Day:
		add(turn.GetTime().AsTime().In(d.Now.Location()).Format(time.DateOnly), d.date(turn.GetTime().AsTime()))
	case question.Model:
		for _, call := range turn.GetModelCalls() {
			add(prices.Name(call.GetModel()), prices.Name(call.GetModel()))
		}
	}
	return members
}

// latest returns a reference with the title and the state that its session has for it.
func latest(session *chroniclev1.Session, ref *chroniclev1.Ref) *chroniclev1.Ref {
	if i := slices.IndexFunc(session.GetRefs(), func(r *chroniclev1.Ref) bool { return refs.KeyOf(r) == refs.KeyOf(ref) }); i >= 0 {
		return session.GetRefs()[i]
	}
	return ref
}
