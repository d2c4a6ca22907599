package semantic

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/chronicle/chronicle/services/search/internal/index/vector"
)

// Reading takes most of a question's time, so the models get only so many bytes of the passages that promise most.
const (
	// embeddedBytes is for replacing guessed similarities.
	embeddedBytes = 5000
	// rerankedBytes is for ranking the sessions, and winnerBytes for choosing among the best one's passages.
	rerankedBytes, winnerBytes = 4200, 3600
	// replyBytes is for choosing among the replies to the best passage, if that is a request.
	replyBytes = 1900
	// passageOverhead is what the question and the padding add to the cost of each passage.
	passageOverhead = 70
	// mostReranked bounds the number of passages where they are very short.
	mostReranked = 14
	// piecesOfSession is the most passages of one session that are read to rank it.
	piecesOfSession = 2
	// Of each session, the likeliest passages are searched for a reason: as many as are wanted, within these bounds.
	fewestSearched, mostSearched = 20, 200
)

// readBest has the models read the most promising passages.
func (r *retrieval) readBest(ctx context.Context, sessions []*session) error {
	if guessed := within(embeddedBytes, r.promising(sessions, piecesOfSession), func(p *piece) bool { return p.guessed }); len(guessed) > 0 {
		vectors, err := r.model.Embed(ctx, textsOf(guessed), runtime.GOMAXPROCS(0))
		if err != nil {
			return err
		}
		for i, p := range guessed {
			p.similarity, p.guessed = r.aboveFloor(vector.Dot(vectors[i], r.meaning)), false
		}
	}
	if r.judge == nil || len(sessions) == 0 {
		return nil
	}
	if err := r.rerank(ctx, rerankedBytes, r.promising(sessions, piecesOfSession)); err != nil || r.asking == forTopic {
		return err
	}
	winner := slices.MaxFunc(sessions, func(a, b *session) int { return cmp.Compare(r.score(a), r.score(b)) })
	pieces := r.promising([]*session{winner}, len(winner.pieces))
	if err := r.rerank(ctx, winnerBytes, slices.Clone(pieces)); err != nil {
		return err
	}
	replies := repliesTo(r.bestPiece(winner))
	return r.rerank(ctx, replyBytes, slices.DeleteFunc(pieces, func(p *piece) bool { return !slices.Contains(replies, p) }))
}

// promising returns up to so many passages of each session, those that promise most first.
func (r *retrieval) promising(sessions []*session, each int) (pieces []*piece) {
	promise := map[*piece]float64{}
	byPromise := func(a, b *piece) int { return cmp.Compare(promise[b], promise[a]) }
	for _, s := range sessions {
		base := r.byWords(s) - s.lengthPenalty()
		for _, p := range s.pieces {
			promise[p] = base + p.promise()
		}
		slices.SortStableFunc(s.pieces, byPromise)
		likely := s.pieces[:min(len(s.pieces), max(each, fewestSearched), mostSearched)]
		for _, p := range likely {
			promise[p] += verdictWeight * r.asking.reasonBonus(p)
		}
		slices.SortStableFunc(likely, byPromise)
		pieces = append(pieces, s.pieces[:min(each, len(s.pieces))]...)
	}
	slices.SortStableFunc(pieces, byPromise)
	return pieces
}

// within returns those that are wanted among the first pieces that fit in a budget.
func within(budget int, pieces []*piece, wanted func(*piece) bool) (chosen []*piece) {
	for _, p := range pieces {
		if budget -= len(p.InContext()) + passageOverhead; budget < 0 {
			break
		}
		if len(p.Sentences) > 0 && wanted(p) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

func (r *retrieval) rerank(ctx context.Context, budget int, pieces []*piece) error {
	pieces = within(budget, slices.DeleteFunc(pieces, func(p *piece) bool { return p.judged }), func(*piece) bool { return true })
	pieces = pieces[:min(len(pieces), mostReranked)]
	verdicts, err := r.judge.Score(ctx, cmp.Or(r.Question, r.Topic), textsOf(pieces))
	for i, p := range pieces {
		p.verdict, p.judged = verdicts[i], true
		p.fitness += r.asking.reasonBonus(p)
	}
	return err
}

func textsOf(pieces []*piece) []string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.InContext()
	}
	return texts
}
