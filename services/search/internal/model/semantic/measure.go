package semantic

import (
	"runtime"
	"strings"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/index/passage"
	"github.com/chronicle/chronicle/services/search/internal/model/embedding"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A session is one that may be related, with its gathered turns and all their passages.
type session struct {
	turns  []*gatheredTurn
	pieces []*piece
	// recurrence is how much the keywords come up again and again in it.
	recurrence float64
}

// A gatheredTurn is a turn that may be related.
type gatheredTurn struct {
	store.Placed
	tally
	// bm25 covers all that is searchable in it, files and commands too.
	bm25 float64
	// has is the clauses that it has.
	has    uint64
	pieces []*piece
}

// A piece is a passage that may answer, and what is known of it. A turn with no passage has one empty piece.
type piece struct {
	passage.Passage
	tally
	turn *gatheredTurn

	bm25 float64
	// similarity is between the topic and the passage, from 0 for unrelated to 1. It is a guess until the model has read the passage.
	similarity float64
	guessed    bool
	// fitness is what its form adds to a verdict, or takes from it. It is zero unless a question wants an answer.
	fitness float64
	// givesReason is nil until that has been looked into.
	givesReason *bool
	// verdict is the reranker's score, once it has read the passage.
	verdict float64
	judged  bool
}

// measure cuts turns into passages, and takes the measures that cost little.
func (r *retrieval) measure(placed []store.Placed) (sessions []*session) {
	var estimated []float32
	if estimator, ok := r.model.(embedding.Estimator); ok {
		estimated = estimator.Estimate(r.Topic)
	}
	turns := make([]*gatheredTurn, len(placed))
	forEach(len(turns), runtime.GOMAXPROCS(0), func(i int) { turns[i] = r.measureTurn(placed[i], estimated) })

	clauses, has := map[store.Key][]uint64{}, map[store.TurnAddress]uint64{}
	for _, o := range r.found.Turns {
		clauses[o.Key], has[o.TurnAddress] = append(clauses[o.Key], o.Clauses), o.Clauses
	}
	var turnBytes, pieceBytes, pieces float64
	for _, t := range turns {
		turnBytes += float64(t.length)
		for _, p := range t.pieces {
			pieceBytes, pieces = pieceBytes+float64(p.length), pieces+1
		}
	}
	byKey := map[store.Key]*session{}
	for _, t := range turns {
		s := byKey[t.Key]
		if s == nil {
			s = &session{recurrence: r.words.recurrence(clauses[t.Key])}
			byKey[t.Key], sessions = s, append(sessions, s)
		}
		// The engine also knows the session's title, which it keeps with the first turn.
		t.has = t.clauses() | has[t.TurnAddress]
		for i := range t.counts {
			t.counts[i] = max(t.counts[i], int(t.has>>i&1))
		}
		t.bm25 = r.words.bm25(t.tally, turnBytes/float64(len(turns)))
		for _, p := range t.pieces {
			p.bm25 = r.words.bm25(p.tally, pieceBytes/pieces)
		}
		s.turns, s.pieces = append(s.turns, t), append(s.pieces, t.pieces...)
	}
	return sessions
}

func (r *retrieval) measureTurn(placed store.Placed, estimated []float32) *gatheredTurn {
	terms := document.Of(document.Passages(placed.Turn))
	t := &gatheredTurn{Placed: placed, tally: r.words.inTerms(strings.Join(terms[:], ""))}
	passages := passage.Of(t.Turn)
	analyzer := analysis.Get()
	defer analyzer.Release()
	for _, p := range passages {
		t.pieces = append(t.pieces, &piece{Passage: p, turn: t, tally: r.words.inText(analyzer, p.Text()), fitness: r.asking.fitness(p)})
	}
	if estimator, ok := r.model.(embedding.Estimator); r.model != nil && t.Model == trueName(r.model) && t.Vectors.Len() == len(passages) {
		for i, p := range t.pieces {
			p.similarity = r.aboveFloor(t.Vectors.Dot(i, r.meaning))
		}
	} else if ok {
		if t.Model != estimateName(r.model) || t.Vectors.Len() != len(passages) {
			t.Vectors = estimate(estimator, passages)
		}
		for i, p := range t.pieces {
			p.similarity, p.guessed = guess(t.Vectors.Dot(i, r.meaning), t.Vectors.Dot(i, estimated)), true
		}
	}
	if len(t.pieces) == 0 {
		t.pieces = []*piece{{turn: t}}
	}
	return t
}

// aboveFloor scales a similarity to the topic, so that 0 is unrelated with any model.
func (r *retrieval) aboveFloor(similarity float32) float64 {
	return float64(max(0, similarity-r.floor) / (1 - r.floor))
}

// guess predicts a passage's similarity from that of its estimate to the topic's vector, and to the topic's estimate.
// The weights are a least-squares fit.
func guess(toVector, toEstimate float32) float64 {
	return float64(max(0, 0.8*toVector+0.35*toEstimate))
}
