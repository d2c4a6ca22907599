// Package semantic finds the passages that bear on a question. It gives passages their vectors, gathers
// turns by words and by meaning, and has the models read the best passages among them.
package semantic

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/model/hub"
	"github.com/chronicle/chronicle/services/search/internal/model/reranker"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// modelPatience is how long a question waits for a model that background work will go on fetching.
const modelPatience = 5 * time.Second

// An Index is a store's turns, by meaning.
type Index struct {
	store    *watchedStore
	embedder *hub.Loader[embedding.Model]
	reranker *hub.Loader[*reranker.Model]
	// keptUp is true once KeepUp has run, after which a question waits only briefly for the models and for vectors.
	keptUp atomic.Bool
	// catchingUp lets one caller at a time use all the cores.
	catchingUp chan struct{}
}

// New returns the index of a store. It takes over the loaders, and opens no model.
func New(turns store.Store, embedder *hub.Loader[embedding.Model], reranker *hub.Loader[*reranker.Model]) *Index {
	return &Index{store: watch(turns), embedder: embedder, reranker: reranker, catchingUp: make(chan struct{}, 1)}
}

// Watch has the models report how they are getting ready.
func (x *Index) Watch(progress hub.Progress) {
	x.embedder.Watch(progress)
	x.reranker.Watch(progress)
}

// Close releases the models.
func (x *Index) Close() error { return errors.Join(x.embedder.Close(), x.reranker.Close()) }

// A ModelError is a failure of the embedding model, and not of the store.
type ModelError struct{ error }

func (e ModelError) Unwrap() error { return e.error }

// patience returns how long to wait for the models: without limit, unless background work will finish their download.
func (x *Index) patience(ctx context.Context) (context.Context, context.CancelFunc) {
	if x.keptUp.Load() {
		return context.WithTimeout(ctx, modelPatience)
	}
	return context.WithCancel(ctx)
}

// Embed returns the vectors of some texts.
func (x *Index) Embed(ctx context.Context, texts []string) ([]*chroniclev1.Vector, error) {
	waiting, stop := x.patience(ctx)
	defer stop()
	model, err := x.embedder.Model(waiting)
	if err != nil {
		return nil, ModelError{err}
	}
	vectors, err := model.Embed(ctx, texts, runtime.GOMAXPROCS(0))
	if err != nil {
		return nil, ModelError{err}
	}
	described := make([]*chroniclev1.Vector, len(vectors))
	for i, v := range vectors {
		described[i] = &chroniclev1.Vector{Values: v, Floor: model.Floor(v)}
	}
	return described, nil
}
