// Package telemetry sets up traces, metrics and logs. None of them carries what people typed.
//
// OTLP export follows OpenTelemetry's standard variables, and is off until one names an endpoint.
package telemetry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"

	"github.com/chronicle/chronicle/internal/platform/version"
)

// Telemetry is the process's providers.
type Telemetry struct {
	// Metrics serves the Prometheus exposition.
	Metrics http.Handler

	traces *trace.TracerProvider
	meters *metric.MeterProvider
}

// Start installs the global providers.
func Start(ctx context.Context, service string, log *slog.Logger) (*Telemetry, error) {
	described, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", service), attribute.String("service.version", version.String())),
		resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("describe the service: %w", err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	scraped, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return nil, err
	}
	meters := []metric.Option{metric.WithResource(described), metric.WithReader(scraped)}
	if setting("METRICS", "ENDPOINT") != "" {
		exporter, err := metricExporter(ctx)
		if err != nil {
			return nil, fmt.Errorf("export metrics: %w", err)
		}
		meters = append(meters, metric.WithReader(metric.NewPeriodicReader(exporter)))
	}
	// With no exporter, spans are not recorded, but their ids still tie the logs of one request together.
	traces := []trace.TracerProviderOption{trace.WithResource(described), trace.WithSampler(trace.NeverSample())}
	if setting("TRACES", "ENDPOINT") != "" {
		exporter, err := spanExporter(ctx)
		if err != nil {
			return nil, fmt.Errorf("export traces: %w", err)
		}
		traces = []trace.TracerProviderOption{trace.WithResource(described), trace.WithBatcher(textless{exporter})}
	}

	t := &Telemetry{
		Metrics: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		traces:  trace.NewTracerProvider(traces...), meters: metric.NewMeterProvider(meters...),
	}
	otel.SetTracerProvider(t.traces)
	otel.SetMeterProvider(t.meters)
	otel.SetTextMapPropagator(propagation.TraceContext{})
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("telemetry failed", "error", err.Error()) }))
	return t, nil
}

// Stop sends what is still buffered.
func (t *Telemetry) Stop(ctx context.Context) error {
	return errors.Join(t.traces.Shutdown(ctx), t.meters.Shutdown(ctx))
}

// setting reads an OTLP variable: the signal's own, else the general one.
func setting(signal, name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func spanExporter(ctx context.Context) (trace.SpanExporter, error) {
	if setting("TRACES", "PROTOCOL") == "grpc" {
		return otlptracegrpc.New(ctx)
	}
	return otlptracehttp.New(ctx)
}

func metricExporter(ctx context.Context) (metric.Exporter, error) {
	if setting("METRICS", "PROTOCOL") == "grpc" {
		return otlpmetricgrpc.New(ctx)
	}
	return otlpmetrichttp.New(ctx)
}
