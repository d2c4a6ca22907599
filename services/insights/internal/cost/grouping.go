package cost

import (
	"fmt"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/services/insights/internal/history"
)

// A Grouping is what a row stands for.
type Grouping string

// The groupings.
const (
	ByDay        Grouping = "day"
	ByModel      Grouping = "model"
	ByRepository Grouping = "repository"
	ByBranch     Grouping = "branch"
	ByAgent      Grouping = "agent"
	BySession    Grouping = "session"
	ByPull       Grouping = "pr"
)

var spellings = map[string]Grouping{
	"": ByDay, "day": ByDay, "days": ByDay, "date": ByDay, "model": ByModel, "models": ByModel,
	"repository": ByRepository, "repositories": ByRepository, "repo": ByRepository, "repos": ByRepository,
	"branch": ByBranch, "branches": ByBranch, "agent": ByAgent, "agents": ByAgent, "session": BySession, "sessions": BySession,
	"pr": ByPull, "prs": ByPull, "pull-request": ByPull,
}

// ParseGrouping reads a grouping as people type it. The empty one is ByDay.
func ParseGrouping(text string) (Grouping, error) {
	by, ok := spellings[strings.ToLower(strings.TrimSpace(text))]
	if !ok {
		return "", fmt.Errorf("by: %q is not one of day, model, repository, branch, agent, session and pr", text)
	}
	return by, nil
}

type label struct{ key, title string }

// folded is the same for keys that differ only in how a repository is spelled. Branches keep their case.
func (l label) folded() string {
	repository, branch, _ := strings.Cut(l.key, ":")
	if !strings.Contains(repository, "/") {
		return l.key
	}
	return strings.ToLower(repository) + ":" + branch
}

// label names the row that a whole turn belongs to.
func (q Query) label(work *history.Work, step history.Step, pull *chroniclev1.Ref) label {
	switch {
	case q.By == ByDay:
		return label{key: step.Turn.GetTime().AsTime().In(q.Zone).Format(time.DateOnly)}
	case q.By == ByBranch && q.Branch != "":
		return label{key: work.Repository + ":" + q.Branch}
	case q.By == ByRepository, q.By == ByBranch && work.Branch == "":
		return label{key: work.Repository}
	case q.By == ByBranch:
		return label{key: work.Repository + ":" + work.Branch}
	case q.By == ByAgent:
		return label{step.Session.GetAgent(), agent.Name(step.Session.GetAgent())}
	case q.By == BySession:
		return label{step.Session.GetId(), step.Session.GetTitle()}
	case q.By == ByPull && pull != nil:
		return label{pull.GetRepository() + "#" + pull.GetValue(), pull.GetTitle()}
	}
	return label{}
}
