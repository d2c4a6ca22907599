package teams

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/totals"
)

const defaultWeeks, mostWeeks = 4, 53

// totalsQuery resolves a request for totals that the caller may see. The team is empty for the organisation.
func (s *Service) totalsQuery(caller auth.Caller, request *chroniclev1.GetTeamReportRequest) (team string, q totals.Query, err error) {
	if team, err = teamOf(caller, request); err != nil {
		return "", q, err
	}
	q = totals.Query{Group: accountstore.OrgAudience, Minimum: s.minTeamSize, Kept: s.firstKeptWeek()}
	if team != "" {
		q.Group = accountstore.TeamAudience(team)
	}
	switch strings.ToLower(strings.TrimSpace(request.GetBy())) {
	case "", "model", "models":
	case "agent", "agents":
		q.ByAgent = true
	default:
		return "", q, api.Invalid(fmt.Errorf("by: a team's totals are by model or agent, not %q", request.GetBy()))
	}
	if q.Since, q.Until, err = wholeWeeks(inUTC{request.GetSince(), request.GetUntil()}, s.now()); err != nil {
		return "", q, api.Invalid(err)
	}
	return team, q, nil
}

func teamOf(caller auth.Caller, request *chroniclev1.GetTeamReportRequest) (string, error) {
	team := strings.TrimSpace(request.GetTeam())
	if i := slices.IndexFunc(caller.Teams, func(own string) bool { return strings.EqualFold(own, team) }); i >= 0 && !slices.Contains(caller.Teams, team) {
		team = caller.Teams[i]
	}
	switch {
	case request.GetOrg() && team != "":
		return "", api.Invalid(errors.New("ask for a team or for the organisation, not both"))
	case caller.IsAdmin(), slices.Contains(caller.Teams, team):
		return team, nil
	case request.GetOrg(), team != "":
		return "", status.Error(codes.PermissionDenied, "totals beyond your own teams need the admin role, and a token with the admin scope")
	case len(caller.Teams) == 0:
		return "", status.Error(codes.FailedPrecondition, "you are in no team")
	case len(caller.Teams) > 1:
		return "", api.Invalid(fmt.Errorf("name one of your teams: %s", strings.Join(caller.Teams, ", ")))
	}
	return caller.Teams[0], nil
}

// inUTC is a period that ignores the asker's time zone. Otherwise someone could ask for a week in two
// zones, and subtract the totals to learn the usage of a few hours.
type inUTC struct{ since, until string }

func (p inUTC) GetSince() string { return p.since }
func (p inUTC) GetUntil() string { return p.until }
func (inUTC) GetTz() string      { return "" }

// wholeWeeks returns the bounds of the finished weeks that a period touches.
func wholeWeeks(typed inUTC, now time.Time) (since, until time.Time, err error) {
	p, err := period.Parse(typed, now)
	if err != nil {
		return since, until, err
	}
	if until = period.WeekOf(now); !p.Until.IsZero() && p.Until.Before(until) {
		until = weekFrom(p.Until)
	}
	since = period.WeekOf(cmp.Or(p.Since, until.Add(-defaultWeeks*period.Week)))
	switch {
	case !since.Before(until):
		err = fmt.Errorf("the period has no finished week: the last one ended at the start of Monday %s, UTC", until.Format(time.DateOnly))
	case until.Sub(since) > mostWeeks*period.Week:
		err = fmt.Errorf("a team's report covers %d weeks at most; choose a shorter period", mostWeeks)
	}
	return since, until, err
}

// weekFrom returns the first start of a week that is not before a time.
func weekFrom(t time.Time) time.Time { return period.WeekOf(t.Add(period.Week - 1)) }

// firstKeptWeek returns the first week that retention has not touched, or the zero time if there is no retention.
func (s *Service) firstKeptWeek() time.Time { return weekFrom(s.retention.Oldest()) }
