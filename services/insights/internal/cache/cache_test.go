package cache

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"google.golang.org/grpc/metadata"

	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// concurrently has ten callers ask for one key while the first of them computes it.
func concurrently(t *testing.T, first Compute) (values []string, computed int32) {
	synctest.Test(t, func(t *testing.T) {
		c, release := New(InMemory()), make(chan struct{})
		var calls atomic.Int32
		var wg sync.WaitGroup
		values = make([]string, 10)
		for i := range values {
			wg.Go(func() {
				value, _ := c.Get(t.Context(), "key", func() ([]byte, bool, error) {
					if calls.Add(1) > 1 {
						return []byte("own"), true, nil
					}
					<-release
					return first()
				})
				values[i] = string(value)
			})
			synctest.Wait()
		}
		close(release)
		wg.Wait()
		computed = calls.Load()
	})
	return values, computed
}

func TestConcurrentCallsComputeOnce(t *testing.T) {
	values, computed := concurrently(t, func() ([]byte, bool, error) { return []byte("first"), true, nil })
	assert.Equal(t, slices.Repeat([]string{"first"}, 10), values)
	assert.EqualValues(t, 1, computed)
}

func TestAnErrorOrAMisfitIsNotShared(t *testing.T) {
	for _, err := range []error{nil, context.Canceled} {
		values, _ := concurrently(t, func() ([]byte, bool, error) { return []byte("first"), err != nil, err })
		assert.Equal(t, append([]string{"first"}, slices.Repeat([]string{"own"}, 9)...), values)
	}
}

func TestLookupsAreCounted(t *testing.T) {
	reader := metric.NewManualReader()
	otel.SetMeterProvider(metric.NewMeterProvider(metric.WithReader(reader)))
	t.Cleanup(func() { otel.SetMeterProvider(noop.NewMeterProvider()) })
	c := New(InMemory())
	for range 3 {
		_, err := c.Get(t.Context(), "key", func() ([]byte, bool, error) { return nil, true, nil })
		require.NoError(t, err)
	}
	var collected metricdata.ResourceMetrics
	require.NoError(t, reader.Collect(t.Context(), &collected))
	counter, counts := collected.ScopeMetrics[0].Metrics[0], map[string]int64{}
	for _, point := range counter.Data.(metricdata.Sum[int64]).DataPoints {
		result, _ := point.Attributes.Value("result")
		counts[result.AsString()] = point.Value
	}
	assert.Equal(t, "chronicle.insights.cache", counter.Name)
	assert.Equal(t, map[string]int64{"hit": 2, "miss": 1}, counts)
}

func calling(t *testing.T, token string) context.Context {
	return metadata.NewIncomingContext(t.Context(), metadata.Pairs("authorization", "Bearer "+token))
}

func TestRedisHoldsNothingReadable(t *testing.T) {
	options, err := redis.ParseURL(enginetest.Redis(t))
	require.NoError(t, err)
	client, key, ctx := redis.NewClient(options), NewKey(t.Name(), time.Now()), calling(t, "alice's")
	defer client.Close()
	seal, _ := sealFor(ctx, key)
	defer client.Del(ctx, seal.name)
	require.NoError(t, client.Ping(ctx).Err())
	replica := func() Store { return InRedis(client, slog.New(slog.DiscardHandler)) }

	replica().Set(ctx, key, []byte("the godwit errand"))
	stored, err := client.Get(ctx, seal.name).Result()
	require.NoError(t, err)
	assert.NotContains(t, stored, "godwit")
	assert.NotContains(t, seal.name, string(key))
	assert.InDelta(t, lifetime, client.TTL(ctx, seal.name).Val(), float64(time.Minute))
	value, _ := replica().Get(ctx, key)
	assert.Equal(t, "the godwit errand", string(value))

	for token, key := range map[string]Key{"bob's": key, "alice's": NewKey("after a deletion")} {
		other, _ := sealFor(calling(t, token), key)
		_, err := other.Open(nil, nil, []byte(stored), nil)
		assert.Error(t, err, token)
	}
	_, sealed := sealFor(t.Context(), key)
	assert.False(t, sealed, "without a token, anyone could derive the key")

	require.NoError(t, client.Set(ctx, seal.name, "altered", time.Minute).Err())
	_, found := replica().Get(ctx, key)
	assert.False(t, found)
}

func TestASilentRedisIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dials atomic.Int32
		// The client would look a host name up, and the resolver must not be used under synctest.
		client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:0", MaxRetries: -1, Dialer: func(context.Context, string, string) (net.Conn, error) {
			dials.Add(1)
			conn, _ := net.Pipe() // nobody reads the other end
			return conn, nil
		}})
		c, start := New(InRedis(client, slog.New(slog.DiscardHandler))), time.Now()
		get := func() {
			value, err := c.Get(calling(t, "token"), "key", func() ([]byte, bool, error) { return []byte("report"), true, nil })
			require.NoError(t, err)
			assert.Equal(t, "report", string(value))
		}
		get()
		get()
		assert.Equal(t, patience, time.Since(start))

		time.Sleep(rest)
		get()
		assert.EqualValues(t, 2, dials.Load(), "Redis is tried again after a rest")
		time.Sleep(time.Minute) // for the abandoned commands to time out
		require.NoError(t, client.Close())
	})
}
