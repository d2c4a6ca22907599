package semantic

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// sharedTurns is how many of other people's turns, the best by keyword, are scored by meaning.
	sharedTurns = 200
	// likelyTurns is how many of the best turns by keyword are embedded before the newest.
	likelyTurns = 2 * batchTurns
	// budget is how long a question spends on a backlog, and keptUpBudget where there is background work.
	budget, keptUpBudget = 3 * time.Second, time.Second
)

// A Result is what is related to a topic.
type Result struct {
	Findings []Finding
	// Backlog is the number of the owner's turns in the filter that have no vectors.
	Backlog int
	// KeywordsOnly is true if the topic could not be embedded.
	KeywordsOnly bool
	// ModelErr is why the topic or the backlog could not be embedded.
	ModelErr error
}

// A Finding is a session's most related turn.
type Finding struct {
	store.Placed
	Score float64
}

// A retrieval is one search for a topic.
type retrieval struct {
	*Index
	Result
	filter store.Filter

	// model is nil if there is none.
	model   embedding.Model
	probe   embedding.Probe
	vectors []store.Embedded
	found   store.Occurrences
	// sessions and turns count what is in the filter, and ownTurns those that are not shared ones.
	sessions, turns, ownTurns int
}

// Retrieve returns up to limit sessions that are related to a topic, best first. A failure of the
// model is not an error: the keywords then decide alone.
func (x *Index) Retrieve(ctx context.Context, topic string, keywords []query.Clause, f store.Filter, limit int) (Result, error) {
	r := &retrieval{Index: x, filter: f}
	if err := r.count(ctx); err != nil || r.turns == 0 {
		return Result{}, err
	}
	r.model, r.ModelErr = x.model(ctx)
	if err := r.gather(ctx, topic, keywords); err != nil {
		return Result{}, err
	}
	scores := newFusion(r.found, r.sessions)
	if r.KeywordsOnly = r.ModelErr != nil; !r.KeywordsOnly {
		if err := errors.Join(r.scoreOwn(ctx, scores), r.scoreShared(ctx, scores)); err != nil {
			return Result{}, err
		}
	}
	// A session may have gone, or its best turn may be one that a fork inherited.
	for ranked := range slices.Chunk(scores.rank(r.turns), limit) {
		wanted := make([]store.TurnAddress, len(ranked))
		for i, c := range ranked {
			wanted[i] = c.best
		}
		turns, err := x.store.Fetch(ctx, "", f, wanted)
		if err != nil {
			return Result{}, err
		}
		for _, turn := range turns {
			if r.Findings = append(r.Findings, Finding{turn, scores.sessions[turn.Key].score}); len(r.Findings) == limit {
				return r.Result, nil
			}
		}
	}
	return r.Result, nil
}

func (r *retrieval) own() store.Filter {
	f := r.filter
	f.Shared = nil
	return f
}

func (r *retrieval) count(ctx context.Context) error {
	stats, err := r.store.Stats(ctx, r.filter)
	r.sessions, r.turns = int(stats.GetSessionCount()), int(stats.GetTurnCount())
	if err == nil && r.filter.Shared != nil {
		stats, err = r.store.Stats(ctx, r.own())
	}
	r.ownTurns = int(stats.GetTurnCount())
	return err
}

// gather does the three slow things at once.
func (r *retrieval) gather(ctx context.Context, topic string, keywords []query.Clause) error {
	group, ctx := errgroup.WithContext(ctx)
	if r.model != nil {
		group.Go(func() (err error) {
			r.vectors, err = r.cache.vectors(ctx, nameOf(r.model), r.own())
			return err
		})
		group.Go(func() error {
			var vectors [][]float32
			if vectors, r.ModelErr = r.model.Embed(ctx, []string{prose(topic, passageLength)}, 1); r.ModelErr == nil {
				r.probe = embedding.NewProbe(r.model, vectors[0])
			}
			return nil
		})
	}
	if len(keywords) > 0 {
		group.Go(func() (err error) {
			r.found, err = r.store.Occurrences(ctx, keywords, r.filter)
			return err
		})
	}
	return group.Wait()
}

// scoreOwn scores every one of the owner's turns, after it has embedded what it can of a backlog.
func (r *retrieval) scoreOwn(ctx context.Context, scores *fusion) error {
	if len(r.vectors) < r.ownTurns {
		embedded := make(map[store.TurnAddress]bool, len(r.vectors))
		for _, turn := range r.vectors {
			embedded[turn.TurnAddress] = true
		}
		likely := scores.likeliest(r.found, likelyTurns, func(s store.TurnAddress) bool { return s.Owner == r.filter.Owner && !embedded[s] })
		patience := budget
		if r.keptUp.Load() {
			patience = keptUpBudget
		}
		// A store that takes no writes, as during a rebuild, can still answer.
		err := r.catchUp(ctx, r.model, r.own(), likely, patience)
		if errors.As(err, new(ModelError)) {
			r.ModelErr = err
		} else if err != nil && !errors.Is(err, store.ErrUnavailable) {
			return err
		}
		if r.vectors, err = r.cache.vectors(ctx, nameOf(r.model), r.own()); err != nil {
			return err
		}
		r.Backlog = max(0, r.ownTurns-len(r.vectors))
	}
	for i, similarity := range r.similarities() {
		scores.add(r.vectors[i].TurnAddress, similarity)
	}
	return nil
}

// similarities measures each of the owner's turns against the topic, on every core.
func (r *retrieval) similarities() []float64 {
	const turnsAtOnce = 2000
	all := make([]float64, len(r.vectors))
	var group sync.WaitGroup
	for start := 0; start < len(all); start += turnsAtOnce {
		group.Go(func() {
			for i := start; i < min(start+turnsAtOnce, len(all)); i++ {
				all[i] = r.probe.Similarity(r.vectors[i].Vectors)
			}
		})
	}
	group.Wait()
	return all
}

func (r *retrieval) scoreShared(ctx context.Context, scores *fusion) error {
	if r.filter.Shared == nil {
		return nil
	}
	wanted := scores.likeliest(r.found, sharedTurns, func(s store.TurnAddress) bool { return s.Owner != r.filter.Owner })
	turns, err := r.store.Fetch(ctx, nameOf(r.model), r.filter, wanted)
	for _, turn := range turns {
		scores.add(turn.TurnAddress, r.probe.Similarity(turn.Vectors))
	}
	return err
}
