package search

import (
	"cmp"
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/index/snippet"
	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/model/semantic"
)

const (
	defaultFindings = 5
	// embedBudget is how long one call of EmbedTurns works.
	embedBudget = 2 * time.Second
)

// Retrieval implements RetrievalService.
type Retrieval struct {
	chroniclev1.UnimplementedRetrievalServiceServer

	service *Service
	models  *embedding.Loader
	index   *semantic.Index
	secrets *redact.Filter
}

// NewRetrieval adds retrieval by meaning to a service, and has Maintain embed its turns. The model
// is opened when it is first needed.
func NewRetrieval(s *Service, settings config.Embedding, secrets *redact.Filter) *Retrieval {
	models := embedding.NewLoader(settings, secrets)
	r := &Retrieval{service: s, models: models, index: semantic.New(s.store, models), secrets: secrets}
	s.chores["embed turns"], s.chores["drop unused vectors"] = r.index.KeepUp, r.index.Tidy
	return r
}

// Register adds the service to a server.
func (r *Retrieval) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterRetrievalServiceServer(server, r)
}

// WatchDownloads has a download of the model report its bytes to progress.
func (r *Retrieval) WatchDownloads(progress func(done, total int64)) { r.models.Watch(progress) }

// Close releases the model.
func (r *Retrieval) Close() error { return r.models.Close() }

// Retrieve implements RetrievalService.
func (r *Retrieval) Retrieve(ctx context.Context, request *chroniclev1.RetrieveRequest) (*chroniclev1.RetrieveResponse, error) {
	filter, err := r.service.filter(ctx, request)
	if err != nil {
		return nil, err
	}
	// Keywords that Search would refuse, as too many or as no words at all, leave it to the meaning.
	keywords, _ := query.Parse(cmp.Or(request.GetKeywords(), request.GetTopic()))
	// The topic is cut to size before it is embedded, and the filter would not know half a secret.
	topic, _ := r.secrets.Redact(request.GetTopic())
	result, err := r.index.Retrieve(ctx, topic, keywords.Clauses, filter, int(cmp.Or(request.GetLimit(), defaultFindings)))
	if err != nil {
		return nil, toStatus(err)
	}
	response := &chroniclev1.RetrieveResponse{Backlog: int32(result.Backlog), KeywordsOnly: result.KeywordsOnly}
	if result.ModelErr != nil {
		response.ModelProblem = result.ModelErr.Error()
	}
	var read []*chroniclev1.Session
	for _, found := range result.Findings {
		read = append(read, found.Session)
		response.Findings = append(response.Findings, &chroniclev1.Finding{
			Matches: snippet.Matches(keywords, nil, []*chroniclev1.Turn{found.Turn}), Session: brief(found.Session), Turn: found.Turn, Score: found.Score,
		})
	}
	return response, r.service.disclose(ctx, "ask", read...)
}

// EmbedTurns implements RetrievalService.
func (r *Retrieval) EmbedTurns(ctx context.Context, _ *chroniclev1.EmbedTurnsRequest) (*chroniclev1.EmbedTurnsResponse, error) {
	done, err := r.index.CatchUp(ctx, auth.From(ctx).User, embedBudget)
	if errors.As(err, new(semantic.ModelError)) {
		return nil, status.Error(codes.FailedPrecondition, "cannot embed: "+err.Error())
	}
	return &chroniclev1.EmbedTurnsResponse{TurnCount: int32(done.Turns), Backlog: int32(done.Backlog), Model: done.Model}, toStatus(err)
}
