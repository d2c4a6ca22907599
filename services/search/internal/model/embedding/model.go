// Package embedding turns text into vectors, with the built-in model or through an endpoint.
package embedding

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/openai"
	"github.com/chronicle/chronicle/internal/redact"
)

// A Model embeds text. It is safe for concurrent use.
type Model interface {
	// Name is recorded with each vector. Vectors under different names cannot be compared.
	Name() string
	// Embed returns a unit vector for each text, keeping at most so many cores busy.
	Embed(ctx context.Context, texts []string, cores int) ([][]float32, error)
	// Floor returns the similarity to a vector that means no relation at all.
	Floor(vector []float32) float32
	Close() error
}

// Progress is told how many bytes of a download have arrived.
type Progress func(done, total int64)

// ErrOff is the cause when the settings allow no model.
var ErrOff = errors.New("embedding is turned off")

// retryAfter is how long a failure to open the model stands.
const retryAfter = 20 * time.Second

// A Loader opens the model when it is first needed, and costs nothing until then.
type Loader struct {
	settings config.Embedding
	secrets  *redact.Filter

	mu       sync.Mutex
	progress Progress
	latest   *attempt
}

// An attempt to open the model goes on when the caller who began it has left. The fields below
// done are set when that is closed.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	model  Model
	err    error
	ended  time.Time
}

// NewLoader returns a loader of the model that the settings name. An endpoint gets only what secrets has filtered.
func NewLoader(settings config.Embedding, secrets *redact.Filter) *Loader {
	return &Loader{settings: settings, secrets: secrets}
}

// Watch has later downloads report to progress.
func (l *Loader) Watch(progress Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.progress = progress
}

// Model waits for the model until ctx ends.
func (l *Loader) Model(ctx context.Context) (Model, error) {
	if !l.settings.Enabled {
		return nil, ErrOff
	}
	a := l.current()
	select {
	case <-a.done:
		return a.model, a.err
	case <-ctx.Done():
		return nil, errors.New("the model is still being fetched")
	}
}

func (l *Loader) current() *attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest != nil && !l.latest.lapsed() {
		return l.latest
	}
	ctx, cancel := context.WithCancel(context.Background())
	a, progress := &attempt{cancel: cancel, done: make(chan struct{})}, l.progress
	go func() {
		defer close(a.done)
		defer cancel()
		if l.settings.URL != "" {
			a.model, a.err = openEndpoint(ctx, openai.New(l.settings.Endpoint, l.secrets))
		} else {
			a.model, a.err = openBuiltIn(ctx, l.settings, progress)
		}
		a.ended = time.Now()
	}()
	l.latest = a
	return a
}

func (a *attempt) lapsed() bool {
	select {
	case <-a.done:
		return a.err != nil && time.Since(a.ended) > retryAfter
	default:
		return false
	}
}

// Close stops a download, and releases the model.
func (l *Loader) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest == nil {
		return nil
	}
	l.latest.cancel()
	if <-l.latest.done; l.latest.model == nil {
		return nil
	}
	return l.latest.model.Close()
}
