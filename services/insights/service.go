// Package insights is the service that turns a caller's history into reports. It keeps nothing
// but a cache, and reads through the search service as the caller.
package insights

import (
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/cache"
)

// Options configures the service.
type Options struct {
	// Search is a connection to the search service that forwards the caller's token.
	Search grpc.ClientConnInterface
	// Redis holds the cached reports. Without one, the process keeps a few in memory.
	Redis redis.UniversalClient
	Now   func() time.Time
	Log   *slog.Logger
}

// Service implements InsightsService.
type Service struct {
	chroniclev1.UnimplementedInsightsServiceServer

	search chroniclev1.SearchServiceClient
	cache  *cache.Cache
	now    func() time.Time
	// version names everything besides the history and the request that a report depends on.
	version string
}

// New returns the service.
func New(o Options) (*Service, error) {
	store := cache.InMemory()
	if o.Redis != nil {
		store = cache.InRedis(o.Redis, o.Log)
	}
	return &Service{
		search: chroniclev1.NewSearchServiceClient(o.Search), cache: cache.New(store), now: o.Now,
		version: codeVersion(),
	}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterInsightsServiceServer(server, s)
}
