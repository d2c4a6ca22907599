// Package passage finds the few sentences of a conversation that answer a question.
package passage

import (
	"math"
	"regexp"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
)

// A Passage is some sentences that follow each other in a message.
type Passage struct {
	Turn *chroniclev1.Turn
	// Message is the index of the message in the turn, and Role whose it is.
	Message int
	Role    chroniclev1.MessageRole
	Text    string
	// Explains is true if it gives a reason, a cause or a fix.
	Explains bool
	// Score is about 1 for a passage that has all of the question's words.
	Score float64
}

const (
	// enough is the least share of the question's words, by weight, that a passage and its message must have.
	enough = 0.5
	// A passage takes sentences until it has usualWords.
	usualWords = 45
	// elsewhere is what a word counts for if it is in the message or its turn's prompt, and not in the passage.
	elsewhere = 0.45
	// The bonuses for giving a reason or an outcome, and for coming last: a final fix beats an early workaround.
	explains, late = 0.35, 0.06
)

var (
	reason = regexp.MustCompile(`(?i)\b(?:because|root cause|caused by|due to|the (?:reason|problem|issue|bug|fix|cause|solution)(?: \w+)? (?:is|was)|so that|` +
		`otherwise|that's why|which is why|to (?:avoid|prevent)|instead of|rather than|decided|fixed by|` +
		`here.s the (?:problem|issue|bug)|(?:cause|problem|issue|bug|fix|reason|rationale|why|decision)(?: \d)?(?: \([^)]*\))?(?::| [—-]))`)
	// narration is the agent saying what it is about to do.
	narration = regexp.MustCompile(`(?i)^(?:(?:now|next|first|good|great|perfect|ok)[,.!]? )*(?:let me|let's|i'll|i will|i need to|i'm going to)\b`)
)

// A message is one that has been taken apart.
type message struct {
	Passage
	sentences []sentence
	// around has the words of the message and of its turn's prompt.
	around wordSet
}

// Best returns the passage of some turns that best answers a question with the given keywords, if any does. Its message
// or its prompt must have the rarest of them, which is most often what the question is about.
func Best(turns []*chroniclev1.Turn, keywords string) (best Passage, found bool) {
	words := newVocabulary(keywords)
	messages := split(turns, words)
	weights, absent := weigh(messages, words.size())
	if 3*absent >= len(weights) { // a third of its words is too much to be another way of saying the same
		return best, false
	}
	rarest := wordSet(1) << slices.Index(weights, slices.Max(weights))
	for i, m := range messages {
		for start := range m.sentences {
			if m.sentences[start].words == 0 {
				continue
			}
			window := m.from(start)
			var has wordSet
			texts := make([]string, len(window))
			for j, s := range window {
				has, texts[j] = has|s.words, s.text
			}
			share := weights.of(has) + elsewhere*weights.of(m.around&^has)
			if share < enough || (has|m.around)&rarest == 0 || share+explains+late <= best.Score {
				continue
			}
			p := m.Passage
			p.Text = strings.Join(texts, " ")
			if p.Score = share*fitness(window) + late*float64(i+1)/float64(len(messages)); reason.MatchString(p.Text) {
				p.Explains = true
				p.Score += explains * fitness(window)
			}
			if p.Score > best.Score && p.Score >= enough {
				best, found = p, true
			}
		}
	}
	return best, found
}

// from returns a sentence and those that follow it, up to the usual length. It goes past the end of a paragraph only
// if that is a very short one, or leads on with a colon.
func (m message) from(start int) []sentence {
	end, length := start, 0
	for end < len(m.sentences) && length < usualWords {
		isShort := m.sentences[start].begins && length < usualWords/4
		if end > start && m.sentences[end].begins && !isShort && !strings.HasSuffix(m.sentences[end-1].text, ":") {
			break
		}
		if end > start && narration.MatchString(m.sentences[end].text) {
			break
		}
		length += strings.Count(m.sentences[end].text, " ") + 1
		end++
	}
	return m.sentences[start:end]
}

// fitness is less than 1 for sentences that ask or announce, and so do not answer.
func fitness(window []sentence) float64 {
	asks := func(s sentence) bool { return strings.HasSuffix(s.text, "?") }
	switch {
	case narration.MatchString(window[0].text), asks(window[0]) && (len(window) == 1 || asks(window[1])):
		return 0.4
	case slices.ContainsFunc(window, asks):
		return 0.8
	case len(window) == 1 && strings.Count(window[0].text, " ") < 7:
		return 0.7
	}
	return 1
}

func split(turns []*chroniclev1.Turn, words *vocabulary) (messages []message) {
	for _, turn := range turns {
		asked := words.in(turn.GetPrompt())
		for i, said := range conversation.Of(turn) {
			m := message{Passage: Passage{Turn: turn, Message: i, Role: said.GetRole()}, sentences: sentencesOf(said.GetText(), words), around: asked}
			for _, s := range m.sentences {
				m.around |= s.words
			}
			messages = append(messages, m)
		}
	}
	return messages
}

// weights are the shares that the question's words have of it. They add up to 1.
type weights []float64

// weigh counts a word for more the fewer sentences have it. One that none has may be the asker's own
// word for something, and counts as a common one.
func weigh(messages []message, size int) (w weights, absent int) {
	w, counts, sentences, total := make(weights, size), make([]int, size), 0, 0.0
	for _, m := range messages {
		for _, s := range m.sentences {
			sentences++
			for i := range size {
				counts[i] += int(s.words >> i & 1)
			}
		}
	}
	for i, n := range counts {
		if n == 0 {
			n, absent = 1+sentences/10, absent+1
		}
		w[i] = math.Log(2 + float64(sentences)/float64(n))
		total += w[i]
	}
	for i := range w {
		w[i] /= total
	}
	return w, absent
}

func (w weights) of(set wordSet) (share float64) {
	for i, weight := range w {
		share += weight * float64(set>>i&1)
	}
	return share
}
