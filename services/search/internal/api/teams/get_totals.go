package teams

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/store"
	"github.com/chronicle/chronicle/services/search/internal/totals"
)

// reportAttempts is how often a report is made while others keep storing editions of its weeks.
const reportAttempts = 5

// GetTotals implements TotalsService.
func (s *Service) GetTotals(ctx context.Context, request *chroniclev1.GetTotalsRequest) (*chroniclev1.GetTotalsResponse, error) {
	for range reportAttempts {
		if response, err := s.totalsOnce(ctx, request); !errors.Is(err, store.ErrExists) {
			return response, err
		}
	}
	return nil, status.Error(codes.Unavailable, "other reports of these weeks are being made; try again")
}

func (s *Service) totalsOnce(ctx context.Context, request *chroniclev1.GetTotalsRequest) (*chroniclev1.GetTotalsResponse, error) {
	team, q, err := s.totalsQuery(auth.From(ctx), request.GetReport())
	if err != nil {
		return nil, err
	}
	users, err := s.accounts.Everyone(ctx)
	if err != nil {
		return nil, api.Status(err)
	}
	q.Readers = readers(auth.From(ctx), users)
	facts := totals.Facts{Prices: s.prices}
	if facts.Archive, err = s.archive(ctx, q); err != nil {
		return nil, api.Status(err)
	}
	facts.Membership = totals.NewMembership(users, q.Groups(), facts.Archive)
	if err := tooSmall(team, facts.Membership.Size(q.Group), q.Minimum); err != nil {
		return nil, err
	}
	if facts.Tips, err = s.accounts.Tips(ctx, q.LastWeek()); err != nil {
		return nil, api.Status(err)
	}
	turns := store.SumQuery{Owners: facts.Membership.People(), Since: q.Since, Until: q.Until}
	before, err := s.store.SumsFingerprint(ctx, turns)
	if err != nil {
		return nil, api.Status(err)
	}
	response := &chroniclev1.GetTotalsResponse{Fingerprint: fingerprint(q, facts, before)}
	if request.GetFingerprintOnly() {
		return response, nil
	}

	if facts.Sums, err = s.store.Sums(ctx, turns, facts.Prices.Thresholds()); err != nil {
		return nil, api.Status(err)
	}
	if after, err := s.store.SumsFingerprint(ctx, turns); err != nil || after != before {
		response.Fingerprint = ""
	}
	response.Report = totals.Report(q, facts)
	response.Report.Team = team
	if err := s.accounts.AddEditions(ctx, facts.Archive.NewEditions, facts.Archive.NewShowings); err != nil {
		return nil, api.Status(err)
	}
	return response, nil
}

// readers returns who is taken to see a caller's reports. That goes by the person and not the token,
// since they can make themselves one with fewer rights.
func readers(caller auth.Caller, users []*chroniclev1.User) []string {
	isAdmin := func(u *chroniclev1.User) bool {
		return u.GetName() == caller.User && u.GetRole() >= chroniclev1.Role_ROLE_ADMIN
	}
	switch {
	case caller.ServiceAccount:
		return []string{totals.Administrators}
	case caller.Role >= chroniclev1.Role_ROLE_ADMIN || slices.ContainsFunc(users, isAdmin):
		return []string{totals.Administrators, totals.Reader(caller.User)}
	}
	return []string{totals.Reader(caller.User)}
}

func (s *Service) archive(ctx context.Context, q totals.Query) (*totals.Archive, error) {
	editions, showings, err := s.accounts.Editions(ctx, q.Groups(), q.Readers, q.Since, q.Until)
	if err != nil {
		return nil, err
	}
	rosters, err := s.accounts.Rosters(ctx, q.Groups(), q.Since, q.Until)
	return totals.NewArchive(editions, showings, rosters), err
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

// fingerprint covers what a report is made from. It leaves the archive out: making a report adds to the
// archive, but only figures that the same report shows.
func fingerprint(q totals.Query, facts totals.Facts, turns uint64) string {
	var tips uint64
	for _, note := range facts.Tips {
		if _, isMember := slices.BinarySearchFunc(facts.Membership.People(), note.GetUser(), strings.Compare); isMember {
			tips += store.Digest(note)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, q, facts.Prices.Version(), facts.Membership.Digest(), turns, tips)))
}
