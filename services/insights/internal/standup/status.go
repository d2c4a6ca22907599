package standup

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/headline"
	"github.com/chronicle/chronicle/internal/session/refs"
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
func (p *piece) judge(left *progress) (chroniclev1.WorkStatus, string) {
	evidence := describePulls(p.pulls, p.Repository)
	open := slices.ContainsFunc(p.pulls, isOpen)
	// Asking about a branch that someone else then merged is not finishing it.
	if !open && slices.ContainsFunc(p.pulls, left.settledBy) && (left.changed || left.undone || slices.ContainsFunc(p.pulls, (*chroniclev1.Ref).GetMade)) {
		return done, join(evidence, left.describeCommits(false))
	}
	if loose := p.looseEnds(left); open || len(loose) > 0 {
		return inProgress, join(evidence, loose, left.describeCommits(len(p.pulls) == 0))
	}
	if prompts := prose.Count(len(p.Steps), "prompt"); !left.changed && left.undone {
		return explored, join(evidence, []string{prompts + ", no edit kept"})
	} else if !left.changed && !left.completed {
		return explored, join(evidence, []string{prompts + ", nothing changed"})
	}
	evidence = append(evidence, left.describeCommits(len(p.pulls) == 0)...)
	switch {
	case left.completed && left.uncommitted:
		evidence = append(evidence, "task completed, not committed")
	case left.completed:
		evidence = append(evidence, "task completed")
	case len(evidence) > 0:
	case left.mergedHere:
		evidence = append(evidence, "pull request merged") // one whose number the log does not give, or that another item lists
	default:
		evidence = append(evidence, "committed")
	}
	if check, ok := left.failing.last(func(f failure) bool { return f.command.Checks() && !history.CouldNotRun(f.call) }); ok {
		evidence = append(evidence, prose.Code(headline.WithoutPaths(check.String()))+" failed on its last run")
	}
	return done, join(evidence)
}

// settledBy reports whether a pull request was merged with nothing edited afterwards.
func (p *progress) settledBy(pull *chroniclev1.Ref) bool {
	if !isMerged(pull) || p.mergedHere && len(p.pending) > 0 {
		return false
	}
	return !p.unsaved() || !p.lastEdit.After(cmp.Or(pull.GetCloseTime(), pull.GetStateTime()).AsTime())
}

// looseEnds lists what keeps the work in progress, apart from its pull requests.
func (p *piece) looseEnds(left *progress) []string {
	var loose []string
	// While only looking around, a command that fails is not work to be finished.
	if command, ok := left.failing.last(func(f failure) bool {
		return f.order > left.saved && (left.unsaved() || left.changed && f.command.Is("git push") || f.command.Checks() && !history.CouldNotRun(f.call))
	}); ok {
		loose = append(loose, prose.Code(headline.WithoutPaths(command.String()))+" was still failing")
	}
	// Stopping the agent once all its work is in the repository leaves nothing to finish.
	if last := p.Steps[len(p.Steps)-1].Turn; left.unsaved() || left.lastCommit.IsZero() {
		switch last.GetOutcome() {
		case chroniclev1.TurnOutcome_TURN_OUTCOME_ABORTED:
			loose = append(loose, "the last turn was stopped")
		case chroniclev1.TurnOutcome_TURN_OUTCOME_FAILED:
			loose = append(loose, "the last turn ended in an error")
		}
	}
	switch {
	case !left.unsaved() || left.completed || len(loose) > 0:
		return loose
	case left.uncommitted:
		return []string{"uncommitted edits"}
	case p.Repository == "" && p.Branch == "":
		return []string{"files edited"}
	case left.commits > 0:
		return []string{"edited since the last commit seen"}
	default:
		return []string{"edited; no commit seen"}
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
	switch {
	case p.merged && withPush:
		parts = append(parts, "merged")
	case p.pushed && withPush:
		parts = append(parts, "pushed")
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{strings.Join(parts, ", ")}
}

func join(parts ...[]string) string { return strings.Join(slices.Concat(parts...), " · ") }
