package accounts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api"
)

const defaultEvents = 100

// ListReads implements AccountService.
func (s *Service) ListReads(ctx context.Context, request *chroniclev1.ListReadsRequest) (*chroniclev1.ListReadsResponse, error) {
	events, next, err := s.events(ctx, request, accountstore.EventQuery{User: auth.From(ctx).User, Action: accountstore.Read})
	return &chroniclev1.ListReadsResponse{Events: events, NextPageToken: next}, err
}

// ListAuditEvents implements AccountService.
func (s *Service) ListAuditEvents(ctx context.Context, request *chroniclev1.ListAuditEventsRequest) (*chroniclev1.ListAuditEventsResponse, error) {
	action := accountstore.Action(strings.ToLower(strings.TrimSpace(request.GetAction())))
	if action != "" && !slices.Contains(accountstore.Actions, action) {
		return nil, api.Invalid(fmt.Errorf("action must be one of %v, not %q", accountstore.Actions, action))
	}
	events, next, err := s.events(ctx, request, accountstore.EventQuery{Actor: request.GetActor(), User: request.GetUser(), Action: action})
	if err == nil {
		err = api.Status(s.accounts.Note(ctx, accountstore.ListAudit, request.GetUser(), ""))
	}
	return &chroniclev1.ListAuditEventsResponse{Events: events, NextPageToken: next}, err
}

type eventsRequest interface {
	period.Request
	GetLimit() int32
	GetPageToken() string
}

func (s *Service) events(ctx context.Context, request eventsRequest, q accountstore.EventQuery) ([]*chroniclev1.AuditEvent, string, error) {
	p, err := period.Parse(request, s.now())
	if err != nil {
		return nil, "", api.Invalid(err)
	}
	if q.After, err = api.DecodeToken[accountstore.Cursor](request.GetPageToken()); err != nil {
		return nil, "", err
	}
	q.Since, q.Until, q.Limit = p.Since, p.Until, int(cmp.Or(request.GetLimit(), defaultEvents))
	events, next, err := s.accounts.Events(ctx, q)
	return events, api.NextToken(next), api.Status(err)
}
