package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
)

const (
	// storeHealth is the name under which the search service reports on its store. The unnamed
	// service says only that the process takes calls, since restarting it would not mend an engine.
	storeHealth = "store"
	healthEvery = 2 * time.Second
)

// watchStore keeps the store's health up to date.
func (s *server) watchStore(ctx context.Context) {
	// Creating an instrument fails only for a malformed name, and still returns one that works.
	up, _ := otel.Meter("chronicle/search").Int64Gauge("chronicle.store.up", metric.WithDescription("1 if the store answers, else 0."))
	up.Record(ctx, 1)
	for healthy := true; sleep(ctx, healthEvery); {
		pinging, cancel := context.WithTimeout(ctx, 2*healthEvery)
		err := s.search.Ping(pinging)
		cancel()
		switch {
		case ctx.Err() != nil || healthy == (err == nil):
		case err != nil:
			up.Record(ctx, 0)
			s.log.Error("the store is unavailable", "error", err.Error())
			s.health.SetServingStatus(storeHealth, healthv1.HealthCheckResponse_NOT_SERVING)
		default:
			up.Record(ctx, 1)
			s.log.Info("the store is back")
			s.health.SetServingStatus(storeHealth, healthv1.HealthCheckResponse_SERVING)
		}
		healthy = err == nil
	}
}

func (s *server) registerHealth() {
	s.health = health.NewServer()
	healthv1.RegisterHealthServer(s.servers, s.health)
	if s.runs(Search) {
		s.health.SetServingStatus(storeHealth, healthv1.HealthCheckResponse_SERVING)
		s.background = append(s.background, s.watchStore)
	}
}

// ready reports why the gateway cannot answer, if it cannot.
func (s *server) ready(ctx context.Context) error {
	if s.draining.Load() {
		return errors.New("shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, healthEvery)
	defer cancel()
	for _, role := range []Role{Ingest, Search, Insights} {
		request := &healthv1.HealthCheckRequest{}
		if role == Search {
			request.Service = storeHealth
		}
		if reply, _ := healthv1.NewHealthClient(s.services[role]).Check(ctx, request); reply.GetStatus() != healthv1.HealthCheckResponse_SERVING {
			return fmt.Errorf("the %s service is not ready", role)
		}
	}
	return nil
}

// CheckReady asks the gateway at a URL whether it is ready. It is for probes in an image that has no other HTTP client.
func CheckReady(ctx context.Context, gateway string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(gateway, "/")+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: 5 * healthEvery}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	cause, _ := io.ReadAll(io.LimitReader(response.Body, 500)) // the status says enough without it
	return fmt.Errorf("%s: %s", response.Status, cause)
}
