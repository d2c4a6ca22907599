// Package search is the service that owns the store: it writes, lists, ranks and counts, and
// decides what each caller may see. Each of its gRPC services is a package under internal/api.
package search

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/search/internal/access"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/api/accounts"
	"github.com/chronicle/chronicle/services/search/internal/api/retrieval"
	"github.com/chronicle/chronicle/services/search/internal/api/sessions"
	"github.com/chronicle/chronicle/services/search/internal/api/sharing"
	"github.com/chronicle/chronicle/services/search/internal/api/spans"
	"github.com/chronicle/chronicle/services/search/internal/api/teams"
	"github.com/chronicle/chronicle/services/search/internal/api/tipstates"
	"github.com/chronicle/chronicle/services/search/internal/api/writes"
	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/model/reranker"
	"github.com/chronicle/chronicle/services/search/internal/model/semantic"
	"github.com/chronicle/chronicle/services/search/internal/retention"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Options is everything that the service needs besides its store.
type Options struct {
	// Auth is zero on a laptop, where the service is one person's: it makes no tokens and keeps everything.
	Auth config.Auth
	// Insights has the prices and the least size of a team, for teams' totals.
	Insights config.Insights
	// Embedding names the model, which is opened when it is first needed.
	Embedding config.Embedding
	Secrets   *redact.Filter
	Now       func() time.Time
}

// Service is search's gRPC services on one store.
type Service struct {
	store        store.Store
	accountStore *accountstore.Store
	verifier     *auth.Cache
	index        *semantic.Index

	sessions  *sessions.Service
	writes    *writes.Service
	spans     *spans.Service
	retrieval *retrieval.Service
	sharing   *sharing.Service
	accounts  *accounts.Service
	teams     *teams.Service

	// chores is the background work that Maintain does, by name.
	chores map[string]func(context.Context) error
}

// An engine keeps both sessions and the accounts' records.
type engine interface {
	store.Store
	store.Records
}

// newService takes over an open engine, and closes it on failure.
func newService(db engine, o Options) (*Service, error) {
	prices, err := pricing.Load(o.Insights)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	policy := retention.Policy{Now: o.Now}
	if o.Auth.Enabled() {
		policy.SessionDays, policy.AuditDays = o.Auth.RetentionDays, o.Auth.AuditRetentionDays
	}
	accountStore := accountstore.New(db, o.Now)
	checker := access.NewChecker(db, accountStore, o.Now)
	verifier := accounts.NewVerifier(accountStore, o.Auth, o.Now)
	index := semantic.New(db, embedding.NewLoader(o.Embedding, o.Secrets), reranker.NewLoader(o.Embedding))
	writer := writes.New(index.Store(), accountStore, policy)

	s := &Service{
		store: db, accountStore: accountStore, verifier: verifier, index: index,

		sessions:  sessions.New(index.Store(), checker),
		writes:    writer,
		spans:     spans.New(db, writer, policy, o.Now),
		retrieval: retrieval.New(index, checker, o.Secrets, func() bool { return embedding.Present(o.Embedding) }),
		sharing:   sharing.New(db, accountStore, checker, o.Now),
		accounts:  accounts.New(db, accountStore, verifier, o.Auth.OIDC, o.Now),
		teams:     teams.New(db, accountStore, prices, o.Insights.MinTeamSize, policy, o.Now),
	}
	s.chores = map[string]func(context.Context) error{
		"finish erasures":  s.accounts.FinishErasures,
		"drop old spans":   s.spans.DropOld,
		"forget old weeks": s.teams.ForgetOldWeeks,
		embedTurns:         index.KeepUp,
	}
	if o.Auth.Enabled() {
		s.chores["apply retention"] = func(ctx context.Context) error { return policy.Apply(ctx, db, accountStore) }
	}
	return s, nil
}

// Register adds the gRPC services to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterSearchServiceServer(server, s.sessions)
	chroniclev1.RegisterStoreServiceServer(server, s.writes)
	chroniclev1.RegisterSpanStoreServiceServer(server, s.spans)
	chroniclev1.RegisterRetrievalServiceServer(server, s.retrieval)
	chroniclev1.RegisterSharingServiceServer(server, s.sharing)
	chroniclev1.RegisterAccountServiceServer(server, s.accounts)
	chroniclev1.RegisterTotalsServiceServer(server, s.teams)
	chroniclev1.RegisterTipStateServiceServer(server, tipstates.New(s.accountStore))
}

// Verifier checks every kind of token against the accounts.
func (s *Service) Verifier() auth.Verifier { return s.verifier }

// WatchDownloads tells progress of the steps that get the models ready: "downloading", in bytes, and "preparing".
func (s *Service) WatchDownloads(progress func(step string, done, total int64)) {
	s.index.Watch(progress)
}

// Ping reports whether the store can serve.
func (s *Service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }

// Close releases the models and the store.
func (s *Service) Close() error { return errors.Join(s.index.Close(), s.store.Close()) }
