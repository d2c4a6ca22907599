// Package semantic finds the sessions that are related to a topic. It gives turns their vectors,
// and ranks by those and by keywords together.
package semantic

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// batchTurns is how many turns are embedded between two writes: about half a second's work.
const batchTurns = 24

// An Index is a store's turns, by meaning.
type Index struct {
	store  store.Store
	models *embedding.Loader
	cache  *cache
	// keptUp is true once KeepUp has run, after which a question waits only briefly for the model and for vectors.
	keptUp atomic.Bool
	// catchingUp lets one caller at a time use all the cores.
	catchingUp chan struct{}
}

// New returns the index of a store. It does not open the model.
func New(turns store.Store, models *embedding.Loader) *Index {
	return &Index{store: turns, models: models, cache: newCache(turns, cacheBytes), catchingUp: make(chan struct{}, 1)}
}

// A ModelError is a failure of the model, and not of the store.
type ModelError struct{ error }

func (e ModelError) Unwrap() error { return e.error }

func nameOf(model embedding.Model) string { return model.Name() + "/" + passagesVersion }

// model waits for a download only where no background work will finish it.
func (x *Index) model(ctx context.Context) (embedding.Model, error) {
	if x.keptUp.Load() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
	}
	model, err := x.models.Model(ctx)
	if err != nil {
		return nil, ModelError{err}
	}
	return model, nil
}

// KeepUp embeds everyone's turns until none is left, on half of the cores.
func (x *Index) KeepUp(ctx context.Context) error {
	x.keptUp.Store(true)
	// No model has the empty name, so this asks whether there is any turn to fetch a model for.
	if turns, err := x.store.Unembedded(ctx, "", nil, 1); err != nil || len(turns) == 0 {
		return err
	}
	model, err := x.models.Model(ctx)
	if errors.Is(err, embedding.ErrOff) {
		return nil
	} else if err != nil {
		return err
	}
	for {
		turns, err := x.store.Unembedded(ctx, nameOf(model), nil, batchTurns)
		if err != nil {
			return err
		}
		if stored, err := x.embed(ctx, model, turns, max(1, runtime.GOMAXPROCS(0)/2)); err != nil || stored == 0 {
			return err
		}
	}
}

// Tidy drops the cached vectors of people who have stopped asking.
func (x *Index) Tidy(context.Context) error {
	x.cache.forget(time.Now().Add(-keptFor))
	return nil
}

// A Status says how far a person's turns have been embedded.
type Status struct {
	Model          string
	Turns, Backlog int
}

// CatchUp embeds an owner's newest turns for about so long.
func (x *Index) CatchUp(ctx context.Context, owner string, budget time.Duration) (Status, error) {
	model, err := x.models.Model(ctx)
	if err != nil {
		return Status{}, ModelError{err}
	}
	f := store.Filter{Owner: owner}
	if err := x.catchUp(ctx, model, f, nil, budget); err != nil {
		return Status{}, err
	}
	fingerprint, err := x.store.VectorFingerprint(ctx, nameOf(model), f)
	if err != nil {
		return Status{}, err
	}
	stats, err := x.store.Stats(ctx, f)
	turns := int(stats.GetTurnCount())
	return Status{Model: model.Name(), Turns: turns, Backlog: max(0, turns-int(fingerprint.Count))}, err
}

// catchUp embeds the turns at the given wanted, and then the newest in the filter, until the budget is spent.
func (x *Index) catchUp(ctx context.Context, model embedding.Model, f store.Filter, first []store.TurnAddress, budget time.Duration) error {
	deadline := time.Now().Add(budget)
	select {
	case x.catchingUp <- struct{}{}:
		defer func() { <-x.catchingUp }()
	case <-time.After(budget):
		return nil
	}
	for {
		var turns []store.Placed
		var err error
		chosen := first[:min(len(first), batchTurns)]
		if first = first[len(chosen):]; len(chosen) > 0 {
			turns, err = x.store.Fetch(ctx, nameOf(model), f, chosen)
		} else {
			turns, err = x.store.Unembedded(ctx, nameOf(model), &f, batchTurns)
		}
		if err != nil {
			return err
		}
		stored, err := x.embed(ctx, model, turns, runtime.GOMAXPROCS(0))
		if err != nil || stored == 0 && len(chosen) == 0 || time.Now().After(deadline) {
			return err
		}
	}
}

// embed gives turns their vectors, and returns how many were stored. A turn with nothing to
// embed is stored with none, so that it leaves the backlog.
func (x *Index) embed(ctx context.Context, model embedding.Model, turns []store.Placed, cores int) (int, error) {
	if len(turns) == 0 {
		return 0, nil
	}
	var texts []string
	starts := make([]int, len(turns)+1)
	for i, turn := range turns {
		texts = append(texts, passages(turn.Turn)...)
		starts[i+1] = len(texts)
	}
	vectors, err := model.Embed(ctx, texts, cores)
	if err != nil {
		return 0, ModelError{err}
	}
	for i := range turns {
		turns[i].Vectors = embedding.Quantise(vectors[starts[i]:starts[i+1]])
	}
	return x.store.PutVectors(ctx, nameOf(model), turns)
}
