package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redis/redis_rate/v10"
	lru "github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"github.com/chronicle/chronicle/internal/platform/config"
)

const (
	// redisPatience is how long a request waits for Redis, and redisRest how long Redis is then left alone.
	redisPatience = 250 * time.Millisecond
	redisRest     = 5 * time.Second
	// countedUsers is how many users' allowances a replica remembers by itself.
	countedUsers = 20_000
)

// A limiter gives each user a rate: in Redis, across replicas, and in memory while Redis is down or absent.
type limiter struct {
	limit  redis_rate.Limit
	shared *redis_rate.Limiter
	// restUntil is when Redis is next tried, in Unix nanoseconds.
	restUntil atomic.Int64

	mu  sync.Mutex
	own *lru.LRU[string, *rate.Limiter]
}

func newLimiter(client redis.UniversalClient, settings config.Gateway) *limiter {
	l := &limiter{limit: redis_rate.Limit{Rate: settings.RateLimit, Burst: settings.RateBurst, Period: time.Second}}
	l.own, _ = lru.NewLRU[string, *rate.Limiter](countedUsers, nil) // it fails only for a size below one
	if client != nil {
		l.shared = redis_rate.NewLimiter(client)
	}
	return l
}

// wait counts a request, or returns how long the user must wait before the next one.
func (l *limiter) wait(ctx context.Context, user string) time.Duration {
	if l.limit.Rate == 0 {
		return 0
	}
	if l.shared != nil && time.Now().UnixNano() > l.restUntil.Load() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), redisPatience)
		defer cancel()
		result, err := l.shared.Allow(ctx, "chronicle:"+user, l.limit)
		if err == nil {
			return max(0, result.RetryAfter)
		}
		l.restUntil.Store(time.Now().Add(redisRest).UnixNano())
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	allowance, ok := l.own.Get(user)
	if !ok {
		allowance = rate.NewLimiter(rate.Limit(l.limit.Rate), l.limit.Burst)
		l.own.Add(user, allowance)
	}
	if allowance.Allow() {
		return 0
	}
	return time.Second / time.Duration(l.limit.Rate)
}
