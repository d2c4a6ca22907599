package retrieval

import (
	"cmp"
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/api"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/index/snippet"
	"github.com/chronicle/chronicle/services/search/internal/model/semantic"
)

const (
	defaultFindings = 5
	// embedBudget is how long one call of EmbedTurns works.
	embedBudget = 2 * time.Second
)

// Retrieve implements RetrievalService.
func (s *Service) Retrieve(ctx context.Context, request *chroniclev1.RetrieveRequest) (*chroniclev1.RetrieveResponse, error) {
	filter, err := s.access.Filter(ctx, request)
	if err != nil {
		return nil, err
	}
	// Keywords that Search would refuse, as too many or as no words at all, leave it to the meaning.
	keywords, _ := query.Parse(cmp.Or(request.GetKeywords(), request.GetTopic()))
	// The topic is cut to size before it is embedded, and the filter would not know half a secret.
	topic, _ := s.secrets.Redact(request.GetTopic())
	result, err := s.index.Retrieve(ctx, topic, keywords.Clauses, filter, int(cmp.Or(request.GetLimit(), defaultFindings)))
	if err != nil {
		return nil, api.Status(err)
	}
	response := &chroniclev1.RetrieveResponse{Backlog: int32(result.Backlog), KeywordsOnly: result.KeywordsOnly}
	if result.ModelErr != nil {
		response.ModelProblem = result.ModelErr.Error()
	}
	var read []*chroniclev1.Session
	for _, found := range result.Findings {
		read = append(read, found.Session)
		response.Findings = append(response.Findings, &chroniclev1.Finding{
			Matches: snippet.Matches(keywords, nil, []*chroniclev1.Turn{found.Turn}), Session: api.Brief(found.Session), Turn: found.Turn, Score: found.Score,
		})
	}
	return response, s.access.Disclose(ctx, "ask", read...)
}

// EmbedTurns implements RetrievalService.
func (s *Service) EmbedTurns(ctx context.Context, _ *chroniclev1.EmbedTurnsRequest) (*chroniclev1.EmbedTurnsResponse, error) {
	done, err := s.index.CatchUp(ctx, auth.From(ctx).User, embedBudget)
	if errors.As(err, new(semantic.ModelError)) {
		return nil, status.Error(codes.FailedPrecondition, "cannot embed: "+err.Error())
	}
	return &chroniclev1.EmbedTurnsResponse{TurnCount: int32(done.Turns), Backlog: int32(done.Backlog), Model: done.Model}, api.Status(err)
}
