package cache

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	lifetime = time.Hour
	// patience is how long a request waits for Redis.
	patience = 250 * time.Millisecond
	// rest is how long Redis is left alone after a failure, so that an outage delays few requests.
	rest = 5 * time.Second
)

type redisStore struct {
	client redis.UniversalClient
	log    *slog.Logger
	failed atomic.Pointer[time.Time]
}

// InRedis returns a store that replicas share. Its entries are encrypted, and each token has its own.
func InRedis(client redis.UniversalClient, log *slog.Logger) Store {
	return &redisStore{client: client, log: log}
}

func (r *redisStore) Get(ctx context.Context, key Key) ([]byte, bool) {
	seal, ok := sealFor(ctx, key)
	if !ok {
		return nil, false
	}
	sealed, ok := r.try(ctx, func(ctx context.Context) ([]byte, error) { return r.client.Get(ctx, seal.name).Bytes() })
	if !ok {
		return nil, false
	}
	value, err := seal.Open(nil, nil, sealed, nil)
	return value, err == nil
}

func (r *redisStore) Set(ctx context.Context, key Key, value []byte) {
	seal, ok := sealFor(ctx, key)
	if !ok {
		return
	}
	r.try(ctx, func(ctx context.Context) ([]byte, error) {
		return nil, r.client.Set(ctx, seal.name, seal.Seal(nil, nil, value, nil), lifetime).Err()
	})
}

// try runs a command in the background, because go-redis by default waits on a silent server past
// the context's deadline.
func (r *redisStore) try(request context.Context, command func(context.Context) ([]byte, error)) ([]byte, bool) {
	if failed := r.failed.Load(); failed != nil && time.Since(*failed) < rest {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(request, patience)
	defer cancel()
	type reply struct {
		value []byte
		err   error
	}
	replies := make(chan reply, 1)
	go func() {
		value, err := command(ctx)
		replies <- reply{value, err}
	}()
	var got reply
	select {
	case got = <-replies:
	case <-ctx.Done():
		got.err = ctx.Err()
	}
	if got.err != nil && !errors.Is(got.err, redis.Nil) && request.Err() == nil {
		r.failed.Store(new(time.Now()))
		r.log.WarnContext(ctx, "reports are not cached while Redis is unavailable", "error", got.err.Error())
	}
	return got.value, got.err == nil
}
