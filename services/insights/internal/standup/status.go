package standup

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/refs"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

const (
	done       = chroniclev1.WorkStatus_WORK_STATUS_DONE
	inProgress = chroniclev1.WorkStatus_WORK_STATUS_IN_PROGRESS
	explored   = chroniclev1.WorkStatus_WORK_STATUS_EXPLORED
)

var pullStates = map[chroniclev1.PullRequestState]string{
	chroniclev1.PullRequestState_PULL_REQUEST_STATE_DRAFT:  " in draft",
	chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN:   " open",
	chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED: " merged",
	chroniclev1.PullRequestState_PULL_REQUEST_STATE_CLOSED: " closed unmerged",
}

func isMerged(pull *chroniclev1.Ref) bool {
	return pull.GetState() == chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED
}

func isOpen(pull *chroniclev1.Ref) bool {
	return pull.GetState() == chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN ||
		pull.GetState() == chroniclev1.PullRequestState_PULL_REQUEST_STATE_DRAFT
}

// judge returns the work's status and the evidence for it.
func judge(work *history.Work, p *progress, pulls []*chroniclev1.Ref) (chroniclev1.WorkStatus, string) {
	evidence := describePulls(pulls, work.Repository)
	open := slices.ContainsFunc(pulls, isOpen)
	if !open && slices.ContainsFunc(pulls, p.settledBy) {
		return done, join(evidence, p.describeCommits(false))
	}
	if loose := p.looseEnds(work); open || len(loose) > 0 {
		return inProgress, join(evidence, loose, p.describeCommits(len(pulls) == 0))
	}
	if !p.changed && !p.completed {
		return explored, join(evidence, []string{prose.Count(len(work.Steps), "prompt") + ", nothing changed"})
	}
	evidence = append(evidence, p.describeCommits(len(pulls) == 0)...)
	switch {
	case p.completed && p.uncommitted && work.Branch != "":
		evidence = append(evidence, "task completed, not committed")
	case p.completed:
		evidence = append(evidence, "task completed")
	case len(evidence) == 0:
		evidence = append(evidence, "pull request merged") // one whose number the log does not give
	}
	if check, ok := p.lastFailure(func(f failure) bool { return f.command.Checks() && !history.CouldNotRun(f.call) }); ok {
		evidence = append(evidence, prose.Code(check.String())+" failed on its last run")
	}
	return done, join(evidence)
}

// settledBy reports whether a pull request was merged with nothing edited afterwards.
func (p *progress) settledBy(pull *chroniclev1.Ref) bool {
	if !isMerged(pull) || p.mergedHere && p.uncommitted {
		return false
	}
	return !p.lastEdit.After(cmp.Or(pull.GetCloseTime(), pull.GetStateTime()).AsTime())
}

// looseEnds lists what keeps the work in progress, apart from its pull requests.
func (p *progress) looseEnds(work *history.Work) []string {
	var loose []string
	// While only looking around, a command that fails is not work to be finished.
	if command, ok := p.lastFailure(func(f failure) bool {
		return f.order > p.saved && (p.changed || f.command.Checks() && !history.CouldNotRun(f.call))
	}); ok {
		loose = append(loose, prose.Code(command.String())+" was still failing")
	}
	switch work.Steps[len(work.Steps)-1].Turn.GetOutcome() {
	case chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED:
		loose = append(loose, "the last turn was stopped")
	case chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED:
		loose = append(loose, "the last turn ended in an error")
	}
	switch {
	case !p.uncommitted || p.completed || len(loose) > 0:
		return loose
	case work.Repository == "" && work.Branch == "":
		return []string{"files edited"}
	default:
		return []string{"uncommitted edits"}
	}
}

func describePulls(pulls []*chroniclev1.Ref, repository string) []string {
	const most = 3
	var described []string
	for _, pull := range pulls[max(0, len(pulls)-most):] {
		text := refs.Name(pull, repository) + pullStates[pull.GetState()]
		if isOpen(pull) && pull.GetChecksFailing() {
			text += ", checks failing"
		}
		described = append(described, text)
	}
	if len(pulls) > most {
		described = append(described, prose.Count(len(pulls)-most, "more PR"))
	}
	return described
}

func (p *progress) describeCommits(withPush bool) []string {
	var parts []string
	if p.commits > 0 {
		parts = append(parts, prose.Count(p.commits, "commit"))
	}
	if p.pushed && withPush {
		parts = append(parts, "pushed")
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{strings.Join(parts, ", ")}
}

func join(parts ...[]string) string { return strings.Join(slices.Concat(parts...), " · ") }
