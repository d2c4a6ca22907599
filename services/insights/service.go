// Package insights is the service that turns a caller's history into reports. It keeps nothing
// but a cache, and reads through the search service as the caller.
package insights

import (
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/config"
	"github.com/chronicle/chronicle/services/insights/internal/cache"
	"github.com/chronicle/chronicle/services/insights/internal/pricing"
)

// Options configures the service.
type Options struct {
	// Search is a connection to the search service that forwards the caller's token.
	Search grpc.ClientConnInterface
	// Redis holds the cached reports. Without one, the process keeps a few in memory.
	Redis redis.UniversalClient
	// Settings overrides the prices. The zero value keeps the built-in ones.
	Settings config.Insights
	Now      func() time.Time
	Log      *slog.Logger
}

// Service implements InsightsService.
type Service struct {
	chroniclev1.UnimplementedInsightsServiceServer

	search chroniclev1.SearchServiceClient
	cache  *cache.Cache
	prices *pricing.Table
	now    func() time.Time
	// version names everything besides the history and the request that a report depends on.
	version string
}

// New returns the service.
func New(o Options) (*Service, error) {
	prices, err := pricing.Load(o.Settings)
	if err != nil {
		return nil, err
	}
	store := cache.InMemory()
	if o.Redis != nil {
		store = cache.InRedis(o.Redis, o.Log)
	}
	return &Service{
		search: chroniclev1.NewSearchServiceClient(o.Search), cache: cache.New(store), now: o.Now,
		prices: prices, version: codeVersion() + " " + prices.Version(),
	}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	chroniclev1.RegisterInsightsServiceServer(server, s)
}
