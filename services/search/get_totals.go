package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/config"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/totals"
)

// totalSettings has prices because usage must be priced before it is folded, and may leave the service only after.
type totalSettings struct {
	prices  *pricing.Table
	minimum int
}

func defaultTotalSettings() totalSettings {
	return totalSettings{prices: pricing.Default(), minimum: config.Default().Insights.MinTeamSize}
}

// SetTotals sets the prices and the least size of a team. It must be called before the service serves.
func (s *Service) SetTotals(settings config.Insights) error {
	prices, err := pricing.Load(settings)
	if err == nil {
		s.totals = totalSettings{prices: prices, minimum: settings.MinTeamSize}
	}
	return err
}

// GetTotals implements TotalsService.
func (s *Service) GetTotals(ctx context.Context, request *chroniclev1.GetTotalsRequest) (*chroniclev1.GetTotalsResponse, error) {
	team, q, err := s.totalsQuery(auth.From(ctx), request.GetReport())
	if err != nil {
		return nil, err
	}
	facts := totals.Facts{Prices: s.totals.prices, Now: s.now()}
	if facts.Census, err = s.census(ctx, q); err != nil {
		return nil, toStatus(err)
	}
	if err := tooSmall(team, facts.Census.Size(q.Group), q.Minimum); err != nil {
		return nil, err
	}
	if facts.Tips, err = s.accounts.Tips(ctx, q.LastWeek()); err != nil {
		return nil, toStatus(err)
	}
	turns := store.SumQuery{Owners: facts.Census.People(), Since: q.Since, Until: q.Until}
	before, err := s.store.SumsFingerprint(ctx, turns)
	if err != nil {
		return nil, toStatus(err)
	}
	response := &chroniclev1.GetTotalsResponse{Fingerprint: fingerprint(q, facts, before)}
	if request.GetFingerprintOnly() {
		return response, nil
	}

	if facts.Sums, err = s.store.Sums(ctx, turns, facts.Prices.Thresholds()); err != nil {
		return nil, toStatus(err)
	}
	if after, err := s.store.SumsFingerprint(ctx, turns); err != nil || after != before {
		response.Fingerprint = ""
	}
	report, rosters := totals.Report(q, facts)
	if err := s.accounts.PutRosters(ctx, rosters); err != nil {
		return nil, toStatus(err)
	}
	report.Team, response.Report = team, report
	return response, nil
}

// census covers every group whose totals the caller could set beside these. That goes by the
// person and not the token, since they can make themselves one with fewer rights, and a
// service account may be in the hands of an administrator.
func (s *Service) census(ctx context.Context, q totals.Query) (*totals.Census, error) {
	users, err := s.accounts.Everyone(ctx)
	if err != nil {
		return nil, err
	}
	caller := auth.From(ctx)
	var person *chroniclev1.User
	if i := slices.IndexFunc(users, func(u *chroniclev1.User) bool { return u.GetName() == caller.User }); i >= 0 {
		person = users[i]
	}
	var groups []string
	if !caller.ServiceAccount && max(caller.Role, person.GetRole()) < chroniclev1.Role_ROLE_ADMIN {
		for _, team := range slices.Concat(caller.Teams, person.GetTeams()) {
			groups = append(groups, accounts.TeamAudience(team))
		}
	}
	rosters, err := s.accounts.Rosters(ctx, groups, q.Since, q.Until)
	return totals.NewCensus(users, groups, rosters), err
}

func tooSmall(team string, size, minimum int) error {
	name := "the organisation"
	if team != "" {
		name = fmt.Sprintf("team %q", team)
	}
	switch {
	case size == 0 && team != "":
		return status.Errorf(codes.NotFound, "nobody has signed in as a member of %s", name)
	case size < minimum:
		return status.Errorf(codes.FailedPrecondition, "totals are for at least %d people, so that no one can be singled out, and %s has %d", minimum, name, size)
	}
	return nil
}

// fingerprint leaves rosters out, since making a report changes them, and only to what it shows.
func fingerprint(q totals.Query, facts totals.Facts, turns uint64) string {
	var tips uint64
	for _, note := range facts.Tips {
		if _, bears := slices.BinarySearchFunc(facts.Census.People(), note.GetUser(), strings.Compare); bears {
			tips += store.Digest(note)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, q, facts.Prices.Version(), facts.Census.Digest(), turns, tips)))
}
