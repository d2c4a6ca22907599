package answer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
	"github.com/chronicle/chronicle/services/insights/internal/question"
)

// Facts answers an exact question from the turns that it is about, whose sessions are in the order
// in which to cite them. It reports false if they have no such facts, and has then said so.
func (d *Draft) Facts(h history.History, prices *pricing.Table) bool {
	switch d.Intent {
	case question.FilesEdited, question.FilesRead:
		d.files(h, d.Intent == question.FilesEdited)
	case question.PullRequests:
		d.references(h, refs.PullRequest, "pull request")
	case question.Issues:
		d.references(h, refs.Issue, "issue")
	case question.Commits:
		d.references(h, refs.Commit, "commit")
	case question.Cost:
		d.cost(h, prices)
	case question.Models:
		d.models(h, prices)
	case question.Tools:
		d.tools(h)
	case question.Ranked:
		d.ranked(h, prices)
	case question.Unfinished:
		d.unfinished(h)
	case question.Reviews:
		d.reviews(h)
	case question.Last:
		d.last(h)
	default:
		d.work(h)
	}
	return len(d.sources) > 0
}

func (d *Draft) files(h history.History, edited bool) {
	type place struct{ repository, path string }
	marks, repositories := map[place]string{}, map[string]bool{}
	for _, s := range h {
		for _, turn := range s.GetTurns() {
			for _, path := range pathsOf(turn, edited) {
				at, mark := place{turn.GetRepository(), path}, d.cite(s.GetSession(), turn)
				if repositories[at.repository] = true; !strings.Contains(marks[at], mark) || marks[at] == "" {
					marks[at] += mark
				}
			}
		}
	}
	verb := "read"
	if edited {
		verb = "edited"
	}
	if len(marks) == 0 {
		d.say("No file was %s%s.", verb, d.about())
		return
	}
	places := slices.SortedFunc(maps.Keys(marks), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.repository, b.repository), cmp.Compare(a.path, b.path))
	})
	where := ""
	if len(repositories) == 1 && d.Repository == "" {
		where = labelled(" of ", places[0].repository)
	}
	d.say("%s %s %s%s%s:", d.everyone(), verb, prose.Count(len(places), "file"), where, d.about())
	d.list(len(places), func(i int) string {
		if at := places[i]; len(repositories) > 1 && at.repository != "" {
			return at.repository + ": " + at.path + marks[at]
		}
		return places[i].path + marks[places[i]]
	})
}

// pathsOf returns the files that a turn edited, or those that it read, whether or not it went on to edit them.
func pathsOf(turn *chroniclev1.Turn, edited bool) (paths []string) {
	for _, file := range turn.GetFiles() {
		reads := func(call *chroniclev1.ToolCall) bool {
			return call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_READ && slices.Contains(call.GetFiles(), file.GetPath())
		}
		if file.GetEdited() == edited || !edited && slices.ContainsFunc(turn.GetToolCalls(), reads) {
			paths = append(paths, file.GetPath())
		}
	}
	return paths
}

func (d *Draft) references(h history.History, kind chroniclev1.RefKind, noun string) {
	var known refs.Set
	var found []*chroniclev1.Ref
	marks := map[refs.Key]string{}
	for _, s := range h {
		known.Add(s.GetSession().GetRefs()...) // these have the latest titles and states
	}
	// As in a standup, a pull request is yours if your work went into it, whoever opened it.
	own := map[refs.Key]bool{}
	for _, work := range h.Work() {
		pulls, _ := work.Refs()
		for _, pull := range pulls {
			own[refs.KeyOf(pull)] = d.State != ""
		}
	}
	noun = strings.TrimSpace(string(d.State) + " " + noun)
	for _, s := range h {
		for _, turn := range s.GetTurns() {
			for _, ref := range turn.GetRefs() {
				if _, listed := marks[refs.KeyOf(ref)]; !listed && ref.GetKind() == kind && (ref.GetMade() || !d.Made || own[refs.KeyOf(ref)]) {
					if known.Add(ref); d.State != "" && stateOf(known.Get(ref)) != d.State {
						continue
					}
					found, marks[refs.KeyOf(ref)] = append(found, ref), d.cite(s.GetSession(), turn)
				}
			}
		}
	}
	verb := "worked with"
	switch {
	case d.Made && kind == refs.PullRequest:
		verb = "worked on"
	case d.Made:
		verb = "made"
	}
	if len(found) == 0 && kind == refs.Commit { // there may be commits that no session had a part in
		d.say("No commit is linked to a session%s.", d.about())
		return
	} else if len(found) == 0 {
		d.say("%s %s no %s%s.", d.everyone(), verb, noun, d.about())
		return
	}
	d.say("%s %s %s%s:", d.everyone(), verb, prose.Count(len(found), noun), d.about())
	d.list(len(found), func(i int) string { return describe(known.Get(found[i])) + marks[refs.KeyOf(found[i])] })
}

// stateOf takes a pull request for open until it is known not to be.
func stateOf(ref *chroniclev1.Ref) question.State {
	switch ref.GetState() {
	case chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED:
		return question.Merged
	case chroniclev1.PullRequestState_PULL_REQUEST_STATE_CLOSED:
		return question.Closed
	default:
		return question.Open
	}
}

func describe(ref *chroniclev1.Ref) string {
	text := refs.Name(ref, "") + labelled(" ", prose.Shorten(ref.GetTitle(), quoteLength))
	if state := ref.GetState(); state != chroniclev1.PullRequestState_PULL_REQUEST_STATE_UNSPECIFIED {
		text += " (" + strings.ToLower(strings.TrimPrefix(state.String(), "PULL_REQUEST_STATE_")) + ")"
	}
	return text
}
