// Package ingest is the service through which every session enters the store. It validates,
// derives files and references, masks secrets and cuts text to size. It trusts no client.
package ingest

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/services/ingest/internal/filter"
)

// Options configures the service.
type Options struct {
	// Search is a connection to the search service, and Credential what proves to it that this is ingest.
	Search     grpc.ClientConnInterface
	Credential string
	Keep       config.Keep
	Secrets    *redact.Filter
	Exclusions *chroniclev1.Exclusions
}

// Service implements IngestService and TelemetryService.
type Service struct {
	chroniclev1.UnimplementedIngestServiceServer
	chroniclev1.UnimplementedTelemetryServiceServer

	store      chroniclev1.StoreServiceClient
	spans      chroniclev1.SpanStoreServiceClient
	credential string
	filter     filter.Filter
	exclusions *chroniclev1.Exclusions

	uploads, turns, secrets metric.Int64Counter
}

// New returns the service.
func New(o Options) *Service {
	s := &Service{
		store: chroniclev1.NewStoreServiceClient(o.Search), spans: chroniclev1.NewSpanStoreServiceClient(o.Search), credential: o.Credential,
		filter: filter.Filter{Secrets: o.Secrets, Keep: o.Keep}, exclusions: o.Exclusions,
	}
	// Creating an instrument fails only for a malformed name, and still returns one that works.
	meter := otel.Meter("chronicle/ingest")
	s.uploads, _ = meter.Int64Counter("chronicle.ingest.uploads", metric.WithDescription("Uploads received, by outcome."))
	s.turns, _ = meter.Int64Counter("chronicle.ingest.turns", metric.WithDescription("Turns stored."))
	s.secrets, _ = meter.Int64Counter("chronicle.ingest.redactions", metric.WithDescription("Secrets masked."))
	return s
}

// Register adds the service to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterIngestServiceServer(server, s)
	s.registerTelemetry(server)
}

// GetPolicy implements IngestService.
func (s *Service) GetPolicy(ctx context.Context, _ *chroniclev1.GetPolicyRequest) (*chroniclev1.GetPolicyResponse, error) {
	return &chroniclev1.GetPolicyResponse{Exclusions: s.exclusions, User: auth.From(ctx).User, KeepsMessages: s.filter.Keep.Messages}, nil
}

func (s *Service) asIngest(ctx context.Context) context.Context {
	return auth.AsIngest(ctx, s.credential)
}
