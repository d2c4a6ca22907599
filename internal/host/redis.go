package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/extra/redisotel/v9"
	"github.com/redis/go-redis/v9"

	"github.com/chronicle/chronicle/internal/platform/certs"
	"github.com/chronicle/chronicle/internal/platform/config"
)

// openRedis does not connect: Redis holds only what can be lost, so nothing waits for it.
func openRedis(settings config.Redis, log *slog.Logger) (redis.UniversalClient, error) {
	options := &redis.UniversalOptions{
		MasterName: settings.MasterName, IsClusterMode: settings.Cluster,
		DialTimeout: time.Second, DialerRetries: 1, MaxRetries: -1, ContextTimeoutEnabled: true,
	}
	for _, address := range settings.URL {
		parsed, err := redis.ParseURL(address)
		if err != nil {
			return nil, errors.New("setting redis.url must be a URL such as redis://host:6379/0") // the cause quotes it, password and all
		}
		options.Addrs = append(options.Addrs, parsed.Addr)
		options.DB, options.Username, options.Password = parsed.DB, parsed.Username, cmp.Or(string(settings.Password), parsed.Password)
		if parsed.TLSConfig != nil {
			authority, err := certs.Open(certs.Files{CA: settings.CAFile})
			if err != nil {
				return nil, fmt.Errorf("setting redis.ca_file: %w", err)
			}
			options.TLSConfig = authority.Client()
		}
	}
	options.SentinelPassword = string(settings.SentinelPassword)
	redis.SetLogger(redisLog{log})
	client := redis.NewUniversalClient(options)
	return client, redisotel.InstrumentTracing(client, redisotel.WithDBStatement(false), redisotel.WithCallerEnabled(false))
}

type redisLog struct {
	log *slog.Logger
}

func (l redisLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.WarnContext(ctx, fmt.Sprintf(format, args...))
}
