package semantic

import (
	"cmp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

const (
	// A request matches a question well, and tells how things stood before the work. A passage of under tooShort
	// bytes says little more than the question did. Either must beat another passage by handicap.
	handicap, tooShort = 2, 120
	// aboutAsWell is how much lower a later passage's merit may be, for it to be quoted all the same.
	aboutAsWell = 1.5
)

func (p *piece) isRequest() bool { return p.Field == chroniclev1.MatchField_MATCH_FIELD_PROMPT }
func (p *piece) isReply() bool   { return p.Field == chroniclev1.MatchField_MATCH_FIELD_RESPONSE }

// merit is how well a passage that the reranker has read would do as the answer.
func (r *retrieval) merit(p *piece) float64 {
	merit := p.verdict + p.fitness
	if r.asking != forTopic && p.isRequest() {
		merit -= handicap
	}
	if r.asking != forTopic && len(p.Text()) < tooShort {
		merit -= handicap
	}
	return merit
}

// worth compares the passages of a session for quoting. The reranker has most of the say.
func (r *retrieval) worth(p *piece) float64 {
	if !p.judged {
		return p.promise()
	}
	return p.promise() + 3*verdictWeight*max(0, r.merit(p)-noVerdict)
}

func (r *retrieval) best(pieces []*piece) *piece {
	return slices.MaxFunc(pieces, func(a, b *piece) int { return cmp.Compare(r.worth(a), r.worth(b)) })
}

// bestPiece returns the passage of a session to quote. Of replies that say how or what about as well it takes
// the last: a final fix beats an early workaround.
func (r *retrieval) bestPiece(s *session) *piece {
	best := r.best(s.pieces)
	last := best
	for _, p := range s.pieces {
		if r.asking == forAnswer && p.judged && p.isReply() && r.answers(p) && r.merit(p) >= r.merit(best)-aboutAsWell && p.follows(last) {
			last = p
		}
	}
	return last
}

// follows reports whether a passage is in a later turn than another, or in a later message of the same turn.
func (p *piece) follows(other *piece) bool {
	if p.turn != other.turn {
		return p.turn.Turn.GetIndex() > other.turn.Turn.GetIndex()
	}
	return p.Message != nil && other.Message != nil && *p.Message > *other.Message
}

// repliesTo returns, in order, what the agent said after a passage in its turn, if that is a request.
func repliesTo(p *piece) []*piece {
	return slices.DeleteFunc(slices.Clone(p.turn.pieces), func(reply *piece) bool { return !p.isRequest() || !reply.isReply() || !reply.follows(p) })
}

// second returns another passage to quote for a question, or nil. One alone is too often a near miss. It is the
// agent's reply if the first is a request, and otherwise the next best of what was said that answers.
func (r *retrieval) second(s *session, first *piece) *piece {
	if r.asking == forTopic {
		return nil
	} else if reply := r.bestReply(first); reply != nil {
		return reply
	}
	others := slices.DeleteFunc(slices.Clone(s.pieces), func(p *piece) bool {
		return p.Message == nil || !p.judged || r.merit(p) < 0 || p.Text() == first.Text()
	})
	if len(others) == 0 {
		return nil
	}
	next := r.best(others)
	if reply := r.bestReply(next); reply != nil && reply != first && len(next.Text()) < tooShort {
		return reply // the request is only the question over again
	}
	return next
}

// bestReply returns the passage that best answers a request in its turn, or nil. A reply seldom repeats the request's
// words, so it gains for being in the agent's last message, and for giving a reason, on top of what its worth has for that.
func (r *retrieval) bestReply(request *piece) *piece {
	const lastMessage = 0.2
	replies := repliesTo(request)
	if len(replies) == 0 {
		return nil
	}
	worth := func(p *piece) float64 {
		worth := r.worth(p) + 3*verdictWeight*r.asking.reasonBonus(p)
		if !replies[len(replies)-1].follows(p) {
			worth += lastMessage
		}
		return worth
	}
	return slices.MaxFunc(replies, func(a, b *piece) int { return cmp.Compare(worth(a), worth(b)) })
}

// answers reports whether a passage is likely to answer the question, or is clearly about the topic. The reranker is
// easily pleased by a passage that lacks the one word which the question turns on, so the words must be there too.
func (r *retrieval) answers(p *piece) bool {
	const sameMeaning, mostWords, allWords, withoutReason = 0.6, 0.55, 0.85, 4
	own, ofTurn := r.words.coverage(p.clauses()), r.words.coverage(p.turn.has)
	switch {
	case r.asking == forTopic && p.similarity >= sameMeaning:
		return true
	case r.asking == forTopic:
		return own >= allWords && (r.model == nil || p.similarity >= impliedSimilarity)
	case !p.judged:
		return own >= allWords && p.fitness > -1
	case r.asking == forReason && r.asking.reasonBonus(p) == 0:
		return r.merit(p) >= withoutReason && ofTurn >= mostWords
	}
	return p.verdict+min(p.fitness, 0) >= 0 && ofTurn >= mostWords
}

// quote returns a passage as a finding has it, or nil if there is none.
func (r *retrieval) quote(p *piece) *chroniclev1.Passage {
	if p == nil || len(p.Sentences) == 0 {
		return nil
	}
	return &chroniclev1.Passage{Field: p.Field, TurnIndex: p.turn.Turn.GetIndex(), MessageIndex: p.Message, Text: r.excerpt(p), Answers: r.answers(p)}
}

// excerpt returns a passage without the sentences before the first that bears on the question, and without those at its end that state nothing.
func (r *retrieval) excerpt(p *piece) string {
	analyzer := analysis.Get()
	defer analyzer.Release()
	sentences := slices.Compact(slices.Clone(p.Sentences))
	bears := func(sentence string) bool {
		return r.words.inText(analyzer, sentence).clauses() != 0 || givesCause().MatchString(sentence)
	}
	start := max(0, slices.IndexFunc(sentences, bears))
	// A sentence that leads up to it, or that is too long to be a mere "Done.", is part of the answer.
	const remark = 60
	for start > 0 && (len(sentences[start-1]) > remark || strings.HasSuffix(sentences[start-1], ":")) && !statesNothing(sentences[start-1]) {
		start--
	}
	end := len(sentences)
	for end > start+1 && statesNothing(sentences[end-1]) && !bears(sentences[end-1]) {
		end--
	}
	return strings.Join(sentences[start:end], " ")
}
