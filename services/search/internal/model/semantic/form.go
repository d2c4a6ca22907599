package semantic

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/passage"
)

// The reranker was trained on web pages. It cannot tell that a commit's title or the agent's next step
// only echoes a question, so a passage's form counts beside its verdict.

// An asking is what kind of passage a question wants.
type asking int

const (
	forTopic asking = iota
	forAnswer
	forReason
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) })
}

var (
	asksWhy     = pattern(`\b(?:why|cause[sd]?|reason|what (?:made|broke|(?:was|is|went) wrong))\b`)
	asksOutcome = pattern(`\b(?:end(?:ed)? up|in the end|finally|eventually|settled? on)\b`)
	asksAtAll   = pattern(`^\W*(?:how|what|which|when|where|who)\b|\?\s*$`)
	givesCause  = pattern(`\b(?:because|root cause|caused by|due to|the (?:reason|problem|issue|bug|fix|cause|solution)(?: \w+)? (?:is|was)|so that|` +
		`otherwise|that's why|which is why|to (?:avoid|prevent)|decided|fixed by|` +
		`here.s the (?:problem|issue|bug)|(?:cause|problem|issue|bug|fix|reason|rationale|why|decision)(?: \d)?(?: \([^)]*\))?(?::| [—-]))`)
)

func askingOf(question string) asking {
	switch {
	case asksWhy().MatchString(question):
		return forReason
	case asksAtAll().MatchString(question):
		return forAnswer
	}
	return forTopic
}

// fitness says how much a passage's form suits the question, on the scale of the reranker's verdicts.
func (a asking) fitness(p passage.Passage) (fitness float64) {
	if a == forTopic {
		return 0
	}
	switch p.Field {
	case chroniclev1.MatchField_MATCH_FIELD_REF, chroniclev1.MatchField_MATCH_FIELD_COMMAND:
		return -4
	case chroniclev1.MatchField_MATCH_FIELD_CHECKPOINT, chroniclev1.MatchField_MATCH_FIELD_ERROR:
		fitness = -2
	default:
	}
	var idle, all int
	for _, sentence := range p.Sentences {
		if all += len(sentence); statesNothing(sentence) || strings.HasSuffix(sentence, ":") {
			idle += len(sentence)
		}
	}
	return fitness - 4*float64(idle)/float64(max(1, all))
}

// reasonBonus is what a passage gains for giving a reason, if one is wanted. It takes too long to work out for every
// passage, so each is searched only when it is first asked about.
func (a asking) reasonBonus(p *piece) float64 {
	if a != forReason {
		return 0
	}
	if p.givesReason == nil {
		p.givesReason = new(slices.ContainsFunc(p.Sentences, givesCause().MatchString))
	}
	if *p.givesReason {
		return 2.5
	}
	return 0
}

// statesNothing reports whether a sentence asks, or announces what comes next.
func statesNothing(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || passage.Announces(sentence)
}
